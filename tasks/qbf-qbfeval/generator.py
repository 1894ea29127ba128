"""Formulas with five quantifier blocks, false and true in turn, built around a proof.

A false one holds the leaves of a refutation that was grown backwards from the empty clause. A true
one has random clauses that a hidden strategy satisfies, which looks at a few universal variables.
"""

from random import Random

import numpy as np
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

BLOCK_ENDS = (0.2, 0.3, 0.5, 0.6)
"""Where the first four blocks end, as shares of the variables. Odd blocks are universal."""
CLAUSES_PER_VARIABLE = 4
MAX_WATCHED = 5

Clause = list[int]


class Builder:
    def __init__(self, rng: np.random.Generator, size: int) -> None:
        self.random = Random(int(rng.integers(2**63)))
        parts = np.split(rng.permutation(size) + 1, [round(end * size) for end in BLOCK_ENDS])
        self.blocks: list[list[int]] = [sorted(part.tolist()) for part in parts]
        self.levels = {x: level for level, block in enumerate(self.blocks) for x in block}
        self.clauses: list[Clause] = []
        self.steps: list[bytes] = []

    def literal(self, level: int) -> int:
        return self.random.choice(self.blocks[level]) * self.random.choice((-1, 1))

    def random_clause(self) -> Clause:
        """One universal literal and up to three existential ones, of which one is innermost."""
        levels = (self.random.choice((1, 3)), *self.random.choices((0, 2, 4), k=2), 4)
        return list({abs(x): x for x in map(self.literal, levels)}.values())

    def step(self, literals: Clause, *parents: int) -> int:
        self.steps.append(line(len(self.steps) + 1, *literals, 0, *parents, 0))
        return len(self.steps)

    def refute(self, clause: Clause, num_leaves: int, total: int) -> int:
        """Derive `clause` from about so many new clauses. Pivots move inwards with depth."""
        level = 4 - 2 * (3 * (num_leaves.bit_length() - 1) // total.bit_length())
        pivot = self.literal(level)
        if num_leaves == 1 or pivot in clause or -pivot in clause:
            self.clauses.append(clause)
            return self.step(clause)
        if level and all(self.levels[abs(x)] < level - 1 for x in clause):
            return self.step(
                clause, self.refute([*clause, self.literal(level - 1)], num_leaves, total)
            )
        left, right = [pivot], [-pivot]
        for literal in clause:
            for side in self.random.choice(((left,), (right,), (left, right))):
                side.append(literal)
        first = self.refute(left, num_leaves // 2, total)
        return self.step(clause, first, self.refute(right, (num_leaves + 1) // 2, total))

    def make_false(self, num_clauses: int) -> None:
        self.refute([], num_clauses // 2, num_clauses // 2)
        self.clauses += [self.random_clause() for _ in range(num_clauses - len(self.clauses))]

    def make_true(self, num_clauses: int) -> None:
        universal = self.blocks[1] + self.blocks[3]
        watched = self.random.sample(universal, min(MAX_WATCHED, len(universal)))
        watched.sort(key=self.levels.__getitem__)
        tables = self.strategy(watched)
        everywhere = (1 << 2 ** len(watched)) - 1
        while len(self.clauses) < num_clauses:
            clause = self.random_clause()
            satisfied = 0
            for literal in clause:
                satisfied |= tables.get(literal, 0)
            if satisfied == everywhere:
                self.clauses.append(clause)
        used = {literal for clause in self.clauses for literal in clause}
        used |= {sign * x for x in watched for sign in (-1, 1)}
        ids = [
            self.step([x for x, table in tables.items() if x in used and table >> play & 1])
            for play in range(2 ** len(watched))
        ]
        for depth in reversed(range(len(watched))):
            reach = self.levels[watched[depth - 1]] if depth else -1
            kept = [x for x in tables if x in used and self.levels[abs(x)] <= reach]
            kept = [x for x in kept if abs(x) not in watched[depth:]]
            ids = [
                self.step([x for x in kept if tables[x] >> play & 1], *ids[play :: 2**depth])
                for play in range(2**depth)
            ]

    def strategy(self, watched: list[int]) -> dict[int, int]:
        """For each literal, a bit for each play of the watched variables that makes it true."""
        plays = range(2 ** len(watched))
        everywhere = (1 << len(plays)) - 1
        tables = {x: sum((play >> i & 1) << play for play in plays) for i, x in enumerate(watched)}
        for level in (0, 2, 4):
            known = [0, *(tables[x] for x in watched if self.levels[x] < level)]
            for variable in self.blocks[level]:
                table = self.random.choice(known) ^ self.random.choice((0, everywhere))
                tables[variable] = table
        return tables | {-x: everywhere ^ table for x, table in tables.items()}


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    builder = Builder(rng, size)
    is_true = index % 2 == 1 or difficulty == "hard"  # Such refutations are easily found.
    (builder.make_true if is_true else builder.make_false)(CLAUSES_PER_VARIABLE * size)
    builder.random.shuffle(builder.clauses)
    counts = line(size, len(builder.clauses))
    prefix = [line("ea"[level % 2], *block, 0) for level, block in enumerate(builder.blocks)]
    matrix = [line(*sorted(clause, key=abs), 0) for clause in builder.clauses]
    result = b"r SAT\n" if is_true else b"r UNSAT\n"
    return Generated(
        files=(b"".join([b"p cnf ", counts, *prefix, *matrix]),),
        answer=(
            b"s TRUE\n" if is_true else b"s FALSE\n",
            b"".join([b"p qrp ", counts, *prefix, *builder.steps, result]),
        ),
        best_known=1,
    )
