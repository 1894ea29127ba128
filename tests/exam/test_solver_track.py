"""Exams on the toy task: the folder layout, references, upstream's data, `calibrate`, `recheck`."""

import hashlib
import json
import shutil

import pytest

from tcsexam_fast import InputError, calibrate, exam, recheck, score, solver_score
from tests.toy import GRADER

FLOORS = {"sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}


@pytest.fixture
def sit(toy):
    """Runs an exam in which the model `best` answers 10 and 20, and `poor` 20 and 40."""
    suite = {"suite": "own", "tasks": [{"id": "toy", "track": "solver", "folder": "toy"}]}
    toy.write("suite.json", json.dumps(suite))
    toy.write("models/best/toy/1/solver", "#!/bin/sh\ncat")
    toy.write("models/poor/toy/1/app/build.sh", "cp run solver; chmod +x solver")
    toy.write("models/poor/toy/1/app/run", "#!/bin/sh\nread n; echo $((2 * n))")
    toy.instances = shutil.move(toy.instances, toy.root / "sets" / "toy")

    def run(**options):
        options = {"suite": toy.root / "suite.json", "instances": toy.root / "sets"} | options
        return exam(toy.root / "models", **options)

    return run


def solver_means(result):
    return {model.model: model.solver for model in result.models}


def test_without_a_reference_the_result_is_unofficial(sit):
    result = sit(time_limit=5)
    assert solver_means(result) == {"best": 0.75, "poor": 0.5}
    assert {model.status for model in result.models} == {"incomplete"}  # Three tracks are empty.
    reasons = " | ".join(result.unofficial)
    for part in ("suite own", "time limit is 5 s", "half of baseline_score", "hidden set"):
        assert part in reasons


def test_missing_work_is_no_zero_and_can_be_added(toy, sit):
    toy.write("models/best/toy/2/solver.py", "print(0)")
    (toy.root / "models/late/toy/1").mkdir(parents=True)
    first = sit(out=toy.root / "run")
    assert solver_means(first) == {"best": 0.375, "late": None, "poor": 0.5}
    assert first.models[1].issues == ("solver/toy: 0/1 valid attempts",)
    toy.write("models/late/toy/1/notes.txt", "no solver here")
    assert solver_means(sit(out=toy.root / "run"))["late"] == 0
    shutil.rmtree(toy.root / "models/late")
    with pytest.raises(InputError, match="holds late/toy/1"):
        sit(out=toy.root / "run")


def test_a_fault_of_the_judge_is_no_zero(toy, sit):
    toy.write("sets/toy/b.in", "rubbish")
    result = sit()
    assert [attempt.status for attempt in result.attempts] == ["judge_failed"] * 2
    assert "broken instance" in result.warnings["best/toy/1"][0]


def test_a_lone_link_is_not_followed(toy, sit):
    toy.write("secret.py", "print(input())")
    (toy.root / "models/best/toy/1/solver").unlink()
    (toy.root / "models/best/toy/1/solver.py").symlink_to(toy.root / "secret.py")
    assert solver_means(sit())["best"] == 0


@pytest.mark.parametrize(
    ("path", "message"),
    [("best/toy/solver.py", "must lie in an attempt's folder"), ("=cmd/toy/1/s.py", "rename")],
)
def test_a_wrong_layout_is_refused(toy, sit, path, message):
    toy.write(f"models/{path}", "")
    with pytest.raises(InputError, match=message):
        sit()


def test_calibrating_and_scoring_a_private_set(toy, sit):
    toy.write("models/half/toy/1/solver", "#!/bin/sh\necho 15")
    made = calibrate([sit().run], out=toy.root / "calibration", name="private")
    anchors = json.loads(made.anchors["toy"].read_text())["instances"]
    assert anchors == {"a": {"B": 20, "K": 10}, "b": {"B": 40, "K": 20}}
    entry = json.loads(made.reference.read_text())["tasks"]["toy"]
    assert entry["reference_values"] == {"a": [10, 15, 20], "b": [20, 40]}

    result = sit(reference=made.reference, anchors=toy.root / "calibration")
    means = solver_means(result)
    assert means["half"] == 0.25 and means["best"] + means["poor"] == pytest.approx(1)
    export = result.run / "export"
    files = {"attempts": export / "attempts.csv", "cohort": export / "cohort.json"}
    rescored = score(suite=toy.root / "suite.json", **files)
    assert (rescored.models, rescored.solver_reference_id) == (result.models, made.reference_id)
    records = export / "records/half/toy/1.json"
    assert (
        solver_score(task="toy", records=records, reference=made.reference).relative_score == 0.25
    )

    with pytest.raises(InputError, match="never changes"):
        calibrate([result.run], out=toy.root / "calibration")
    toy.write("sets/toy/a.in", "11\n")
    with pytest.raises(InputError, match="calibrated on another instance"):
        sit(reference=made.reference)
    with pytest.raises(InputError, match="another instance of toy"):
        calibrate([result.run, sit().run], out=toy.root / "mixed")


def test_calibrating_overwrites_no_anchors(toy, sit):
    toy.write("sets/toy/reference.json", json.dumps({"instances": {"a": {"B": 20}}}))
    with pytest.raises(InputError, match="would be lost"):
        calibrate([sit().run], out=toy.root / "sets")


def test_calibrated_flags_are_measured_against_the_new_k(toy, sit):
    toy.rules(["K"], scoring={"direction": "max", "kind": "solve", "solved_at_k": "min"})
    made = calibrate([sit().run], out=toy.root / "calibration")
    entry = json.loads(made.reference.read_text())["tasks"]["toy"]
    assert entry["reference_values"] == {"a": [0, 1], "b": [0, 1]}


def test_a_suite_is_not_official_by_its_name(toy, sit):
    path = toy.root / "suite.json"
    path.write_text(path.read_text().replace('"own"', '"lite"'))
    reasons = " | ".join(sit().unofficial)
    assert "other tasks than upstream's lite" in reasons and "stands in" in reasons


def test_one_solver_is_too_few_to_calibrate(toy):
    with pytest.raises(InputError, match="add runs of more solvers"):
        calibrate([toy.grade("baseline").run] * 2, out=toy.root / "calibration")


def test_upstreams_data_applies_only_to_its_hidden_set(toy, sit):
    files = [
        {"path": f"tests/instances/{name}", "sha256": hashlib.sha256(content).hexdigest()}
        for name, content in (("a.in", b"10\n"), ("b.in", b"20\n"))
    ]
    entry = {"direction": "min", "kind": "objective", "reference_values": {"a": [19, 21]}}
    for name, content in {
        "assets/data/solver/solver-toy-judging-data-files.json": {"files": files},
        "tasks/solver/offline/toy/tests/reference.json": {"instances": {"library": {"B": 1}}},
        "tasks/solver/offline/toy/tests/anchors.json": {"B": {"a": 30, "b": 30}, "K": {"a": 12}},
        "src/tcsexam/references/k3-full.json": {"reference_id": "k3", "tasks": {"toy": entry}}
        | FLOORS,
    }.items():
        toy.write(f"upstream/{name}", json.dumps(content))
    result = sit(upstream=toy.root / "upstream")
    assert solver_means(result) == {"best": pytest.approx(1), "poor": 0.5}
    assert list(result.unofficial) == ["the suite own is not one of upstream's"]
    assert [(flag.kind, flag.evidence) for flag in result.flags["best/toy/1"]] == [
        ("beats_best_known", "A = 10, K = 12"),
        ("far_above_reference", "A = 10, reference 20 ± 1.41421"),
    ]

    toy.write("sets/toy/b.in", "21\n")
    with pytest.raises(InputError, match=r"b\.in does not have the SHA-256"):
        sit(upstream=toy.root / "upstream")
    toy.write("sets/toy/reference.json", json.dumps({"instances": {"a": {}, "b": {}}}))
    assert solver_means(sit(upstream=toy.root / "upstream")) == {"best": 0.75, "poor": 0.5}


def test_recheck_judges_stored_answers_and_keeps_how_runs_ended(toy, sit):
    toy.write("models/fails/toy/1/solver", "#!/bin/sh\necho 99; exit 1")
    before = sit()
    assert recheck(before.run) == before
    shutil.rmtree(toy.root / "models")
    toy.write("toy/grader.py", GRADER.replace("< least", "<= least"))
    moved = shutil.move(toy.root / "sets", toy.root / "moved")
    with pytest.raises(InputError, match="cannot read"):
        recheck(before.run)
    assert solver_means(recheck(before.run, instances=moved)) == {
        "best": 0,
        "fails": 0,
        "poor": 0.5,
    }
    toy.write("moved/toy/a.in", "9\n")
    with pytest.raises(InputError, match="not the instance that the run graded"):
        recheck(before.run, instances=moved)


def test_recheck_settles_what_was_undecided(toy):
    toy.anchors()
    before = toy.grade(toy.script("echo explode"))
    assert (before.provisional, before.baseline_score) == (True, 0)
    toy.write("toy/grader.py", GRADER.replace("raise ZeroDivisionError", "return 2 * least"))
    after = recheck(before.run)
    assert (after.provisional, after.baseline_score) == (False, 1)
    assert [each.wall_s for each in after.records] == [each.wall_s for each in before.records]


@pytest.mark.parametrize("inside", [".", "artifacts"])
def test_what_harbor_collected_is_graded_as_it_lies(toy, sit, inside):
    transfer = {"source": "/app", "destination": "artifacts/app", "status": "ok"}
    toy.write(f"models/agent/toy/1/{inside}/manifest.json", json.dumps([transfer]))
    toy.write(f"models/agent/toy/1/{inside}/app/solver", "#!/bin/sh\ncat")
    assert solver_means(sit())["agent"] == 0.75


@pytest.mark.parametrize(
    ("path", "message"),
    [("work/src/solver.py", "seems to lie in work/src"), ("app.tar.gz", "is an archive")],
)
def test_an_unknown_layout_is_no_zero(toy, sit, path, message):
    toy.write(f"models/agent/toy/1/{path}", "print(input())")
    with pytest.raises(InputError, match=message):
        sit()


def test_a_misspelt_set_is_not_replaced_by_another(toy, sit):
    shutil.move(toy.instances, toy.root / "sets/toys")
    with pytest.raises(InputError, match=r"has no folder toy.* is 'toys' meant"):
        sit()
