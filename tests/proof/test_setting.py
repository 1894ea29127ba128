"""Toolchains, Lake projects, checkouts, batches and the command line."""

import json
import os
import shutil
import subprocess
import threading
import time

import pytest

from tcsexam_fast import Cancellation, Cancelled, InputError, check, check_batch, check_many
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._host import fork_servers
from tcsexam_fast._verify.lean import toolchain
from tests.cli import run_command
from tests.proof.kit import assert_rejected, file, slot, solution, starting_file, theorem_task

FIXED = "import Shelf"
HEADER = ": double 2 = 4"
ENDLESS = """
set_option maxHeartbeats 0
theorem endless : True := by repeat sleep 100
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory, need_program):
    """A project that, like upstream's, takes its library from a package beside it."""
    root = tmp_path_factory.mktemp("lake")
    files = {
        "app/lakefile.toml": 'name = "app"\n[[require]]\nname = "shelf"\npath = "../shelf"\n',
        "shelf/lakefile.toml": 'name = "shelf"\n[[lean_lib]]\nname = "Shelf"\n',
        "shelf/Shelf.lean": "import Shelf.Double\n",
        "shelf/Shelf/Double.lean": "def double (n : Nat) := 2 * n\naxiom all : double 2 = 4\n"
        "theorem unfounded : double 2 = 4 := all\n",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    lake = os.path.realpath(need_program("lake"))
    subprocess.run([lake, "build", "Shelf"], cwd=root / "app", check=True, timeout=600)
    return root / "app"


@pytest.fixture
def checkout(tmp_path):
    theorem_task(tmp_path / "tasks" / "theorem" / "doubling", FIXED, HEADER)
    return tmp_path


def proof(tactic):
    return file(FIXED, slot("main", HEADER, tactic)).encode()


def assert_judge_failed(verdict, remedy):
    assert (verdict.status, verdict.reward) == ("judge_failed", None), verdict
    assert remedy in verdict.reason


def test_a_checkout_and_a_library_from_the_command_line(checkout, project, tmp_path):
    (tmp_path / "Basic.lean").write_bytes(proof("rfl"))
    flags = ["--upstream", checkout, "--lean-project", project, "--json"]
    done = run_command("check", "doubling", tmp_path / "Basic.lean", *flags)
    assert (done.returncode, json.loads(done.stdout)["reward"]) == (0, 1), done


def test_an_axiom_of_the_library(checkout, project):
    verdict = check("doubling", proof("exact unfounded"), upstream=checkout, lean_project=project)
    assert_rejected(verdict, "the axiom `all` (in `unfounded`)")


def test_a_missing_library_is_never_a_zero(checkout, project, tmp_path):
    assert_judge_failed(check("doubling", b"junk", upstream=checkout), "--lean-project")
    copy = shutil.copytree(project.parent, tmp_path / "copy")
    options = {"upstream": checkout, "lean_project": copy / "app"}
    assert check("doubling", b"junk", **options).status == "invalid"
    (copy / "shelf/.lake/build/lib/lean/Shelf/Double.olean").unlink()
    fork_servers.idle.end_all()
    assert_judge_failed(check("doubling", proof("rfl"), **options), "build its libraries")
    (copy / "app" / "lean-toolchain").write_text("leanprover/lean4:v4.0.0-rc1\n")
    assert_judge_failed(check("doubling", proof("rfl"), **options), "elan toolchain install")


def test_a_tasks_own_project_and_pinned_toolchain(checkout, project, tmp_path, monkeypatch):
    folder = checkout / "tasks" / "theorem" / "doubling"
    shutil.copytree(project.parent, folder / "environment")
    (folder / "environment/app/lean-toolchain").write_text("mine/lean4:nightly\n")
    on_path = toolchain.find(find_task(folder), FIXED, None)
    assert [path.name for path in on_path.imported] == ["Shelf.olean"]
    (tmp_path / "elan" / "toolchains").mkdir(parents=True)
    (tmp_path / "elan/toolchains/mine--lean4---nightly").symlink_to(on_path.prefix)
    monkeypatch.setenv("ELAN_HOME", str(tmp_path / "elan"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert toolchain.find(find_task(folder), FIXED, None) == on_path


def test_toolchains_that_elan_manages(checkout, project, tmp_path, monkeypatch, need_program):
    elan, prefix = need_program("elan"), toolchain.default().prefix
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "lean").symlink_to(os.path.realpath(elan))
    monkeypatch.setenv("ELAN_HOME", str(tmp_path / "elan"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:/usr/bin:/bin")
    copy = shutil.copytree(project.parent, tmp_path / "copy") / "app"
    options = {"upstream": checkout, "lean_project": copy}
    (copy / "lean-toolchain").write_text("leanprover/lean4:v4.1.0\n")
    mend = "`elan toolchain install leanprover/lean4:v4.1.0`"
    assert_judge_failed(check("doubling", proof("rfl"), **options), mend)

    for words in (["toolchain", "link", "linked", prefix], ["default", "linked"]):
        subprocess.run([elan, *words], check=True, capture_output=True)
    assert toolchain.default().prefix == prefix
    flags = ["--task", "doubling", "--upstream", checkout, "--lean-project", copy]
    assert mend in run_command("doctor", *flags).stdout
    (copy / "lean-toolchain").write_text("linked\n")
    assert check("doubling", proof("rfl"), **options).ok
    said = run_command("doctor", *flags).stdout
    assert str(prefix) in said and "shelf/.lake/build/lib/lean" in said


def test_a_missing_toolchain_is_never_a_zero(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_judge_failed(check("collatz", b""), "put `lean` on PATH")
    monkeypatch.setenv("TCSEXAM_LEAN", str(tmp_path))
    assert_judge_failed(check("collatz", b""), "TCSEXAM_LEAN is")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("checkpoints.json", "{", "checkpoints.json"),
        ("reference/Basic.lean", "", "malformed"),
        ("reference/Basic.lean", file("def a : Nat := b", slot("main", ": True")), "line 1: "),
    ],
)
def test_a_broken_task_is_never_a_zero(tmp_path, name, text, words):
    (theorem_task(tmp_path, "", ": True") / "tests" / name).write_text(text)
    assert_judge_failed(check(tmp_path, b""), words)


def test_a_construction_id_takes_its_lean_task_from_the_checkout(tmp_path):
    folder = tmp_path / "tasks" / "construction" / "sorting-network-size"
    shutil.copytree(BUNDLED / "golomb-ruler-10", folder)
    verdict = check(folder.name, solution("golomb-ruler-10"), upstream=tmp_path)
    assert (verdict.value, verdict.reward) == (55, 8 / 3)
    with pytest.raises(InputError, match="--upstream"):
        check(folder.name, solution("golomb-ruler-10"))


def test_wrong_calls(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        check("collatz", tmp_path / "Absent.lean")
    with pytest.raises(InputError, match="no checkout"):
        check("doubling", b"", upstream=tmp_path)
    with pytest.raises(InputError, match="time_limit must be a positive"):
        check("collatz", b"", time_limit=0)
    with pytest.raises(InputError, match="no instances"):
        check("collatz", b"", b"")


def test_an_endless_proof_among_twenty_costs_only_itself(tmp_path):
    task = theorem_task(tmp_path, "", ": True")
    trivial = file("", slot("main", ": True", "trivial"))
    started = time.monotonic()
    assert check(task, trivial.encode()).ok
    limit = 5 + 3 * (time.monotonic() - started)
    files = [trivial] * 20
    files.insert(1, trivial + ENDLESS)
    requests = [{"task": task, "answer": text.encode(), "id": at} for at, text in enumerate(files)]
    results = list(check_batch(requests, time_limit=min(limit, 30), threads=2))
    assert [echoed for echoed, _ in results] == list(range(21))
    assert [verdict.status for _, verdict in results] == ["ok", "timeout", *["ok"] * 19]


def test_nothing_carries_over(tmp_path):
    task = theorem_task(tmp_path, "", ": True")
    main = slot("main", ": True", "exact helper")
    files = [file("", "theorem helper : True := trivial", main).encode(), file("", main).encode()]
    verdicts = check_many(task, files, threads=1, no_sandbox=True)
    assert [verdict.status for verdict in verdicts] == ["ok", "invalid"]


def test_cancelling():
    cancel = Cancellation()
    threading.Timer(1, cancel.cancel).start()
    with pytest.raises(Cancelled):
        check(
            "greedy-change",
            (solution("greedy-change").read_text() + ENDLESS).encode(),
            cancel=cancel,
        )


def test_a_batch_from_the_command_line():
    request = {"task": "collatz", "answer": str(starting_file("collatz")), "id": 7}
    done = run_command("check", "--batch", "-", "--time-limit", 60, input=json.dumps(request))
    line = json.loads(done.stdout)
    assert (done.returncode, line["id"], line["status"], line["reward"]) == (0, 7, "invalid", 0)


def test_a_solution_that_a_submission_could_read_is_refused(tmp_path):
    task = theorem_task(tmp_path, "", ": True")
    (task / "solution").symlink_to("/usr/bin")
    with pytest.raises(InputError, match="could read"):
        check(task, b"")
