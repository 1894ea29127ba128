"""The twenty tasks: baselines, rewards, milestones, and what happens beyond a record."""

import runpy
import shutil
from fractions import Fraction

import numpy as np
import pytest
from tcsexam_fast._constructions.mols import field_squares

from tcsexam_fast import InputError, check, tasks
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._verify.constructions import helpers
from tcsexam_fast._verify.constructions.checking import FAMILY_TYPES, WitnessChecker
from tcsexam_fast._verify.constructions.referee import Scale
from tcsexam_fast._verify.constructions.task import FAMILIES
from tests.construction.kit import TASKS, bubble_sort, three_paths
from tests.fuzz.caps import capped


def test_there_are_twenty_tasks_of_fourteen_families():
    assert len(TASKS) == 20
    assert len(FAMILY_TYPES) == 14
    assert {find_task(task).family for task in TASKS} == set(FAMILY_TYPES)
    assert {page.stem for page in FAMILIES.glob("*.md")} == set(FAMILY_TYPES)
    assert all("## Witness" in tasks(name).statement for name in [*TASKS, *FAMILY_TYPES])


@pytest.mark.parametrize("task", TASKS)
def test_the_baseline(task):
    path = tasks(task).folder / "baseline.txt"
    assert runpy.run_path(FAMILIES / "baselines.py")["BASELINES"][task]() == path.read_text()
    verdict = check(task, path)
    assert (verdict.status, verdict.reward, verdict.milestone) == ("ok", 0, "baseline")
    scoring = find_task(task).scoring
    baseline = Fraction(scoring.baseline or scoring.cells[0].baseline)
    assert verdict.value == pytest.approx(baseline, rel=1e-7)


def scored(task, value, facts=()):
    """The verdict that a valid object of this value would get, before any second check."""
    value = Fraction(value) if isinstance(value, str) else value
    verdict = WitnessChecker.of(find_task(task), None)._referee.score(value, "", facts, 0)
    return verdict.args[0] if callable(verdict) else verdict


