"""BENCH, Verilog and latches, and what must hold for every format."""

import itertools
import re
import subprocess
from random import Random

import pytest

from tcsexam_fast import InputError, cec
from tcsexam_fast._verify.circuits.pairs import read_pair
from tests.circuits import plain_netlists
from tests.circuits.plain import all_patterns, binary, function_of, plain_of, random_circuit
from tests.circuits.samples import SAMPLES
from tests.solver.kit import text
from tests.tokens import single_changes

DESIGN = """
module unit(input [3:0] b, input s, input [3:0] a, output [4:0] sum, output less, output [1:0] k);
  assign sum = s ? a + b : a * b;
  assign less = a < b;
  assign k = {1'b1, s};
endmodule
"""
COUNTER = """
module counter(input up, input clk, output reg [2:0] n, output top);
  always @(posedge clk) if (up) n <= n + 1;
  assign top = &n;
endmodule
"""


def read(content):
    """With its latches cut."""
    return read_pair(content, content, "position").a


def module(body, ports="input a, input b, input [1:0] v, output y"):
    return text(f"module m({ports}); / {body} / endmodule")


def test_the_samples_are_one_function():
    (a, b, c, q), ones = all_patterns(4)
    wanted = [(a ^ b) & ~q, c & a | ~c & b & ones, a | c]
    assert function_of(plain_of(read(SAMPLES["aag"].encode()))) == wanted
    for one, other in itertools.permutations(SAMPLES.values(), 2):
        result = cec(one.encode(), other.encode())
        assert (result.status, result.match) == ("equivalent", "name"), (one, other)
        assert "1 latch cut into ports and matched by name" in result.compared
        assert ("the clock 'clock'" in result.compared) == (SAMPLES["verilog"] in (one, other))


@pytest.mark.parametrize("kind", SAMPLES)
def test_with_one_token_changed_a_file_is_refused_or_read_as_the_plain_reader_does(kind):
    outcomes = set()
    for content in single_changes(Random(kind), SAMPLES[kind].encode(), 1000):
        try:
            found = function_of(plain_of(read(content)))
        except InputError as error:
            assert re.match(r"first circuit, line \d+: ", str(error))
            outcomes.add("refused")
        else:
            assert found == plain_netlists.function_of(kind, content), content.decode()
            outcomes.add("read")
    assert outcomes == {"refused", "read"}


def spellings(circuit):
    """A graph in each format, with the inputs n1, n2, ... and the outputs y0, y1, ..."""
    inputs = [f"n{node}" for node in range(1, 1 + circuit.num_inputs)]
    outputs = [f"y{port}" for port in range(len(circuit.outputs))]
    gates = [(f"n{n}", *gate) for n, gate in enumerate(circuit.gates, 1 + circuit.num_inputs)]
    gates += [(name, literal, 1) for name, literal in zip(outputs, circuit.outputs, strict=True)]
    Random(0).shuffle(gates)

    def signed(literal, negation):
        return f"{negation * (literal % 2)}n{literal // 2}"

    yield binary(circuit).decode("latin-1")
    yield "\n".join(
        [f".inputs {' '.join(inputs)}\n.outputs {' '.join(outputs)}\n.names n0"]
        + [f".names n{x // 2} n{y // 2} {g}\n{1 - x % 2}{1 - y % 2} 1" for g, x, y in gates]
    )
    yield "\n".join(
        [*map("INPUT({})".format, inputs), *map("OUTPUT({})".format, outputs), "n0 = gnd"]
        + [f"not_{name} = NOT({name})" for name in ["n0", *inputs, *(g for g, _, _ in gates)]]
        + [f"{g} = AND({signed(x, 'not_')}, {signed(y, 'not_')})" for g, x, y in gates]
    )
    head = f"module m(input {', '.join(inputs)}, output {', '.join(outputs)}); assign n0 = 0;\n"
    for form in (
        "assign {} = {} & {};",
        "and ({}, {}, {});",
        "\\$_AND_ g (.Y({}), .B({}), .A({}));",
        "assign {} = 4'h8 >> {{ {}, {} }};",
        "wire \\{} = {} ? {} : 1'b0;",
    ):
        lines = (form.format(g, signed(x, "~"), signed(y, "!")) for g, x, y in gates)
        yield head + "\n".join(lines) + "\nendmodule"


