"""Repeats, several time limits, `compare` and `rerun`."""

import json
import shutil
from itertools import product
from random import Random

import numpy as np
import pytest

from tcsexam_fast import InputError, compare, grade_many, recheck, report, rerun
from tcsexam_fast._solver import paired
from tests.cli import run_command

BY_SEED = b"#!/bin/sh\nread n; echo $((n + TCSEXAM_SEED))"


def adding(expression):
    return f"import os, random\nn = int(input())\nprint(n + {expression})".encode()


@pytest.fixture
def eight(toy):
    for number in range(8):
        toy.write(f"hidden/i{number}.in", str(100 + number))
    toy.anchors(**{f"i{number}": {"B": 200, "K": 100 + number} for number in range(8)})
    return toy


def compared(toy, *solvers, **options):
    return compare(toy.task, solvers, instances=toy.instances, **options)


@pytest.mark.parametrize("count", [6, 7, 9, 11])
def test_the_interval_agrees_with_flipping_every_sign(count):
    random, outcomes = Random(count), set()
    for _ in range(40):
        differences = [random.randint(-2, 6) for _ in range(count)]
        low, _ = paired.interval(paired.subset_means([differences])[0])
        flips = product((1, -1), repeat=count)
        as_large = sum(np.dot(signs, differences) >= sum(differences) for signs in flips)
        assert (low > 0) == (as_large / 2**count <= 0.025), differences
        outcomes.add(bool(low > 0))
    assert outcomes == {True, False}


@pytest.mark.parametrize("count", [8, 30])
def test_the_interval_holds_the_true_difference_19_times_in_20(count):
    rows = 0.3 + np.random.default_rng(count).standard_t(2, (2000, count))
    low, high = paired.interval(paired.subset_means(rows))
    assert 0.935 < np.mean((low <= 0.3) & (high >= 0.3)) < 0.97


def test_repeats_get_seeds_and_give_the_spread(toy):
    toy.anchors()
    grading = toy.grade(toy.write("solver", BY_SEED.decode()), repeats=3, out=toy.root / "run")
    assert [(r.seed, r.value) for r in grading.records] == [
        (seed, least + seed) for seed in (1, 2, 3) for least in (10, 20)
    ]
    spread = grading.spread["reward"]
    assert spread.values == pytest.approx([0.925, 0.85, 0.775])
    assert (grading.reward, spread.deviation) == pytest.approx((0.85, 0.075))
    assert (spread.low, spread.high, grading.curve) == (spread.values[2], spread.values[0], ())
    assert recheck(toy.root / "run") == grading
    more = toy.grade(toy.root / "solver", repeats=4, out=toy.root / "run")
    assert more.records[:6] == grading.records and len(more.records) == 8
    with pytest.raises(InputError, match="holds other gradings"):
        toy.grade(toy.root / "solver", out=toy.root / "run")


def test_each_time_limit_has_its_score_against_one_baseline(toy):
    timed = "import os\nlimit = int(float(os.environ['TCSEXAM_TIME_LIMIT']))\n"
    toy.write("toy/baseline.py", f"{timed}print(int(input()) + 80 - limit)")
    solver = toy.write("solver.py", f"{timed}print(int(input()) + 400 // limit)")
    flags = ("--instances", toy.instances, "--time-limit", "10,40,20", "--out", toy.root / "run")
    done = run_command("grade", toy.task, solver, *flags, "--json")
    result = json.loads(done.stdout)
    scores = [1 + ((40 - lead) / 50 + (40 - lead) / 60) / 2 for lead in (40, 20, 10)]
    assert [each["time_limit"] for each in result["curve"]] == [10, 20, 40]
    assert [each["baseline_score"] for each in result["curve"]] == pytest.approx(scores)
    assert result["baseline_score"] == pytest.approx(scores[-1])
    assert "40 s" in run_command("grade", toy.task, solver, *flags).stdout
    made = report(toy.root / "run", out=toy.root / "page.html")
    ((standing,),) = (board.standings for board in made.leaderboards)
    assert standing.score == result["baseline_score"] and not made.notes
    assert "Score against time" in made.page.read_text()


def test_each_repeat_has_a_pool_of_its_own(toy):
    toy.rules(time={"pool": True})
    toy.anchors()
    (grading,) = grade_many(toy.task, [adding(0)], instances=toy.instances, repeats=2)
    assert [record.limit_s for record in grading.records][::2] == [40, 40]


@pytest.mark.parametrize("options", [{"repeats": 0}, {"time_limit": []}, {"time_limit": [1, -1]}])
def test_a_wrong_series_is_refused(toy, options):
    with pytest.raises(InputError, match=next(iter(options))):
        toy.grade("baseline", **options)


def test_the_cactus_plot_is_for_tasks_that_are_solved(toy):
    for kind, count in (("solve", 1), ("objective", 0)):
        toy.rules(scoring={"kind": kind})
        page = report(toy.grade(toy.script("cat")).run, out=toy.root / "page.html").page
        assert page.read_text().count("<h3>Cactus plot") == count


