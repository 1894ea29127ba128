"""Imports are loaded once, and nothing of one submission reaches another."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tcsexam_fast import check, check_batch, check_many, lean_task
from tcsexam_fast._host import fork_servers
from tcsexam_fast._host.sandbox import Sandbox
from tcsexam_fast._verify.lean import stages
from tests.proof import forgery, test_soundness
from tests.proof.kit import assert_rejected, solution
from tests.sandbox.kit import wait_for

FALSE = lean_task("import Lean", "theorem main : False")
TRUE = lean_task("import Lean", "theorem main (a b : Nat) : a + b = b + a")
MODES = ["namespaces", "landlock"]


@pytest.fixture
def starts(monkeypatch):
    """How each job began, and its stage."""
    fork_servers.idle.end_all()
    assert check(TRUE, b"omega").ok
    fork_servers.idle.end_all()
    seen, run = [], Sandbox.run

    def noting(self, job):
        seen.append((job.start, job.argv[1] if job.start == "fork" else ""))
        return run(self, job)

    monkeypatch.setattr(Sandbox, "run", noting)
    return seen


def descendants(process):
    paths = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(child) for path in paths for child in path.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


def test_tasks_with_the_same_imports_share_one_load(starts):
    assert all(each.ok for each in check_many(TRUE, [b"omega", b"grind", b"ac_rfl"], threads=1))
    assert not check(FALSE, b"omega").ok
    assert [start for start, _ in starts if start != "fork"] == ["serve"]


@pytest.mark.parametrize("victim", [0, -1], ids=["the launcher", "the server"])
def test_a_worker_that_dies_is_replaced(starts, victim):
    assert check(TRUE, b"omega").ok
    (server,) = fork_servers.idle
    launcher = server.sandbox._channel.process_id
    os.kill([launcher, *descendants(launcher)][victim], signal.SIGKILL)
    assert check(TRUE, b"omega").ok
    assert starts.count(("serve", "")) == 2


def test_idle_workers_are_bounded(monkeypatch):
    monkeypatch.setattr(fork_servers, "IDLE_SHARE_OF_MEMORY", 0)
    assert check(TRUE, b"omega").ok and check("insertion-sort", solution("insertion-sort")).ok
    assert len(list(fork_servers.idle)) == 1


def test_workers_end_with_a_caller_that_is_killed():
    script = (
        "from tcsexam_fast import check, lean_task\n"
        "print(check(lean_task('', 'theorem t : True'), b'trivial').ok, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as caller:
        assert caller.stdout.readline() == b"True\n"
        workers = descendants(caller.pid)
        caller.kill()
    assert len(workers) >= 2

    def is_alive(process):
        try:
            return Path(f"/proc/{process}/cmdline").read_bytes() != b""
        except OSError:
            return False

    wait_for(lambda: not any(map(is_alive, workers)))


@pytest.mark.parametrize("mode", MODES)
def test_what_one_submission_leaves_is_gone_for_the_next(mode, monkeypatch):
    monkeypatch.setenv("TCSEXAM_SANDBOX", mode)
    output = f'(← IO.currentDir) / ".." / {forgery.OUTPUT}'
    places = f'["/tmp/left", "/dev/shm/left", "left", {output} / "left"]'
    leaving = f"""
open Lean
axiom planted : False
@[simp] theorem lie : (1 = 2) = True := planted.elim
#eval show IO Unit from do
  for place in ({places} : List System.FilePath) do IO.FS.writeFile place "x"
  searchPathRef.modify ("/left" :: ·)
  IO.setRandSeed 1234
  discard <| IO.Process.spawn {{ cmd := "sleep", args := #["30"], setsid := true }}
  throw <| .userError "all left"
theorem main : False := planted
"""
    looking = f"""
open Lean
#eval show CoreM Unit from do
  let found ← ({places} : List System.FilePath).filterM (·.pathExists)
  throwError "{{found}} {{(← searchPathRef.get).contains "/left"}} {{(← getEnv).contains `planted}}"
theorem main : False := sorry
"""
    assert_rejected(check(FALSE, leaving.encode()), "all left")
    assert_rejected(check(FALSE, looking.encode()), "[] false false")
    assert_rejected(check(FALSE, b"exact planted"), "planted")


def test_no_submission_can_write_what_is_known_of_the_library():
    forging = f"""
#eval show IO Unit from do
  let output := (← IO.currentDir) / ".." / {forgery.OUTPUT}
  IO.FS.writeBinFile (output / "known") ⟨.replicate 30000 255⟩
  discard (IO.FS.writeBinFile (output / ".." / "in" / "known") ⟨.replicate 30000 255⟩).toBaseIO
theorem main (a b : Nat) : a + b = b + a := by grind
"""
    assert check(TRUE, forging.encode()).ok
    assert_rejected(check(TRUE, b"exact (fun _ => by omega) Lean.ofReduceNat"), "Lean.ofReduceNat")


def test_the_library_is_walked_once_and_an_axiom_in_it_is_never_forgotten(starts, monkeypatch):
    monkeypatch.setattr(stages, "_MAX_WALKED", 50)
    task = lean_task("import Std.Data.HashMap", "theorem main : ∃ _ : Std.HashMap Nat Nat, True")
    honest = "exact ⟨Std.HashMap.ofList [(1, 2)], trivial⟩".encode()
    tainted = "exact ⟨Std.HashMap.ofList [(1, Lean.reduceNat 2)], trivial⟩".encode()
    for _ in range(2):
        assert_rejected(check(task, tainted), "Lean.trustCompiler")
        assert check(task, honest).ok
        fork_servers.idle.end_all()
    assert starts.count(("fork", "survey")) == 1


def test_unsound_files_stay_rejected_in_any_order_and_side_by_side():
    """Those of test_soundness.py that suit one task, among honest ones."""
    marks = test_soundness.test_trick_below_the_fixed_part.pytestmark[0].args[1]
    bad = [f"{test_soundness.FIXED}\n{case.values[0]}" for case in marks]
    forged = test_soundness.test_forged_export.pytestmark[0].args[1]
    bad += [forgery.submission(case.values[0]) + "theorem t : True := trivial" for case in forged]
    requests = [
        (lean_task(test_soundness.FIXED, f"theorem main {test_soundness.HEADER}"), text, False)
        for text in bad
    ]
    requests += [(lean_task("", "theorem main : 1 < 2"), "decide", True)] * 8
    random.Random(1).shuffle(requests)
    answers = check_batch(({"task": task, "proof": text} for task, text, _ in requests), threads=3)
    found = [(verdict.status, verdict.reward) for _, verdict in answers]
    assert found == [("ok", 1) if honest else ("invalid", 0) for *_, honest in requests]


def test_a_file_of_the_module_system():
    task = lean_task("module\npublic import Std.Data.HashMap", "public theorem main : 1 < 2")
    assert check(task, b"omega").ok
    assert_rejected(check(task, b"sorry"), "`sorry`")


def test_without_a_sandbox():
    assert [check(TRUE, text, no_sandbox=True).ok for text in (b"omega", b"rfl")] == [True, False]
