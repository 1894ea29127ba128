"""A run is stored as it goes, and the same command resumes it."""

import json
import sqlite3
import threading
import time
from contextlib import closing, suppress

import pytest

from tcsexam_fast import Cancellation, Cancelled, InputError
from tests.cli import run_command


def stored(run):
    with closing(sqlite3.connect(f"file:{run}/run.sqlite?mode=ro", uri=True)) as database:
        rows = database.execute("SELECT record FROM records ORDER BY instance")
        return [json.loads(record) for (record,) in rows]


def wait_for_a_record(run):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        with suppress(sqlite3.OperationalError):
            if stored(run):
                return
        time.sleep(0.01)


def test_verdicts_and_answers_are_stored(toy):
    toy.anchors()
    grading = toy.grade(toy.script("echo 15"))
    assert [(row["instance"], row["status"]) for row in stored(grading.run)] == [
        ("a", "ok"),
        ("b", "invalid"),
    ]
    assert (grading.run / "answers/1/b/stdout").read_text() == "15\n"


def test_a_cancelled_run_keeps_its_verdicts_and_excludes_a_second_command(toy):
    toy.anchors()
    run, cancel, refusals = toy.root / "run", Cancellation(), []
    solver = toy.script("read n; [ $n = 10 ] || sleep 15; echo $n")

    def interfere():
        wait_for_a_record(run)
        try:
            toy.grade(solver, out=run)
        except InputError as error:
            refusals.append(str(error))
        cancel.cancel()

    other = threading.Thread(target=interfere)
    other.start()
    with pytest.raises(Cancelled):
        toy.grade(solver, out=run, cancel=cancel)
    other.join()
    assert "another command" in refusals[0]
    assert [row["instance"] for row in stored(run)] == ["a"]


def test_only_what_is_missing_runs_again_and_the_pool_stays_charged(toy):
    toy.rules(time={"pool": True})
    toy.anchors()
    solver, run = toy.script("sleep 0.1; cat"), toy.root / "run"
    first = toy.grade(solver, out=run)
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        database.execute("DELETE FROM records WHERE instance = 'b'")
        database.execute("UPDATE gradings SET summary = NULL")
    second = toy.grade(solver, out=run)
    assert second.records[0] == first.records[0] and second.records[1] != first.records[1]
    assert second.records[1].limit_s == pytest.approx(
        40 - first.records[0].wall_s + first.records[0].lost_s
    )
    assert second.baseline_score == first.baseline_score == 1.5


def test_a_changed_grading_is_noticed(toy):
    toy.anchors()
    run = toy.grade(toy.script("cat")).run
    with pytest.raises(InputError, match="the time limit of toy changed"):
        toy.grade(toy.script("cat"), out=run, time_limit=5)
    with pytest.raises(InputError, match="the submission of toy changed"):
        toy.grade(toy.script("cat -"), out=run)
    toy.write("hidden/a.in", "11\n")
    with pytest.raises(InputError, match="the instance set of toy changed"):
        toy.grade(toy.script("cat"), out=run)


def test_a_run_inside_its_tasks_folder_is_no_change_to_the_task(toy):
    first = toy.grade("baseline", out=toy.task / "runs/first")
    assert toy.grade("baseline", out=first.run) == first
    toy.write("toy/data/table.txt", "new")
    with pytest.raises(InputError, match="the task of toy changed"):
        toy.grade("baseline", out=first.run)


def test_a_result_is_printed_in_any_locale(toy):
    words = ["grade", toy.task, toy.script("echo é >&2; exit 1"), "--instances", toy.instances]
    done = run_command(*words, prefix=["env", "PYTHONIOENCODING=ascii"], encoding="utf-8")
    assert done.returncode == 0 and "code 1: é" in done.stdout


def test_other_folders_are_left_alone(toy):
    toy.write("papers/thesis.tex", "")
    with pytest.raises(InputError, match="is no run"):
        toy.grade("baseline", out=toy.root / "papers")
    toy.write("damaged/run.sqlite", "no database" * 100)
    with pytest.raises(InputError, match="is damaged"):
        toy.grade("baseline", out=toy.root / "damaged")


def test_a_later_format_is_refused(toy):
    run = toy.grade("baseline").run
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        toy.grade("baseline", out=run)
