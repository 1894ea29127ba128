import re
import subprocess
from random import Random

import pytest

from tcsexam_fast._native import Rejection
from tests.circuits.plain import all_patterns, function_of, plain_of, read, simulate
from tests.solver.kit import damage, text

ADDER = r"""# A half adder.
.model adder  # Its name.
.inputs a[0] \
  b#touching
.outputs sum carry\
 one zero a[0] sum
.default_input_arrival 0 0
.names a[0] b carry \
   sum
1-0 1

-10 1
.names a[0] b carry
0- 0
-0 0
.names one
1
.names zero
.end
"""


def random_model(random, num_inputs, num_tables):
    """A file with its tables in random order, and each output's values over all minterms."""
    columns, ones = all_patterns(num_inputs)
    values = {f"x{index}": column for index, column in enumerate(columns)}
    head = f".model m\n.inputs {' '.join(values)}\n"
    tables = []
    for name in (f"n{index}" for index in range(num_tables)):
        fan_ins = random.choices(list(values), k=random.randrange(9))
        cubes = ["".join(random.choices("01-", k=len(fan_ins))) for _ in range(random.randrange(9))]
        listed = random.choice("01") if cubes else "1"
        covered = 0
        for cube in cubes:
            product = ones
            for fan_in, wanted in zip(fan_ins, cube, strict=True):
                product &= {"0": ~values[fan_in], "1": values[fan_in], "-": ones}[wanted]
            covered |= product
        values[name] = covered if listed == "1" else covered ^ ones
        rows = "".join(f"{cube} {listed}\n" for cube in cubes)
        tables.append(f".names {' '.join(fan_ins)} {name}\n{rows}")
    random.shuffle(tables)
    return f"{head}.outputs {' '.join(values)}\n{''.join(tables)}.end\n".encode(), [
        *values.values()
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \t\n"])
def test_comments_continuations_constants_and_off_sets(line_end):
    circuit = read(ADDER.replace("\n", line_end).encode())
    assert function_of(plain_of(circuit)) == [0b0110, 0b1000, 0b1111, 0, 0b1010, 0b0110]
    assert circuit.input_names == ["a[0]", "b"]
    assert circuit.output_names == ["sum", "carry", "one", "zero", "a[0]", "sum"]


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_in_any_order(seed):
    content, expected = random_model(Random(seed), 1 + seed % 8, 40)
    assert function_of(plain_of(read(content))) == expected


def test_every_function_of_three_inputs_and_many_of_six():
    random = Random(0)
    for width, tables in [(3, range(256)), (6, [random.getrandbits(64) for _ in range(100)])]:
        names = " ".join("abcdef"[:width])
        for table in tables:
            minterms = (minterm for minterm in range(1 << width) if table >> minterm & 1)
            rows = "".join(f"{minterm:0{width}b}"[::-1] + " 1\n" for minterm in minterms)
            circuit = read(f".inputs {names}\n.outputs y\n.names {names} y\n{rows}".encode())
            assert function_of(plain_of(circuit)) == [table]


def test_a_parity_table_becomes_a_chain_of_xors():
    rows = "".join(f"{minterm:06b} 1\n" for minterm in range(64) if minterm.bit_count() % 2)
    circuit = read(f".inputs a b c d e f\n.outputs y\n.names a b c d e f y\n{rows}".encode())
    assert len(circuit.gates) == 15


def test_model_and_end_may_be_left_out():
    assert read(b".inputs a\n.outputs y\n.names a y\n0 1").outputs == [3]


def test_a_deep_chain_needs_no_recursion():
    depth = 200_000
    tables = "".join([f".names n{level - 1} n{level}\n0 1\n" for level in range(depth, 0, -1)])
    assert read(f".inputs n0\n.outputs n{depth}\n{tables}".encode()).outputs == [2]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (".latch a y 4", "line 4: found '4', wanted a latch's initial value"),
        (".latch a y up clk", "line 4: found 'up', wanted a latch's type"),
        (".latch a", "line 4: '.latch' wants its next state and its state"),
        (".conn a b y", "line 4: '.conn' joins two signals, not 3"),
        (".names y / .end .names", "line 5: found '.names' after '.end'"),
        (".subckt inner x=a", "line 4: '.subckt' is not supported"),
        (".gate inv A=a O=y", "line 4: '.gate' is not supported"),
        (".names y / .exdc", "line 5: '.exdc' is not supported"),
        (".names y / .end / .model other", "line 6: found '.model' after '.end'"),
        (".end", "line 3: the signal 'y' is no input and has no definition"),
        (".names a c y / 11 1", "line 4: the signal 'c' is no input and has no definition"),
        (".names y / .names y", "line 5: the signal 'y' is defined a second time"),
        (".names a", "line 4: the signal 'a' is defined a second time"),
        (".inputs b", "line 4: the signal 'b' is defined a second time"),
        (".names z y / 1 1 / .names y z / 1 1", "line 4: the signal 'y' depends on itself"),
        (".names", "line 4: '.names' lacks the signal"),
        ("11 1", "line 4: found '11', wanted a command"),
        (".names a b y / 1 1", "line 5: found '1', wanted one of 0, 1 and - for each of 2"),
        (".names a b y / 1x 1", "line 5: found '1x'"),
        (".names a b y / 11", "line 5: a row of this table is one cube and then the value"),
        (".names a b y / 11 -", "line 5: a row of this table is one cube and then the value"),
        (".names y / 1 1", "line 5: a row of this table is only the value"),
        (".names a b y / 11 1 / 00 0", "line 6: the table mixes rows"),
    ],
)
def test_refusals_name_their_line(lines, reason):
    with pytest.raises(Rejection, match=re.escape(f"circuit, {reason}")):
        read(text(f".model m / .inputs a b / .outputs y / {lines}"))


def test_damaged_files_are_refused_with_their_line():
    random = Random(0)
    refusals = 0
    for _ in range(1000):
        try:
            read(damage(random, ADDER.encode())).to_aiger()
        except Rejection as error:
            assert re.match(r"circuit, line \d+: ", str(error))
            refusals += 1
    assert 0 < refusals < 1000


def test_a_lut_mapping_written_by_abc(shared_data, need_program, tmp_path):
    source = shared_data / "cec" / "original" / "i2c.aig"
    script = f'read "{source}"; if -K 6; write_blif mapped.blif'
    subprocess.run([need_program("berkeley-abc"), "-q", script], cwd=tmp_path, check=True)
    original, mapped = read(source.read_bytes()), read((tmp_path / "mapped.blif").read_bytes())
    assert mapped.input_names == original.input_names
    assert mapped.output_names == original.output_names
    random = Random(0)
    patterns = [random.getrandbits(4096) for _ in range(original.num_inputs)], 2**4096 - 1
    assert simulate(plain_of(mapped), *patterns) == simulate(plain_of(original), *patterns)
