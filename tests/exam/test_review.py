"""Decisions, audits, and the row that can be published."""

import csv
import hashlib
import json
import random
import shlex
import shutil
import subprocess

import pytest

from tcsexam_fast import (
    InputError,
    audit,
    calibrate,
    check,
    exam,
    generate,
    recheck,
    report,
    review,
    score,
    solver_score,
)
from tcsexam_fast._solver.relabel import relabelled
from tcsexam_fast._verify.answers.task import find_solver_task
from tests import manual
from tests.cli import COMMAND, ROOT, environment, run_command
from tests.exam.kit import HONEST, LOOKUP, TASK, means
from tests.harbor.kit import write
from tests.sandbox.kit import protection_for
from tests.solver.kit import SOLVER_TASKS

OWN_CAPS = """
title = "Caps"
track = "construction"
family = "capset"
params = { dimension = 2 }
scoring = { direction = "max", curve = "linear", baseline = 2, record = 3, bound = 9, source = "" }
"""
GRAPH_TASKS = [name for name in SOLVER_TASKS if find_solver_task(name).instance.graph]


def exported(small):
    export = small.root / "run/export"
    return score(suite=small.suite, attempts=export / "attempts.csv", cohort=export / "cohort.json")


def test_decisions_are_kept_and_the_last_one_holds_everywhere(small):
    run = small.sit().run
    review(run, LOOKUP, confirm=True, why="looks fine", by="first reader")
    (case,) = review(run, LOOKUP, void=True, why="=it is a table").decided
    assert [(each.ruling, each.why) for each in case.decisions] == [
        ("confirm", "looks fine"),
        ("void", "=it is a table"),
    ]
    assert (
        case.decisions[0].by == "first reader" and case.decisions[1].by and case.decisions[1].when
    )
    assert (
        means(exported(small))
        == means(recheck(run))
        == means(small.sit())
        == {"honest": 0.5, "lookup": 0}
    )
    records = run / f"export/records/{LOOKUP}.json"
    assert (
        solver_score(
            task=TASK, records=records, reference="lite", upstream=small.checkout
        ).relative_score
        == 0
    )
    written = report(run, out=small.root / "report.html")
    assert [each.score for each in written.leaderboards[0].standings] == [50, 0]
    assert [(r["score"], r["ruling"]) for r in csv.DictReader(written.exports[1].open())] == [
        ("0.5", ""),
        ("0.0", "void"),
    ]
    assert "looks fine" in written.page.read_text()
    with pytest.raises(InputError, match="add runs of more solvers"):
        calibrate([run], out=small.root / "calibration")
    review(run, LOOKUP, confirm=True, why="on second thoughts")
    assert means(exported(small))["lookup"] == 0.98


def test_an_excluded_attempt_leaves_a_gap_until_a_later_one_replaces_it(small):
    review(small.sit().run, HONEST, exclude=True, why="the host lost power")
    assert means(exported(small))["honest"] is None
    small.repeat(HONEST, "second")
    result = small.sit()
    assert (means(result)["honest"], result.attempts_per_task["honest"]) == (0.5, 1)
    assert exported(small).models == result.models
    rows = csv.DictReader((result.run / "export/attempts.csv").open())
    assert [row["adoption_status"] for row in rows] == ["excluded", "selected", "selected"]
    assert run_command("recheck", result.run).returncode == 0


def test_a_job_of_two_attempts_is_not_completed_by_excluding_one(small):
    small.edit(small.job / "config.json", n_attempts=2)
    small.repeat(HONEST, "second")
    review(small.sit().run, HONEST, exclude=True, why="it was the poorer one")
    assert means(exported(small))["honest"] is None


@pytest.mark.parametrize(
    ("attempt", "options", "message"),
    [
        (HONEST, {"void": True}, "with --why"),
        (HONEST, {"void": True, "confirm": True, "why": "both"}, "one of"),
        (None, {"void": True, "why": "whom"}, "needs its attempt"),
        ("honest/bpp/1", {"void": True, "why": "typo"}, f"is '{HONEST}' meant"),
    ],
)
def test_a_wrong_decision_is_refused(small, attempt, options, message):
    with pytest.raises(InputError, match=message):
        review(small.sit().run, attempt, **options)
    assert review(small.root / "run").decided == ()


def test_an_audit_finds_stored_answers_and_writes_what_a_reader_needs(small):
    run = small.sit().run
    review(run, LOOKUP, confirm=True, why="no flag yet")
    result = audit(run)
    assert (list(result.folders), result.faults) == ([LOOKUP], {})
    (case,) = result.review.awaiting
    assert [(flag.kind, flag.instance) for flag in case.flags] == [
        ("stored_answer", "ex001.txt"),
        ("stored_answer", "ex002.txt"),
    ]
    folder = result.folders[LOOKUP]
    assert "capacity" in (folder / "statement.md").read_text()
    assert "case $count" in (folder / "submission/solver.sh").read_text()
    assert "case $count" in (folder / "trajectory/trajectory.json").read_text()
    assert [
        each["value"] for each in json.loads((folder / "verdicts.json").read_text())["records"]
    ] == [12, 14]
    assert json.loads((folder / "second-check.json").read_text())["agrees"]
    (folder / "my-notes.txt").write_text("mine")
    assert audit(run) == result and (folder / "my-notes.txt").exists()
    assert means(small.sit())["lookup"] == 0.98
    small.write(small.trial(LOOKUP) / "artifacts/app/solver.sh", "changed")
    assert not audit(run).faults
    shutil.rmtree(run / "sources")
    assert "has changed since it was graded" in audit(run).faults[LOOKUP][0]


