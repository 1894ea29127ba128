"""`export_lean`, against a checkout with statements of our own in upstream's shapes."""

import json
import re
import subprocess

import pytest

from tcsexam_fast import InputError, check, export_lean
from tcsexam_fast._catalogue.task import BUNDLED
from tests.cli import run_command
from tests.proof.kit import NATIVE, claim, file, write_task

PETERSEN = b"IheA@GUAo\n"
SQUARES = [
    [[(row + step * column) % 3 for column in range(3)] for row in range(3)] for step in (1, 2)
]

# For each task: a fixed part, the header with its numerals open, those of the starting file, and
# the witness. Each statement fails if the numbers reach Lean in another order or scale.
STAND_INS = {
    "cage-girth": (
        """
        structure Graph where
          n : Nat
          adj : Nat → Nat → Bool
        abbrev Fits (G : Graph) (k _g : Nat) := ∀ u < G.n, (List.range G.n).countP (G.adj · u) = k
        """,
        ": ∃ G : Graph, Fits G {0} {1} ∧ G.n = {2}",
        (3, 13, 272),
        PETERSEN,
    ),
    "circles-in-square-n100": (
        "abbrev Fits (r : Rat) (S : List (Prod Rat Rat)) := (r, r) ∈ S ∧ (1 - r, 1 - r) ∈ S",
        ": ∃ S, Fits {0} S",
        ("0.01",),
        None,
    ),
    "ex-c3c4-maxedges": (
        "def ofEdges (n : Nat) (all : List (Prod Nat Nat)) := all.filter (·.2 < n)",
        ": ∃ edges : List (Prod Nat Nat), edges.eraseDups.length = {0}",
        (1,),
        None,
    ),
    "kissing-d9": (
        "",
        ": ∃ S : List (Fin 9 → Int), S.length = {0} ∧ (S.map (· 8)).sum = 0 ∧ S.any (· 8 < 0)",
        (1,),
        None,
    ),
    "mols-n10": (
        "",
        ": ∃ S : List (Fin {0} → Fin {0} → Fin {0}), S.map (· 0 1) = [1, 2] ∧ S.length = {1}",
        (10, 10),
        SQUARES,
    ),
    "quantum-code-25-7": (
        "structure Pauli where\n  x : BitVec 25\n  z : BitVec 25",
        ": ∃ gens : Fin 18 → Pauli, ∀ i, (gens i).x = 0 ∧ (gens i).z = {0} <<< i.val",
        (9,),
        "\n".join("I" * at + "Z" + "I" * (24 - at) for at in range(18)).encode(),
    ),
    "sorting-network-size": (
        "",
        ": ∃ net : List (Prod Nat Nat), net.length = {0} ∧ ∀ pair ∈ net, pair.1 < pair.2",
        (99,),
        None,
    ),
    "spherical-code-d3-n50": (
        """
        def dot (x y : Fin 3 → Rat) := x 0 * y 0 + x 1 * y 1 + x 2 * y 2
        abbrev Fits (S : List (Fin 3 → Rat)) (t : Rat) := S.length = 50 ∧
          S.Pairwise fun x y => dot x y > 0 → dot x y ^ 2 ≤ t ^ 2 * dot x x * dot y y
        """,
        ": ∃ S, Fits S ({0} / {1})",
        (1, 2),
        None,
    ),
    "vdw-w27": (
        "",
        ": ∃ c : Nat → Fin 2, (List.range {0}).map c = [0, 1, 1, 0, 1]",
        (9,),
        b"01101",
    ),
}
ANCHORS = {"scoring": {"baseline_n": 1, "record_n": 2}}
SETTINGS = {
    "cage-girth": {"cells": {"3,5": {"sanity": True, "baseline_n": 18}}},
    "mols-n10": {"grid": {"10": {"baseline_k": 1, "record_k": 2}}},
    "sorting-network-size": {"scoring": {"trivial_n": 63, "record_n": 60}, "max_n": 63},
    "spherical-code-d3-n50": {"scoring": {"baseline": "1", "record": "1/2"}},
}


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    root = tmp_path_factory.mktemp("upstream")
    for task, (fixed, header, numerals, _) in STAND_INS.items():
        pattern = re.escape(header)
        for index in range(len(numerals)):
            place = re.escape(f"{{{index}}}")
            pattern = pattern.replace(place, "([0-9.]+)", 1).replace(place, r"\1")
        settings = {
            "allowed_axioms": NATIVE,
            "claims": [{"name": "submission", "header_pattern": pattern}],
            **SETTINGS.get(task, ANCHORS),
        }
        reference = file(fixed, "/-- A remark. -/", claim("submission", header.format(*numerals)))
        write_task(root / "tasks" / "construction" / task, reference, settings, "judge.json")
    return root


@pytest.mark.parametrize("task", STAND_INS)
def test_lean_accepts_the_file(upstream, lean, tmp_path, task):
    witness = STAND_INS[task][-1] or BUNDLED / task / "baseline.txt"
    export_lean(task, witness, upstream=upstream, out=tmp_path / "Basic.lean")
    done = subprocess.run(
        [lean, tmp_path / "Basic.lean"], capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_the_judge_gives_the_witnesss_value(upstream):
    export = export_lean("mols-n10", SQUARES, upstream=upstream)
    verdict = check("mols-n10", export.text.encode(), upstream=upstream)
    assert (verdict.status, verdict.value, export.verdict.value) == ("ok", 2, 2), verdict.reason


def test_a_value_that_upstream_does_not_take(upstream):
    network = [[low, low + 1] for top in range(15, 0, -1) for low in range(top)]
    with pytest.raises(InputError, match="above 63"):
        export_lean("sorting-network-size", network, upstream=upstream)


def test_command_line(upstream, tmp_path):
    (tmp_path / "good").write_text("01101")
    (tmp_path / "bad").write_text("0" * 7)
    command = ["export-lean", "vdw-w27", "--upstream", upstream]
    printed = run_command(*command, tmp_path / "good")
    written = run_command(
        *command, tmp_path / "good", "--out", tmp_path / "Task/Basic.lean", "--json"
    )
    assert (printed.returncode, json.loads(written.stdout)["value"]) == (0, 5)
    assert printed.stdout == (tmp_path / "Task/Basic.lean").read_text()
    rejected = run_command(*command, tmp_path / "bad", "--out", tmp_path / "Other.lean")
    assert (rejected.returncode, (tmp_path / "Other.lean").exists()) == (1, False)
