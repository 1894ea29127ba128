"""Enumerates the grammar's terms by size, keeping one of those that agree on the inputs so far.

A term that passes the cases so far is tried on many more, and the first that it fails is added.
It handles one function at a time, and tests where a stronger solver would prove.
"""

import itertools
import math
import operator
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

Term = Any  # An atom, or a list of terms.
Values = dict[str, Any]
Case = tuple[Term, Values]

TIME_SHARE = 0.5  # Freeing millions of terms takes long too.
MAX_TERMS = 100_000
MAX_SAMPLES = 2000
SMALL_INTEGERS = range(-4, 5)

OPERATORS: dict[str, Callable[..., Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "xor": operator.ne,
    "and": lambda *terms: all(terms),
    "or": lambda *terms: any(terms),
    "=>": lambda a, b: not a or b,
    "ite": lambda test, a, b: a if test else b,
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: math.prod(terms),
    "-": lambda a, *others: reduce(operator.sub, others, a) if others else -a,
    # A bit-vector is its value and the mask of its width.
    "bvnot": lambda a: (a[0] ^ a[1], a[1]),
    "bvneg": lambda a: (-a[0] & a[1], a[1]),
    "bvand": lambda a, b: (a[0] & b[0], a[1]),
    "bvor": lambda a, b: (a[0] | b[0], a[1]),
    "bvxor": lambda a, b: (a[0] ^ b[0], a[1]),
    "bvadd": lambda a, b: (a[0] + b[0] & a[1], a[1]),
    "bvsub": lambda a, b: (a[0] - b[0] & a[1], a[1]),
    "bvmul": lambda a, b: (a[0] * b[0] & a[1], a[1]),
    "bvshl": lambda a, b: (a[0] << min(b[0], a[1].bit_length()) & a[1], a[1]),
    "bvlshr": lambda a, b: (a[0] >> b[0], a[1]),
    "str.++": lambda *texts: "".join(texts),
    "str.len": len,
    "str.at": lambda text, i: text[i : i + 1] if i >= 0 else "",
    "str.substr": lambda text, i, n: text[i : i + n] if i >= 0 and n > 0 else "",
    "str.replace": lambda text, old, new: text.replace(old, new, 1),
    "str.indexof": lambda text, part, i: text.find(part, i) if i >= 0 else -1,
    "str.contains": operator.contains,
    "str.prefixof": lambda part, text: text.startswith(part),
    "str.suffixof": lambda part, text: text.endswith(part),
}


def parse(text: str) -> list[Term]:
    stack: list[list[Term]] = [[]]
    for token in re.findall(r';.*|(?:"[^"]*")+|\|[^|]*\||[()]|[^\s()";|]+', text):
        if token == "(":
            stack.append([])
        elif token == ")":
            finished = stack.pop()
            stack[-1].append(finished)
        elif not token.startswith(";"):
            stack[-1].append(token)
    return stack[0]


def spell(term: Term) -> str:
    return term if isinstance(term, str) else f"({' '.join(map(spell, term))})"


def literal(atom: str) -> Any:
    if atom.startswith('"'):
        return atom[1:-1].replace('""', '"')
    if atom.startswith("#"):
        width = (len(atom) - 2) * (4 if atom[1] == "x" else 1)
        return int("0" + atom[1:], 0), (1 << width) - 1
    return atom == "true" if atom in ("true", "false") else int(atom)


def domain(sort: Term) -> list[Any]:
    if isinstance(sort, str):
        return list({"Bool": (False, True), "Int": SMALL_INTEGERS, "String": ("",)}[sort])
    mask = (1 << int(sort[-1])) - 1
    values = {*range(min(mask + 1, 16)), mask, *(random.randint(0, mask) for _ in range(50))}
    return [(value, mask) for value in sorted(values)]


class Synthesis:
    def __init__(self, commands: list[Term]) -> None:
        self.functions = dict(OPERATORS)
        for _, name, parameters, _, body in (c for c in commands if c[0] == "define-fun"):
            self.functions[name] = self.function(parameters, body)
        [[_, self.name, self.parameters, self.sort, *grammar]] = (
            c for c in commands if c[0] == "synth-fun"
        )
        self.rules = {rule[0]: rule[2] for rule in grammar[-1]} if grammar else self.free_rules()
        variables = {c[1]: domain(c[2]) for c in commands if c[0] == "declare-var"}
        if math.prod(map(len, variables.values())) <= MAX_SAMPLES:
            samples = list(itertools.product(*variables.values()))
        else:
            samples = [tuple(map(random.choice, variables.values())) for _ in range(MAX_SAMPLES)]
        constraints = [c[1] for c in commands if c[0] == "constraint"]
        self.cases = [
            (c, dict(zip(variables, s, strict=True))) for s in samples for c in constraints
        ]
        random.shuffle(self.cases)
        seconds = float(os.environ.get("SYGUS_INSTANCE_SECONDS", "3600"))
        self.deadline = time.monotonic() + TIME_SHARE * seconds

    def free_rules(self) -> dict[str, list[Term]]:
        """Some of linear arithmetic, for a function without a grammar."""
        names = [name for name, sort in self.parameters if sort == "Int"]
        numbers = [*names, "0", "1", *parse("(+ %I %I) (- %I %I) (ite %B %I %I)")]
        tests = parse("(<= %I %I) (= %I %I) (and %B %B) (not %B)")
        return {"%I": numbers, "%B": tests} if self.sort == "Int" else {"%B": tests, "%I": numbers}

    def function(self, parameters: Term, body: Term) -> Callable[..., Any]:
        names = [name for name, _ in parameters]
        return lambda *arguments: self.evaluate(body, dict(zip(names, arguments, strict=True)))

    def evaluate(self, term: Term, values: Values) -> Any:
        if isinstance(term, str):
            if term in values:
                return values[term]
            return self.functions[term]() if term in self.functions else literal(term)
        if term[0] == "let":
            bound = {name: self.evaluate(value, values) for name, *_, value in term[1]}
            return self.evaluate(term[2], values | bound)
        return self.functions[term[0]](*[self.evaluate(part, values) for part in term[1:]])

    def failing_case(self, cases: list[Case], candidate: Callable[..., Any]) -> Case | None:
        self.functions[self.name] = candidate
        return next((case for case in cases if not self.evaluate(*case)), None)

    def inputs_of(self, cases: list[Case], some_solution: Term) -> list[tuple[Any, ...]]:
        inputs = []
        candidate = self.function(self.parameters, some_solution)

        def record(*arguments: Any) -> Any:
            inputs.append(arguments)
            return candidate(*arguments)

        for case in cases:
            self.failing_case([case], record)
        return list(dict.fromkeys(inputs))

    def smallest_term(self, cases: list[Case], inputs: list[tuple[Any, ...]]) -> Term:
        table: dict[tuple[Any, ...], Any] = {}
        for outputs, term in Enumeration(self, inputs).terms():
            table.update(zip(inputs, outputs, strict=True))
            if not self.failing_case(cases, lambda *arguments: table[arguments]):
                return term
        raise TimeoutError

    def solve(self) -> Term:
        cases: list[Case] = []
        inputs: list[tuple[Any, ...]] = []
        while True:
            term = self.smallest_term(cases, inputs)
            failed = self.failing_case(self.cases, self.function(self.parameters, term))
            if failed is None:
                return term
            cases.insert(0, failed)
            inputs = self.inputs_of(cases, term)


class Enumeration:
    """Terms with their outputs on fixed inputs. A term's size counts its atoms."""

    def __init__(self, problem: Synthesis, inputs: list[tuple[Any, ...]]) -> None:
        self.problem = problem
        names = [name for name, _ in problem.parameters]
        self.points = [dict(zip(names, arguments, strict=True)) for arguments in inputs]
        self.found: dict[tuple[str, int], list[tuple[tuple[Any, ...], Term]]] = {}
        self.seen: set[tuple[str, tuple[Any, ...]]] = set()

    def terms(self) -> Iterator[tuple[tuple[Any, ...], Term]]:
        for size in itertools.count(1):
            self.check_limits()
            yield from self.of_nonterminal(next(iter(self.problem.rules)), size)

    def check_limits(self) -> None:
        if time.monotonic() > self.problem.deadline or len(self.seen) > MAX_TERMS:
            raise TimeoutError

    def of_nonterminal(self, name: str, size: int) -> Iterator[tuple[tuple[Any, ...], Term]]:
        if (name, size) in self.found:
            yield from self.found[name, size]
            return
        found = self.found[name, size] = []
        for production in self.problem.rules[name]:
            for outputs, term in self.of_production(production, size):
                self.check_limits()
                if (name, outputs) not in self.seen:
                    self.seen.add((name, outputs))
                    found.append((outputs, term))
                    yield outputs, term

    def of_production(self, production: Term, size: int) -> Iterator[tuple[tuple[Any, ...], Term]]:
        if isinstance(production, str):
            if production in self.problem.rules:
                yield from self.of_nonterminal(production, size)
            elif size == 1:
                yield tuple(self.problem.evaluate(production, p) for p in self.points), production
            return
        head, *parts = production
        if (function := self.problem.functions.get(spell(head))) is None:
            return
        for cuts in itertools.combinations(range(1, size - 1), len(parts) - 1) if size > 1 else ():
            sizes = map(operator.sub, (*cuts, size - 1), (0, *cuts))
            for chosen in itertools.product(*map(self.of_production, parts, sizes)):
                outputs, terms = zip(*chosen, strict=True)
                yield tuple(map(function, *outputs)), [head, *terms]


def main() -> None:
    random.seed(0)
    with open(sys.argv[1], encoding="utf-8-sig") as file:
        commands = parse(file.read())
    try:
        problem = Synthesis(commands)
        body = problem.solve()
    except (TimeoutError, LookupError, TypeError, ValueError):  # Too hard, or beyond its theories.
        print("fail")
        return
    print(spell(["define-fun", problem.name, problem.parameters, problem.sort, body]))


if __name__ == "__main__":
    main()
