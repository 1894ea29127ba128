"""`bench` reports only on right verdicts, and the chart script combines separate runs."""

import itertools
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tcsexam_fast import InputError, JudgeError, Verdict, _native, bench, check
from tcsexam_fast._bench import loads, timing
from tcsexam_fast._cli import main
from tcsexam_fast._verify.constructions.checking import FAMILY_TYPES
from tests.cli import ROOT
from tests.construction.kit import RECIPES
from tests.solver.kit import SOLVER_TASKS

BRIEFLY = 1e-3


@pytest.fixture(autouse=True)
def small_inputs(monkeypatch):
    monkeypatch.setattr("tcsexam_fast._bench.ceilings._NUM_LINES", 1000)
    monkeypatch.setattr(loads, "_CIRCUIT", ("multiplier", 300))
    monkeypatch.setattr(loads, "_TRUTH_TABLE_INPUTS", 8)


def test_every_task_and_family_has_a_verifier():
    names = [verifier.name for verifier in loads.all_verifiers()]
    assert len(set(names)) == len(names)
    assert {*SOLVER_TASKS, *FAMILY_TYPES} < set(names)


def test_the_figures_agree_with_one_another():
    result = bench(["circuit", "launch", "ramsey", "cec"], threads=2, seconds=BRIEFLY)
    rows = {row.name: row for row in result.verifiers}
    names = ["simulation", "cec", "cec-proof", "verify-proof", "launch", "ramsey"]
    assert [row.name for row in result.verifiers] == names
    for row in rows.values():
        assert row.problem is None and row.checks_per_s > 0
        assert row.gain_per_thread == row.gain / 2
    rates = {ceiling.name: ceiling.rate for ceiling in result.ceilings}
    proof, launch = rows["verify-proof"], rows["launch"]
    assert proof.mb_per_s == pytest.approx(proof.checks_per_s * proof.input_bytes / 1e6)
    assert proof.share_of_ceiling == pytest.approx(proof.mb_per_s / rates["integers"])
    assert launch.share_of_ceiling == pytest.approx(launch.checks_per_s / rates["spawn"])


def test_every_family_has_a_valid_witness():
    for family, recipe in RECIPES.items():
        first, second = (
            check(family, each, params=recipe.params) for each in recipe.stack(None, 2)
        )
        assert first.ok and first == second, family
    for family in FAMILY_TYPES.keys() - RECIPES.keys():
        loads._baseline_file(family).work()


@pytest.mark.parametrize(
    "verdicts",
    [[Verdict("invalid")], [Verdict("ok", 1), Verdict("ok", 2)]],
    ids=["a rejection", "another value"],
)
def test_a_wrong_verdict_gives_no_figure(monkeypatch, verdicts):
    answers = itertools.cycle(verdicts)
    monkeypatch.setattr(loads, "check", lambda *_, **__: next(answers))
    with pytest.raises(JudgeError, match=r"^lean: "):
        bench("lean", threads=1, seconds=BRIEFLY)


def test_a_missing_tool_is_named_and_the_rest_is_measured(monkeypatch, tmp_path):
    for name in ("PATH", "HOME", "ELAN_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    lean, vdw = bench(["lean", "vdw"], threads=1, seconds=BRIEFLY).verifiers
    assert lean.checks_per_s is None and "lean" in lean.problem.lower()
    assert vdw.checks_per_s > 0 and vdw.gain is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"names": "ramsy"}, "did you mean ramsey"),
        ({"names": "?"}, "one of: solver, construction"),
        ({"seconds": 0}, "seconds"),
        ({"seconds": float("nan")}, "seconds"),
        ({"threads": 0}, "threads"),
    ],
)
def test_wrong_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        bench(**arguments)


def test_a_rate_is_calls_over_time(monkeypatch):
    now = [0.0]

    def work():
        now[0] += 0.25

    monkeypatch.setattr(timing, "perf_counter", lambda: now[0])
    assert timing.rate(work, 3) == timing.rate(work, 0.01) == 4
    durations = iter([1, 0.125, 2])
    assert timing.peak_rate(lambda: now.append(now.pop() + next(durations)), 3) == 8


def test_the_bare_loops_count_right(kernel):
    numbers = range(-500, 3000, 7)
    text = _native.Text("numbers", "".join(f"{n} {n * n}\n" for n in numbers).encode())
    assert _native.count_lines(text) == len(numbers)
    assert _native.sum_integers(text) == sum(n + n * n for n in numbers)


def test_the_command(capsys):
    words = ["bench", "maxclique-dimacs", "--seconds", str(BRIEFLY), "--threads", "2"]
    assert main([*words, "--json"]) == 0
    [row] = json.loads(capsys.readouterr().out)["verifiers"]
    assert (row["name"], row["ceiling"]) == ("maxclique-dimacs", "integers") and row["mb_per_s"] > 0
    assert main(words) == 0
    table = capsys.readouterr().out
    assert all(word in table for word in ("maxclique-dimacs", "checks/s", "per thread", "gates/s"))


def test_the_chart_takes_the_last_measurement_of_each_case(tmp_path):
    common = {"job": "A & B", "peer": "peer", "of_ceiling": 0.5, "host": "host"}
    runs = [("x", 100), ("y", 8), ("x", 0.5)]
    ratios, picture = tmp_path / "ratios", tmp_path / "chart.svg"
    ratios.write_text("\n".join(json.dumps(common | {"case": c, "speed_up": s}) for c, s in runs))
    script = ROOT / "scripts" / "draw_performance.py"
    table = subprocess.check_output([sys.executable, script, "--ratios", ratios, "--out", picture])
    assert b"| A & B | peer | 2 | 2.00 | 0.50 (x) | 50.0% |" in table
    dots = ElementTree.parse(picture).findall("{*}circle")
    assert [dot[0].text for dot in dots] == ["x: 0.50", "y: 8.00"]
    assert float(dots[0].get("cx")) < float(dots[1].get("cx"))
