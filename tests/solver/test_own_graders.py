"""A task's own grader runs in a worker: it can fail in any way, and its caller lives on."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tcsexam_fast import Cancellation, Cancelled, JudgeError, check, load_instance
from tcsexam_fast._host.workers import CallLimits
from tcsexam_fast._native import Control, Text
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.graders import plugin
from tests.cli import ROOT, run_command
from tests.forks import PATIENCE_S, forked
from tests.toy import Toy

# The instance and the answer are both code, and `result` is what the grader returns.
OBEDIENT = """
import ctypes, os, subprocess, sys, time
result = 0

def load(instance):
    exec(instance, globals())
    return result

def check(loaded, answer):
    exec(answer, globals(), scope := {"loaded": loaded})
    return scope.get("result", loaded)
"""
FAILURES = {
    "unknown_name": "grader.py, line {}: NameError",
    "sys.exit()": "SystemExit",
    "os._exit(0)": "grader.py exited with status 0",
    "ctypes.string_at(0)": "grader.py died of signal 11",
    "bytearray(300 << 20)": "MemoryError",
    "while True: pass": "grader.py used more than 1 s of processor time",
    "time.sleep(1000)": "grader.py waited for more than 1 s",
}
PID = b"result = os.getpid()"


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("obedient"))
    toy.write("toy/grader.py", OBEDIENT)
    return toy.task


@pytest.fixture
def tight(monkeypatch):
    monkeypatch.setattr(plugin, "LIMITS", CallLimits(seconds=1, memory_mb=200))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.mark.parametrize("code", FAILURES)
def test_a_failure_in_check_is_undecided_and_the_next_check_works(task, tight, code):
    instance = load_instance(task, b"result = 7")
    verdict = checking.judge(
        instance._task,
        instance._checker,
        lambda: [Text("answer", code.encode())],
        {},
        Control(),
        allow_customary=False,
    )
    assert verdict.status == "undecided" and verdict.reason.startswith(checking.GRADER_FAILED)
    assert FAILURES[code].format(10) in verdict.reason and str(task) not in verdict.reason
    assert check(task, instance, b"").value == 7


@pytest.mark.parametrize("code", list(FAILURES)[:5])
def test_a_failure_in_load_gives_no_score(task, tight, code):
    verdict = check(task, code.encode(), b"raise ValueError")
    assert verdict.status == "judge_failed" and FAILURES[code].format(6) in verdict.reason


@pytest.mark.parametrize("code", ["import absent", "raise SystemExit", "load = len", "def ("])
def test_a_grader_that_cannot_be_imported_gives_no_score(toy, code):
    toy.write("toy/grader.py", code)
    verdict = check(toy.task, b"1", b"1")
    assert verdict.status == "judge_failed" and "grader.py" in verdict.reason
    with pytest.raises(JudgeError, match=r"grader\.py"):
        toy.grade(toy.script("cat"))


def test_the_budget_scales_the_limits(task, tight):
    hungry = b"result = len(bytes(300 << 20)); time.sleep(1.2)"
    assert check(task, b"", hungry, budget=10).value == 300 << 20


@pytest.mark.parametrize("is_in_load", [False, True])
def test_cancelling_ends_the_worker(task, tmp_path, is_in_load):
    begun, cancel = tmp_path / "begun", Cancellation()
    pid = check(task, b"", PID).value
    code = f"open({str(begun)!r}, 'w').close()\nwhile True: pass".encode()
    threading.Thread(target=lambda: (eventually(begun.exists), cancel.cancel())).start()
    with pytest.raises(Cancelled):
        check(task, *((code, b"") if is_in_load else (b"", code)), cancel=cancel)
    assert has_ended(pid)


def test_a_worker_stays_warm_and_frees_the_instances_that_are_gone(task):
    count = b"result = len(sys.modules['_tcsexam_program']._instances)"
    assert len({check(task, b"", PID).value for _ in range(20)}) == 1
    assert check(task, b"", count).value <= 3
    instance = load_instance(task, b"result = []")
    grow = b"loaded.append(0); result = len(loaded)"
    assert [check(task, instance, grow).value for _ in range(3)] == [1, 2, 3]


def test_many_threads_and_a_fork(task):
    def check_all():
        for number, instance in enumerate(instances):
            assert check(task, instance, b"result = loaded + 1").value == number + 1

    def child():
        check_all()
        assert check(task, b"", b"result = os.getppid()").value == os.getpid()

    instances = [load_instance(task, b"result = %d" % number) for number in range(50)]
    with ThreadPoolExecutor(4) as pool:
        running = [pool.submit(check_all) for _ in range(8)]
        with forked(child):
            for each in running:
                each.result()


def test_a_busy_worker_and_its_children_end_with_a_killed_caller(task):
    code = "print(os.getpid(), subprocess.Popen(['sleep', '200']).pid)\nwhile True: pass"
    program = f"import tcsexam_fast as tf; tf.check({str(task)!r}, b'', {code.encode()})"
    with subprocess.Popen(
        [sys.executable, "-c", program], stderr=subprocess.PIPE, cwd=ROOT
    ) as caller:
        pids = list(map(int, caller.stderr.readline().split()))
        caller.kill()
    assert len(pids) == 2
    eventually(lambda: all(map(has_ended, pids)))


def test_what_a_grader_prints_goes_to_standard_error(task, tmp_path):
    (tmp_path / "noisy").write_text("print('one'); os.write(1, b'two')")
    done = run_command("check", task, tmp_path / "noisy", tmp_path / "noisy", "--json")
    assert done.returncode == 0 and "one\ntwo" in done.stderr
    assert done.stdout.startswith("{") and "two" not in done.stdout


def test_each_task_imports_its_own_helpers_and_sees_their_changes(tmp_path):
    toys = [Toy(tmp_path / name) for name in "ab"]
    for number, toy in enumerate(toys):
        toy.write("toy/helper.py", f"VALUE = {number}")
        toy.write("toy/grader.py", "import helper\nload = len\ncheck = lambda *_: helper.VALUE")
    assert [check(toy.task, b"", b"").value for toy in toys] == [0, 1]
    toys[0].write("toy/helper.py", "VALUE = 5")
    assert [check(toy.task, b"", b"").value for toy in toys] == [5, 1]
    assert "helper" not in sys.modules and not (toys[0].task / "__pycache__").exists()
