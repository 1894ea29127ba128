"""`import-data`, the words lite and full, and the preflight."""

import json
import shutil

import pytest

from tcsexam_fast import InputError, JudgeError, doctor, grade
from tests.exam.kit import TASK, means
from tests.images import kit as images

SELECTION = "TCSExam/assets/data/solver/final-evaluation-selection.json"
MANIFEST = "TCSExam/assets/data/bpplib/judging-files.json"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_both_sets_come_out_of_a_saved_image_that_has_only_its_digest(small):
    small.write(small.image / "judge/task.json", {"task": TASK})
    small.write(small.image / "tests/instances/ex001.sol", "an answer")
    images.save(
        small.root / "saved/51801948.tar", images.docker_files([images.layer_of(small.image)])
    )
    shutil.rmtree(small.image)
    small.write("saved/notes.txt", "no image")
    (imported,) = small.import_data().sets
    assert (imported.task, imported.hidden, imported.public) == (TASK, 2, 1)
    hidden = small.root / "hidden"
    assert names_in(hidden / TASK) == ["ex001.txt", "ex002.txt", "reference.json"]
    assert names_in(hidden / "public" / TASK) == ["pub001.txt", "reference.json"]
    assert small.import_data().sets == (imported,)
    assert means(small.sit()) == {"honest": 0.5, "lookup": 0.98}
    small.write(hidden / TASK / "ex001.txt", "1\n1\n1\n")
    with pytest.raises(InputError, match="holds another set"):
        small.import_data()


@pytest.mark.parametrize("is_listed", [False, True])
def test_upstreams_later_selection_holds_for_an_older_image(small, is_listed):
    """Its manifest has lost the excluded files. Its anchors may still list them."""
    small.write(SELECTION, {"tasks": {TASK: {"excluded_keys": ["ex002.txt"]}}})
    small.edit(MANIFEST, files=json.loads((small.root / MANIFEST).read_text())["files"][:1])
    if not is_listed:
        small.write(
            small.task / "tests/reference.json", {"instances": {"ex001.txt": {"B": 15, "K": 12}}}
        )
    entry = {
        "direction": "min",
        "kind": "objective",
        "reference_values": {"ex001.txt": [13, 14, 15]},
    }
    small.edit("TCSExam/src/tcsexam/references/example-lite.json", tasks={TASK: entry})
    assert small.import_data().sets[0].hidden == 1
    assert names_in(small.root / "hidden" / TASK) == ["ex001.txt", "reference.json"]
    assert not [reason for reason in small.sit().unofficial if "hidden set" in reason]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.write_text("1\n1\n1\n"), "ex002.txt does not have the SHA-256"),
        (lambda file: file.unlink(), "its images lack ex002.txt"),
        (lambda file: file.parents[2].rename(file.parents[3] / "other"), "has no image for"),
    ],
)
def test_a_hidden_set_that_is_not_whole_is_named_and_nothing_is_written(small, damage, message):
    damage(small.image / "tests/instances/ex002.txt")
    with pytest.raises(InputError, match=message):
        small.import_data()
    assert not (small.root / "hidden").exists()


def test_a_missing_public_set_is_a_warning_and_a_missing_task_of_a_suite_an_error(small):
    shutil.rmtree(small.image / "public-instances")
    result = small.import_data()
    assert result.sets[0].public is None and "lack pub001.txt" in result.warnings[0]
    assert len(result.without_image) == 29
    with pytest.raises(InputError, match="no image for curriculum-itc2007; maxcut-mqlib"):
        small.import_data(suite="lite")


def test_grade_takes_upstreams_anchors_and_reference_only_for_its_hidden_set(small):
    solver, hidden = small.task / "environment/app", small.image / "tests/instances"
    options = {"upstream": small.checkout, "image": small.image, "reference": "lite"}
    grading = grade(TASK, solver, instances=hidden, **options)
    assert [(each.value, each.baseline, each.best_known) for each in grading.records] == [
        (15, 15, 12),
        (16, 16, 14),
    ]
    assert grading.relative_score == pytest.approx((0.158655 + 0.5) / 2, abs=1e-6)
    with pytest.raises(InputError, match="the reference lite is for the hidden set"):
        grade(TASK, solver, instances=small.image / "public-instances", **options)
    with pytest.raises(InputError, match="pass --upstream"):
        grade(TASK, solver, instances=hidden, reference="lite")


def test_a_starter_that_fails_stops_the_exam_before_any_grading(small):
    small.import_data()
    (small.image / "bin/chmod").unlink()
    with pytest.raises(
        JudgeError, match=r"(?s)upstream's starter does not build.*chmod.*--no-preflight"
    ):
        small.sit()
    assert not (small.root / "run/answers").exists()
    diagnosis = doctor(task=TASK, instances=small.root / "hidden", **small.places)
    assert "does not build" in diagnosis.problem
    assert means(small.sit(no_preflight=True)) == {"honest": 0, "lookup": 0}


def test_a_starter_far_short_of_b_makes_the_result_unofficial_for_good(small):
    small.write(
        small.task / "tests/reference.json",
        {"instances": {f"ex00{n}.txt": {"B": 13, "K": 12} for n in (1, 2)}},
    )
    for _ in range(2):
        (doubt,) = [reason for reason in small.sit().unofficial if "starter" in reason]
        assert "reaches 15 on ex001.txt, where B is 13" in doubt


def test_a_starter_is_completed_from_the_image_or_else_excused(small):
    (small.task / "environment/app/solver.sh").rename(moved := small.root / "solver.sh")
    small.write(
        "TCSExam/assets/files.json", [f"tasks/solver/online/{TASK}/environment/app/solver.sh"]
    )
    small.import_data()
    options = {"task": TASK, "instances": small.root / "hidden"} | small.places
    assert doctor(**options).findings[-1].outcome == "skipped"
    small.write(small.image / "app/build.sh", "false")
    shutil.move(moved, small.image / "app")
    assert doctor(**options).findings[-1].text == "reaches 15 on ex001.txt, where B is 15"


def test_doctor_names_the_lean_of_a_task_or_how_to_get_one(need_program, monkeypatch):
    need_program("lean")
    assert doctor(task="insertion-sort").findings[0].text == doctor().lean
    assert doctor().lean.startswith("4.")
    monkeypatch.setenv("TCSEXAM_LEAN", "/absent")
    assert "install Lean" in doctor(task="insertion-sort").problem