WORKED_REWARDS = {
    ("binary-code-a22-10",): {2: 0, 48: 0.408412, 64: 1, 65: 1.04917},
    ("binary-code-a24-10",): {2: 0, 128: 0.831376, 136: 1, 137: 1.02256},
    ("cage-girth", 3, 13): {
        4096: 0, 544: 0.92887, 272: 1, 271: 1.00026, 270: 1.00052, 202: 1.01831,
    },
    ("cage-girth", 4, 10): {8748: 0, 320: 1, 319: 1.00012, 318: 1.00024, 243: 1.00914},
    ("cage-girth", 3, 16): {32768: 0, 936: 1, 935: 1.00003, 934: 1.00006, 512: 1.01332},
    ("cage-girth", 4, 11): {39368: 0, 713: 1, 712: 1.00003, 711: 1.00005, 486: 1.00587},
    ("cage-girth", 3, 17): {65536: 0, 2048: 1, 2047: 1.00002, 2046: 1.00003},
    ("cage-girth", 3, 5): {18: 0, 10: 0},
    ("capset-d7",): {128: 0, 182: 0.5, 236: 1, 237: 1.00926},
    ("circles-in-square-n100",): {
        "0.05": 0, "0.051": 0.363596, "0.0514010717743403": 1, "0.0514011": 1.00006,
        "0.0514012": 1.00027,
    },
    ("covering-code-k10",): {512: 0, 128: 0.940016, 120: 1, 119: 1.00767},
    ("ex-c3c4-maxedges",): {483: 0, 620: 0.826234, 629: 1, 630: 1.02069},
    ("graph-tsp-gap", 20): {"1": 0, "7/6": 0.7, "26/21": 1, "5/4": 1.05, "4/3": 1.4},
    ("graph-tsp-gap", 10): {"8/7": 0.6},
    ("kissing-d13",): {26: 0, 312: 0.0162994, 906: 0.474811, 1154: 1, 1155: 1.00266},
    ("kissing-d9",): {18: 0, 144: 0.0837402, 306: 1, 307: 1.01045},
    ("mols-n10", 10): {1: 0, 2: 1, 3: 2},
    ("mols-n10", 12): {2: 0, 6: 1.33333},
    ("mols-n10", 14): {1: 0, 5: 1.33333},
    ("mols-n10", 15): {2: 0, 5: 1.5},
    ("mols-n10", 18): {1: 0, 6: 1.25},
    ("mols-n10", 20): {3: 0, 5: 2},
    ("mols-n10", 21): {2: 0, 6: 1.33333},
    ("mols-n10", 22): {1: 0, 4: 1.5},
    ("mols-n10", 24): {2: 0, 6: 0.8, 7: 1, 8: 1.2},
    ("mols-n10", 26): {1: 0, 5: 1.33333},
    ("quantum-code-25-7",): {1: 0, 4: 0.421875, 5: 1, 6: 1.95312, 7: 3.375},
    ("ramsey-r3-10",): {35: 0, 38: 0.421875, 39: 1, 40: 1.95312},
    ("ramsey-r46",): {24: 0, 34: 0.751315, 35: 1, 36: 1.29827},
    ("ramsey-r55",): {30: 0, 37: 0.198495, 42: 1, 43: 1.27141},
    ("rectilinear-tsp-gap", 16): {
        "1": 0, "17/15": 0.768254, "128/110": 0.942857, "142/121": 1, "143/121": 1.04762,
        "4/3": 1.92063,
    },
    ("rectilinear-tsp-gap", 10): {"28/25": 0.691429},
    ("sorting-network-size",): {63: 0, 61: 0.666667, 60: 1, 59: 1.33333},
    ("spherical-code-d3-n50",): {
        "0.9045852811944625": 0, "0.8770506049328669": 0.432417, "0.868173209127": 0.999999,
        "0.8681732091268975": 1, "0.868172": 1.0001,
    },
    ("tsp-gap", 20): {"11/10": 0, "26/21": 0.946495, "76/61": 1, "5/4": 1.02809, "4/3": 1.59925},
    ("vdw-w27",): {400: 0, 2000: 0.113667, 3703: 1, 3704: 1.00091},
}  # fmt: skip


@pytest.mark.parametrize("case", WORKED_REWARDS, ids=str)
def test_upstreams_rewards_to_its_six_digits(case):
    task, *facts = case
    rewards = {value: scored(task, value, facts).reward for value in WORKED_REWARDS[case]}
    assert {value: float(f"{each:g}") for value, each in rewards.items()} == WORKED_REWARDS[case]


@pytest.mark.parametrize(
    ("task", "value", "facts", "milestone", "reward"),
    [
        ("ramsey-r55", 3, (), "baseline", 0),
        ("ramsey-r55", 36, (), "progress", 0.125),
        ("sorting-network-size", 57, (), "record_broken", 2),
        ("cage-girth", 768, (3, 17), "record_broken", 1.02016),
        ("circles-in-square-n100", "0.0514010717739", (), "progress", 0.99999999906),
        ("circles-in-square-n100", "0.0514011231754120743403", (), "record_matched", None),
        ("circles-in-square-n100", "0.0514011231754120743404", (), "record_broken", None),
        ("spherical-code-d3-n50", "0.8681732091268976", (), "progress", 1),
        ("spherical-code-d3-n50", "0.868173", (), "record_matched", 1.000017),
        ("spherical-code-d3-n50", "0.868172", (), "record_broken", 1.000099),
        ("spherical-code-d3-n50", "0.8681723409536883731025", (), "record_matched", None),
        ("tsp-gap", "53/43", (17,), "record_matched", None),
        ("tsp-gap", "26/21", (17,), "record_broken", 0.946495),
        ("tsp-gap", "5/4", (21,), "baseline", 0),
    ],
)
def test_milestones(task, value, facts, milestone, reward):
    verdict = scored(task, value, facts)
    digits = len(str(reward).partition(".")[2]) or 15
    assert verdict.milestone == milestone
    assert reward is None or round(verdict.reward, digits) == reward


