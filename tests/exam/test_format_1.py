"""Every release opens a run of format 1."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tcsexam_fast import recheck, report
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
