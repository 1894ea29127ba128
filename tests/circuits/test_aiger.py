import csv
import re
from random import Random

import pytest

from tcsexam_fast._native import Rejection
from tests.circuits.plain import Plain, binary, function_of, plain_of, random_circuit, read
from tests.solver.kit import damage, text

HALF_ADDER = "aag 7 2 0 2 3 / 2 / 4 / 6 / 12 / 6 13 15 / 12 2 4 / 14 3 5"
HALF_ADDER_FUNCTION = [0b0110, 0b1000]


def scrambled_ascii(random, circuit, spread):
    """The circuit with its variables renamed among `spread` and its gates in random order."""
    num_inputs, gates, outputs = circuit
    variables = [0, *random.sample(range(1, spread + 1), num_inputs + len(gates))]

    def renamed(literal):
        return 2 * variables[literal >> 1] + (literal & 1)

    gate_lines = [
        f"{renamed(2 * node)} {renamed(left)} {renamed(right)}"
        for node, (left, right) in enumerate(gates, num_inputs + 1)
    ]
    random.shuffle(gate_lines)
    ports = map(renamed, [*range(2, 2 * num_inputs + 2, 2), *outputs])
    header = f"aag {spread} {num_inputs} 0 {len(outputs)} {len(gates)}"
    return "\n".join([header, *map(str, ports), *gate_lines]).encode()


@pytest.mark.parametrize("seed", range(30))
def test_both_kinds_give_the_same_function(seed):
    random = Random(seed)
    circuit = random_circuit(random, seed % 7, 10 * seed, seed % 5)
    num_variables = circuit.num_inputs + len(circuit.gates)
    for spread in (num_variables, 3 * num_variables, 2**31 - 1):
        parsed = read(scrambled_ascii(random, circuit, spread))
        assert len(parsed.gates) == len(circuit.gates)
        assert function_of(plain_of(parsed)) == function_of(circuit)
    assert read(binary(circuit)).to_aiger() == binary(circuit)


def test_evaluation_agrees_with_big_integers():
    circuit = random_circuit(Random(0), 5, 200, 30)
    parsed, rows = read(binary(circuit)), function_of(circuit)
    for minterm in range(32):
        inputs = [bool(minterm >> bit & 1) for bit in range(5)]
        assert parsed.evaluate(inputs) == [bool(row >> minterm & 1) for row in rows]
    with pytest.raises(ValueError, match="found 4 values for 5 inputs"):
        parsed.evaluate([True] * 4)


def test_sorted_gates_keep_their_order():
    circuit = read(text("aag 9 2 0 1 3 / 2 / 4 / 18 / 10 2 4 / 6 5 3 / 18 7 11"))
    assert (circuit.gates, circuit.outputs) == ([(2, 4), (5, 3), (9, 7)], [10])


def test_symbols_survive_writing_and_comments_do_not():
    circuit = read(text(f"{HALF_ADDER} / i1 the y / o0 s / c / i0 not a symbol"))
    for copy in (circuit, read(circuit.to_aiger()), read(circuit.to_aiger() + b"cn\xff\0")):
        assert (copy.input_names, copy.output_names) == (["", "the y"], ["s", ""])
    assert read(text(HALF_ADDER)).input_names == []


@pytest.mark.parametrize(
    "form",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: content.replace(b"\n", b" \n\n").replace(b" ", b"\t"),
        lambda content: b"\xef\xbb\xbf" + content.rstrip(),
        lambda content: content.replace(b"2 3\n", b"2 3 0 0 0 0\n", 1),
    ],
)
def test_text_forms_change_nothing(form):
    circuit = read(form(text(f"{HALF_ADDER} / i0 x")))
    assert function_of(plain_of(circuit)) == HALF_ADDER_FUNCTION
    assert circuit.input_names == ["x", ""]


def test_a_deep_chain_listed_backwards_needs_no_recursion():
    depth = 1_000_000
    lines = "".join([f"{own} {own - 1} 1\n" for own in range(2 * depth + 2, 2, -2)])
    circuit = read(f"aag {depth + 1} 1 0 1 {depth}\n2\n{2 * depth + 2}\n{lines}".encode())
    assert (circuit.evaluate([False]), circuit.evaluate([True])) == ([False], [True])


