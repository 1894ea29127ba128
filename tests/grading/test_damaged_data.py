"""Data that moves, is damaged or is misspelt never turns into a score."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tcsexam_fast import InputError, JudgeError, calibrate, check, recheck
from tcsexam_fast._host.sandbox import Sandbox
from tcsexam_fast._runs import answers
from tests.toy import GRADER

PADDED = "cat; head -c 3000000 /dev/zero | tr '\\0' ' '"


def test_an_instance_replaced_during_a_run_poisons_nothing(toy, monkeypatch):
    run, solver = Sandbox.run, toy.script("cat")

    def replacing(sandbox, job):
        toy.write("hidden/b.in", "500\n")
        return run(sandbox, job)

    with monkeypatch.context() as patch:
        patch.setattr(Sandbox, "run", replacing)
        during = toy.grade(solver)
    assert during.baseline_score is None and "has changed" in during.records[1].reason
    toy.write("hidden/b.in", "20\n")
    assert [record.baseline for record in toy.grade(solver).records] == [20, 40]


@pytest.mark.parametrize("damage", ["values", "file"])
def test_a_damaged_cache_is_not_believed(toy, damage):
    solver = toy.script("cat")
    toy.grade(solver)
    path = toy.root / "cache/values/cache.db"
    if damage == "file":
        path.write_bytes(b"no database" * 1000)
    else:
        with closing(sqlite3.connect(path)) as database, database:
            rows = database.execute("SELECT rowid, value FROM Cache").fetchall()
            changed = [(v.replace(b"value\x14", b"value\x15"), row) for row, v in rows]
            assert changed != [(value, row) for row, value in rows]
            database.executemany("UPDATE Cache SET value = ? WHERE rowid = ?", changed)
    assert [record.baseline for record in toy.grade(solver).records] == [20, 40]


@pytest.mark.parametrize("body", ["cat", PADDED], ids=["plain", "compressed"])
@pytest.mark.parametrize("damage", ["cut", "changed", "lost"])
def test_a_damaged_answer_keeps_its_verdict(toy, body, damage):
    toy.anchors()
    before = toy.grade(toy.script(body))
    (stored,) = (before.run / "answers/1/a").iterdir()
    intact = stored.read_bytes()
    if damage == "lost":
        stored.unlink()
    else:
        stored.write_bytes(intact[:1] if damage == "cut" else gzip.compress(b"11\n"))
    with pytest.raises(JudgeError, match=r"1 verdict.* stay as they were.*/a/stdout"):
        recheck(before.run)
    assert toy.grade(toy.script(body), out=before.run) == before
    stored.write_bytes(intact)
    assert recheck(before.run) == before


def test_padded_answers_take_little_room(toy):
    toy.anchors()
    grading = toy.grade(toy.script(PADDED))
    stored = grading.run / "answers/1/a/stdout.gz"
    assert grading.reward == 1 and stored.stat().st_size < 10_000
    assert check(toy.task, toy.instances / "a.in", stored).value == 10


def test_answers_beyond_the_bound_are_graded_and_not_stored(toy, monkeypatch):
    monkeypatch.setattr(answers, "MAX_GRADING_BYTES", answers.MAX_PLAIN_BYTES)
    toy.anchors()
    grading = toy.grade(toy.script("cat"))
    assert grading.reward == 1 and grading.warnings == ("the run had no room for 1 graded file(s)",)
    assert len(list(grading.run.glob("answers/1/*/stdout"))) == 1
    assert recheck(grading.run) == grading


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"b": 20, "k": 10}, "'b' and no 'B', and 'k' and no 'K'"),
        ({"B": 20, "Best Known": 10}, "'Best Known' and no 'K'"),
        ({"B": 20, "exclude": "false"}, "exclude is 'false', wanted true or false"),
    ],
)
def test_a_misspelt_reference_is_refused(toy, entry, message):
    toy.anchors(a=entry)
    with pytest.raises(InputError, match=message):
        toy.grade("baseline")


def test_calibration_gives_no_k_where_every_solver_crashed(toy):
    bodies = [f"read n; [ $n = 10 ] || exit 1; echo {value}" for value in (10, 15)]
    runs = [toy.grade(toy.script(body)).run for body in bodies]
    anchors = calibrate(runs, out=toy.root / "calibration").anchors["toy"]
    assert json.loads(anchors.read_text())["instances"]["b"]["K"] is None
    assert toy.grade(toy.script(bodies[0]), anchors=anchors).reward == 0.5


@pytest.mark.parametrize("fault", ["undefined", "__import__('sys').exit(0)"])
def test_a_grader_that_fails_on_the_baselines_answer_gives_no_score(toy, fault):
    toy.write("toy/grader.py", GRADER.replace("return int(answer) +", f"return {fault} +"))
    toy.anchors()
    grading = toy.grade(toy.script("cat"))
    assert {record.status for record in grading.records} == {"judge_failed"}
    assert grading.reward is None
    assert check(toy.task, b"10", b"10").status == "judge_failed"