@pytest.mark.parametrize("seed", range(10))
def test_a_graph_is_the_same_in_every_spelling(seed):
    circuit = random_circuit(Random(seed), 5, 30, 4)
    for spelling in spellings(circuit):
        assert function_of(plain_of(read(spelling.encode("latin-1")))) == function_of(circuit)


def test_operators_bind_as_in_verilog():
    (a, b, low, high), ones = all_patterns(4)
    for written, wanted in {
        "a | b & v[0] ^ v[1]": a | b & low ^ high,
        "a ~^ b | ~v[0] & v[1]": ~(a ^ b) | ~low & high,
        "a || b && v[0] | v[1]": a | b & (low | high),
        "a ? b : v[0] ? v[1] : 1'd1": a & b | ~a & (~low | high),
        "8'b0000_0010 >> { a, v }": ~a & ~high & low,
    }.items():
        found = function_of(plain_of(read(module(f"assign y = {written};"))))
        assert found == [wanted & ones], written


def test_ports_go_from_their_least_significant_bit():
    circuit = read(module("assign y = a[2];", "input [1:2] a, input [5:4] b, output [0:0] y"))
    assert circuit.input_names == ["a[2]", "a[1]", "b[4]", "b[5]"]
    assert (circuit.output_names, circuit.outputs) == (["y"], [2])


def test_wide_tables():
    random = Random(0)
    for width in range(1, 10):
        rows, names = random.getrandbits(1 << width), [f"x{bit}" for bit in range(width)]
        head = "".join(map("INPUT({})\n".format, names))
        bench = f"{head}OUTPUT(y)\ny = LUT 0x{rows:0{(1 << width) // 4}x} ({', '.join(names)})"
        verilog = module(
            f"assign y = {1 << width}'h{rows:x} >> x;", f"input [{width}:1] x, output y"
        )
        for content in (bench.encode(), verilog):
            assert function_of(plain_of(read(content))) == [rows]