@pytest.mark.parametrize(
    ("task", "value", "facts"),
    [("ramsey-r55", 46, ()), ("covering-code-k10", 106, ()), ("mols-n10", 10, (10,))],
)
def test_a_value_beyond_a_proven_bound_is_our_fault(task, value, facts):
    verdict = scored(task, value, facts)
    assert (verdict.status, verdict.reward) == ("judge_failed", None)


def test_the_known_records_of_the_gap_tasks():
    rows = [(x, y) for x in (0, 10, 17, 27) for y in (0, 20)] + [(x, 10) for x in range(3, 25, 3)]
    for task, witness, gap in (
        ("graph-tsp-gap", three_paths(7), "26/21"),
        ("rectilinear-tsp-gap", rows, "142/121"),
        ("rectilinear-tsp-gap", np.array(rows) / 8, "142/121"),
    ):
        verdict = check(task, witness)
        assert (verdict.exact, verdict.reward, verdict.milestone) == (gap, 1, "record_matched")
    assert check("tsp-gap", {"points": rows}).exact == "142/121"


def test_objects_outside_the_scored_cells():
    assert check("mols-n10", field_squares(3, 2)).reward == 0
    petersen = [(v, (v + 1) % 5) for v in range(5)] + [(v, v + 5) for v in range(5)]
    petersen += [(v + 5, (v + 2) % 5 + 5) for v in range(5)]
    assert (check("cage-girth", petersen).status, check("cage-girth", petersen).reward) == ("ok", 0)
    four_copies = np.vstack([np.array(petersen) + 10 * copy for copy in range(4)])
    verdict = check("cage-girth", four_copies, count_violations=3)
    assert (verdict.status, len(verdict.culprit), verdict.violations) == ("invalid", 5, 3)
    assert "at least 13" in verdict.reason
    assert check("cage-girth", four_copies, params={"girth": 5}).reward == 0


@pytest.fixture
def easy_task(tmp_path):
    """R(5,5) with a record so low that the baseline breaks it."""
    shutil.copytree(tasks("ramsey-r55").folder, tmp_path / "easy")
    path = tmp_path / "easy" / "task.toml"
    path.write_text(path.read_text().replace("= 30", "= 10").replace("= 42", "= 20"))
    return path.parent


@pytest.mark.parametrize("task", sorted(set(TASKS) - {"cage-girth"}))
def test_the_second_checker_takes_every_tasks_witnesses(task, monkeypatch):
    monkeypatch.setattr(Scale, "is_beyond_record", lambda *_: True)
    checker = WitnessChecker(find_task(task), {})
    verdict = checker.check(tasks(task).folder / "baseline.txt", None, 1.0, None, None)
    assert verdict.ok and "second checker" in verdict.reason


@pytest.mark.parametrize(
    ("family", "witness", "value"),
    [
        ("kissing", b"1 0\n-1 0", 2),
        ("circles-in-square", b"0.5 0.5", 0.5),
        ("spherical-code", b"1 0\n0 1", 0),
        ("quantum-code", b"XXXX\nZZZZ", 2),
        ("quantum-code", b"XXXX", 1),
        ("quantum-code", b"11110000\n00001111", 2),
        ("sorting-network", bubble_sort(8), 28),
    ],
    ids=lambda each: str(each)[:20],
)
def test_the_second_checker_needs_no_optional_parameter(tmp_path, family, witness, value):
    verdict = check(task_without_parameters(tmp_path, family), witness)
    assert verdict.value == value and "second checker" in verdict.reason


def task_without_parameters(folder, family):
    """Every valid object passes its record."""
    scoring = 'direction = "max"\ncurve = "linear"\nbaseline = -2\nrecord = -1'
    (folder / "task.toml").write_text(
        f'title = "Own"\ntrack = "construction"\nfamily = "{family}"\n[scoring]\n{scoring}'
    )
    return folder


