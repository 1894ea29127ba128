"""Scoring and reporting 10,000 and 100,000 stored records, beside the time to produce them.

Producing is at its cheapest: tiny instances, a compiled solver that copies, and B in the cache.
`grade` really makes 200 and 2,000 records. The difference gives the cost of one more record,
without start-up, and that is multiplied by the count. The large runs repeat those records under
new keys. Each piece of work is timed in a fresh process, after its imports.
"""

import dataclasses
import json
import subprocess
import time
from itertools import cycle

import pytest

from benchmarks.test_grade import SOLVER, TASK
from tcsexam_fast import generate, grade
from tcsexam_fast._runs.entries import ExamPlan, Label
from tcsexam_fast._runs.export import export_records
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.results import scored
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.cli import COMMAND, environment

PRODUCED = (200, 2_000)
COUNTS = (10_000, 100_000)
EXAM_TASKS, EXAM_INSTANCES = 25, 100
MEASURED = """
import json, re, sys, time
from pathlib import Path
from tcsexam_fast import report, solver_score
from tcsexam_fast._verify.answers.task import find_solver_task
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.fixed_reference import read_fixed_reference
from tcsexam_fast._solver.results import scored

def peak_mb():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

def score_the_store():
    with Run(folder / "grade", "read") as run:
        (stored,) = run.gradings()
        fixed = read_fixed_reference(reference, task.id)
        return scored(stored.summary, task, run.records(stored.id), fixed).score

def score_the_export():
    records = folder / "grade/export/records.json"
    return solver_score(task=task.id, records=records, reference=reference).relative_score

def report_a_solver():
    return report(folder / "grade", out=folder / "page.html").leaderboards[0].standings[0].score / 2

def report_an_exam():
    result = report(folder / "exam", out=folder / "page.html")
    return result.leaderboards[0].standings[0].tracks["solver"]

work, folder, task = globals()[sys.argv[1]], Path(sys.argv[2]), find_solver_task(sys.argv[3])
reference = folder / "reference.json"
before_mb, wall_s, cpu_s = peak_mb(), time.perf_counter(), time.process_time()
score = work()
wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
print(json.dumps({"score": score, "wall_s": wall_s, "cpu_s": cpu_s, "mb": peak_mb() - before_mb}))
"""


@pytest.fixture(scope="module")
def produced(tmp_path_factory):
    """A real grading, and the seconds that one more record takes."""
    root = tmp_path_factory.mktemp("produced")
    solver, seconds = root / "solver", []
    subprocess.run(["g++", "-O2", "-xc++", "-", "-o", solver], input=SOLVER.encode(), check=True)
    for count in PRODUCED:
        instances = root / str(count)
        generate(TASK, count=count, seed=count, size=4, out=instances)
        grade(TASK, solver, instances=instances)
        start = time.perf_counter()
        grading = grade(TASK, solver, instances=instances)
        seconds.append(time.perf_counter() - start)
        assert [record.status for record in grading.records] == ["ok"] * count
    return grading, (seconds[1] - seconds[0]) / (PRODUCED[1] - PRODUCED[0])


@pytest.fixture(scope="module")
def stored(tmp_path_factory, produced):
    """By count, a folder with a run of `grade`, its fixed reference, and a run of `exam`."""
    folders = {count: tmp_path_factory.mktemp(f"stored-{count}") for count in COUNTS}
    for count, folder in folders.items():
        records = [
            dataclasses.replace(record, instance=f"i{number:06}")
            for number, record in zip(range(count), cycle(produced[0].records))
        ]
        write_reference(folder / "reference.json", records)
        write_runs(folder, produced[0], records)
    return folders


def write_reference(path, records):
    """Each value is the mean of its reference, so the score must be one half."""
    values = {each.instance: [each.value + step for step in (-1, 0, 1)] for each in records}
    entry = {"direction": "min", "kind": "objective", "reference_values": values}
    floors = {"sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}
    path.write_text(json.dumps({"reference_id": "benchmark", "tasks": {TASK: entry}} | floors))


def write_runs(folder, grading, records):
    task = find_solver_task(TASK)
    with Run(grading.run, "read") as run:
        (real,) = run.gradings()

    def add(run, label, some):
        begun = run.begin(label, {}, dataclasses.replace(real.setup, num_instances=len(some)))
        for record in some:
            run.add_record(begun.id, record, None)
        run.finish(begun.id, scored(real.summary, task, some, None))
        return begun

    with Run(folder / "grade", "create") as run:
        export_records(run, add(run, real.label, records))
    models = {f"model-{n}": 1 for n in range(len(records) // (EXAM_TASKS * EXAM_INSTANCES))}
    tasks = tuple(("solver", f"task-{n}") for n in range(EXAM_TASKS))
    with Run(folder / "exam", "create") as run:
        run.set_exam_plan(ExamPlan("benchmark", tasks, models, "offline", "none"))
        for model in models:
            for _, name in tasks:
                add(run, Label(name, model, "1"), records[:EXAM_INSTANCES])


def measure(work, folder):
    command = [COMMAND[0], "-c", MEASURED, work, folder, TASK]
    return json.loads(subprocess.check_output(command, env=environment()))


@pytest.mark.parametrize(
    "work", ["score_the_store", "score_the_export", "report_a_solver", "report_an_exam"]
)
def test_ten_times_the_records(benchmark, capsys, produced, stored, work):
    grading, record_s = produced
    small = measure(work, stored[COUNTS[0]])
    large = benchmark.pedantic(measure, (work, stored[COUNTS[1]]), rounds=1)
    # The real records repeat a whole number of times in the run of `grade`.
    repeated = grading.records[:EXAM_INSTANCES] if work == "report_an_exam" else grading.records
    half = sum(record.baseline_score for record in repeated) / len(repeated) / 2
    is_report = work.startswith("report")
    assert [small["score"], large["score"]] == pytest.approx([half if is_report else 0.5] * 2)
    producing_s = record_s * COUNTS[1]
    page = stored[COUNTS[1]] / "page.html"
    with capsys.disabled():
        print(
            f"\n{work}: {large['wall_s']:.2f} s, {large['wall_s'] / producing_s:.1%} of the "
            f"{producing_s:.0f} s of producing; ten times the records take "
            f"{large['cpu_s'] / small['cpu_s']:.1f} times the CPU time ({large['cpu_s']:.2f} s) "
            f"and {large['mb'] / small['mb']:.1f} times the memory ({large['mb']:.0f} MB)"
            + (f"; the page has {page.stat().st_size // 1000} kB" if is_report else "")
        )