def test_an_unknown_bit_counts_only_where_an_output_depends_on_it():
    body = "wire [1:0] w; / assign w = {1'hx, a}; / assign y = "
    assert read(module(body + "w[0];")).outputs == [2]
    with pytest.raises(InputError, match="line 3: the signal '1'hx' is no input"):
        read(module(body + "w[1];"))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (module("assign y = a + b;"), "line 2: found '+', wanted ';' in flat gate-level Verilog"),
        (module("assign y = a ~& b;"), "line 2: found '~&'"),
        (module("assign y = v;"), "line 2: found a value of 2 bits at 'v', wanted 1 bit"),
        (module("assign y = v ? a : b;"), "line 2: found a value of 2 bits at '?'"),
        (module("assign y = ~1 ? a : b;"), "line 2: found '1', wanted a constant that fits"),
        (module("assign y = 1'b10;"), "wanted a constant that fits its size"),
        (module("assign y = v[2];"), "line 2: 'v' has no bit 2"),
        (module("assign y = c;"), "line 2: the signal 'c' is no input"),
        (module("assign y = a, y = b;"), "'y' is defined a second time"),
        (module("assign a = b, y = b;"), "'a' is defined a second time"),
        (module("NAND2 g (y, a, b);"), "line 2: found 'NAND2', wanted flat gate-level Verilog"),
        (module("not (y, b, a);"), "line 2: found 'not' with 3 terminals"),
        (module("\\$_AND_ g (.A(a), .Y(y));"), "'$_AND_' lacks the pin B"),
        (module("always @(posedge a) if (b) y <= b;"), "found 'if', wanted a plain register"),
        (module("always @* y = a;"), "line 2: found '*'"),
        (module("`define A"), "line 2: found '`'"),
        (module("wire [999999999:0] w;"), "line 2: the vectors pass the limit"),
        (module("assign y = {99999999{a}};"), "line 2: the vectors pass the limit"),
        (module("assign y = " + "(" * 10_000), "nested deeper than the limit"),
        (module("assign y = a;", "inout a"), "found 'inout'"),
        (module("assign y = a;", "a, output y"), "the port 'a' is neither input nor output"),
        (module("assign y = a;") * 2, "line 4: found 'module', wanted the end of the file"),
        (module("assign y = a;")[:-10], "found the end of the file"),
        (text("INPUT(a) / OUTPUT(y) / y = MUX(a, a, a)"), "line 3: found the gate 'MUX'"),
        (text("INPUT(a) / OUTPUT(y) / y = NOT(a, a)"), "line 3: found 'NOT' with 2 fan-ins"),
        (text("INPUT(a) / OUTPUT(y) / y = AND(a, b)"), "line 3: the signal 'b' is no input"),
        (text("INPUT(a) / OUTPUT(y) / y = AND(a, a"), "found the end of the file, wanted ','"),
        (text("INPUT(a) / OUTPUT(y) / y = LUT 0xca (a, a)"), "is not one of 2 fan-ins"),
        (text("INPUT(a) / y = DFFRSE(a, a, gnd, gnd, gnd)"), "reset, set and enable"),
        (text("aag 1 0 1 0 0 / 2 3 3"), "line 2: found '3', wanted a latch's initial value"),
        (text("# title / p cnf 1 1"), "line 2: found 'p', wanted a circuit"),
    ],
)
def test_refusals_name_their_cause(content, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        read(content)


def run(program, script, folder):
    flag = "-qp" if program.endswith("yosys") else "-q"
    subprocess.run([program, flag, script], cwd=folder, check=True, capture_output=True)


def assert_all_equivalent(folder, first, names):
    for name in names:
        result = cec(folder / first, folder / name)
        assert (result.status, result.match) == ("equivalent", "name"), (name, result)


def test_what_yosys_and_abc_write_of_one_design(need_program, tmp_path):
    (tmp_path / "design.v").write_text(DESIGN)
    script = """read_verilog design.v; synth -flatten; write_verilog gates.v;
        write_verilog -noexpr cells.v; write_blif -conn conn.blif; write_blif plain.blif;
        design -save gates; abc -lut 4; opt_clean; write_verilog luts.v;
        design -load gates; aigmap; write_aiger -symbols yosys.aig"""
    run(need_program("yosys"), script.replace("\n", " "), tmp_path)
    script = """read plain.blif; write_verilog abc.v; strash; write_verilog ands.v;
        write_bench -l gates.bench; if -K 5; write_bench luts.bench; write_verilog sums.v"""
    run(need_program("berkeley-abc"), script.replace("\n", " "), tmp_path)
    written = {path.name for path in tmp_path.iterdir()} - {"design.v", "abc.history"}
    assert len(written) == 11
    assert_all_equivalent(tmp_path, "yosys.aig", written)


def test_latches_as_yosys_and_abc_write_them(need_program, tmp_path):
    (tmp_path / "design.v").write_text(COUNTER)
    script = """read_verilog design.v; synth -flatten; dffunmap; write_blif yosys.blif;
        write_verilog gates.v; write_verilog -noexpr cells.v;
        aigmap; write_aiger -symbols yosys.aig"""
    run(need_program("yosys"), script.replace("\n", " "), tmp_path)
    script = "read yosys.blif; strash; write_aiger -s abc.aig; write_bench abc.bench; write abc.v"
    run(need_program("berkeley-abc"), script, tmp_path)
    names = ["gates.v", "cells.v", "yosys.aig", "abc.aig", "abc.bench", "abc.v"]
    assert_all_equivalent(tmp_path, "yosys.blif", names)
