from random import Random

import pytest

from tests.solver.kit import (
    assert_broken,
    assert_invalid,
    plain_value,
    published,
    text,
    value_of,
)

TASK = "curriculum-itc2007"


def instance(courses, rooms="r 9 / s 9", curricula="", absences="", days=2, slots=3):
    counts = [
        len(part.split(" / ")) if part else 0 for part in (courses, rooms, curricula, absences)
    ]
    return text(
        f"Name: n / Courses: {counts[0]} / Rooms: {counts[1]} / Days: {days} / "
        f"Periods_per_day: {slots} / Curricula: {counts[2]} / Constraints: {counts[3]} / "
        f"COURSES: / {courses} / ROOMS: / {rooms} / CURRICULA: / {curricula} / "
        f"UNAVAILABILITY_CONSTRAINTS: / {absences} / END."
    )


INSTANCE = instance("a x 2 1 5 / b y 1 1 5 / c x 1 1 5", curricula="q 2 a b", absences="b 1 2")
VALID = "a r 0 0 / a r 0 1 / b r 0 2 / c r 1 0"


@pytest.mark.parametrize(
    ("content", "answer", "cost"),
    [
        (INSTANCE, VALID, 0),
        (instance("a x 2 1 12"), "a r 0 0 / a r 0 1", 6),
        (instance("a x 2 3 5"), "a r 0 0 / a r 0 1", 10),
        (instance("a x 3 1 5"), "a r 0 0 / a s 0 1 / a r 1 1", 1),
        (instance("a x 2 1 5", curricula="q 1 a"), "a r 0 2 / a r 1 0", 4),
        (instance("a x 1 1 5", curricula="q 1 a / p 2 a a"), "a r 0 2", 4),
        (instance("a x 2 1 5", curricula="q 1 a", slots=1), "a r 0 0 / a r 1 0", 4),
        (instance("a x 0 1 5 / b y 1 1 5"), "b r 0 0", 5),
        (instance(f"a x 3 1 {2**31 - 1}", "r 0"), "a r 0 0 a r 0 1 a r 0 2", 3 * (2**31 - 1)),
    ],
)
def test_each_cost_alone(content, answer, cost):
    assert value_of(TASK, content, text(answer)) == cost


@pytest.mark.parametrize("slots", [1, 7, 16, 64, 65])
def test_compactness_in_a_week_of_many_periods(slots):
    random = Random(slots)
    days = 200 // slots
    content = instance("a x 90 1 5", curricula="q 1 a", days=days, slots=slots)
    for _ in range(20):
        periods = random.sample(range(days * slots), 90)
        answer = b"".join(b"a r %d %d\n" % divmod(period, slots) for period in periods)
        assert value_of(TASK, content, answer) == plain_value(TASK, [content], [answer])


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (" / c r 1 0", "", "course 'c' has 0 lectures, wanted 1"),
        ("c r 1 0", "c r 1 0 / c r 1 1", "course 'c' has 2 lectures, wanted 1"),
        ("a r 0 1", "a s 0 0", "line 2: course 'a' is twice on day 0, slot 0"),
        ("c r 1 0", "c s 0 0", "line 4: teacher 'x' has two lectures on day 0, slot 0"),
        ("b r 0 2", "b s 0 1", "'b' clashes with another of curriculum 'q' on day 0, slot 1"),
        ("b r 0 2", "b r 1 2", "line 3: course 'b' is unavailable on day 1, slot 2"),
        ("c r 1 0", "c r 0 2", "line 4: room 'r' is used twice on day 0, slot 2"),
    ],
)
def test_each_rule_alone(old, new, reason):
    assert_invalid(TASK, INSTANCE, text(VALID.replace(old, new)), reason)


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("z r 1 1", "found 'z', wanted a course"),
        ("a z 1 1", "found 'z', wanted a room"),
        ("a r 2 0", "wanted a day (0 to 1)"),
        ("a r -1 0", "wanted a day (0 to 1)"),
        ("a r 1 4294967296", "wanted a slot (0 to 2)"),
        ("a r 0 0", "is twice"),
        ("a r", "found the end of the file"),
        ("cost: 0", "found 'cost:'"),
    ],
)
def test_records_that_upstream_skips_are_refused(extra, reason):
    assert_invalid(TASK, INSTANCE, text(f"{VALID} / {extra}"), reason)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (instance("a x 1 1 5 / a y 1 1 5"), "found 'a' again"),
        (instance("a x 1 1 5", curricula="q 1 z"), "found 'z', wanted a course"),
        (instance("a x 1 1 5", absences="a 0 3"), "wanted a slot (0 to 2)"),
        (instance("a x 1 1 5", slots=10**9), "slots a day (1 to 512)"),
        (INSTANCE.replace(b"Courses: 3", b"Courses: 2000000000"), "line 14"),
        (INSTANCE.replace(b"Constraints: 1", b"Constraints: 0"), "wanted 'END.'"),
    ],
)
def test_broken_instance(content, reason):
    assert_broken(TASK, content, reason)


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        value = value_of(TASK, folder / row["instance"], folder / row["answer"])
        assert value == int(row["published_value"]), row