def test_a_better_solver_wins_and_a_mixed_one_does_not(eight):
    result = compared(eight, adding(9), adding(1), adding("(0 if n % 2 else 9 if n < 104 else 30)"))
    worse, better, mixed = result.gradings
    first, _, last = result.pairs
    assert (first.wins, first.ties, first.losses, first.winner) == (0, 0, 8, better)
    assert first.difference == pytest.approx(-0.04) == first.interval[0] == first.interval[1]
    assert (result.pairs[1].wins, result.pairs[1].ties, result.pairs[1].losses) == (2, 2, 4)
    assert (last.first, last.second, last.winner, result.winner) == (better, mixed, None, None)
    assert last.interval[0] <= 0 < last.difference < last.interval[1]
    assert compared(eight, adding(9), b"print(", adding(1)).winner == "solver #3" != worse


def test_the_same_source_twice_is_a_tie_everywhere(eight):
    noisy = eight.write("noisy.py", adding("random.randrange(50)").decode())
    result = compared(eight, noisy, noisy, adding(99), out=eight.root / "runs")
    assert (result.winner, result.pairs[0].winner) == (None, None)
    assert "the same solver" in result.notes[0]
    made = report(sorted((eight.root / "runs").iterdir()), out=eight.root / "page.html")
    assert [each.rank for each in made.leaderboards[0].standings] == [1, 1, 3]
    assert made.page.read_text().count(">1=<") == 2


def test_ranks_tie_unless_the_lead_is_beyond_noise(eight):
    solvers = [adding(5), adding("(0 if n % 2 else 11)"), adding(40)]
    runs = [
        each.run
        for each in grade_many(
            eight.task, solvers, instances=eight.instances, out=eight.root / "runs"
        )
    ]
    standings = report(runs, out=eight.root / "page.html").leaderboards[0].standings
    assert [(each.run, each.rank) for each in standings] == [("0000", 1), ("0001", 1), ("0002", 3)]


def test_solvers_take_turns(toy):
    toy.anchors()
    log = toy.root / "log"
    solvers = [
        toy.write(name, f"#!/bin/sh\nread n; echo {name}$n >> {log}; echo $n") for name in "xy"
    ]
    compared(toy, *solvers, jobs=1, no_sandbox=True, repeats=2)
    assert log.read_text().split() == ["x10", "y10", "y20", "x20", "y10", "x10", "x20", "y20"]


def test_few_instances_give_a_winner_only_with_repeats(toy):
    toy.anchors()
    result = compared(toy, adding(1), adding(5))
    assert (result.winner, result.pairs[0].interval, result.pairs[0].wins) == (None, None, 2)
    assert compared(toy, adding(1), adding(5), repeats=3).winner == "solver #1"


def test_stored_runs_are_compared_with_runs_and_solvers(eight):
    good, bad = (
        eight.grade(adding(lead), time_limit=7, out=eight.root / str(lead)).run for lead in (1, 9)
    )
    assert compare(eight.task, [bad, good]).winner == str(good)
    assert compare(eight.task, [good, adding(0)]).winner == "solver #2"
    done = run_command("compare", eight.task, good, bad)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, f"winner: {good}")
    with pytest.raises(InputError, match="differ in their time limit"):
        compare(eight.task, [good, adding(0)], time_limit=8)
    eight.write("hidden/i0.in", "99")
    with pytest.raises(InputError, match="differ in their instances"):
        compare(eight.task, [good, eight.grade(adding(1)).run])
    with pytest.raises(InputError, match="is of toy"):
        compare("bpp-bpplib", [good, bad])


def test_a_fault_of_the_judge_names_no_winner(eight):
    eight.write("toy/grader.py", "load = int\ndef check(n, answer): return int(answer) or None")
    result = compared(eight, adding(1), b"print(0)")
    assert (result.winner, result.pairs) == (None, ()) and "no score" in result.notes[0]


def test_a_failure_is_repeated_from_the_kept_source_with_all_its_output(toy):
    toy.rules(run={"answer": "answer.txt", "arguments": ["{answer}"]})
    toy.anchors()
    body = 'read n; seq 5000 >&2; echo said; echo $n > "$1"; [ $n$TCSEXAM_SEED != 202 ]'
    toy.write("app/solver.sh", f"#!/bin/sh\n{body}")
    toy.write("app/build.sh", "echo built; install solver.sh solver")
    run = toy.grade(toy.root / "app", repeats=2, relocate=True, out=toy.root / "run").run
    shutil.rmtree(toy.root / "app")
    before = (run / "run.sqlite").read_bytes()
    again = rerun(run, "b", out=toy.root / "saved")
    assert (again.record.status, again.stored.status, again.record.seed) == ("crash", "crash", 2)
    assert again.stderr.split() == [str(line) for line in range(1, 5001)]
    assert (again.stdout, again.files, again.build_log) == (
        "said\n",
        {"answer.txt": "20\n"},
        "built\n",
    )
    assert (toy.root / "saved/stderr").read_text() == again.stderr
    assert rerun(run, "b.in", attempt="toy").record.value == 20
    assert (run / "run.sqlite").read_bytes() == before
    done = run_command("rerun", run, "b")
    assert done.returncode == 1 and "\n1\n2\n3\n" in done.stdout and "now: crash" in done.stdout
    with pytest.raises(InputError, match="it has a; b"):
        rerun(run, "c")
    toy.write("hidden/a.in", "11")
    with pytest.raises(InputError, match="not the instance"):
        rerun(run, "a")


def test_a_changed_source_is_not_passed_off_as_the_graded_one(toy):
    toy.anchors()
    run = toy.grade(toy.script("cat")).run
    toy.script("echo 99")
    assert rerun(run, "a").stdout == "10\n"
    shutil.rmtree(run / "sources")
    with pytest.raises(InputError, match="has changed"):
        rerun(run, "a")