def test_inputs_are_limited_only_by_the_size_of_the_file():
    count = 2**20 + 1
    with pytest.raises(Rejection, match=f"found {count} inputs, but the limit"):
        read(binary(Plain(count, [], [2])))
    assert read(binary(Plain(count, [], [2])) + b"c" * count).num_inputs == count


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "wanted a circuit"),
        ("entity top;", "line 1: found 'entity', wanted a circuit"),
        ("aag 1 1 0", "line 1: found the end of the line, wanted the number of outputs"),
        ("aag 1 0 1 0 0 / 2 3", "line 1: the circuit has latches (L = 1)"),
        ("aag 1 1 0 0 0 1 / 2 / 2", "line 1: the header declares bad-state properties (1)"),
        ("aag 1 1 0 0 0 0 0 0 2", "line 1: the header declares fairness constraints (2)"),
        ("aag 1 1 0 0 1", "line 1: found M = 1, wanted at least I + A = 2"),
        ("aig 3 1 0 0 1", "line 1: found M = 3, wanted I + A = 2"),
        ("aag 200000000 0 0 0 200000000", "wanted the number of gates A (0 to 100000000)"),
        ("aag 99999999 0 0 0 99999999", "found the end of the file, wanted a gate's own literal"),
        ("aig 99999999 0 0 0 99999999", "byte 28, gate 1 of 99999999: the file ends too early"),
        ("aig 0 0 0 99999999 0", "found the end of the file, wanted an output literal"),
        ("aag 1 1 0 0 0 / 3", "line 2: found the odd number 3"),
        ("aag 1 1 0 0 0 / 0", "line 2: found '0', wanted an input literal (2 to 3)"),
        ("aag 2 2 0 0 0 / 2 / 2", "line 3: literal 2 is defined a second time"),
        ("aag 2 1 0 0 1 / 2 / 2 1 1", "line 3: literal 2 is defined a second time"),
        ("aag 2 1 0 1 0 / 2 / 5", "line 3: literal 5 belongs to no input and no gate"),
        ("aag 3 1 0 0 1 / 2 / 4 2 6", "line 3: literal 6 belongs to no input and no gate"),
        ("aag 2 1 0 0 1 / 2 / 4 2 6", "line 3: found '6', wanted a fan-in literal (0 to 5)"),
        ("aag 2 1 0 0 1 / 2 / 4 2 5", "line 3: this gate depends on itself"),
        ("aag 3 1 0 0 2 / 2 / 4 2 7 / 6 4 2", "line 3: this gate depends on itself"),
        ("aag 2 1 0 0 1 / 2 / 4 2 2 2", "line 3: found '2', wanted the end of the line"),
        ("aag 3 1 0 0 1 / 2 / 4 2 2 / 6 2 2", "line 4: found '6' after the last of the 1 gates"),
        ("aag 1 1 0 0 0 / 2 / i1 x", "line 3: the symbol 'i1' names no port"),
        ("aag 1 1 0 0 0 / 2 / i0 x / i0 y", "line 4: the symbol 'i0' is given twice"),
        ("aig 2 1 0 0 1 / \0\0", "byte 14, gate 1 of 1: found the difference 0, wanted 1 to 4"),
        ("aig 2 1 0 0 1 / \2\3", "byte 15, gate 1 of 1: found the difference 3, wanted 0 to 2"),
        ("\ufeffaig 0 0 0 0 0", "line 1: binary AIGER with a byte-order mark"),
    ],
)
def test_refusals_name_their_place(content, reason):
    with pytest.raises(Rejection, match=f"^circuit, .*{re.escape(reason)}"):
        read(text(content))


def test_damaged_files_are_refused_or_well_formed():
    random = Random(0)
    circuit = random_circuit(random, 4, 12, 3)
    outcomes = set()
    for content in (binary(circuit), scrambled_ascii(random, circuit, 20)) * 1000:
        try:
            parsed = read(damage(random, content))
        except Rejection as error:
            assert re.match(r"circuit, (line|byte) \d+", str(error))
            outcomes.add("refused")
            continue
        outcomes.add("read")
        for node, gate in enumerate(parsed.gates, parsed.num_inputs + 1):
            assert max(gate) < 2 * node
        assert all(
            output // 2 <= parsed.num_inputs + len(parsed.gates) for output in parsed.outputs
        )
    assert outcomes == {"read", "refused"}


def test_the_format_samples(shared_data):
    with open(shared_data / "aiger" / "expected.tsv", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 19
    for row in rows:
        content = (shared_data / "aiger" / row["instance"]).read_bytes()
        if content.split()[3] != b"0":
            with pytest.raises(Rejection, match="line 1: the circuit has latches"):
                read(content)
        else:
            assert len(read(content).gates) == int(row["published_value"])
    half_adder = read((shared_data / "aiger" / "halfadder.aag").read_bytes())
    assert function_of(plain_of(half_adder)) == HALF_ADDER_FUNCTION
