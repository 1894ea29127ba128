import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "gp-dimacs10"
INSTANCE = text("% a path /  / 6 4 0 / 2 / 1 3 /  % between / 2 5 /  / 3 6 / 5")


def test_a_block_may_be_empty():
    assert value_of(TASK, INSTANCE, b"0 0 1 1 3 3") == 2


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("0 1 1 1 2 2", "block 1 holds 3 vertices, wanted at most 2"),
        ("0 0 1 1 2 4", "found '4', wanted a vertex's block (0 to 3)"),
        ("0 0 1 1 2 -1", "found '-1'"),
        ("0 0 1 1 2 4294967298", "found '4294967298'"),
        (f"0 0 1 1 2 {10**30}", "wanted a vertex's block"),
        ("0 0 1 1 2", "found the end of the file"),
        ("0 0 1 1 2 2 3", "wanted the end of the file"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_the_even_share_is_rounded_up_before_the_tolerance():
    def blocks(largest):
        return b"0 " * largest + b"1 2 " * 4000 + b"3 " * (7606 - largest)

    assert value_of(TASK, b"15606 0", blocks(4019)) == 0
    assert_invalid(TASK, b"15606 0", blocks(4020), "wanted at most 4019")


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        ("3 1 / 2 / 3", "vertex 1 lists 2 more often than 2 lists 1"),
        ("2 2 / 2 2 2 / 1", "vertex 1 lists 2 more often"),
        ("2 2 / 2 / 1", "found 2 neighbours in the lists, wanted 4 for 2 edges"),
        ("2 1 1 / 2 7 / 1 7", "without weights"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_published_cuts(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        path = folder / row["instance"]
        if row["answer"] == "-":  # These two have weights, which the task's format lacks.
            assert_broken(TASK, path, "without weights")
            continue
        # The answers are bisections. Isolated vertices fill all four blocks to one size.
        blocks = (folder / row["answer"]).read_bytes().split()
        largest = max(blocks.count(b"0"), blocks.count(b"1"))
        for block in (b"0", b"1", b"2", b"3"):
            blocks += [block] * (largest - blocks.count(block))
        instance = b"%d %s" % (len(blocks), path.read_bytes().split(maxsplit=1)[1])
        answer = b" ".join(blocks)
        assert value_of(TASK, instance, answer) == int(row["published_value"])
        assert_invalid(TASK, path, folder / row["answer"], "block 0 holds")
