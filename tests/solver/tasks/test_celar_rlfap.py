import subprocess
import sys

import pytest

from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import assert_broken, assert_invalid, plain_value, published, value_of

TASK = "celar-rlfap"
INSTANCE = b"""num_categories = 2; categories = [{5,15,25},{-5,15,45}];
costs = [5000000000,10,3,1]; num_variables = 3; domains = [1,1,2];
num_hardconstraints = 1; hardctrx = [1]; hardctry = [2]; hardctrk = [20];
num_softconstraints = 3; softctrx = [1,2,2]; softctry = [3,3,3];
softctrk = [10,20,20]; softctrw = [1,3,3];
"""
GOOD = b"f = [5, 25, 45];\n"  # It costs 6.


@pytest.mark.parametrize(
    ("answer", "cost"),
    [
        (GOOD, 6),
        (b"f = [5, 25, 15];", 5_000_000_006),
        (b"f = [5, 25, -5];", 5_000_000_000),
        (b"f=[ 5 25\n045 ]\r\n;", 6),
        (b"f = [[5, 25], [45]];", 6),
        (GOOD + b"f = [5, 25, 15];", 5_000_000_006),
        (b"f = [1];" + GOOD + b"----------\n==========\nobjective = 0;", 6),
        (GOOD + b"f = [5, 25, 1", 6),
        (GOOD + b"f = [5, 25, 15]", 6),
        (GOOD + b"half = [5, 25, 15]; F = [1];", 6),
    ],
)
def test_the_last_complete_block_counts(answer, cost):
    assert value_of(TASK, INSTANCE, answer) == cost


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (b"f = [5, 15, 45];", "links 1 and 2 are 10 apart, wanted 20"),
        (b"f = [5, 25,\n25];", "line 2: found '25' for link 3, wanted a frequency of category 2"),
        (b"f = [5, 25, %d];" % (2**32 + 45), "for link 3"),
        (b"f = [5, 25, %d];" % (2**64 + 45), "for link 3"),
        (b"f = [5, 25];", "f has 2 entries, wanted 3"),
        (b"f = [5, 25, 45.0];", "f has 4 entries, wanted 3"),
        (GOOD + b"f = [];", "line 2: f has 0 entries"),
        (b"f = array1d(1..3, [5, 25, 45]);", "no complete block"),
        (b"", "no complete block"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, answer, reason)


def test_many_unfinished_blocks_are_passed_over():
    count = 100_000
    assert value_of(TASK, INSTANCE, GOOD + b"f = [" * count) == 6
    assert value_of(TASK, INSTANCE, GOOD + b"f = [] f = [" * count + b"]" * count) == 6
    assert value_of(TASK, INSTANCE, GOOD + b"f = " * count + b"[]" + b" " * count) == 6
    assert_invalid(TASK, INSTANCE, GOOD + b"]" * 2**20, "more than the limit")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"num_categories", b"% domains = [2,2,2];\n/* costs = [0]; */ num_categories"),
        (b"num_categories", b'title = "a; \\" % b"; ratio = 1/2; num_categories'),
        (b"[1,1,2]", b"[1, % one; [7]\n 1/* two */,2,]"),
        (b"{5,15,25}", b"5..25"),
        (b"{-5,15,45}", b"{40..50, 9..1, 41, -5}"),
        (b"[1,3,3];", b"[1,3,3]"),
    ],
)
def test_data_file_is_read_as_minizinc_does(old, new):
    assert value_of(TASK, INSTANCE.replace(old, new), GOOD) == 6


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"hardctrx = [1]", b"hardctrx = [0]", "found '0', wanted a number in 'hardctrx' (1 to 3)"),
        (b"[3,3,3]", b"[3,3,4]", "line 4: found '4'"),
        (b"[1,3,3]", b"[1,3,5]", "'softctrw' (1 to 4)"),
        (b"[1,1,2]", b"[1,1,3]", "'domains' (1 to 2)"),
        (b"[1,1,2]", b"[1,,1,2]", "found ',', wanted a number"),
        (b"[20]", b"[20.5]", "found '.', wanted ',' or ']'"),
        (b"variables = 3", b"variables = 2000000000", "has 3 entries, wanted 2000000000"),
        (b"variables = 3", b"variables = 3 + 1", "found '+', wanted ';'"),
        (b"hardctrk", b"hardctrz", "found no value for 'hardctrk'"),
        (b"hardctrk", b"costs", "'costs' is given twice"),
        (b"hardctrk", b"/* hardctrk", "never closed"),
    ],
)
def test_broken_instance(old, new, reason):
    assert_broken(TASK, INSTANCE.replace(old, new), reason)


def test_public_instances_are_solved_and_valued(shared_data):
    folder, rows = published(shared_data, TASK)
    baseline = find_solver_task(TASK).folder / "baseline.py"
    # The other rows are the original text files and a WCSP file, which are other formats.
    for row in (row for row in rows if row["instance"].endswith(".dzn")):
        path = folder / row["instance"]
        answer = subprocess.check_output([sys.executable, baseline, path])
        value = value_of(TASK, path, answer)
        assert value == plain_value(TASK, [path.read_bytes()], [answer])
        assert value >= int(row["published_value"])
