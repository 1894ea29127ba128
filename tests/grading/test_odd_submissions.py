"""Whatever a submission is or does, it gets a score and stops nothing else."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tcsexam_fast import InputError, exam, recheck
from tcsexam_fast._base import trees
from tcsexam_fast._catalogue.track import track_named
from tcsexam_fast._exam.folders import find_attempts
from tcsexam_fast._host.sandbox import remove_tree
from tcsexam_fast._solver.submission import find_submission
from tests.cli import environment
from tests.sandbox.kit import NOBODY, acting_as

MAKE_SOLVER = "printf '#!/bin/sh\\nexec cat\\n' > solver; chmod +x solver"
NOT_UTF8 = os.fsdecode(b"caf\xe9")


def nest(folder, name, depth):
    descriptor = os.open(folder, os.O_RDONLY)
    for _ in range(depth):
        os.mkdir(name, dir_fd=descriptor)
        descriptor, outer = os.open(name, os.O_RDONLY, dir_fd=descriptor), descriptor
        os.close(outer)
    os.close(descriptor)


def make_huge(path):
    with open(path, "wb") as sparse:
        sparse.truncate(1 << 40)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda app: nest(app, "d", 300), "100 levels"),
        (lambda app: nest(app, "d" * 200, 30), "2048 bytes"),
        (lambda app: make_huge(app / "data"), "8 GB"),
        (lambda app: os.mkfifo(app / NOT_UTF8), "caf? is not a file"),
    ],
)
def test_an_unfit_tree_costs_only_its_own_score(toy, request, spoil, reason):
    request.addfinalizer(lambda: remove_tree(toy.root / "models"))
    suite = {"suite": "own", "tasks": [{"id": "toy", "track": "solver", "folder": "toy"}]}
    for model in ("fit", "unfit"):
        toy.write(f"models/{model}/toy/1/build.sh", MAKE_SOLVER)
        toy.write(f"models/{model}/toy/1/{NOT_UTF8}.txt", "a harmless name")
    spoil(toy.root / "models/unfit/toy/1")
    toy.anchors()
    assert reason in toy.grade(toy.root / "models/unfit/toy/1").records[0].reason
    (toy.root / "sets").mkdir()
    toy.instances.rename(toy.root / "sets/toy")
    result = exam(
        toy.root / "models",
        suite=toy.write("suite.json", json.dumps(suite)),
        instances=toy.root / "sets",
    )
    assert [model.solver for model in result.models] == [0.75, 0]


def test_the_limit_on_files_is_exact(toy, monkeypatch):
    monkeypatch.setattr(trees, "MAX_ENTRIES", 3)
    toy.write("app/inner/data", "")
    app = toy.write("app/build.sh", MAKE_SOLVER).parent
    assert find_submission(None, app).refusal is None
    (app / "link").symlink_to("inner")
    assert "more than 3 files" in find_submission(None, app).refusal


@pytest.mark.parametrize("mode", ["namespaces", "landlock"])
def test_filling_the_scratch_disk_costs_only_its_own_score(toy, need_program, mode):
    toy.anchors(a={"B": 20, "K": 10})
    toy.write("large/build.sh", MAKE_SOLVER)
    with open(toy.root / "large/data", "wb") as sparse:
        sparse.truncate(50 << 20)
    submissions = [
        toy.write("prints", "#!/bin/sh\ncat /dev/zero"),
        toy.write("builds/build.sh", "cat /dev/zero > data").parent,
        toy.write("sparse/build.sh", f"{MAKE_SOLVER}; truncate -s 1G data").parent,
        toy.root / "large",
        toy.script("cat"),
    ]
    scratch = toy.root / "scratch"
    scratch.mkdir()
    # One at a time, since a disk this small can be filled between two samples.
    program = (
        "import sys, tcsexam_fast as tf\n"
        "for each in sys.argv[3:]: print(tf.grade_many(sys.argv[1], [each], "
        "instances=sys.argv[2], relocate=True)[0].records[0].status)"
    )
    small_disk = [need_program("bwrap"), "--dev-bind", "/", "/", "--size", str(40 << 20)]
    python = ["env", f"TMPDIR={scratch}", sys.executable, "-c", program]
    statuses = subprocess.check_output(
        [*small_disk, "--tmpfs", scratch, *python, toy.task, toy.instances, *submissions],
        env=environment() | {"TCSEXAM_SANDBOX": mode},
        text=True,
        timeout=300,
    )
    assert statuses.split() == ["undecided"] * 4 + ["ok"]


def test_a_huge_single_file_is_not_read(toy):
    make_huge(toy.root / "s.py")
    assert toy.grade(toy.root / "s.py").records[0].status == "build_failed"


@pytest.fixture
def own_folder():
    """A folder of an ordinary user, for whom modes count, and that user."""
    folder = Path(tempfile.mkdtemp(prefix="tcsexam-test-"))
    if os.geteuid() == 0:
        os.chown(folder, NOBODY, NOBODY)
    yield folder, "nobody" if os.geteuid() == 0 else "caller"
    remove_tree(folder)


@pytest.mark.parametrize("closed", ["", "app", "app/solver"])
def test_what_its_owner_cannot_read_is_the_submissions_fault(own_folder, closed):
    root, user = own_folder
    attempt = root / "model/toy/1"
    with acting_as(user):
        (attempt / "app").mkdir(parents=True)
        (attempt / "app/solver").write_text("#!/bin/sh\ncat")
        (attempt / closed).chmod(0)
        assert list(find_attempts(root, ["toy"])[0].values()) == [attempt]
        assert track_named("open").submission_in(attempt) == []
        assert "cannot be read" in find_submission(None, attempt).refusal


def test_another_users_private_file_is_no_zero(own_folder):
    root, user = own_folder
    if user == "caller":
        pytest.skip("needs root, to be two users")
    (root / "build.sh").touch(mode=0o600)
    with acting_as(user), pytest.raises(InputError, match="Permission denied"):
        find_submission(None, root)


def test_too_many_sources_for_one_compiler_line(toy):
    toy.rules(build={"method": "command", "command": ["g++", "-o", "solver", "{sources}"]})
    for number in range(1001):
        toy.write(f"app/{number}.cpp", "")
    assert "more than 1000" in toy.grade(toy.root / "app").records[0].reason


def test_a_value_too_large_to_score(toy):
    record = toy.outcome(f"echo {10**400}")
    assert (record.status, record.baseline_score) == ("invalid", 0)


@pytest.mark.parametrize(("exit_code", "is_kept"), [(0, True), (1, False)])
def test_a_large_answer_is_kept_only_if_it_may_count(toy, exit_code, is_kept):
    run = toy.root / "run"
    toy.outcome(f"cat; head -c 17000000 /dev/zero | tr '\\0' ' '; exit {exit_code}", out=run)
    assert (run / "answers/1/a/stdout.gz").exists() == is_kept
    assert recheck(run).records[0].status == ("ok" if is_kept else "crash")


def test_bad_bytes_on_standard_error(toy):
    record = toy.outcome(r"printf 'a\377\000\033b' >&2; exit 1")
    assert record.status == "crash" and record.stderr.endswith("b")
