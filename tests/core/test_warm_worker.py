"""`check --batch -` as a process that is kept, and asked one line at a time."""

import json
import signal

import pytest

from tests.cli import start_command
from tests.core import calls


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with start_command("check", "--batch", "-", "--threads", 2) as process:
        yield process
        process.kill()


def send(worker, **request):
    print(json.dumps(request, default=str), file=worker.stdin, flush=True)


def ask(worker, **request):
    send(worker, **request)
    return json.loads(worker.stdout.readline())


def test_each_line_is_answered_before_the_next_is_written(worker, tmp_path):
    """The instance keeps its name and size, and changes many times in a tick of the clock."""
    instance, answer = tmp_path / "instance", tmp_path / "answer"
    answer.write_bytes(calls.RIGHT)
    instance.touch()
    for number in range(100):
        capacity, status = ((10, "ok"), (9, "invalid"))[number % 2]
        with open(instance, "r+b") as file:
            file.write(b"3 %2d  6 4 7" % capacity)
        verdict = ask(worker, task=calls.TASK, instance=instance, answer=answer, id=number)
        assert (verdict["id"], verdict["status"]) == (number, status)
    for number in range(100):  # And many at once, with the input still open.
        send(worker, task=calls.TASK, instance=instance, answer=answer, id=number)
    assert [json.loads(worker.stdout.readline())["id"] for _ in range(100)] == [*range(100)]
    assert ask(worker, task="nonsense", answer=answer)["status"] == "judge_failed"
    assert ask(worker, task="capset", answer=[[0, 0], [0, 1]])["value"] == 2
    worker.stdin.close()
    assert worker.wait(60) == 2


def test_ctrl_c_ends_it_in_the_middle_of_a_check(worker, tmp_path):
    # 33 is a sum of three cubes, but only of numbers with 16 digits.
    (tmp_path / "hard").write_text(
        "(set-logic NIA) (synth-fun f () Int) (declare-var a Int) (declare-var b Int)"
        "(declare-var c Int) (constraint (distinct (+ (* a a a) (* b b b) (* c c c)) f))"
        "(check-synth)"
    )
    (tmp_path / "33").write_text("(define-fun f () Int 33)")
    send(worker, task="capset", answer=[[0]])
    send(worker, task="sygus-comp", instance=tmp_path / "hard", answer=tmp_path / "33")
    assert json.loads(worker.stdout.readline())["status"] == "ok"
    worker.send_signal(signal.SIGINT)
    assert worker.wait(60) == 130
    assert (worker.stdout.read(), worker.stderr.read()) == ("", "error: interrupted\n")
