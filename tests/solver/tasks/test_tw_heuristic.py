from itertools import combinations
from random import Random

import pytest

from tcsexam_fast import check
from tests.solver.kit import assert_invalid, plain_value, published, text, value_of

TASK = "tw-heuristic"
INSTANCE = text("p tw 5 4 / 1 2 / 3 2 / 3 4 / 4 4")
BAGS = "b 1 1 2 / b 2 2 3 / b 3 3 4 5"
# td-validate refuses these two for a blank last line, which changes no verdict here.
BLANK_LINE_SAMPLES = ("invalid/empty-line-in-gr.gr", "invalid/empty-line-in-td.gr")


@pytest.mark.parametrize(
    "answer",
    [
        f"s td 3 3 5 / {BAGS} / 1 2 / 2 3",
        "c two / s td 4 3 5 / b 4 4 3 5 5 3 / b 1 / c / b 3 2  3 / b 2 2 1 / 4 3 / 3 2 / 1 4",
    ],
)
def test_value(answer):
    assert value_of(TASK, INSTANCE, text(answer)) == 2


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("s td 2 3 5 / b 1 1 2 3 / b 2 3 4 / 1 2", "vertex 5 is in no bag"),
        ("s td 2 3 5 / b 1 1 2 / b 2 3 4 5 / 1 2", "no bag holds both ends of the edge 3-2"),
        (f"s td 3 3 5 / {BAGS} / 1 3 / 3 2", "vertex 2 is in the bags 1 and 2 but not in all"),
        (f"s td 3 3 5 / {BAGS} / 1 2 / 1 3", "vertex 3 is in the bags 2 and 3 but not in all"),
        (f"s td 3 3 5 / {BAGS} / 1 2 / 2 1", "no path joins the bags 1 and 3"),
        (f"s td 3 3 5 / {BAGS} / 1 2 / 3 3", "no path joins the bags 1 and 3"),
        (f"s td 3 3 5 / {BAGS} / 1 2", "wanted 2 tree edges, not 1"),
        (f"s td 3 3 5 / {BAGS} / 1 2 / 2 3 / 1 3", "wanted the end of the file"),
        (f"s td 3 3 5 / {BAGS} / 1 2 / 2 4", "wanted a bag (1 to 3)"),
        (
            f"s td 3 2 5 / {BAGS} / 1 2 / 2 3",
            "the largest bag has 3 vertices, but the header says 2",
        ),
        (
            f"s td 3 4 5 / {BAGS} / 1 2 / 2 3",
            "the largest bag has 3 vertices, but the header says 4",
        ),
        (f"s td 3 3 6 / {BAGS} / 1 2 / 2 3", "wanted the graph's number of vertices (5)"),
        (f"s td 3 3 5 / {BAGS} 6 / 1 2 / 2 3", "wanted a vertex (1 to 5)"),
        (f"s td 3 3 5 / {BAGS} {2**32 + 5} / 1 2 / 2 3", "wanted a vertex (1 to 5)"),
        (f"s td 4 3 5 / {BAGS} / b 3 / 1 2 / 2 3 / 3 4", "bag 3 is listed twice"),
        (f"s td 4 3 5 / {BAGS} / 1 2 / b 4 / 2 3 / 3 4", "wanted 'b', after 3 of 4 bags"),
        (f"s td 2000000000 3 5 / {BAGS}", "too short for 2000000000 bags"),
        ("s td 0 0 5", "vertex 1 is in no bag"),
        ("", "wanted the header 's td ...'"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_the_width_cannot_be_forged():
    assert value_of(TASK, INSTANCE, text(f"c \rs td 3 1 5 / s td 3 3 5 / {BAGS} / 1 2 / 2 3")) == 2
    assert_invalid(TASK, INSTANCE, text(f"s td 3 {2**32 + 3} 5 / {BAGS} / 1 2 / 2 3"), "largest")


def test_random_bags_on_random_trees():
    random = Random(0)
    outcomes = set()
    for _ in range(1500):
        edges = random.sample(list(combinations(range(1, 5), 2)), 2)
        instance = b"p tw 4 2\n" + b"".join(b"%d %d\n" % edge for edge in edges)
        numbers = random.sample(range(1, 5), 4)
        bags = [random.choices("1234", k=random.randrange(5)) for _ in numbers]
        lines = [f"s td 4 {max(len(set(bag)) for bag in bags)} 4"]
        lines += [f"b {number} {' '.join(bag)}" for number, bag in enumerate(bags, 1)]
        lines += [f"{numbers[at]} {random.choice(numbers[:at])}" for at in range(1, 4)]
        answer = text(" / ".join(lines))
        verdict = check(TASK, instance, answer)
        assert verdict.value == plain_value(TASK, [instance], [answer]), (instance, answer)
        outcomes.add(verdict.status)
    assert outcomes == {"ok", "invalid"}


def test_a_huge_bag_with_many_children_takes_no_quadratic_time():
    size = 100_000
    spokes = b"".join(b"1 %d\n" % leaf for leaf in range(2, size + 1))
    root = b"b 1" + b"".join(b" %d" % (vertex + 1) for vertex in range(size)) + b"\n"
    leaves = b"".join(b"b %d 1 %d\n" % (leaf, leaf) for leaf in range(2, size + 1))
    answer = b"s td %d %d %d\n" % (size, size, size) + root + leaves + spokes
    assert value_of(TASK, b"p tw %d %d\n" % (size, size - 1) + spokes, answer) == size - 1


def test_published_widths_and_verdicts(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance, stated = folder / row["instance"], row["published_value"]
        is_valid = stated not in ("invalid", "empty") or row["instance"] in BLANK_LINE_SAMPLES
        if (
            row["answer"] == "-"
        ):  # The verdict is on the graph, so only a broken one fails the judge.
            assert check(TASK, instance, b"").status == (
                "invalid" if is_valid else "judge_failed"
            ), row
            continue
        verdict = check(TASK, instance, folder / row["answer"])
        assert verdict.status == ("ok" if is_valid else "invalid"), (row, verdict)
        if stated.isdigit():
            assert verdict.value == int(stated), row
