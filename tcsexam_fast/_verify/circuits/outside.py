"""Runs python-sat on a formula, in a child process.

Its solvers hold the GIL and cannot be interrupted, so only a process of their own lets a time
limit, a cancellation or Ctrl-C take effect.
"""

import os
import sys
from pathlib import Path

from tcsexam_fast._base import forks
from tcsexam_fast._native import Control, Undecided

_CHILD = Path(__file__).with_name("outside_child.py")
_POLL_S = 0.01
_ANSWERS = {0: False, 1: True, 2: None}


def solve_in_child(
    clauses: bytes, conflicts: int, wants_proof: bool, *, control: Control, memory_bytes: int
) -> tuple[bool | None, memoryview]:
    """Whether the clauses are satisfiable (None if the conflicts ran out), and a model or a proof.

    `clauses` holds 32-bit DIMACS literals, each clause closed by a zero. A proof is the numbers
    of the steps of an LRAT file, without its deletions.
    """
    import subprocess

    limits = [str(conflicts), str(memory_bytes), str(os.getpid()), str(int(wants_proof))]
    try:
        with (
            open(os.memfd_create("formula"), "w+b") as formula,
            open(os.memfd_create("answer"), "w+b") as answer,
        ):
            formula.write(clauses)
            formula.seek(0)
            with forks.held_off():
                child = subprocess.Popen(
                    [sys.executable, "-P", _CHILD, *limits],
                    stdin=formula,
                    stdout=answer,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    process_group=0,
                )
            with child:
                try:
                    while child.returncode is None:
                        control.poll()
                        try:
                            errors = child.communicate(timeout=_POLL_S)[1]
                        except subprocess.TimeoutExpired:
                            continue
                finally:
                    child.kill()
            answer.seek(0)
            written = answer.read()
    except OSError as error:
        raise Undecided(f"python-sat could not be started: {error}") from None
    numbers = memoryview(written[: len(written) // 4 * 4]).cast("i")
    if child.returncode != 0 or not numbers or numbers[-1] not in _ANSWERS:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        limit = f"the memory limit of {memory_bytes >> 20} MB"
        raise Undecided(f"python-sat ended with status {child.returncode} under {limit}: {cause}")
    return _ANSWERS[numbers[-1]], numbers[:-1]
