from random import Random

import pytest

from tcsexam_fast import check
from tests.solver.kit import (
    assert_broken,
    assert_invalid,
    own_format_verdict,
    plain_value,
    published,
    text,
    value_of,
)

TASK = "qap-qaplib"
INSTANCE = text("3 / 1 2 0  0 0 3  4 0 0 / 2 5 1  3 0 7  6 4 1")
MOST = 10**14
# Each is the least or the greatest number of some width of storage.
EXTREMES = [9, 127, 128, -128, -129, 32767, 32768, -(2**31), 2**31, MOST, -MOST]


def test_the_answer_maps_facilities_to_locations():
    assert value_of(TASK, INSTANCE, b"2 3 1") == 52
    assert value_of(TASK, INSTANCE, "3\u30001\x1c2".encode()) == 56


@pytest.mark.parametrize("flow", EXTREMES)
def test_sums_do_not_wrap(flow):
    for distance in EXTREMES:
        instance = text("4 / " + f"{flow} " * 16 + f"{distance} " * 16)
        assert value_of(TASK, instance, b"1 2 3 4") == 16 * flow * distance


def test_matrices_read_alike_in_every_layout():
    """Runs of one digit, of many and of odd spellings, with wider numbers arriving late."""
    random = Random(0)
    size = 36
    answer = " ".join(map(str, random.sample(range(1, size + 1), size))).encode()
    for _ in range(40):
        words = []
        while len(words) < 2 * size * size:
            digits = random.choice((1, 1, 2, random.randint(1, 1 + len(words) // 200)))
            form = random.choice(("{} ", "{} ", "{} ", "{:8}\t", "{}\r\n", "-{} ", "{:+09} "))
            words += [
                form.format(random.randrange(10**digits)) for _ in range(random.randrange(90))
            ]
        instance = (f"{size}\n" + "".join(words[: 2 * size * size])).encode().rstrip()
        assert value_of(TASK, instance, answer) == plain_value(TASK, [instance], [answer])


def test_a_fault_in_a_long_run_is_found():
    for position in range(0, 200, 7):
        for fault in ("x", "1x", "\0", "1.5", "9" * 70):
            words = ["1"] * 200
            words[position] = fault
            assert_broken(TASK, text("10 / " + " ".join(words)), "line 2: found '")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("2 3 2", "location 2 is given twice"),
        ("0 1 3", "found '3', wanted a location (0 to 2)"),
        ("2 3 4", "found '4', wanted a location (1 to 3)"),
        ("2 3", "found the end of the file"),
        ("2 3 1 / 2 3 1", "wanted the end of the file"),
        ("3 52 / 2 3 3", "location 3 is given twice"),
        ("3 52 / 0 1 3", "found '3', wanted a location (0 to 2)"),
        ("3 52 / 2 3 1 1", "found '52', wanted a location"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_a_solution_file_is_for_check_only_and_its_cost_is_not_believed():
    assert value_of(TASK, INSTANCE, text("3 52 / 2,3,1")) == 52
    assert value_of(TASK, INSTANCE, text("3 1 / 2")) == 56
    verdict = check(TASK, INSTANCE, text("3 1 / 2 3 1"))
    assert (verdict.value, verdict.reason) == (52, "the file states 1, which is not its cost")
    assert own_format_verdict(TASK, INSTANCE, text("3 52 / 2 3 1")).status == "invalid"


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("65535 / 1", "found the end of the file, wanted a flow"),
        ("1 / 1 / 1 1", "wanted the end of the file"),
        (f"1 / 1 / {MOST + 1}", "wanted a distance"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_values(shared_data):
    misstated = {
        "kra30a.sln": (
            134770,
            "the file states 88900, which is the cost of the inverse permutation",
        ),
        "kra32.sln": (88700, "the file states 88900, which is not its cost"),
    }
    folder, rows = published(shared_data, TASK)
    for row in rows:
        verdict = check(TASK, folder / row["instance"], folder / row["answer"])
        wanted = misstated.get(row["answer"], (int(row["published_value"]), ""))
        assert (verdict.status, verdict.value, verdict.reason) == ("ok", *wanted)
