"""Every command works where folders and files have spaces and letters of any script."""

import json
import shutil
import tempfile

import pytest

from tcsexam_fast import InputError
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._cli import main
from tcsexam_fast._host.sandbox import choose_protection
from tests.cli import run_command
from tests.proof.kit import NATIVE, claim, file, write_task
from tests.toy import Toy

# Beside the letters, it holds what means something to a shell, a glob, a URL or a mount option.
ODD = "Zoë's 试卷 (copy 2) [a], 50%20 #1?: $x"
CPP_SOLVER = 'extern "C" int puts(const char*);\nint main() { puts("10"); }'


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The working folder, which also holds the cache, the runs and the temporary files."""
    folder = tmp_path / ODD
    for name in ("TCSEXAM_CACHE", "TCSEXAM_RUNS", "TMPDIR"):
        (folder / name).mkdir(parents=True)
        monkeypatch.setenv(name, str(folder / name))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def command(capsys):
    def run(*words):
        status = main([*map(str, words), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed
        return json.loads(printed.out)

    return run


def test_checking(here, command):
    samples = shutil.copytree(BUNDLED / "mr-roadef2012" / "samples", here / "mé sure")
    for name in ("model", "assignment"):
        (samples / f"{name}_sample.txt").rename(samples / f"{name}_é 1.txt")
    files = [str(samples / "model_é 1.txt"), str(samples / "valid.txt")]
    assert command("check", "mr-roadef2012", *files)["status"] == "ok"
    request = {"task": "mr-roadef2012", "instance": files[0], "answer": files[1]}
    (here / "lot é").write_text(json.dumps(request, ensure_ascii=False))
    assert json.loads(run_command("check", "--batch", here / "lot é").stdout)["status"] == "ok"

    (here / "é").write_text("aag 3 2 0 1 1\n2\n4\n6\n6 2 4\n")
    command("cec", here / "é", "é", "--proof", here / "preuve é")
    assert command("verify-proof", here / "é", "é", here / "preuve é")["status"] == "ok"


def test_witnesses(here, command):
    (here / "é").write_text("01101")
    assert command("check", "vdw-w27", here / "é", "--plot", here / "é.svg")["value"] == 5
    assert "<svg" in (here / "é.svg").read_text()
    settings = {
        "allowed_axioms": NATIVE,
        "claims": [{"name": "submission", "header_pattern": r": Long (\d+)"}],
        "scoring": {"baseline_n": 1, "record_n": 2},
    }
    reference = file("", claim("submission", ": Long 9"))
    write_task(here / "tasks" / "construction" / "vdw-w27", reference, settings, "judge.json")
    command("export-lean", "vdw-w27", here / "é", "--upstream", here, "--out", here / "é.lean")
    assert ": Long 5" in (here / "é.lean").read_text()


def test_generating(here, command):
    made = command("generate", "bpp-bpplib", "--count", 1, "--seed", "é", "--out", here / "é")
    assert made["instances"] == [str(here / "é" / "g0000.txt")]


def test_from_a_grading_to_a_report(here, command):
    if choose_protection(False, None).mode != "namespaces":
        tempfile.tempdir = str(here.parent)  # The next test says why.
    toy = Toy(here)
    toy.write("sets/toy/é 1.in", "10")
    toy.write("sets/toy/reference.json", '{"instances": {"é 1": {"B": 20, "K": 10}}}')
    sets, hidden, run = here / "sets", here / "sets" / "toy", here / "run é"
    solver = toy.write("models/Zoë 1/toy/第 1/mon solveur é.cpp", CPP_SOLVER)
    toy.write("models/Zoë 2/toy/1/build.sh", "cp 'é é' solver; chmod +x solver")
    toy.write("models/Zoë 2/toy/1/é é", "#!/bin/sh\necho 20")
    assert command("tasks", toy.task)["title"] == "Toy"
    assert command("grade", toy.task, solver, "--instances", hidden)["reward"] == 1

    suite = {"suite": "own", "tasks": [{"id": "toy", "track": "solver", "folder": "toy"}]}
    sit = ["exam", here / "models", "--suite", toy.write("é.json", json.dumps(suite))]
    sit += ["--instances", sets, "--relocate"]
    command(*sit, "--out", run)
    assert [model["solver"] for model in command("recheck", run)["models"]] == [0.75, 0.5]
    reference = command("calibrate", run, "--out", here / "étalon")["reference"]
    records = run / "export" / "records" / "Zoë 1" / "toy" / "第 1.json"
    scored = command(
        "solver-score", "--task", "toy", "--records", records, "--reference", reference
    )
    assert scored["relative_score"] > 0.5

    command(*sit, "--reference", reference, "--out", here / "again é")
    export = here / "again é" / "export"
    tables = ["--attempts", export / "attempts.csv", "--cohort", export / "cohort.json"]
    index = command("score", "--suite", here / "é.json", *tables, "--output", here / "é index")
    assert index["models"][0]["solver"] == scored["relative_score"]
    command("report", run, "--out", here / "é é.html")
    assert "Zoë 1" in (here / "é é.html").read_text()


def test_a_folder_is_not_relocated_to_where_its_script_would_break(here):
    toy = Toy(here)
    toy.anchors(a={"B": 20, "K": 10})
    toy.write("tree/run", "#!/bin/sh\ncat")
    tree = toy.write("tree/build.sh", "install /app/run /app/solver").parent
    with pytest.raises(InputError, match="set TMPDIR"):
        toy.grade(tree, no_sandbox=True)
    tempfile.tempdir = tempfile.mkdtemp(prefix="Zoë-试卷", dir=here.parent)
    assert toy.grade(tree, no_sandbox=True).reward == 1
