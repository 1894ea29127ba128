"""Every release opens a run of format 1, and refuses a damaged one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tcsexam_fast import InputError, recheck, report
from tcsexam_fast._exam.results import read_exam
from tcsexam_fast._runs.store import Run

FIXTURE = Path(__file__).with_name("format-1")
MEANS = [("first", 0.5, 0), ("second", 0, 0)]


@pytest.fixture
def run(tmp_path):
    folder = shutil.copytree(FIXTURE / "run", tmp_path / "run")
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        database.executescript((FIXTURE / "run.sql").read_text())
    return folder


def means(result):
    return [(model.model, model.solver, model.construction) for model in result.models]


def test_it_is_read_and_reported(run, tmp_path):
    with Run(run, "read") as opened:
        assert means(read_exam(opened, opened.exam_plan())) == MEANS
    report([run], out=tmp_path / "page.html")
    assert "above the capacity of 10" in (tmp_path / "page.html").read_text()


def test_its_answers_are_checked_again(run):
    assert means(recheck(run, instances=FIXTURE / "instances")) == MEANS
    (run / "answers/3/a.txt/stdout").write_text("2 1 1 2\n")
    assert recheck(run, instances=FIXTURE / "instances").models[1].solver == 0.25


def changed(table, column, field, value):
    return f"UPDATE {table} SET {column} = json_set({column}, '$.{field}', {value})"


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM exam",
        "DELETE FROM records WHERE instance = 'a.txt'",
        "UPDATE gradings SET model = 'third' WHERE id = 1",
        "UPDATE gradings SET attempt = x'31'",
        "UPDATE records SET record = x'22ff22'",
        changed("exam", "plan", "tasks[0][0]", "'other'"),
        changed("exam", "plan", "attempts_per_task.first", 0),
        changed("gradings", "setup", "limit_s", "NULL"),
        changed("gradings", "summary", "score", 1e308),
        changed("gradings", "reference", 'spreads."a.txt"[1]', 0),
        changed("gradings", "reference", "spreads.other", "json('[1, 1]')"),
        changed("records", "record", "instance", "'other'"),
        changed("records", "record", "value", f"json('{10**400}')"),
    ],
    ids=lambda damage: damage[:90],
)
def test_damage_is_named_and_never_scored(run, tmp_path, damage):
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        database.executescript(damage)
    with pytest.raises(InputError, match="is damaged"):
        report(run, out=tmp_path / "page.html")
    with pytest.raises(InputError, match="is damaged"):
        recheck(run, instances=FIXTURE / "instances")


def test_a_stored_name_leads_nothing_out_of_the_run(run, tmp_path):
    with closing(sqlite3.connect(run / "run.sqlite")) as database:
        database.executescript("UPDATE gradings SET attempt = '../../../../../outside'")
    with pytest.raises(InputError, match="no plain file name"):
        recheck(run, instances=FIXTURE / "instances")
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
