"""`grade --ray` on two nodes of this host, beside a local run on the same cores.

Ray runs offline, so what needs it is measured by this file as a script, which prints its figures.
A command pays a few seconds for importing Ray and starting workers, which a longer run dilutes.
"""

import json
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from tcsexam_fast._host.hardware import num_cores
from tests.cli import run_command
from tests.cluster import nodes
from tests.toy import Toy

pytestmark = [
    pytest.mark.skipif(not find_spec("ray"), reason="needs the extra `ray`"),
    pytest.mark.skipif(num_cores() < 2, reason="needs two cores"),
]

CORES_EACH = min(num_cores() // 2, 32)
SECONDS = 60
NUM_RECORDS = 1500
# It needs a second of the processor, not of the clock, so whatever Ray takes from it counts.
SOLVER = """#include <cstdio>
#include <ctime>
int main() {
    while (std::clock() < WORK_S * CLOCKS_PER_SEC) {}
    for (int letter; (letter = std::getchar()) != EOF;) std::putchar(letter);
}
"""


def prepared(home, count, work_s):
    toy = Toy(home)
    toy.rules(run={"memory_mb": 32})
    for number in range(count):
        toy.write(f"hidden/{number}.in", f"{number}\n")
    toy.anchors(**{str(number): {"B": count} for number in range(count)})
    compiler = ["g++", "-O2", f"-DWORK_S={work_s}", "-xc++", "-", "-o", home / "solver"]
    subprocess.run(compiler, input=SOLVER.encode(), check=True)
    return toy, home / "solver"


def rate_of_command(home, *flags):
    """Instances a second of the whole command: joining the cluster and starting workers count."""
    count = SECONDS * 2 * CORES_EACH
    toy, solver = prepared(home, count, 1)
    start = time.perf_counter()
    done = run_command("grade", toy.task, solver, "--instances", toy.instances, "--json", *flags)
    seconds = time.perf_counter() - start
    assert sorted(each["value"] for each in json.loads(done.stdout)["records"]) == [*range(count)]
    return count / seconds


def throughput(home):
    with nodes.two_nodes(home, CORES_EACH):
        return {"ray": rate_of_command(home, "--ray", nodes.ADDRESS)}


def records(home):
    """Here the nodes take most of the cores, so the coordinator is measured by its CPU time.

    That includes hashing the instances, storing the answers, scoring, and Ray's threads.
    """
    import ray

    toy, solver = prepared(home, NUM_RECORDS, 0)
    with nodes.two_nodes(home, CORES_EACH):
        ray.init(nodes.ADDRESS, log_to_driver=False)
        toy.grade(
            solver,
            ray=nodes.ADDRESS,
            anchors=toy.write("one.json", '{"instances": {"0": {"B": 1}}}'),
        )
        start, start_cpu = time.perf_counter(), time.process_time()
        grading = toy.grade(solver, ray=nodes.ADDRESS)
        seconds, cpu_s = time.perf_counter() - start, time.process_time() - start_cpu
        ray.shutdown()
    assert sorted(record.value for record in grading.records) == [*range(NUM_RECORDS)]
    return {"reached": NUM_RECORDS / seconds, "coordinator": NUM_RECORDS / cpu_s}


def measured(benchmark, measure, home):
    command = nodes.offline_command(sys.executable, __file__, measure.__name__, home)
    output = benchmark.pedantic(
        subprocess.check_output, (command,), {"env": nodes.environment()}, rounds=1
    )
    figures = json.loads(output.splitlines()[-1])
    benchmark.extra_info.update(figures)
    return figures


def test_one_second_solvers(benchmark, tmp_path, capsys):
    rates = {"local": rate_of_command(tmp_path, "--jobs", 2 * CORES_EACH)}
    rates |= measured(benchmark, throughput, tmp_path)
    share = rates["ray"] / rates["local"]
    with capsys.disabled():
        print(
            f"\n{2 * CORES_EACH} cores: {rates['local']:.2f} instances a second alone, "
            f"{rates['ray']:.2f} on Ray, which is {share:.1%}"
        )
    assert share >= 0.9


def test_records_of_the_coordinator(benchmark, tmp_path, capsys):
    rates = measured(benchmark, records, tmp_path)
    most = rates["coordinator"]
    with capsys.disabled():
        print(
            f"\nthe coordinator stores {most:.0f} records a second of its CPU time "
            f"({rates['reached']:.0f} a second with the nodes on the same cores), and would "
            f"saturate at {most:.0f} solvers of 1 s side by side, or {60 * most:.0f} of 60 s"
        )


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (throughput, records)}
    print(json.dumps(measures[sys.argv[1]](Path(sys.argv[2]))))
