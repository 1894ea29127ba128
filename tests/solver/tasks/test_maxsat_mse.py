import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from tcsexam_fast import load_instance
from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "maxsat-mse"
SOFT = "4 -1 0 / 3 -2 0 / 2 3 0 / 5 1 -3 0"
INSTANCE = text(f"p wcnf 3 6 20 / 20 1 2 0 / 21 -1 -3 0 / {SOFT}")
HEADERLESS = text(f"c later form / h 1 2 0 / h -1 -3 0 / {SOFT}")


def as_solvers_get_it(instance):
    return load_instance(TASK, instance)._checker.for_solver()


@pytest.mark.parametrize("instance", [INSTANCE, HEADERLESS])
@pytest.mark.parametrize(
    ("answer", "cost"),
    [
        ("o 5 / s SATISFIABLE / v 010", 5),
        ("v 1 00 / o 6", 6),
        ("o 6 / v 100 / s UNSATISFIABLE / o 5 / s UNKNOWN / v 010 / v / o none", 5),
        ("o 5 / v 010 / version 2 / objective 7 /   v 111", 5),
        ("  o 5 /   v 010", 5),
    ],
)
def test_valid_answers(instance, answer, cost):
    assert value_of(TASK, instance, text(answer)) == cost


@pytest.mark.parametrize("instance", [INSTANCE, HEADERLESS])
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("o 4 / v 101", "line 2: hard clause 2 is false: -1 -3 0"),
        ("o 4 / v 010", "line 1: the cost is declared as '4', but the assignment costs 5"),
        (f"o {2**64 + 5} / v 010", "but the assignment costs 5"),
        ("o 5 / v 010 / s UNSATISFIABLE", "line 3: the status is UNSATISFIABLE"),
        ("o 5 / v 010 / v 101", "line 3: hard clause 2"),
        ("o 5 / v 01", "the assignment has 2 values, wanted 3"),
        ("o 5 / v 0100", "the assignment has 4 values, wanted 3"),
        ("o 5 / v 01 / v 0", "the assignment has 1 values"),
        ("o 5 / v -1 2 -2", "variable 2 is set twice"),
        ("o 5 / v -1 2", "has 2 literals, wanted 3"),
        ("o 5 / v 020", "found '2' for variable 2"),
        ("v 010", "no `o` line"),
        ("o 5", "no `v` line"),
    ],
)
def test_each_rule_alone(instance, answer, reason):
    assert_invalid(TASK, instance, text(answer), reason)


def test_sums_are_exact():
    most = 2**64 - 1
    instance = text(f"p wcnf 1 4 {2**70} / {most} 1 0 / {most} 1 0 / 1 1 0 / {2**70} -1 0")
    assert value_of(TASK, instance, text(f"o {2 * most + 1} / v 0")) == 2 * most + 1
    assert_invalid(TASK, instance, text(f"o {2 * most} / v 0"), "but the assignment costs")


def test_empty_clauses_are_false():
    instance = text("p wcnf 1 4 9 / 1 0 / 2 0 / 4 1 0 / 8 -1 0 c remark")
    assert value_of(TASK, instance, text("o 11 / v 1")) == 11
    assert_invalid(TASK, text("p wcnf 1 2 9 / 9 1 0 / 9 0"), text("o 0 / v 1"), "hard clause 2")


def test_the_header_sizes_no_allocation():
    assert_invalid(TASK, text("p wcnf 1000000000 0 2"), text("o 0 / v 1"), "wanted 1000000000")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("p wcnf 2", "wanted the number of clauses"),
        ("p wcnf 2 1 5 / h 1 0", "line 2: found 'h', wanted a weight"),
        ("p wcnf 2 1 5 / 5 x 1 0", "found 'x', wanted a literal"),
        ("p wcnf 2 1 5 / 5 1 0 5 2 0", "found '5', wanted the end of the line"),
        ("p wcnf 2 1 5 / -1 1 0", "found '-1', wanted a weight"),
        (f"p wcnf 2 1 {2**70} / {2**64} 1 0", "a soft weight is above the limit"),
        ("c nothing", "wanted the line `p wcnf` or a clause"),
    ],
)
def test_a_malformed_line_is_not_dropped(lines, reason):
    assert_broken(TASK, text(lines), reason)


def test_solvers_get_a_header():
    assert as_solvers_get_it(INSTANCE) is None
    assert as_solvers_get_it(HEADERLESS) == text(f"p wcnf 3 6 15 / 15 1 2 0 / 15 -1 -3 0 / {SOFT}")


def test_public_instances(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        path = folder / row["instance"]
        formula = WCNF(from_file=str(path))
        rewritten = as_solvers_get_it(path) or path.read_bytes()
        if row["published_value"] == "-":
            formula.soft, formula.wght = [], []  # Any assignment for the hard clauses will do.
        with RC2(formula, adapt=True, exhaust=True) as solver:
            true = set(solver.compute())
        formula = WCNF(from_file=str(path))
        true |= {-x for x in range(1, formula.nv + 1) if x not in true}
        weighted = zip(formula.soft, formula.wght, strict=True)
        cost = sum(weight for clause, weight in weighted if true.isdisjoint(clause))
        digits = "".join("01"[x in true] for x in range(1, formula.nv + 1))
        for instance in (path, rewritten):
            assert value_of(TASK, instance, text(f"o {cost} / v {digits}")) == cost
        assert row["published_value"] in ("-", str(cost))
