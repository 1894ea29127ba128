"""A proof that earns a flag is checked again, and written out for other kernels."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tcsexam_fast import InputError, check, check_many, lean_task
from tcsexam_fast._base.places import cache_folder
from tcsexam_fast._host.sandbox import Sandbox
from tcsexam_fast._verify.lean.problem import Outcome
from tcsexam_fast._verify.lean.stages import Stages
from tests.proof.kit import solution

OPEN = "greedy-change"


def replayed(lean, export):
    reader = Path(__file__).with_name("Reader.lean")
    return subprocess.run([lean, "--run", reader, export], capture_output=True, text=True)


def test_a_kernel_that_starts_from_nothing_accepts_the_export(lean, tmp_path):
    header = """
inductive Tree | node (children : List Tree)
mutual
inductive Even : Nat → Prop | zero : Even 0 | next : Odd n → Even (n + 1)
inductive Odd : Nat → Prop | next : Even n → Odd (n + 1)
end
opaque hidden : Tree := .node []
"""
    task = lean_task(header, 'theorem t : Odd 1 ∧ hidden = hidden ∧ "é" = "é" ∧ (· + 0) = @id Nat')
    export = tmp_path / "proof.ndjson"
    verdict = check(
        task, ":= ⟨.next .zero, rfl, rfl, funext fun _ => rfl⟩".encode(), kernel_export=export
    )
    assert verdict.second_check == "a cold process confirms it"
    first, *lines = map(json.loads, export.read_text().splitlines())
    assert first["meta"]["format"] == {"version": "3.1.0"}
    done = replayed(lean, export)
    assert {"t", "Quot.lift", "Tree.rec_1", "Odd.rec", "String.ofList"} <= set(
        done.stdout.split()
    ), done
    lines[-1]["thm"]["value"] = lines[-1]["thm"]["type"]
    export.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert "refused: [t]" in replayed(lean, export).stderr


def test_only_a_flagged_proof_gets_it_unasked(monkeypatch):
    assert check(OPEN, solution(OPEN)).ok
    cold, run = [], Sandbox.run

    def noting(self, job):
        cold.extend(job.argv[3:4] if job.start == "execute" else [])
        return run(self, job)

    monkeypatch.setattr(Sandbox, "run", noting)
    assert check("insertion-sort", solution("insertion-sort")).second_check is None
    said = check(OPEN, solution(OPEN)).second_check
    assert cold == ["judge"]
    written = cache_folder() / said.split()[-4]
    assert '"str":"refuted"' in written.read_text()


def test_a_disagreement_gives_no_score(monkeypatch):
    judge = Stages.judge

    def doubting(self, request, reference, seconds, is_cold):
        outcomes = judge(self, request, reference, seconds, is_cold)
        return [Outcome(reason="no") for _ in outcomes] if is_cold else outcomes

    monkeypatch.setattr(Stages, "judge", doubting)
    verdict = check(OPEN, solution(OPEN))
    assert (verdict.status, verdict.reward) == ("judge_failed", None)


@pytest.mark.parametrize(
    ("name", "script", "status", "words"),
    [
        ("lean4lean", '[ "$1" = --import ] && grep -q refuted "$2"', "ok", "lean4lean accepts it"),
        (
            "nanoda_bin",
            """grep -q refuted "$(sed 's/.*"export_file_path":"\\([^"]*\\)".*/\\1/' "$1")" """,
            "ok",
            "nanoda_bin accepts it",
        ),
        ("lean4lean", "echo mismatch; exit 1", "judge_failed", "lean4lean does not"),
        ("lean4lean", "kill -KILL $$", "ok", "lean4lean gave no verdict"),
    ],
)
def test_a_mock_of_an_outside_kernel(tmp_path, monkeypatch, name, script, status, words):
    (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    verdict = check(OPEN, solution(OPEN))
    assert verdict.status == status
    assert words in (verdict.second_check or verdict.reason)


def test_one_file_takes_one_export(tmp_path):
    with pytest.raises(InputError, match="single check"):
        check_many(OPEN, [solution(OPEN)], kernel_export=tmp_path / "proof")
