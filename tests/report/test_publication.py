"""The user's rows beside upstream's published ones."""

import json
import subprocess
from dataclasses import replace

import pytest

from tcsexam_fast import InputError, report, review
from tcsexam_fast._catalogue.suites import find_suite
from tcsexam_fast._host.sandbox import Protection
from tcsexam_fast._runs.entries import ExamPlan, Flag, Label, Record, Setup, Summary, UsedImage
from tcsexam_fast._runs.notes import Trial
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.upstream import Checkout
from tests.harbor.kit import write

TASKS = [(task.track, task.id) for task in find_suite("lite").tasks]
SCORES = {task: position % 3 / 2 for position, (_, task) in enumerate(TASKS)}
INDEX = sum(SCORES[task] * (2 if track == "open" else 6) for track, task in TASKS)
IMAGE = UsedImage("/saved/image.tar", "judge:1", "sha256:" + "ab" * 32)
TABLE = '"model","model_label","index","status","solver_protocol","solver_reference_id"\n'


@pytest.fixture
def checkout(tmp_path):
    """The scores of `a` are ours. Those of `b` do not give its Index."""
    rows = "".join(
        f'"{m}","Model {m}","{i}","adopted","solver-final-once-v1","k3"\n'
        for m, i in (("a", INDEX), ("b", 1))
    )
    records = [
        {"model": m, "task": task, "track": track, "score": SCORES[task]}
        for m in "ab"
        for track, task in TASKS
    ]
    files = {
        "docs/data/lite-index.csv": TABLE + rows,
        "docs/data/lite-results.json": json.dumps({"records": records}),
    }
    return write(tmp_path / "TCSExam", files | {"tasks/README.md": ""})


def stored(folder, checkout, image=IMAGE, flags=(), unofficial=(), **changes):
    plan = ExamPlan(
        "lite", tuple(TASKS), {"ours": 1}, "offline", "k3", str(checkout), upstream_commit="c0ffee"
    )
    with Run(folder, "create") as run:
        run.set_exam_plan(replace(plan, **changes))
        for track, task in TASKS:
            rules = {
                "direction": "min",
                "kind": "objective",
                "limit_s": 1,
                "memory_mb": 1,
                "image": image,
            }
            setup = Setup(
                track=track,
                task=task,
                submission="s",
                protection=Protection("namespaces"),
                **rules if track == "solver" else {},
            )
            grading = run.begin(label := Label(task, "ours", "1"), {}, setup).id
            run.add_record(grading, Record("a.lean", "ok", 1), {"status": "ok"})
            run.finish(
                grading,
                Summary(
                    score=SCORES[task],
                    score_type="original_task_score",
                    budget=1,
                    flags=flags,
                    unofficial=unofficial,
                ),
            )
            run.add_note(
                label,
                Trial(folder="/jobs/1", model="lab/ours-2026", agent="agent", agent_version="1.2"),
            )
    return folder


def publication(run, **options):
    (found,) = report(run, out=run.with_name("report.html"), **options).publications
    return found


def test_a_comparable_row_has_all_that_must_be_cited(tmp_path, checkout):
    found = publication(stored(tmp_path / "run", checkout))
    (row,), (same, other) = found.rows, found.published
    assert (row.is_comparable, row.reasons, found.source) == (True, (), "docs/data/lite-index.csv")
    assert (same.name, same.index, same.interval) == (
        "Model a",
        pytest.approx(row.index),
        row.interval,
    )
    assert row.interval[0] < row.index < row.interval[1] and other.interval is None
    assert (row.upstream_commit, row.reference_id, row.protocol) == ("c0ffee", "k3", "offline")
    assert (row.models, row.agents) == (("lab/ours-2026",), ("agent 1.2",))
    assert row.images == {task: IMAGE.digest for track, task in TASKS if track == "solver"}
    page = (tmp_path / "report.html").read_text()
    assert all(
        text in page for text in ("Model a", ">comparable<", "c0ffee", IMAGE.digest, "agent 1.2")
    )
    assert json.loads((tmp_path / "report.summary.json").read_text())["publications"][0]["rows"][0][
        "is_comparable"
    ]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"solver_protocol": "online"}, "the protocol is online, and that of the table offline"),
        ({"solver_reference_id": "mine"}, "the fixed reference is mine, and that of the table k3"),
        ({"attempts_per_task": {"ours": 2}}, "the result is incomplete, at 20 task(s)"),
        ({"upstream_commit": "c0ffee-dirty"}, "files of upstream's checkout were changed"),
        ({"upstream": "/moved"}, "there is no published table"),
        ({"image": None}, "solvers did not run in their task's image"),
        ({"unofficial": ("there is no sandbox",)}, "there is no sandbox"),
        ({"flags": (Flag("record_broken", "a", ""),)}, "20 flagged attempt(s) await review"),
    ],
)
def test_each_departure_is_given_as_the_reason(tmp_path, checkout, changes, reason):
    (row,) = publication(stored(tmp_path / "run", checkout, **changes)).rows
    assert not row.is_comparable and [each[: len(reason)] for each in row.reasons] == [reason]


def test_a_review_settles_a_flag_and_a_checkout_may_be_named(tmp_path, checkout):
    run = stored(tmp_path / "run", checkout, flags=(Flag("record_broken", "a", ""),), upstream=None)
    for _, task in TASKS:
        review(run, f"ours/{task}/1", confirm=True, why="checked")
    assert publication(run, upstream=checkout).rows[0].is_comparable
    write(checkout, {"docs/data/lite-index.csv": TABLE + "a,b,many,,,"})
    with pytest.raises(InputError, match="line 2: index is 'many'"):
        publication(run, upstream=checkout)


def test_the_commit_is_the_checkouts_own(checkout, need_program):
    git = [need_program("git"), "-c", "user.name=test", "-c", "user.email=", "-C"]
    for folder in (checkout.parent, checkout):
        assert Checkout(checkout).commit() is None
        for words in (["init"], ["add", "."], ["commit", "-m", "first"], ["tag", "-m", "v", "v1"]):
            subprocess.run([*git, folder, *words], check=True, capture_output=True)
    head = subprocess.check_output([*git, checkout, "rev-parse", "HEAD"], text=True).strip()
    assert Checkout(checkout).commit() == head
    write(checkout, {"tasks/README.md": "changed"})
    assert Checkout(checkout).commit() == f"{head}-dirty"
