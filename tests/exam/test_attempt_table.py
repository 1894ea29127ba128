"""The attempt table that an exam exports is safe in a spreadsheet, and `score` reads it back."""

import json

import pytest

from tcsexam_fast import score
from tcsexam_fast._exam.results import export_exam
from tcsexam_fast._runs.store import Run
from tests.report.stored import write_exam


@pytest.mark.parametrize(
    ("model", "cell"),
    [("a;=1+1", "a;'=1+1"), ("\uff1d1", "'\uff1d1"), ("'@x", "''@x"), ("'plain", "'plain")],
)
def test_a_name_is_no_formula_and_keeps_its_score(tmp_path, model, cell):
    folder = write_exam(tmp_path / "run", "own", {model: {"construction": [0.5]}})
    with Run(folder, "create") as run:
        export_exam(run, run.exam_plan())
    table, cohort = folder / "export/attempts.csv", folder / "export/cohort.json"
    assert table.read_text().splitlines()[1].startswith(f"{cell},")
    suite = tmp_path / "suite.json"
    tasks = [{"id": "construction", "track": "construction"}]
    suite.write_text(json.dumps({"suite": "own", "tasks": tasks}))
    (result,) = score(suite=suite, attempts=table, cohort=cohort).models
    assert (result.model, result.construction) == (model, 0.5)
