"""Output and exit statuses."""

import json
import shutil
import signal

import pytest

from tcsexam_fast import tasks
from tests.cli import run_command, start_command

TASK = "bpp-bpplib"
SAMPLES = tasks(TASK).folder / "samples"


def request(answer, **more):
    paths = {"instance": str(SAMPLES / "sample.txt"), "answer": str(SAMPLES / answer)}
    return json.dumps({"task": TASK} | paths | more) + "\n"


@pytest.mark.parametrize(
    ("instance", "answer", "status", "exit_status"),
    [
        ("sample.txt", "valid.txt", "ok", 0),
        ("sample.txt", "invalid.txt", "invalid", 1),
        ("../task.toml", "valid.txt", "judge_failed", 3),
    ],
)
def test_check(instance, answer, status, exit_status):
    done = run_command("check", TASK, "--json", SAMPLES / instance, SAMPLES / answer)
    assert (json.loads(done.stdout)["status"], done.returncode) == (status, exit_status)
    assert run_command("check", TASK, SAMPLES / instance, SAMPLES / answer).stdout.startswith(
        status
    )


@pytest.mark.parametrize(
    "words",
    [
        (),
        ("nonsense",),
        ("check",),
        ("check", TASK, "absent", "absent", "--json"),
        ("tasks", "nonsense"),
        ("grade", TASK, "baseline", "--time-limit", "0"),
    ],
)
def test_wrong_input_exits_with_2(words):
    done = run_command(*words)
    assert (done.returncode, done.stdout) == (2, "") and "error: " in done.stderr


def test_tasks():
    assert TASK in [task["id"] for task in json.loads(run_command("tasks", "--json").stdout)]
    assert "Bin packing" in run_command("tasks").stdout
    assert "One pool of 30 s" in run_command("tasks", TASK).stdout


def test_a_batch_keeps_order_and_ids(tmp_path):
    lines = [request("valid.txt", id={"n": 1}), "\n", request("invalid.txt", id="x")]
    (tmp_path / "batch").write_bytes(
        b"\xef\xbb\xbf" + "".join(lines).replace("\n", "\r\n").encode()
    )
    done = run_command("check", "--batch", tmp_path / "batch")
    verdicts = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(v["id"], v["status"]) for v in verdicts] == [({"n": 1}, "ok"), ("x", "invalid")]
    assert done.returncode == 0


def test_a_bad_line_does_not_end_a_batch():
    bad = ["{\n", "[1]\n", request("absent", id=2), request("valid.txt", task=7), '{"tsak": 1}\n']
    done = run_command("check", "--batch", "-", input="".join([*bad, request("valid.txt")]))
    verdicts = [json.loads(line) for line in done.stdout.splitlines()]
    assert [v["status"] for v in verdicts] == ["judge_failed"] * len(bad) + ["ok"]
    assert (verdicts[2]["id"], done.returncode) == (2, 2)


def test_a_batch_answers_each_line_at_once_and_stops_on_ctrl_c():
    with start_command("check", "--batch", "-") as worker:
        for number in range(3):
            worker.stdin.write(request("valid.txt", id=number))
            worker.stdin.flush()
            assert json.loads(worker.stdout.readline())["id"] == number
        worker.send_signal(signal.SIGINT)
        assert worker.wait(30) == 130
        assert worker.stderr.read() == "error: interrupted\n"


def test_generate_and_grade(tmp_path):
    hidden, solver = tmp_path / "hidden", tmp_path / "solver.py"
    made = run_command("generate", TASK, "--count", 2, "--seed", 1, "--size", 9, "--out", hidden)
    assert made.returncode == 0
    solver.write_text("n = int(input())\nprint(n, *range(1, n + 1))")
    done = run_command("grade", TASK, solver, "--instances", hidden, "--json")
    grading = json.loads(done.stdout)
    assert done.returncode == 0 and 0 < grading["baseline_score"] < 1
    assert [(r["value"], r["best_known"]) for r in grading["records"]] == [(9, 3)] * 2
    assert "\r" not in done.stderr and "%" not in done.stderr

    solver.write_text("import sys\nsys.exit('\\x1b[2Jboom')")
    done = run_command("grade", TASK, solver, "--instances", hidden)
    assert done.returncode == 0 and "baseline_score: 0.000000" in done.stdout
    assert "exited with code 1: \\x1b[2Jboom" in done.stdout

    (hidden / "g0001.txt").write_text("broken")
    done = run_command("grade", TASK, solver, "--instances", hidden)
    assert done.returncode == 3 and "no score" in done.stdout


def test_tasks_lists_and_shows_those_of_a_checkout(tmp_path):
    folder = shutil.copytree(tasks("insertion-sort").folder, tmp_path / "tasks/theorem/theirs")
    (folder / "instruction.md").write_text("Prove it.\n")
    assert {task.id for task in tasks(upstream=tmp_path)} == {"theirs", *(t.id for t in tasks())}
    assert run_command("tasks", "theirs", "--upstream", tmp_path).stdout == "Prove it.\n"
    done = run_command("tasks", "--upstream", folder)
    assert done.returncode == 2 and "no checkout" in done.stderr
