import pytest

from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "bpp-bpplib"
INSTANCE = text("4 / 9 / 5 / 4 / 6 / 3")


def test_a_full_bin_is_allowed():
    assert value_of(TASK, INSTANCE, b"2 1 1 2 2") == 2


def test_empty_bins_are_charged():
    assert value_of(TASK, INSTANCE, b"7 1 1 7 7") == 7


def test_a_huge_bin_count_sizes_no_allocation():
    far = 10**18
    assert value_of(TASK, INSTANCE, b"%d 1 1 %d %d" % (far, far, far)) == far
    assert_invalid(TASK, INSTANCE, b"%d %d 1 %d 2" % (far, far, far), "to 11, above")


def test_loads_do_not_wrap():
    most = 2**63 - 1
    instance = text(f"2 / {most} / {most} / {most}")
    assert_invalid(TASK, instance, b"1 1 1", f"to {2 * most}, above")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("2 / 1 2 1 2", "line 2: item 3 brings bin 1 to 11, above the capacity of 9"),
        ("2 / 1 1 2 3", "found '3', wanted an item's bin (1 to 2)"),
        ("2 / 1 1 2 0", "found '0', wanted an item's bin (1 to 2)"),
        ("2 / 1 1 2", "found the end of the file, wanted an item's bin"),
        ("2 / 1 1 2 2 / 1", "line 3: found '1', wanted the end of the file"),
        ("0 / 1 1 2 2", "wanted the number of bins"),
        ("2.5 / 1 1 2 2", "wanted the number of bins (an integer)"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


@pytest.mark.parametrize(
    ("instance", "reason"),
    [("1 / 5 / 6", "wanted a weight (1 to 5)"), ("2000000000 / 5 / 1", "the end of the file")],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, text(instance), reason)


def test_public_instances_load(shared_data):
    folder, rows = published(shared_data, TASK)
    for path in (folder / row["instance"] for row in rows):
        if path.name.endswith(".csp.txt"):  # Cutting stock, which is another format.
            assert_broken(TASK, path, "wanted the end of the file")
            continue
        count = int(path.read_bytes().split()[0])
        one_bin_each = " ".join(map(str, [count, *range(1, count + 1)])).encode()
        assert value_of(TASK, path, one_bin_each) == count
