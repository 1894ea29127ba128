import pytest

from tests.circuits.plain import binary, parse_binary
from tests.solver.kit import assert_broken, assert_invalid, published, text, value_of

TASK = "logic-syn-iwls2023"
TABLE = text("0110 / 1000")
HEAD = b"aig 5 2 0 2 3\n10\n6\n"
GATES = b"\2\2\3\2\1\2"


@pytest.mark.parametrize(
    "answer",
    [
        HEAD + GATES,
        HEAD + GATES + b"i0 x\nany ASCII \0 text",
        HEAD + b"\x82" + b"\x80" * 8 + b"\0" + GATES[1:],
        b"aig  +5 02\t0 2 3 0 0 0 0 0\r\n 1_0 \r\n6\r\n" + GATES,
    ],
)
def test_spellings_of_one_answer(answer):
    assert value_of(TASK, TABLE, answer) == 3


def test_unused_and_repeated_gates_count():
    assert value_of(TASK, TABLE, b"aig 7 2 0 2 5\n10\n6\n" + GATES + b"\x08\2\x0e\0") == 5


def test_constants_and_bare_inputs_need_no_gate():
    assert value_of(TASK, text("00 / 11 / 10 / 01"), b"aig 1 1 0 4 0\n0\n1\n2\n3") == 0


def test_the_gate_limit():
    def answer(count):
        return b"aig %d 1 0 1 %d\n%d\n" % (count + 1, count, 2 * count + 2) + b"\2\0" * count

    assert value_of(TASK, b"10", answer(2_000_000)) == 2_000_000
    assert_invalid(TASK, b"10", answer(2_000_001), "the number of gates A (0 to 2000000)")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (
            HEAD.replace(b"10", b"11") + GATES,
            "output 0 is 1 at minterm 0 (inputs 00, input 0 first), where the table has 0",
        ),
        (HEAD.replace(b"6", b"2") + GATES, "output 1 is 1 at minterm 1 (inputs 10,"),
        (b"", "found the end of the file, wanted an AIGER header"),
        (b"aag 2 2 0 2 0\n2\n4\n2\n4\n", "line 1: found ASCII AIGER"),
        (b"aig 3 3 0 2 0\n2\n4\n", "found I = 3 and O = 2, but the table has I = 2 and O = 2"),
        (b"aig 2 2 0 1 0\n2\n", "found I = 2 and O = 1"),
        (b"aig 3 2 1 2 0\n2\n2\n4\n", "line 1: the circuit has latches"),
        (b"aig 5 2 0 2 3 1\n10\n6\n" + GATES, "line 1: the header declares bad-state"),
        (b"aig 6 2 0 2 3\n10\n6\n" + GATES, "line 1: found M = 6, wanted I + A = 5"),
        (
            HEAD.replace(b"6", b"12") + GATES,
            "line 3: found '12', wanted an output literal (0 to 11)",
        ),
        (HEAD.replace(b"6", b"6.0") + GATES, "line 3: found '6.0'"),
        (HEAD + GATES[:-1], "byte 24, gate 3 of 3: the file ends too early"),
        (HEAD + b"\x82" + b"\x80" * 9 + b"\0" + GATES[1:], "longer than 10 bytes"),
        (HEAD + b"\x82\x80\x80\x80\x10" + GATES[1:], f"found the difference {2**32 + 2}"),
        (HEAD + b"\x82" + b"\x80" * 8 + b"\2" + GATES[1:], f"found the difference {2**64 + 2}"),
        (HEAD + GATES + b"c\n\xe9", "byte 27: found '\\xe9' after the last gate"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, TABLE, answer, reason)


def test_an_oversized_answer():
    assert_invalid(TASK, TABLE, HEAD + GATES + b" " * 2**26, "larger than the limit")


@pytest.mark.parametrize(
    "table",
    [b"0110\r\n1000\r\n", b"0110\r1000", b"\xef\xbb\xbf\n  0110\t\n\n1000 \n\n"],
)
def test_forms_of_the_table(table):
    assert value_of(TASK, table, HEAD + GATES) == 3


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("", "wanted a row of a truth table"),
        ("0", "line 1: found a row of length 1, wanted 2^n for n from 1 to 20"),
        ("011", "line 1: found a row of length 3"),
        ("0" * 2**21, f"line 1: found a row of length {2**21}"),
        ("0110 / 10", "line 2: found a row of length 2, wanted 4 like the first"),
        ("01 / 0110", "line 2: found a row of length 4, wanted 2"),
        ("01 / 01 10", "line 2: found ' ' in column 3"),
        ("01 / " * 10_001, "line 10001: more than 10000 rows"),
    ],
    ids=lambda parameter: parameter[:20],
)
def test_broken_instance(table, reason):
    assert_broken(TASK, text(table), reason)


@pytest.mark.parametrize("stray", [b"2", b"/", b"p", b"\xb1", b"\x10"])
def test_a_stray_character_is_found_in_every_column(kernel, stray):
    for column in range(128):
        row = b"1" * column + stray + b"0" * (127 - column)
        assert_broken(TASK, b"0" * 128 + b"\n" + row, f"in column {column + 1}, wanted 0 or 1")


def test_all_contest_circuits(kernel, shared_data):
    folder, rows = published(shared_data, TASK)
    assert len(rows) == 200
    for row in rows:
        value = value_of(TASK, folder / row["instance"], folder / row["answer"])
        assert value == int(row["published_value"]), row


def test_a_contest_circuit_with_one_wrong_minterm(kernel, shared_data):
    folder, _ = published(shared_data, TASK)
    circuit, _ = parse_binary((folder / "google" / "ex02.aig").read_bytes())
    minterm = 43_210

    def both(a, b):
        circuit.gates.append((a, b))
        return 2 * (circuit.num_inputs + len(circuit.gates))

    needle, output = 1, circuit.outputs[4]
    for bit in range(circuit.num_inputs):
        needle = both(needle, 2 * bit + 2 + (~minterm >> bit & 1))
    circuit.outputs[4] = both(both(output, needle) ^ 1, both(output ^ 1, needle ^ 1) ^ 1)
    reason = f"at minterm {minterm} (inputs {f'{minterm:016b}'[::-1]}, input 0 first)"
    assert_invalid(TASK, folder / "ex02.truth", binary(circuit), reason)
