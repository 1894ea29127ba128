"""A family in a Python file of the task's folder, and `vet` on constructions."""

import numpy as np
import pytest

from tcsexam_fast import InputError, check, check_many, tasks, vet
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._verify.constructions.task import ConstructionTask
from tests import manual
from tests.cli import run_command
from tests.core.test_docs import NAMED_BLOCK

RECORD = b"0 1 4 9 11"


@pytest.fixture
def task(tmp_path):
    """The manual's example."""
    (folder := tmp_path / "ruler").mkdir()
    for name, content in NAMED_BLOCK.findall(manual.page("constructions")):
        if name.startswith("ruler/"):
            (tmp_path / name).write_text(content)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_witnesses_get_values_and_rewards(task):
    verdict = check(task, RECORD)
    assert (verdict.value, verdict.reward, verdict.milestone) == (11, 1, "record_matched")
    refused = check(task, b"0 1 2 9 11")
    assert (refused.status, refused.reward) == ("invalid", 0) and "twice" in refused.reason
    stack = np.array([[0, 1, 4, 9, 11], [0, 1, 3, 7, 12], [0, 1, 3, 7, 15]])
    assert [each.reward for each in check_many(task, stack)] == [1, 0.75, 0]
    assert check(task, [0, 1, 4, 9, 11]) == check(task, RECORD.decode().encode("utf-16")) == verdict
    done = run_command("check", task, task / "baseline.txt", "--param", "marks=5")
    assert (done.returncode, done.stdout[:12]) == (0, "ok: value 15")
    assert vet(task).passed


@pytest.mark.parametrize(
    ("params", "words"), [({"marks": 4}, "fixes marks"), ({"mark": 5}, "mark")]
)
def test_wrong_parameters_are_the_callers(task, params, words):
    with pytest.raises(InputError, match=words):
        check(task, RECORD, params=params)


def test_a_record_is_checked_again_and_a_bound_holds(task):
    edit(task / "task.toml", "record = 11", "record = 13\nbound = 12")
    assert "no second checker" in check(task, b"0 1 3 7 12").reason
    assert check(task, RECORD).status == "judge_failed"
    script = task / "golomb.py"
    script.write_text(
        script.read_text() + "\ndef confirms(witness, value, marks): return value == 12"
    )
    assert check(task, b"0 1 3 7 12").reason == "confirmed by a second checker"
    edit(script, "value == 12", "value == 1")
    assert check(task, b"0 1 3 7 12").status == "judge_failed"


def test_a_crash_is_the_witnesss_only_if_the_baseline_passes(task):
    edit(task / "golomb.py", "    return ", "    1 // (len(witness) - 3 * 4)\n    return ")
    assert check(task, RECORD + b"  ").status == "undecided"
    (task / "baseline.txt").write_text("0 1 3 7 15  ")
    assert check(task, RECORD + b"  ").status == "judge_failed"
    (task / "golomb.py").write_text("")
    assert "must define" in check(task, RECORD).reason


def test_vet_finds_a_lax_checker(task):
    edit(task / "golomb.py", "len(places) != marks", "not places")
    assert not vet(task).passed


@pytest.mark.parametrize(
    "name", [t.id for t in tasks() if isinstance(find_task(t.id), ConstructionTask)]
)
def test_a_bundled_task_passes_vetting(name):
    result = vet(name)
    assert result.passed and len(result.findings) == 5, result
