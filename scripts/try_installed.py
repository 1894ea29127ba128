"""Tries an installed package: a grading, a training step, `cec`, and a check on each track.

Run it with the Python of the environment to be tried. It needs g++ and Lean.
"""

import importlib.resources
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tcsexam_fast as tf

SOURCE = Path(__file__).resolve().parents[1]
TASKS = SOURCE / "tasks"


def command(*words: str | Path, status: int = 0) -> Any:
    program = Path(sys.executable).with_name("tcsexam-fast")
    done = subprocess.run([program, *words, "--json"], stdout=subprocess.PIPE)
    assert done.returncode == status, done
    return json.loads(done.stdout)


def try_files() -> None:
    package = importlib.resources.files(tf)
    assert Path(str(package)).is_relative_to(sys.prefix), f"{package} is not the installed one"
    for name in ("py.typed", "_native.pyi"):
        assert package.joinpath(name).is_file(), name


def try_grading() -> None:
    solver = SOURCE / "examples/aig-minimize"
    grading = command("grade", "aig-minimize", solver, "--relocate", "--out", "run")
    assert {record["status"] for record in grading["records"]} == {"ok"}, grading
    assert grading["baseline_score"] > 1, grading
    command("report", "run", "--out", "report.html")
    assert "aig-minimize" in Path("report.html").read_text()


def try_training_step() -> None:
    solvers = [
        b"import numpy; n = int(input().split()[0]); print(n, *numpy.arange(n) + 1)",
        b"int main() { return bins; }",
    ]
    wasteful, broken = tf.grade_many("bpp-bpplib", solvers, count=2)
    assert wasteful.baseline_score is not None and 0 < wasteful.baseline_score < 1, wasteful
    assert {record.status for record in broken.records} == {"build_failed"}, broken


def try_cec() -> None:
    samples = TASKS / "aig-minimize/samples"
    pair = (samples / "sample.aig", samples / "valid.aig")
    assert command("cec", *pair, "--proof", "certificate")["status"] == "equivalent"
    assert command("verify-proof", *pair, "certificate")["status"] == "ok"
    assert command("cec", pair[0], samples / "invalid.aig", status=1)["status"] == "different"


def try_checks() -> None:
    samples = TASKS / "bpp-bpplib/samples"
    command("check", "bpp-bpplib", samples / "sample.txt", samples / "valid.txt")
    command("check", "bpp-bpplib", samples / "sample.txt", samples / "invalid.txt", status=1)
    assert command("check", "ramsey-r55", TASKS / "ramsey-r55/baseline.txt")["value"] == 30
    for task in ("insertion-sort", "greedy-change"):  # A theorem, and a conjecture.
        assert command("check", task, TASKS / task / "solution/Basic.lean")["reward"] == 1


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for trial in (try_files, try_grading, try_training_step, try_cec, try_checks):
            trial()
    print(f"tcsexam-fast {tf.__version__} works on Python {platform.python_version()}")


if __name__ == "__main__":
    main()
