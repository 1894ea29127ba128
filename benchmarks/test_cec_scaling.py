"""Time and memory of `cec` on pairs of a million gates each, and on a tenth of that.

One pair is real circuits side by side, before and after ABC's rewriting. The others are each one
very wide generated design, with other forms of its XORs, choices and carries. Each check runs in a
fresh process, whose peak memory includes the interpreter.
"""

import json
import subprocess
import sys

import pytest

from benchmarks.berkeley_abc import Abc
from tcsexam_fast._bench.files import write_equivalent
from tests.circuits.plain import Plain, binary, parse_binary

SIZES = (100_000, 1_000_000)
# Together the originals have 100,000 gates.
REAL_CIRCUITS = ("mem_ctrl", "multiplier", "sqrt", "cavlc", "priority")
MAX_PEAK_MB = 1000
MAPPED_PEAK_MB = 330
ABC_LIMIT_S = 30
# How much more a gate may cost in the larger pair.
MAX_COST_GROWTH = 2.0

# ru_maxrss would count the memory of the process that started this one.
MEASURE = """
import json, re, sys, time
from tcsexam_fast import cec
start = time.perf_counter()
result = cec(*sys.argv[1:], threads=1, timeout=60)
seconds = time.perf_counter() - start
peak_kb = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(json.dumps([result.status, result.statistics.gates, seconds, peak_kb * 1024 / 1e6]))
"""


def side_by_side(circuits):
    """One circuit of them all, each with inputs of its own."""
    whole = Plain(sum(circuit.num_inputs for circuit in circuits), [], [])
    num_earlier_inputs = 0
    for num_inputs, gates, outputs in circuits:
        first_input = 2 * (1 + num_earlier_inputs)
        first_gate = 2 * (1 + whole.num_inputs + len(whole.gates))
        moved = [0, 1, *range(first_input, first_input + 2 * num_inputs)]
        moved += range(first_gate, first_gate + 2 * len(gates))
        whole.gates.extend((moved[left], moved[right]) for left, right in gates)
        whole.outputs.extend(moved[output] for output in outputs)
        num_earlier_inputs += num_inputs
    return whole


def measure(paths):
    done = subprocess.run([sys.executable, "-c", MEASURE, *paths], capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.fixture
def require_scaling(benchmark, capsys):
    def require(name, pairs):
        rows = benchmark.extra_info["rows"] = benchmark.pedantic(lambda: [*map(measure, pairs)])
        small_cost, large_cost = (seconds / gates for _, gates, seconds, _ in rows)
        with capsys.disabled():
            print()
            for status, gates, seconds, peak_mb in rows:
                print(
                    f"{name}: {gates:,} gates in all, {status}, {seconds:.3f} s, {peak_mb:.0f} MB"
                )
            print(f"{name}: a gate costs {large_cost / small_cost:.2f} times as much in the larger")
        assert [status for status, *_ in rows] == ["equivalent"] * len(pairs)
        assert max(peak_mb for *_, peak_mb in rows) < MAX_PEAK_MB
        assert large_cost < MAX_COST_GROWTH * small_cost

    return require


def test_real_circuits(require_scaling, shared_data, tmp_path):
    sides = ("original", "resyn")
    for side in sides:
        files = (shared_data / "cec" / side / f"{name}.aig" for name in REAL_CIRCUITS)
        circuits = [parse_binary(file.read_bytes())[0] for file in files]
        for size in SIZES:
            whole = side_by_side(circuits * (size // SIZES[0]))
            (tmp_path / f"{side}-{size}.aig").write_bytes(binary(whole))
    require_scaling("real", [[tmp_path / f"{side}-{size}.aig" for side in sides] for size in SIZES])


# Control logic has one form only, so its two circuits would be the same.
@pytest.mark.parametrize("name", ["adder", "multiplier", "comparator", "alu"])
def test_generated_circuits(require_scaling, tmp_path, name):
    require_scaling(name, [write_equivalent(name, size, tmp_path) for size in SIZES])


def test_lut_mapped_circuits_beside_abc(benchmark, shared_data, need_program, tmp_path, capsys):
    program, paths = need_program("yosys-abc"), [tmp_path / "a.aig", tmp_path / "b.aig"]
    files = (shared_data / "cec/original" / f"{name}.aig" for name in REAL_CIRCUITS)
    circuits = [parse_binary(file.read_bytes())[0] for file in files]
    paths[0].write_bytes(binary(side_by_side(circuits * 11)))
    # Without the round trip, ABC would keep the old gates inside each LUT.
    script = "read a.aig; if -K 6; write_blif b.blif; read b.blif; strash; write_aiger b.aig"
    subprocess.run([program, "-q", script], cwd=tmp_path, check=True, capture_output=True)
    status, gates, seconds, peak_mb = benchmark.pedantic(lambda: measure(paths))
    peer = Abc(program).fastest(*paths, ABC_LIMIT_S)
    with capsys.disabled():
        print(f"\n{gates:,} gates in all, {status}, {seconds:.1f} s, {peak_mb:.0f} MB; ABC: {peer}")
    assert status == "equivalent" and seconds < (peer.seconds if peer else ABC_LIMIT_S)
    assert peak_mb < MAPPED_PEAK_MB
