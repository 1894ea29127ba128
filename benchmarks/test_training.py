"""Different small C++ solvers through `grade_many`, beside plain g++ and subprocess.

Both sides use all cores, the same compiler line and the same instances. Ours starts with an empty
cache, and also confines each step, builds and runs the baseline, and checks and scores each answer.
TCSEXAM_BENCH_SOLVERS sets the count; precompiling is paid once, so fewer than 100 give less.
"""

import itertools
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from tcsexam_fast import check, generate, grade_many
from tcsexam_fast._host.hardware import num_cores

TASK = "bpp-bpplib"
NUM_SOLVERS = int(os.environ.get("TCSEXAM_BENCH_SOLVERS", "100"))
NUM_INSTANCES = 4
LIMIT_S = 2
TARGET = 2

SOLVER = """#include <bits/stdc++.h>
using namespace std;

int main() {
  int n;
  long long capacity;
  cin >> n >> capacity;
  vector<long long> weight(n);
  for (auto& each : weight) cin >> each;
  vector<int> order(n), bin(n);
  iota(order.begin(), order.end(), 0);
  %(order)s
  for (int i = %(stride)d; i < n; i += %(stride)d) swap(order[i - 1], order[i]);
  int used = 0;
  %(packing)s
  cout << used << "\\n";
  for (int each : bin) cout << each << "\\n";
}
"""
ORDERS = (
    "sort(order.begin(), order.end(), [&](int a, int b) { return weight[a] > weight[b]; });",
    "mt19937 random(1);\n  shuffle(order.begin(), order.end(), random);",
    "partition(order.begin(), order.end(), [&](int a) { return 3 * weight[a] > capacity; });",
)
PACKINGS = (
    """vector<long long> room;
  for (int item : order) {
    int first = 0;
    while (first < used && room[first] < weight[item]) ++first;
    if (first == used) room.push_back(capacity), ++used;
    room[first] -= weight[item];
    bin[item] = first + 1;
  }""",
    """multimap<long long, int> room;
  for (int item : order) {
    auto best = room.lower_bound(weight[item]);
    if (best == room.end()) best = room.emplace(capacity, ++used);
    bin[item] = best->second;
    room.emplace(best->first - weight[item], best->second);
    room.erase(best);
  }""",
    """priority_queue<pair<long long, int>> room;
  for (int item : order) {
    if (room.empty() || room.top().first < weight[item]) room.emplace(capacity, ++used);
    auto [left, emptiest] = room.top();
    room.pop();
    room.emplace(left - weight[item], bin[item] = emptiest);
  }""",
)


def solvers():
    kinds = itertools.islice(itertools.cycle(itertools.product(ORDERS, PACKINGS)), NUM_SOLVERS)
    return [
        (SOLVER % {"order": order, "packing": packing, "stride": stride}).encode()
        for stride, (order, packing) in enumerate(kinds, 2)
    ]


def plainly(sources, instances, folder):
    """Each solver's answers."""

    def answers(number):
        source, program = folder / f"{number}.cpp", folder / str(number)
        source.write_bytes(sources[number])
        subprocess.run(["g++", "-O2", "-std=c++20", "-pthread", "-o", program, source], check=True)
        texts = (path.read_bytes() for path in instances)
        return [subprocess.check_output(program, input=text, timeout=LIMIT_S) for text in texts]

    with ThreadPoolExecutor(num_cores()) as pool:
        return list(pool.map(answers, range(len(sources))))


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def test_small_solvers(benchmark, need_program, save_ratio, tmp_path, monkeypatch, capsys):
    need_program("g++")
    monkeypatch.setenv("TCSEXAM_CACHE", str(tmp_path / "cache"))
    sources, folder = solvers(), tmp_path / "instances"
    instances = generate(TASK, count=NUM_INSTANCES, seed=1, out=folder)
    call, options = (grade_many, TASK, sources), {"instances": folder, "time_limit": LIMIT_S}

    gradings, ours_s = benchmark.pedantic(timed, call, options, rounds=1)
    _, again_s = timed(*call, **options)
    answers, plain_s = timed(plainly, sources, instances, tmp_path)

    for grading, theirs in zip(gradings, answers, strict=True):
        checked = [check(TASK, *pair) for pair in zip(instances, theirs, strict=True)]
        assert [(r.status, r.value) for r in grading.records] == [("ok", v.value) for v in checked]
    save_ratio("grade_many", "g++ and subprocess", f"{NUM_SOLVERS} C++ solvers", plain_s / ours_s)
    with capsys.disabled():
        print(
            f"\n{NUM_SOLVERS} solvers: {ours_s:.1f} s from an empty cache, {plain_s:.1f} s plain, "
            f"{plain_s / ours_s:.2f} times as fast; {again_s:.1f} s when all are cached"
        )
    assert plain_s >= TARGET * ours_s
