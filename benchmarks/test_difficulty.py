"""Whether a default set tells a greedy heuristic, a local search and a strong solver apart.

The local search is the task's baseline, bounded by the clock in the place of its work. The strong
solver keeps the baseline's reader and data structures, and has the search of solvers/strong/.
"""

import re
from pathlib import Path

import pytest

from tcsexam_fast import grade_many, tasks

SOLVERS = Path(__file__).with_name("solvers")
TASKS = [
    *("maxcut-mqlib", "maxclique-dimacs", "coloring-dimacs", "vc-pace2019", "ds-pace2025"),
    *("hs-pace2025", "scp-orlib", "maxsat-mse", "tsp-tsplib", "cvrp-cvrplib", "bpp-bpplib"),
    "jsplib-jssp",
]
SHORT_S, LONG_S = 1, 4
MAX_SHORT_REWARD = 0.8
LEAST_GAP = 0.05
CLOCK = """
double share_of_time() {
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / SECONDS;
}

bool has_work_left() {
  static unsigned calls = 0;
  static bool is_over = false;
  if (calls++ % 32 == 0) is_over = share_of_time() >= 1;
  return !is_over;
}
"""


def local_search(task, seconds):
    source = (tasks(task).folder / "baseline.cpp").read_text()
    source, count = re.subn(r"bool has_work_left\(\) \{.*?\}", CLOCK, source, flags=re.DOTALL)
    assert count == 1
    return f"#include <bits/stdc++.h>\n#define SECONDS {seconds}\n{source}"


def with_includes(path):
    return re.sub(
        r'#include "(.*)"', lambda found: with_includes(path.with_name(found[1])), path.read_text()
    )


def strong(task, seconds):
    path = SOLVERS / "strong" / f"{task.replace('-', '_')}.h"
    search = with_includes(path if path.exists() else path.with_name("cover.h"))
    start, end, main = local_search(task, seconds).rpartition("}  // namespace")
    return start + search + end + main.replace("search(", "strong_search(")


def greedy(task):
    """For MaxSAT that is the baseline without its walk."""
    files = list(SOLVERS.glob(f"greedy/{task.replace('-', '_')}.*"))
    return files[0] if files else local_search(task, 0).encode()


@pytest.mark.parametrize("task", TASKS)
def test_solvers_come_out_in_order(benchmark, capsys, task):
    timed = local_search(task, SHORT_S), local_search(task, LONG_S), strong(task, LONG_S)
    solvers = [greedy(task), *map(str.encode, timed)]
    gradings = benchmark.pedantic(grade_many, (task, solvers), {"time_limit": 30}, rounds=1)
    for grading in gradings:
        assert {each.status for each in grading.records} <= {"ok", "unsolved"}, grading.feedback
    rewards = [grading.reward for grading in gradings]
    with capsys.disabled():
        print(f"\n| `{task}` | " + " | ".join(f"{reward:.2f}" for reward in rewards) + " |")
    heuristic, short, long, best = rewards
    assert heuristic + LEAST_GAP < short < MAX_SHORT_REWARD
    assert short < long < best - LEAST_GAP
