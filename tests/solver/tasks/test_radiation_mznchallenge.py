import subprocess
import sys

import pytest

from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import assert_broken, assert_invalid, plain_value, published, value_of
from tests.solver.minizinc import integers, items

TASK = "radiation-mznchallenge"
INSTANCE = b"m = 2; n = 2; Intensity = [| 2, 2 | 2, 0 |];"


def block(counts, exposures):
    return f"N = [{counts}];\nQ = array3d(1..2, 1..2, 1..2, [{exposures}]);\n".encode()


ONE_SHAPE = block("0, 1", "0,1, 0,1, 0,1, 0,0")
TWO_SHAPES = block("2, 0", "2,0, 2,0, 2,0, 0,0")


@pytest.mark.parametrize(
    ("answer", "shapes"),
    [
        (ONE_SHAPE, 1),
        (ONE_SHAPE + TWO_SHAPES, 2),
        (ONE_SHAPE + TWO_SHAPES[:-4], 1),
        (ONE_SHAPE + TWO_SHAPES[:-3], 2),
        (ONE_SHAPE + b"N = [2, 0];", 1),
        (b"K = 7;\n" + ONE_SHAPE.replace(b"Q", b"MIN = [9];\nQ") + b"objective = 0;", 1),
        (b"log: N = 2\n" + ONE_SHAPE + b"log: N = [5]\n", 1),
        (b"N=[0 1]Q\n=array3d ([0 1 0 1 0 1 0 0]", 1),
    ],
)
def test_the_last_complete_block_counts(answer, shapes):
    assert value_of(TASK, INSTANCE, answer) == shapes


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (block("0, 1, 0", "0,1, 0,1, 0,1, 0,0"), "line 1: N has 3 entries, wanted 2"),
        (block("0, 1", "0,1, 0,1, 0,1, 0"), "line 2: Q has 7 entries, wanted 8"),
        (block("-2, 2", "0,1, 0,1, 0,1, 0,0"), "found '-2' in N"),
        (block("0, 1", "0,1, 0,1, 0,1, -2,1"), "found '-2' in Q"),
        (block("0, 1", "0,1, 0,1, 0,1, 0,1"), "cell (2, 2) gets 2, wanted 0"),
        (block("0, 1", "0,1, 0,0, 0,1, 0,0"), "cell (1, 2) gets 0, wanted 2"),
        (block("0, 1", "0,1, 0,1, 2,0, 0,0"), "row 2 needs 2 shapes of time 1, but N has 0"),
        (block("1, 1", "0,1, 0,1, 0,1, 0,0"), "above its lower bound of 2"),
        (block(f"0, {2**63 + 1}", "0,1, 0,1, 0,1, 0,0"), "above its lower bound"),
        (block("0, 1", f"0,1, 0,1, 0,1, 0,{2**63}"), "in Q"),
        (ONE_SHAPE + block("", ""), "line 3: N has 0 entries"),
        (ONE_SHAPE.replace(b"Q", b"N = 3 [log] Q"), "N has 0 entries"),
        (ONE_SHAPE.replace(b"array3d", b""), "no complete block"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, answer, reason)


def test_many_blocks():
    answer = TWO_SHAPES * 20_000 + ONE_SHAPE + b"N = [1] Q = array3d([" * 20_000
    assert value_of(TASK, INSTANCE, answer) == 1
    assert_invalid(TASK, INSTANCE, ONE_SHAPE + b"Q=array3d(" * 100_001, "more than the limit")


def test_no_dose_needs_no_shape():
    assert value_of(TASK, b"m = 1; n = 1; Intensity = [| 0 |];", block("", "")) == 0


def test_a_huge_dose_sizes_no_allocation():
    instance = b"m = 1; n = 1; Intensity = [| 2000000000 |];"
    assert_invalid(TASK, instance, ONE_SHAPE, "wanted 2000000000")


@pytest.mark.parametrize(("old", "new"), [(b"m =", b"% n = 4;\nm ="), (b"2 | 2", b"2, 2")])
def test_harmless_changes_to_the_instance(old, new):
    assert value_of(TASK, INSTANCE.replace(old, new), ONE_SHAPE) == 1


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"0 |", b"-1 |", "found '-1'"),
        (b"2 | 2,", b"2, 2 |", "a row of 'Intensity' has 3 entries, wanted 2"),
        (b"m = 2", b"m = 16000000", "has 4 entries, wanted 32000000"),
        (b" |];", b"", "the end of the file"),
    ],
)
def test_broken_instance(old, new, reason):
    assert_broken(TASK, INSTANCE.replace(old, new), reason)


def test_public_instances_have_the_published_beam_on_time(shared_data):
    folder, rows = published(shared_data, TASK)
    baseline = find_solver_task(TASK).folder / "baseline.py"
    for row in rows:
        path = folder / row["instance"]
        answer = subprocess.check_output([sys.executable, baseline, path])
        assert value_of(TASK, path, answer) == plain_value(TASK, [path.read_bytes()], [answer])
        if row["published_value"] != "-":
            num_cells = len(integers(items(path.read_bytes())[b"Intensity"]))
            beam_time = int(row["published_value"]) // (num_cells + 1)
            counts = integers(items(answer)[b"N"])
            assert sum(time * count for time, count in enumerate(counts, 1)) == beam_time