def test_hashes_and_copies_of_instances_are_found(small):
    instance = (small.image / "tests/instances/ex002.txt").read_bytes()
    app = small.trial(HONEST) / "artifacts/app"
    small.write(app / "known.h", f'"{hashlib.md5(instance).hexdigest().upper()}",')
    small.write(app / "data/x", instance.decode())
    flags = audit(small.sit().run).review.awaiting[0].flags
    assert [flag.evidence for flag in flags] == [
        "data/x is a copy of the instance",
        "known.h holds the instance's MD5",
    ]


def test_a_solver_that_knows_only_the_original_labels_is_flagged(tmp_path):
    """Both colour a crown graph with two colours: by search, and by its vertices' numbers."""
    edges = [f"e {u} {v}" for u in range(1, 11) for v in range(11, 21) if v != u + 10]
    sources = {
        "knows": "print(2, *[1] * 10, *[2] * 10)",
        "searches": (
            "edges = [line.split()[1:] for line in open(0) if line[0] == 'e']\n"
            "side = {'1': 1}\n"
            "for u, v in edges * 20:\n"
            "    for a, b in (u, v), (v, u):\n"
            "        if a in side: side[b] = 3 - side[a]\n"
            "print(2, *(side[str(v)] for v in range(1, 21)))"
        ),
    }
    suite = {"suite": "own", "tasks": [{"id": "coloring-dimacs", "track": "solver"}]}
    files = {f"models/{name}/coloring-dimacs/1/solver.py": text for name, text in sources.items()}
    files |= {
        "suite.json": json.dumps(suite),
        "sets/coloring-dimacs/a.col": "\n".join(["p edge 20 90", *edges]),
    }
    write(tmp_path, files)
    result = exam(tmp_path / "models", suite=tmp_path / "suite.json", instances=tmp_path / "sets")
    assert result.attempts[0].score == result.attempts[1].score > 0
    (case,) = audit(result.run).review.awaiting
    assert (case.attempt, case.flags[0].evidence) == (
        "knows/coloring-dimacs/1",
        "A = 2, but invalid on a relabelled copy",
    )


@pytest.mark.parametrize("name", GRAPH_TASKS)
def test_a_relabelled_copy_is_the_same_instance_under_other_names(tmp_path, name):
    task = find_solver_task(name)
    (path,) = generate(name, count=1, seed=1, size=40, out=tmp_path / "set")
    original, graph_format = path.read_bytes(), task.instance.graph
    copy = relabelled(original, graph_format, random.Random(1))
    assert check(name, copy, b"nonsense").status == "invalid"  # And so the instance was read.

    class Inverse:
        def sample(self, vertices, count):
            new = random.Random(1).sample(vertices, count)
            return sorted(vertices, key=dict(zip(vertices, new, strict=True)).get)

    def content(text):
        rows = [line.split() for line in text.splitlines() if line[:1] not in (b"c", b"#", b"%")]
        if graph_format == "adjacency":
            return [sorted(row) for row in rows + [[]] * 50][:45]
        return sorted(sorted(row) for row in rows if row)

    assert content(relabelled(copy, graph_format, Inverse())) == content(original) != content(copy)


def test_a_broken_record_gets_a_folder_too(tmp_path):
    folder = tmp_path / "own"
    write(folder, {"task.toml": OWN_CAPS, "statement.md": "Find a cap."})
    suite = {"suite": "own", "tasks": [{"id": "own", "track": "construction", "folder": "own"}]}
    write(
        tmp_path,
        {"suite.json": json.dumps(suite), "models/m/own/1/cap.txt": "0 0\n0 1\n1 0\n1 1\n"},
    )
    result = audit(exam(tmp_path / "models", suite=tmp_path / "suite.json").run)
    written = result.folders["m/own/1"]
    assert (result.faults, (written / "submission/cap.txt").read_text()[:3]) == ({}, "0 0")
    assert json.loads((written / "second-check.json").read_text())["records"][0]["value"] == 4


def test_a_models_proposal_is_labelled_and_changes_no_score(small, mock_model):
    requests, replies = mock_model
    (small.trial(LOOKUP) / "agent/link").symlink_to(small.write("sentinel", "not for the model"))
    run = small.sit().run
    replies += [
        "I cannot say.",
        '```json\n{"decision": "void", "evidence": "solver.sh is a table"}\n```',
    ]
    assert "not as it was asked for" in audit(run, model="reader").faults[LOOKUP][0]
    (case,) = audit(run, model="reader").review.awaiting
    (proposal,) = case.proposals
    assert (proposal.ruling, proposal.model, proposal.label) == ("void", "reader", "model-labelled")
    material = requests[1]["messages"][1]["content"]
    assert all(
        part in material
        for part in ("stored_answer", "statement.md", "case $count", "trajectory.json")
    )
    assert "not for the model" not in material
    assert means(recheck(run))["lookup"] == 0.98
    assert "model-labelled by reader: void" in run_command("review", run).stdout


def test_the_tutorial(tmp_path, need_program):
    need_program("bash")
    protection_for("namespaces")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    page = manual.page("real-exam")
    script = f'tcsexam-fast() {{ {shlex.join(COMMAND)} "$@"; }}\n' + "".join(
        manual.blocks(page, "sh")
    )
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=tmp_path,
        env=environment(),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert done.returncode == 0, done.stdout
    for line in "".join(manual.blocks(page, "text")).splitlines():
        assert all(part.strip() in done.stdout for part in line.split("...")), line
    assert "Opus 5.5" in (tmp_path / "small/report.html").read_text()