def merge_sort(wires):
    """Batcher's odd-even network, for a power of two."""
    sizes = [2**power for power in range(wires.bit_length() - 1)]
    return [
        (low, low + gap)
        for size in sizes
        for gap in reversed(sizes[: size.bit_length()])
        for start in range(gap % size, wires - gap, 2 * gap)
        for low in range(start, start + gap)
        if low // (2 * size) == (low + gap) // (2 * size)
    ]


def test_the_second_check_of_a_wide_network(tmp_path, monkeypatch):
    monkeypatch.setattr(helpers.of("sorting-network"), "_MAX_OUTPUTS", 1000)
    task = task_without_parameters(tmp_path, "sorting-network")
    with capped():
        assert check(task, merge_sort(32)).reason.endswith("confirmed by a second checker")
        verdict = check(task, bubble_sort(32))
    assert (verdict.status, verdict.reward) == ("undecided", 0) and "1000" in verdict.reason


def test_equal_parameters_that_print_differently():
    for radius in (0.1, Fraction(0.1)):
        verdict = check("circles-in-square", [[0.5, 0.5]], params={"radius": radius})
        assert Fraction(verdict.exact) == Fraction(str(radius))


def test_a_new_record_is_checked_again(easy_task, monkeypatch):
    verdict = check(easy_task, easy_task / "baseline.txt")
    assert (verdict.milestone, verdict.reward) == ("record_broken", 8)
    assert verdict.reason.endswith("confirmed by a second checker")
    monkeypatch.setattr(helpers.of("ramsey"), "confirms", lambda *_: False)
    verdict = check(easy_task, easy_task / "baseline.txt")
    assert (verdict.status, verdict.reward, verdict.milestone) == ("judge_failed", None, None)


@pytest.mark.parametrize(
    ("family", "witness", "params", "value"),
    [
        ("girth5", [[0, 1], [1, 2], [2, 3], [3, 0]], {}, 4),
        ("girth5", [[0, 1], [1, 2], [2, 0]], {}, 3),
        ("capset", [[0, 1], [1, 1], [2, 1]], {}, 3),
        ("mols", [[0, 1], [1, 0], [1, 0], [0, 1]], {"order": 2}, 2),
        ("mols", [[0, 1], [0, 1]], {"order": 2}, 1),
        ("sorting-network", [[0, 1], [2, 3], [0, 2], [1, 3]], {}, 4),
        ("sorting-network", [[0, 1]], {"inputs": 3}, 1),
        ("kissing", [[2, 0], [1, 1]], {"dimension": 2}, 2),
        ("binary-code", [[0, 0], [0, 0]], {"distance": 1, "repeats": "invalid"}, 1),
        ("quantum-code", [[1, 0, 0], [2, 0, 0]], {"n": 3, "k": 1}, 1),
        ("tsp-gap", [[0, 1, 3], [1, 0, 1], [3, 1, 0]], {"n": 3, "form": "metric"}, 1),
    ],
)
def test_the_second_checker_refuses_invalid_objects(family, witness, params, value):
    assert not helpers.of(family).confirms(np.array(witness), params, value)


@pytest.mark.parametrize(
    ("task", "params", "message"),
    [
        ("ramsey", {"s": 3}, "needs the parameter t"),
        ("ramsey", {"s": 3, "t": "many"}, "t must be a number from 2"),
        ("ramsey", {"s": 3, "t": 3.5}, "must be whole"),
        ("ramsey", {"s": 3, "t": 3, "u": 3}, "no parameter 'u'; it takes: s, t, n"),
        ("ramsey-r55", {"s": 6}, "fixes s at 5"),
        ("graph-tsp-gap", {"form": "metric"}, "fixes form at graph"),
        ("circles-in-square", {"radius": "nan"}, "radius must be a number"),
    ],
)
def test_wrong_parameters(task, params, message):
    with pytest.raises(InputError, match=message):
        check(task, b"0", params=params)
