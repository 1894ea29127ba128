"""The program that `outside.py` starts. It imports nothing of the package."""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import sys
from array import array

PR_SET_PDEATHSIG = 1
MAX_CONFLICTS = 2**31 - 1


def solve(literals: memoryview, conflicts: int, wants_proof: bool) -> tuple[int, array[int]]:
    """The answer's number in `outside.py`, and a model or a proof."""
    from pysat import solvers

    solver = solvers.Cadical195() if wants_proof else solvers.Kissat404()  # Kissat writes none.
    with open(os.memfd_create("proof"), "w+b") as proof:
        if wants_proof:
            # Its public switch gives only DRAT, which has no hints.
            solver.configure({"lrat": 1, "binary": 0})
            solvers.pysolvers.cadical195_tracepr(solver.cadical, proof)
        clause: list[int] = []
        for literal in literals:
            if literal:
                clause.append(literal)
            else:
                solver.add_clause(clause)
                clause = []
        solver.conf_budget(min(conflicts, MAX_CONFLICTS))
        # `solve` would answer False when the budget runs out, which would read as a proof.
        satisfiable = solver.solve_limited()
        if satisfiable is not False:
            return (1, array("i", solver.get_model())) if satisfiable else (2, array("i"))
        ctypes.CDLL(None).fflush(None)
        proof.seek(0)
        return 0, array("i", (int(w) for line in proof if b"d" not in line for w in line.split()))


def main(conflicts: int, memory_bytes: int, parent: int, wants_proof: int) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or memory_bytes < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    literals = memoryview(sys.stdin.buffer.read()).cast("i")
    answer, numbers = solve(literals, conflicts, bool(wants_proof))
    numbers.append(answer)
    sys.stdout.buffer.write(numbers)
    sys.stdout.flush()
    os._exit(0)  # The solver still holds the proof's closed file.


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
