"""Upstream's four families of construction claims, on statements that need no Mathlib."""

import pytest

from tcsexam_fast import check
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._native import Rejection
from tcsexam_fast._verify.lean import checking
from tcsexam_fast._verify.lean.lexing import Source
from tcsexam_fast._verify.lean.problem import Outcome
from tests.proof.kit import (
    NATIVE,
    STANDARD,
    assert_rejected,
    claim,
    file,
    on_terms,
    solution,
    write_task,
)

FIXED = "abbrev Small (n : Nat) : Prop := n * n < 1000"
LOWER = ": ∃ n, Small n ∧ {} ≤ n"
UPPER = ": ∀ n, Small n → n ≤ {}"
UPPER_PROOF = """
    refine fun n small => Nat.le_of_not_lt fun more => absurd small (Nat.not_lt.mpr ?_)
    exact Nat.le_trans (by decide) (Nat.mul_le_mul more more)
"""
SCORING = {"lower": {"baseline_m": 10, "record_m": 30}, "upper": {"baseline_k": 99, "record_k": 31}}


def both(lower, lower_proof, upper, upper_proof):
    claims = [
        claim("low", LOWER.format(lower), lower_proof),
        claim("up", UPPER.format(upper), upper_proof),
    ]
    return file(FIXED, *claims)


def marked_task(folder, family):
    """Family M gives patterns, and family R templates and its own forbidden words."""
    forms = [{"name": "low", "direction": "lower"}, {"name": "up", "direction": "upper"}]
    for form, header in zip(forms, (LOWER, UPPER), strict=True):
        if family == "M":
            form["header_pattern"] = header.format(r"(\d+)").replace(" ", r"\s*")
        else:
            form |= {"header_template": header.format("{k}")[2:], "max_n": 200}
    settings = {"claims": forms, "scoring": SCORING, "allowed_axioms": STANDARD, "max_n": 200}
    if family == "R":
        settings["forbidden_tokens"] = ["opaque"]
    return write_task(folder, both(1, "sorry", 99, "sorry"), settings, "judge.json")


def test_the_better_of_two_claims_counts(tmp_path):
    text = both(20, "exact ⟨31, by decide⟩", 48, UPPER_PROOF)
    verdict = check(marked_task(tmp_path, "R"), text.encode())
    assert (verdict.value, verdict.reward, verdict.milestone) == (48, 0.75**3, "progress"), verdict


def test_a_forbidden_axiom_drops_one_claim_in_family_m_and_both_in_family_r(tmp_path):
    text = both(20, "exact ⟨31, by decide +native⟩", 48, UPPER_PROOF).encode()
    assert check(marked_task(tmp_path / "m", "M"), text).value == 48
    assert_rejected(check(marked_task(tmp_path / "r", "R"), text), "the axiom `low._native.decide")


def test_a_header_in_a_comment_proves_nothing(tmp_path):
    shown = claim("low", LOWER.format(150), "skip")
    text = file(FIXED, f"/-\n{shown}-/", claim("low", LOWER.format(1), "exact ⟨1, by decide⟩"))
    assert_rejected(check(marked_task(tmp_path, "M"), text.encode()), "differs from the reference")


def test_words_run_together_are_no_new_variable(tmp_path):
    text = file(FIXED, claim("up", ": ∀ n, Smalln → n ≤ 31", "exact fun _ => nofun"))
    assert_rejected(check(marked_task(tmp_path, "M"), text.encode()), "as spelt here")


def test_a_claim_below_the_witness_earns_what_it_says():
    text = solution("golomb-ruler-10").read_text().replace("marks 55", "marks 60")
    verdict = check("golomb-ruler-10", text.replace("later one", "other").encode())
    assert (verdict.status, verdict.value, verdict.reward) == ("ok", 60, 0.8)


def unmarked_task(folder):
    settings = {
        "main_theorem": "main",
        "allowed_axioms": NATIVE,
        "forbidden_tokens": ["sorry", "admit"],
        "statement_templates": {
            "construction": "∃ n, Small n ∧ {k} ≤ n",
            "upper_bound": "∀ n, Small n → n ≤ {k}",
        },
        "milestones": {
            "construction": {"baseline_k": 10, "record_k": 30, "record_broken": "k >= 31"},
            "upper_bound": {"baseline_k": 99, "record_k": 31},
        },
    }
    return write_task(folder, file(FIXED), settings, "judge.json")


def test_family_s(tmp_path):
    text = file(FIXED, f"theorem main {LOWER.format(31)} := ⟨31, by native_decide⟩")
    verdict = check(unmarked_task(tmp_path), text.encode())
    assert (verdict.value, verdict.reward, verdict.milestone) == (31, 1.05, "record_broken"), (
        verdict
    )


GAP_FIXED = "namespace Gap\ndef Bound (n : Nat) [NeZero n] (alpha : Rat) : Prop := alpha * n ≤ 5"


def gap_file(alpha, main):
    return file(
        GAP_FIXED,
        "def certN : Nat := 4\ninstance fine : NeZero certN := ⟨by decide⟩",
        f"def claimedAlpha : Rat := {alpha}",
        f"theorem main : {main}",
    )


