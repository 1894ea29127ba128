import pytest

from tcsexam_fast import check
from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "vc-pace2019"
INSTANCE = text("c path with a loop / p td 4 4 / 1 2 / c between / 2 3 / 2 3 / 4 4")


def test_comments_and_blank_lines_pass():
    assert value_of(TASK, INSTANCE, text("c a / s vc 4 2 /  / 4 / c / 2 / c end")) == 2


def test_a_repeated_vertex_is_charged_again():
    assert value_of(TASK, INSTANCE, text("s vc 4 5 / 2 / 4 / 2 / 2 / 2")) == 5


@pytest.mark.parametrize(("best", "status"), [(2, "unsolved"), (3, "ok"), (4, "ok")])
def test_solved_means_no_larger_than_k(best, status):
    verdict = check(TASK, INSTANCE, text("s vc 4 3 / 1 / 3 / 4"), params={"K": best})
    assert (verdict.status, verdict.value) == (status, 3)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("s vc 4 2 / 1 / 4", "the edge 2-3 is not covered"),
        ("s vc 4 1 / 2", "the edge 4-4 is not covered"),
        ("s vc 5 2 / 2 / 4", "wanted the graph's number of vertices (4)"),
        ("s vc 4 3 / 2 / 4", "wanted 3 vertices, not 2"),
        ("s vc 4 2 / 2 / 4 / 1", "line 4: found '1', wanted the end of the file"),
        ("s vc 4 3 / 2 / 4 / 5", "wanted a vertex (1 to 4)"),
        ("s vc 4 2 / 2 4", "wanted the end of the line"),
        ("s vc 4 2 2 / 4", "wanted the end of the line"),
        ("2 / s vc 4 2 / 4", "wanted the header 's vc ...'"),
        ("s td 4 2 / 2 / 4", "wanted 'vc'"),
        ("s vc 4 2 / s vc 4 2 / 2 / 4", "found 's'"),
        ("", "wanted the header"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_the_size_cannot_be_forged():
    cover = "1 / 3 / 4"
    assert_invalid(TASK, INSTANCE, text(f"s vc 4 -1 / s vc 4 3 / {cover}"), "found '-1'")
    assert_invalid(TASK, INSTANCE, text(f"s vc 4 {3 - 2**32} / {cover}"), "the size of the cover")
    assert value_of(TASK, INSTANCE, text(f"c \rs vc 4 1 / s vc 4 3 / {cover}")) == 3


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("p ds 2 1 / 1 2", "found 'ds', wanted 'td'"),
        ("p td 2 2000000000 / 1 2", "wanted 2000000000 edges, not 1"),
        ("p td 2 1 / 1 2 / 1 2", "line 3: found '1', wanted the end of the file"),
        ("p td 2 1 / 1 3", "wanted a vertex (1 to 2)"),
        ("p td 2 1 / 1 2 1", "wanted the end of the line"),
        ("p td 3000000000 0", "(0 to 100000000)"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_answers(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        instance = folder / row["instance"]
        assert value_of(TASK, instance, folder / row["answer"]) == int(row["published_value"])
