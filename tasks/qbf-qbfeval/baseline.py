"""Backtracking search in the order of the prefix, with unit propagation and backjumping.

Each branch returns a clause or a cube that explains its result, so the search tree is the proof.
"""

import os
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import TextIO

TIME_SHARE = 0.8
MAX_STEPS = 2_000_000
MAX_BRANCHES = 10_000


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    is_cube: bool
    literals: frozenset[int]
    parents: tuple["Step", ...] = ()


class Search:
    def __init__(self, levels: dict[int, int], clauses: list[frozenset[int]]) -> None:
        self.levels = levels
        self.clauses = [Step(False, clause) for clause in clauses]
        self.containing: defaultdict[int, list[Step]] = defaultdict(list)
        for clause in self.clauses:
            for literal in clause.literals:
                self.containing[literal].append(clause)
        self.true: set[int] = set()
        self.num_steps = 0
        seconds = float(os.environ.get("QBF_INSTANCE_SECONDS", "900"))
        self.num_branches = 0
        self.deadline = time.monotonic() + TIME_SHARE * seconds

    def level(self, literal: int) -> int:
        return self.levels.get(abs(literal), 0)

    def is_universal(self, literal: int) -> bool:
        return self.level(literal) % 2 == 1

    def derive(self, parents: tuple[Step, ...], pivot: int = 0) -> Step:
        """The reduced resolvent of two steps, or the reduction of one."""
        self.num_steps += 1
        is_cube = parents[0].is_cube
        joined = (parents[0].literals | parents[-1].literals) - {pivot, -pivot}
        reach = max((self.level(x) for x in joined if self.is_universal(x) == is_cube), default=-1)
        return Step(is_cube, frozenset(x for x in joined if self.level(x) <= reach), parents)

    def propagate(self, pending: list[Step], trail: list[tuple[int, Step]]) -> Step | None:
        """Set the literals that clauses force, and return a clause that fails."""
        while pending:
            clause = pending.pop()
            if not self.true.isdisjoint(clause.literals):
                continue
            unset = [x for x in clause.literals if -x not in self.true]
            choices = [x for x in unset if not self.is_universal(x)]
            if not choices:
                return self.derive((clause,))
            if len(choices) == 1 and min(unset, key=self.level) == choices[0]:
                self.true.add(choices[0])
                trail.append((choices[0], clause))
                pending.extend(self.containing[-choices[0]])
        return None

    def solve(self, pending: list[Step]) -> Step:
        self.num_branches += 1
        is_spent = self.num_steps > MAX_STEPS or self.num_branches > MAX_BRANCHES
        if is_spent or time.monotonic() > self.deadline:
            raise TimeoutError
        trail: list[tuple[int, Step]] = []
        result = self.propagate(pending, trail) or self.branch()
        for literal, reason in reversed(trail):
            self.true.remove(literal)
            if not result.is_cube and -literal in result.literals:
                result = self.derive((result, reason), literal)
        return result

    def branch(self) -> Step:
        unsatisfied = [c.literals for c in self.clauses if self.true.isdisjoint(c.literals)]
        if not unsatisfied:
            return self.derive((self.covering_cube(),))
        unset = (x for clause in unsatisfied for x in clause if -x not in self.true)
        choice = min(unset, key=self.level)
        wants_cube = not self.is_universal(choice)
        results = []
        for literal in (choice, -choice) if wants_cube else (-choice, choice):
            self.true.add(literal)
            result = self.solve(list(self.containing[-literal]))
            self.true.remove(literal)
            blamed = literal if result.is_cube else -literal
            if result.is_cube == wants_cube or blamed not in result.literals:
                return result
            results.append(result)
        return self.derive(tuple(results), choice)

    def covering_cube(self) -> Step:
        cube: set[int] = set()
        for clause in self.clauses:
            if cube.isdisjoint(clause.literals):
                cube.add(min(clause.literals & self.true, key=self.is_universal))
        return Step(True, frozenset(cube))


def read_formula(lines: TextIO) -> tuple[dict[int, int], list[frozenset[int]]]:
    """Each variable's level, odd if it is universal, and the clauses that are no tautologies."""
    levels: dict[int, int] = {}
    clauses: list[list[int]] = [[]]
    for number, line in enumerate(lines):
        kind = line.lstrip()[:1]
        if kind == "%":
            break
        if kind in ("a", "e"):
            levels |= dict.fromkeys(map(int, line.split()[1:]), 2 * number + (kind == "a"))
        elif kind not in ("c", "p"):
            for literal in map(int, line.split()):
                if literal:
                    clauses[-1].append(literal)
                else:
                    clauses.append([])
    sets = map(frozenset, clauses if clauses[-1] else clauses[:-1])
    return levels, [clause for clause in sets if not any(-x in clause for x in clause)]


def write_step(step: Step, ids: dict[Step, int], proof: TextIO) -> int:
    if step not in ids:
        parents = [write_step(parent, ids, proof) for parent in step.parents]
        ids[step] = len(ids) + 1
        print(ids[step], int(step.is_cube), *step.literals, 0, *parents, 0, file=proof)
    return ids[step]


def main() -> None:
    sys.setrecursionlimit(10**7)
    search = Search(*read_formula(sys.stdin))
    try:
        conclusion = search.solve(list(search.clauses))
    except TimeoutError:
        print("s UNKNOWN")
        return
    with open(os.environ.get("QBF_PROOF_PATH", os.devnull), "w") as proof:
        write_step(conclusion, {}, proof)
    print("s TRUE" if conclusion.is_cube else "s FALSE")


if __name__ == "__main__":
    main()