def test_family_p(tmp_path):
    settings = {
        "namespace": "Gap",
        "interface_defs": ["certN", "claimedAlpha"],
        "standard_axioms": NATIVE,
        "baseline_alpha": "1",
        "standing_alpha": "26/21",
    }
    reference = gap_file("1", "Bound certN claimedAlpha := sorry").replace(" fine ", " ")
    task = write_task(tmp_path, reference, settings, "judge.json")
    proof = ":= by unfold Bound; decide +kernel"
    verdict = check(task, gap_file("1 + 2 / 12", f"Bound certN claimedAlpha {proof}").encode())
    assert (verdict.exact, verdict.reward) == ("7/6", 0.7), verdict
    assert_rejected(
        on_terms(task, gap_file("2", f"Bound certN 1 {proof}")), "not about `Gap.claimedAlpha`"
    )


def scored(folder, settings, header, numerals, fixed="", proof="rfl"):
    """The verdict if the judge finds the claim proved. No Lean is run."""
    pattern = header.replace("{}", r"([0-9.]+)")
    form = {"name": "main", "direction": next(iter(settings.get("scoring", {})), "")}
    settings = {"claims": [form | {"header_pattern": pattern}], **settings}
    text = file(fixed, claim("main", header.format(*numerals), proof))
    problem = checking.load_problem(find_task(write_task(folder, text, settings, "judge.json")))
    problem.read(Source(text), apply_rules=True)
    return problem.verdict(Source(text), {"main": Outcome(proved=True)})


CELLS = {
    "cells": {
        "3,5": {"sanity": True, "baseline_n": 18, "record_n": 10},
        "3,13": {"baseline_n": 4096, "record_n": 272},
    },
    "min_n": 1,
}
GRID = {
    "grid": {"24": {"baseline_k": 2, "record_k": 7}},
    "min_n": 2,
    "max_n": 30,
    "min_k": 1,
    "max_k": 29,
}
CIRCLES = {"scoring": {"lower": {"baseline_r": "0.05", "record_r": "0.0514010717743403"}}}
SPHERE = {
    "scoring": {
        "upper": {"baseline": "0.9045852811944625", "record": "0.8681732091268975", "t_max": "1"}
    }
}
RAMSEY = {"scoring": {"upper": {"trivial_n": 70, "record_n": 46}}, "min_n": 1, "max_n": 64}


@pytest.mark.parametrize("bundled", [False, True])
@pytest.mark.parametrize(
    ("task", "settings", "numerals", "reward"),
    [
        ("cage-girth", CELLS, (3, 13, 544), 0.92887),
        ("cage-girth", CELLS, (3, 5, 10), 0),
        ("mols-n10", GRID, (24, 6), 0.8),
        ("mols-n10", GRID, (3, 2), 0),
        ("circles-in-square-n100", CIRCLES, ("0.051",), 0.363596),
        ("spherical-code-d3-n50", SPHERE, (868173209127, 10**12), 0.999999),
        ("ramsey-r55", RAMSEY, (64,), 0.015625),
    ],
)
def test_rewards(tmp_path, bundled, task, settings, numerals, reward):
    header = ": P" + " {}" * len(numerals)
    verdict = scored(tmp_path / (task if bundled else "other"), settings, header, numerals)
    assert verdict.ok
    assert float(f"{verdict.reward:g}") == reward


@pytest.mark.parametrize(
    ("settings", "numerals", "words"),
    [
        (CELLS, (3, 6, 14), "none of the task's cells"),
        (CELLS, (3, 13, 8193), "above 8192"),
        (GRID, (31, 1), "above 30"),
        (SPHERE, (1, 0), "at most 1"),
        (RAMSEY, (0,), "below 1"),
        (CIRCLES, ("0." + "5" * 5000,), "more than 4000 digits"),
        (CIRCLES, ("0.5.5",), "but for its numerals"),
    ],
)
def test_numerals_out_of_range(tmp_path, settings, numerals, words):
    with pytest.raises(Rejection, match=words):
        scored(tmp_path, settings, ": P" + " {}" * len(numerals), numerals)


@pytest.mark.parametrize(
    ("family", "more", "words"),
    [
        ("M", "example : True := sorry", "outside the markers"),
        ("M", 'def a := "native_decide"', "`native_decide` is forbidden"),
        ("R", "opaque a : Nat", "`opaque` is forbidden"),
    ],
)
def test_source_rules(tmp_path, family, more, words):
    text = both(20, "exact ⟨31, by decide⟩", 99, "sorry") + more
    assert_rejected(check(marked_task(tmp_path, family), text.encode()), words)


def test_a_ban_that_only_upstreams_scorer_knows(tmp_path):
    settings = {"namespace": "TSPGap", "allowed_axioms": NATIVE, **RAMSEY}
    with pytest.raises(Rejection, match="`native_decide` is forbidden"):
        scored(tmp_path, settings, ": P {}", (50,), proof="native_decide")


@pytest.mark.parametrize(("more", "status"), [("", "judge_failed"), (" ∧ 0 < G.n", "ok")])
def test_the_version_of_a_task_that_proves_anything_gives_no_score(tmp_path, more, status):
    fixed = f"def WellFormed (G : CageGraph) := True{more}"
    assert scored(tmp_path, CELLS, ": P {} {} {}", (3, 13, 1), fixed=fixed).status == status
