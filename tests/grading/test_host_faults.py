"""What the host or our own limits did is never a submission's score."""

import contextlib
import dataclasses
import os
import subprocess
import threading

import pytest

from tcsexam_fast import Cancellation, Cancelled, grade, grade_many
from tcsexam_fast._host import hardware
from tcsexam_fast._host.cores import CoreLocks
from tcsexam_fast._host.local import MAX_TRIES
from tcsexam_fast._host.sandbox import Sandbox, disturbance
from tcsexam_fast._solver import baselines

NEEDS_CPU = "import time\nwhile time.process_time() < 0.5:\n    pass\nprint(input())"


@pytest.fixture
def one_core():
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(before)])
    yield
    os.sched_setaffinity(0, before)


@contextlib.contextmanager
def busy_processes(count):
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            command = ["sh", "-c", "ulimit -t 20; while :; do :; done"]
            process = stack.enter_context(subprocess.Popen(command, start_new_session=True))
            stack.callback(process.kill)
        yield


def disturb(monkeypatch, times):
    """Makes the first runs of a solver look disturbed. Returns the cores of each run."""
    cores, run = [], Sandbox.run

    def disturbed(sandbox, job):
        usage = run(sandbox, job)
        if not job.keep_app:
            cores.append(tuple(sandbox.cores))
        if job.keep_app or len(cores) > times:
            return usage
        return dataclasses.replace(usage, ending="timeout", lost_s=9, disturbance="it lost 9 s")

    monkeypatch.setattr(Sandbox, "run", disturbed)
    return cores


def test_a_starved_solver_gets_no_score_until_the_host_is_quiet(toy, one_core, monkeypatch):
    toy.anchors(a={"B": 20, "K": 10})
    solver, run = toy.write("solver.py", NEEDS_CPU), toy.root / "run"
    with monkeypatch.context() as patch, busy_processes(6):
        patch.delenv(disturbance.SHARE_VARIABLE)
        starved = toy.grade(solver, time_limit=0.3, out=run)
    (record,) = starved.records
    assert record.status == "judge_failed" and "s of its 0.3 s" in record.reason
    assert record.lost_s > 0.1 and starved.reward is starved.baseline_score is None
    assert toy.grade(solver, time_limit=0.3, out=run).records[0].status == "timeout"


def test_a_disturbed_run_is_repeated_on_other_cores(toy, monkeypatch):
    cores = disturb(monkeypatch, times=1)
    record = toy.outcome("cat")
    assert (record.status, record.value) == ("ok", 10)
    assert len(cores) == 2 and len(set(cores)) == min(len(hardware.usable_cores()), 2)


def test_a_run_that_stays_disturbed_has_no_score(toy, monkeypatch):
    cores = disturb(monkeypatch, times=MAX_TRIES)
    record = toy.outcome("cat")
    assert (record.status, record.baseline_score) == ("judge_failed", None)
    assert "it lost 9 s" in record.reason and len(cores) == MAX_TRIES


def test_a_solver_that_sleeps_keeps_its_zero(toy, monkeypatch):
    monkeypatch.setenv(disturbance.SHARE_VARIABLE, "0.9")  # Other tests may share its core.
    record = toy.outcome("sleep 9", time_limit=1)
    assert (record.status, record.baseline_score) == ("timeout", 0)


@pytest.mark.parametrize("kind", ["objective", "solve"])
def test_a_baseline_that_we_stopped_gets_more_time(toy, kind):
    toy.rules(scoring={"kind": kind, "direction": "max" if kind == "solve" else "min"})
    toy.write("toy/baseline.py", "import time; time.sleep(1.3); print(input())")
    (toy.instances / "b.in").unlink()
    for _ in range(2):  # The second time, B comes from the cache.
        grading = toy.grade(toy.script("cat"), time_limit=1)
        assert grading.records[0].baseline == (1 if kind == "solve" else 10)
        assert grading.baseline_score == 1


