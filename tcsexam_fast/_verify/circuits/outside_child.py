"""The program that `outside.py` starts. It imports nothing of the package."""

import ctypes
import os
import resource
import signal
import sys

PR_SET_PDEATHSIG = 1
MAX_CONFLICTS = 2**31 - 1


def solve(literals: memoryview, conflicts: int) -> str:
    from pysat.solvers import Kissat404

    solver = Kissat404()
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
    if satisfiable is None:
        return "unknown"
    if satisfiable:
        return " ".join(["satisfiable", *map(str, solver.get_model())])
    return "unsatisfiable"


def main(conflicts: int, memory_bytes: int, parent: int) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or memory_bytes < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    print(solve(memoryview(sys.stdin.buffer.read()).cast("i"), conflicts))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
