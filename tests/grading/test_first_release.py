"""What commit 8195ae4 wrote: two runs that Ctrl-C ended after one instance, and a calibration."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tcsexam_fast import grade, recheck
from tcsexam_fast._base import digests

FIXTURE = Path(__file__).with_name("first-release")
TASK, SOLVER, SET = "bpp-bpplib", FIXTURE / "slow.sh", FIXTURE / "set"
HOST = "the cores, memory or sandbox"


def query(run, statement, *values):
    with closing(sqlite3.connect(run / "run.sqlite")) as database, database:
        return database.execute(statement, values).fetchall()


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    return grade(
        TASK,
        SOLVER,
        instances=SET,
        time_limit=10,
        out=tmp_path_factory.mktemp("run"),
        reference=FIXTURE / "calibration/fixed-reference.json",
        anchors=FIXTURE / "calibration" / TASK / "reference.json",
    )


def test_a_calibration_gives_the_scores_that_it_gave(calibrated):
    assert (calibrated.relative_score, calibrated.reward) == (0.7602499389065233, 0)
    assert [record.best_known for record in calibrated.records] == [2, 1, 2]


@pytest.mark.parametrize(
    ("name", "instances"), [("unfinished", SET), ("unfinished-generated", None)]
)
def test_an_unfinished_run_is_resumed(tmp_path, calibrated, name, instances):
    run = shutil.copytree(FIXTURE / name, tmp_path / "run")
    ((identity,),), ((record,),) = (
        query(run, f"SELECT {each}") for each in ("identity FROM gradings", "record FROM records")
    )
    identity, record = json.loads(identity), json.loads(record)
    # The run began on two cores, and this host may have another number.
    assert identity[HOST] == digests.of_values((2, 8192, "namespaces"))
    ((here,),) = query(calibrated.run, "SELECT identity FROM gradings")
    query(
        run,
        "UPDATE gradings SET identity = ?",
        json.dumps(identity | {HOST: json.loads(here)[HOST]}),
    )

    grading = grade(TASK, SOLVER, instances=instances, time_limit=10, out=run)
    assert len(grading.records) > 1 and {each.status for each in grading.records} == {"ok"}
    assert (grading.records[0].value, grading.records[0].wall_s) == (
        record["value"],
        record["wall_s"],
    )
    assert query(run, "PRAGMA user_version") == [(2,)]
    assert recheck(run, instances=instances).records == grading.records