def test_a_baseline_that_never_ends_gives_no_score(toy, monkeypatch):
    monkeypatch.setattr(baselines, "_MIN_LAST_TRY_S", 0)
    toy.rules(time={"limit_s": 0.2})
    toy.write("toy/baseline.py", "import time; time.sleep(60)")
    grading = toy.grade(toy.script("echo 999"), time_limit=0.1)
    assert grading.baseline_score is None
    assert all("the baseline gave no B (timeout" in record.reason for record in grading.records)


def test_a_null_b_still_says_that_the_baseline_fails(toy):
    toy.anchors(a={"B": None, "K": 10})
    assert toy.grade(toy.script("cat")).baseline_score == 2


def test_a_junk_answer_does_not_beat_a_bundled_baseline_that_was_stopped():
    junk = b"print()"
    (grading,) = grade_many("maxclique-dimacs", [junk], count=1, size=200, time_limit=0.01)
    assert grading.records[0].baseline > 1 and grading.baseline_score == 0


def test_memory_is_lent_as_cores_are(tmp_path):
    first, second = (CoreLocks(tmp_path, [0, 1, 2], memory_mb=1000) for _ in range(2))
    stop = Cancellation()
    with first.claim(1, stop, 600), second.claim(1, stop, 400):
        threading.Timer(0.2, stop.cancel).start()
        with pytest.raises(Cancelled), second.claim(1, stop, 1):
            pass
    with second.claim(1, Cancellation(), 1000) as cores:
        assert cores == (0,)


def test_only_as_many_runs_start_as_fit_into_memory(toy, monkeypatch):
    monkeypatch.setattr(hardware, "memory_mb", lambda: 1000)
    toy.rules(run={"memory_mb": 600})
    toy.anchors()
    solver = toy.script("date +%s.%N >&2; sleep 0.2; date +%s.%N >&2; cat")
    grading = grade(toy.task, solver, instances=toy.instances, jobs=2)
    first, second = sorted(list(map(float, each.stderr.split())) for each in grading.records)
    assert first[1] <= second[0] and "1 job(s) ran instead of 2" in grading.warnings[0]


@pytest.fixture
def promised(toy):
    """A program and a folder that the task promises, and the host lacks."""
    toy.rules(build={"promises": ["sh", "no-such-tool", "/opt/no-such-folder"]})
    return toy


@pytest.mark.parametrize("tool", ["no-such-tool", "/opt/no-such-folder/solve"])
def test_a_failure_for_want_of_a_promised_tool_has_no_score(promised, tool):
    record = promised.outcome(f"exec {tool}")
    assert (record.status, record.baseline_score) == ("judge_failed", None)
    assert tool.removesuffix("/solve") in record.reason


def test_a_build_for_want_of_a_promised_tool_has_no_score(promised):
    promised.anchors()
    folder = promised.write("app/build.sh", "name=no-such; $name-tool\n").parent
    grading = promised.grade(folder, relocate=True)
    assert grading.baseline_score is None and "no-such-tool" in grading.records[0].reason


def test_other_failures_keep_their_zero_where_a_promised_tool_is_missing(promised):
    for body in ("exec never-promised", "echo no-such-tool >&2; exit 1"):
        assert promised.outcome(body).baseline_score == 0


def test_a_solver_that_does_without_a_promised_tool_is_unofficial(promised):
    promised.anchors()
    grading = promised.grade(promised.script("no-such-tool || cat"))
    assert grading.baseline_score == 1.5
    assert any("no-such-tool" in reason for reason in grading.unofficial)


def test_a_promised_folder_is_shown_to_the_solver(toy, tmp_path_factory):
    tools = tmp_path_factory.mktemp("tools")
    (tools / "answer").write_text("12\n")
    toy.rules(build={"promises": [str(tools)]})
    assert toy.outcome(f"cat {tools}/answer").value == 12
