"""Whatever a public function returns or raises can go to another process."""

import dataclasses
import json
import pickle
import shutil

import pytest

import tcsexam_fast as tf
from tcsexam_fast._bench.results import Throughput
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.core import calls
from tests.solver.kit import SOLVER_TASKS


def copied(value):
    return pickle.loads(pickle.dumps(value))


def public_classes():
    return {each for name in tf.__all__ if isinstance(each := getattr(tf, name), type)}


def classes_within(value):
    if dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
    else:
        parts = ()
    return {type(value)}.union(*map(classes_within, parts))


def test_every_result(toy):
    suite = {"suite": "own", "tasks": [{"id": "toy", "track": "solver", "folder": "toy"}]}
    suite = toy.write("suite.json", json.dumps(suite))
    toy.write("models/best/toy/1/solver", "#!/bin/sh\ncat")
    toy.write("models/poor/toy/1/solver", "#!/bin/sh\necho 30")
    toy.instances = shutil.move(toy.instances, toy.root / "sets" / "toy")
    options = {"suite": suite, "instances": toy.root / "sets"}
    calibration = tf.calibrate(
        [tf.exam(toy.root / "models", **options).run], out=toy.root / "fixed"
    )
    exam = tf.exam(toy.root / "models", reference=calibration.reference, **options)
    export = exam.run / "export"
    rejection = tf.check("capset", b"0 0\n0 1\n0 2\n", count_violations=5)
    results = [
        calibration,
        exam,
        rejection,
        tf.score(suite=suite, attempts=export / "attempts.csv", cohort=export / "cohort.json"),
        tf.solver_score(
            task="toy", records=export / "records/best/toy/1.json", reference=calibration.reference
        ),
        tf.report(exam.run, out=toy.root / "report.html"),
        grading := toy.grade(toy.script("exit 1"), repeats=2, time_limit=[9, 10]),
        tf.compare(toy.task, [grading.run, grading.run]),
        tf.rerun(grading.run, "a"),
        tf.vet("capset-d7"),
        tf.Diagnostic("error", 1, 0, "unknown identifier"),
        tf.cec(calls.WIRE, calls.INVERTER),
        tf.tasks(calls.TASK),
        tf.doctor(),
        tf.review(exam.run, "best/toy/1", confirm=True, why="it is right"),
        tf.audit(exam.run),
        tf.Imported(toy.root, toy.root, (), (), ()),
        tf.Flag("near_limit", "a", "1.9 of 2 s"),
        tf.Generated((calls.INSTANCE,), (calls.RIGHT,), 2),
        tf.LeanExport(rejection, None),
        tf.HarborReward("capset", 0.0, False, verdict=rejection),
        tf.Bench((Throughput("capset", "construction"),), (), 1, "Linux", "any", avx2=False),
    ]
    assert copied(results) == results
    assert set(filter(dataclasses.is_dataclass, public_classes())) <= classes_within(results)


def test_every_exception(toy, monkeypatch):
    cancel = tf.Cancellation()
    cancel.cancel()
    monkeypatch.setenv("TCSEXAM_SANDBOX", "neither")
    failures = [
        lambda: tf.check("nonsense", b""),
        lambda: tf.load_instance(calls.TASK, b"broken"),
        lambda: tf.check_many(calls.TASK, calls.INSTANCE, [calls.RIGHT], cancel=cancel),
        lambda: toy.grade("baseline"),
    ]
    kinds = tuple(each for each in public_classes() if issubclass(each, Exception))
    seen = set()
    for fail in failures:
        with pytest.raises(kinds) as caught:
            fail()
        copy = copied(caught.value)
        assert (type(copy), copy.args) == (caught.type, caught.value.args)
        seen.add(caught.type)
    assert seen >= set(kinds)


@pytest.mark.parametrize("task", SOLVER_TASKS)
def test_an_instance_outlives_its_files(task, tmp_path):
    found = find_solver_task(task)
    folder = shutil.copytree(found.folder / "samples", tmp_path / "samples")
    instance = tf.load_instance(task, folder / found.instance.files[0].format(name="sample"))
    shutil.rmtree(folder)
    answer = tuple(sorted((found.folder / "samples").glob("valid*")))
    assert tf.check(task, copied(copied(instance)), answer).value == found.sample_value


def test_an_instance_of_a_task_folder(toy):
    assert tf.check(toy.task, copied(tf.load_instance(toy.task, b"10")), b"12").value == 12
