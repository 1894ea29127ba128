"""Memory follows the size of a file's content, whatever numbers its header or its lines name."""

import pickle
import re
import subprocess
import sys
from random import Random

import pytest

from tcsexam_fast import check
from tests.solver.kit import SOLVER_TASKS, small, text

MAX_GROWTH_MB = 48
HIGH = 10**8
LARGE_NUMBERS = (b"65535", b"100000000", b"1073741823", b"2000000000")
NUM_CHANGED_NUMBERS = 12

# A process of its own, so that its peak is that of these checks.
MEASURE = """
import pickle, re, resource, sys
from tcsexam_fast import check

def peak_mb():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
results = []
for task, files, answer in pickle.load(sys.stdin.buffer):
    before = peak_mb()
    verdict = check(task, files, answer, threads=1)
    results.append((verdict.status, verdict.value, verdict.reason, peak_mb() - before))
pickle.dump(results, sys.stdout.buffer)
"""

HIGH_VERTICES = [
    ("ce-pace2021", f"p cep {HIGH} 2 / 5 {HIGH} / 1 {HIGH}", f"7 {HIGH - 1} / 1 5", 2),
    ("ce-pace2021", f"p cep {HIGH} 0", f"{HIGH} 2", 1),
    ("maxclique-dimacs", f"p edge {HIGH} 1 / e {HIGH} {HIGH - 1}", f"2 {HIGH - 1} {HIGH}", 2),
    (
        "oscm-pace2024",
        f"p ocr {HIGH - 2} 2 2 / {HIGH - 2} {HIGH} / 1 {HIGH - 1}",
        f"{HIGH} / {HIGH - 1}",
        1,
    ),
    ("oscm-pace2024", f"p ocr 1 {HIGH - 1} 1 / 1 {HIGH}", "2", None),
    ("vc-pace2019", f"p td {HIGH} 1 / 1 {HIGH}", f"s vc {HIGH} 1 / {HIGH}", 1),
    ("ds-pace2025", f"p ds {HIGH} 1 / 1 {HIGH}", f"1 / {HIGH}", None),
    ("hs-pace2025", f"p hs {HIGH} 1 / 1 {HIGH}", f"1 / {HIGH}", 1),
    ("dfvs-pace2022", f"{HIGH} 1 0 / {HIGH}", f"{HIGH}", 1),
    ("tw-heuristic", f"p tw {HIGH} 1 / 1 {HIGH}", f"s td 1 2 {HIGH} / b 1 1 {HIGH}", None),
    ("coloring-dimacs", f"p edge {HIGH} 1 / e 1 {HIGH}", "2 1 2", None),
    ("maxcut-mqlib", f"{HIGH} 1 / 1 {HIGH} 1", "0 1", None),
    ("gp-dimacs10", f"{HIGH} 0", "0 1", None),
    ("maxsat-mse", "h 1073741823 0", "o 0 / v -1 1073741823", None),
]


def measured(requests):
    command = [sys.executable, "-c", MEASURE]
    child = subprocess.run(command, input=pickle.dumps(requests), capture_output=True, timeout=120)
    assert child.returncode == 0, child.stderr
    results = pickle.loads(child.stdout)
    for request, (*_, reason, growth_mb) in zip(requests, results, strict=True):
        assert growth_mb < MAX_GROWTH_MB and "MemoryError" not in reason, (request, reason)
    return results


def test_a_high_vertex_sizes_no_table():
    results = measured(
        [(task, text(graph), text(answer)) for task, graph, answer, _ in HIGH_VERTICES]
    )
    wanted = [("invalid" if value is None else "ok", value) for *_, value in HIGH_VERTICES]
    assert [result[:2] for result in results] == wanted


def test_no_large_number_sizes_a_table():
    requests = []
    for task in SOLVER_TASKS:
        made = small(task, 0)
        contents, split = [*made.files, *made.answer], len(made.files)
        for place, content in enumerate(contents):
            numbers = list(re.finditer(rb"\d+", content))
            later = Random(task).choices(numbers, k=NUM_CHANGED_NUMBERS) if numbers else []
            for number in numbers[:NUM_CHANGED_NUMBERS] + later:
                for large in LARGE_NUMBERS:
                    changed = list(contents)
                    changed[place] = content[: number.start()] + large + content[number.end() :]
                    requests.append((task, tuple(changed[:split]), tuple(changed[split:])))
    measured([request for request in requests if request[0] != "sygus-comp"])  # cvc5 has a limit.


@pytest.mark.parametrize(
    ("task", "graph", "answer", "reason"),
    [
        ("ce-pace2021", f"p cep {HIGH} 1 / 5 {HIGH}", f"9 {HIGH}", f"both adjacent to {HIGH} "),
        (
            "ce-pace2021",
            f"p cep {HIGH} 1 / 5 {HIGH}",
            "5 9",
            f"9 and {HIGH} are both adjacent to 5",
        ),
        (
            "maxclique-dimacs",
            f"p edge {HIGH} 1 / e 5 {HIGH}",
            f"2 9 {HIGH}",
            f"9 and {HIGH} are not",
        ),
    ],
)
def test_messages_keep_the_numbers_of_the_file(task, graph, answer, reason):
    assert reason in check(task, text(graph), text(answer)).reason
