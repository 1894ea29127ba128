"""Decides with cvc5 the queries that sygus_comp.cpp leaves (see csrc/sygus/query.h).

It runs in a worker process, and imports nothing of the package. A goal is proved only when cvc5 has
taken every command without complaint and calls the negation of its claims unsatisfiable.
"""

import os
import re
import resource
import signal
from typing import Any

import cvc5

COMMANDS = {"set-logic", "declare-sort", "define-sort", "declare-fun", "define-fun"}
REFUSALS = ("unreadable", "unsolvable")
STACK_BYTES = 1 << 30
PROBE_UNITS = 100_000
MAX_DETAIL_LETTERS = 400
PRIVATE_SYMBOL = re.compile(r"\|%\w+ ([^|]*)\|")
EXHAUSTED = re.compile(r"std::(bad_alloc|bad_array_new_length|length_error)")

Pairs = list[tuple[str, str]]
Goal = tuple[Pairs, Pairs]
Request = dict[str, Any]


class Session:
    """A solver of its own for one goal. Whatever cvc5 refuses raises RuntimeError."""

    def __init__(self, script: str, claims: Pairs, resource_units: int) -> None:
        self._language = cvc5.InputLanguage.SMT_LIB_2_6
        self._manager = cvc5.TermManager()
        self._solver = cvc5.Solver(self._manager)
        self._solver.setOption("incremental", "false")
        self._solver.setOption("produce-models", "true")
        self._solver.setOption("rlimit-per", str(resource_units))
        self._parser = cvc5.InputParser(self._solver)
        self._run(script)
        self._claims = self._terms(claims)
        self._true = self._manager.mkTrue()
        terms = [self._true, self._true, *(term for _, term in self._claims)]
        self._solver.assertFormula(self._manager.mkTerm(cvc5.Kind.AND, *terms).notTerm())

    def _run(self, script: str) -> None:
        self._parser.setStringInput(self._language, script, "query")
        while not (command := self._parser.nextCommand()).isNull():
            if command.getCommandName() not in COMMANDS:
                raise RuntimeError(f"the command {command.getCommandName()} is not allowed")
            if complaint := command.invoke(self._solver, self._parser.getSymbolManager()):
                raise RuntimeError(complaint.strip().removeprefix('(error "').removesuffix('")'))

    def _terms(self, pairs: Pairs) -> list[tuple[str, Any]]:
        self._parser.setStringInput(self._language, "\n".join(term for _, term in pairs), "query")
        return [(label, self._parser.nextTerm()) for label, _ in pairs]

    def decide(self, variables: Pairs) -> tuple[str, str]:
        result = self._solver.checkSat()
        if result.isUnsat():
            return "proved", ""
        if not result.isSat():
            return "unknown", f"cvc5 answers {result}"
        value = self._solver.getValue
        try:
            failed = next(label for label, term in self._claims if value(term) != self._true)
            values = ", ".join(f"{label} = {value(term)}" for label, term in self._terms(variables))
        except (RuntimeError, StopIteration):  # Not every term has a value that cvc5 can give.
            return "refuted", "a constraint is false"
        return "refuted", f"{failed} is false" + (f" for {values}" if values else "")


def attempt(script: str, goal: Goal, resource_units: int, *, solve: bool) -> tuple[str, str]:
    """cvc5 refuses most things on reading, but a term outside the logic only on solving."""
    variables, claims = goal
    refusal = "unreadable"
    try:
        session = Session(script, claims, resource_units)
        refusal = "unsolvable"
        return session.decide(variables) if solve else ("unknown", "")
    except RuntimeError as error:
        if EXHAUSTED.fullmatch(str(error)):
            raise MemoryError from error
        return refusal, str(error)


def decide(request: Request, goal: Goal) -> tuple[str, str]:
    """The wider logic is tried only if the instance, without the answer, needs it."""
    for logic in request["logics"]:
        before, after = f"(set-logic {logic})\n{request['before']}", request["after"]
        script = before + request["definitions"] + after
        outcome, detail = attempt(script, goal, request["resource_units"], solve=True)
        if outcome not in REFUSALS:
            return outcome, detail
        script = before + request["stand_ins"] + after
        alone, complaint = attempt(script, goal, PROBE_UNITS, solve=outcome == "unsolvable")
        if alone not in REFUSALS:
            return "bad_answer", detail
    return "bad_instance", complaint


def answer(request: Request) -> tuple[str, str]:
    verdict = "proved", ""
    for goal in request["goals"]:
        signal.setitimer(signal.ITIMER_PROF, request["cpu_s"])  # Its signal ends the process.
        outcome, detail = decide(request, goal)
        if outcome == "unknown":
            verdict = outcome, detail  # A later goal may still be refuted.
        elif outcome != "proved":
            return outcome, detail
    return verdict


def prove(request: Request) -> tuple[str, str]:
    """One of proved, refuted, bad_answer, bad_instance and unknown, with a line of detail."""
    outcome, detail = answer(request)
    return outcome, " ".join(PRIVATE_SYMBOL.sub(r"\1", detail).split())[:MAX_DETAIL_LETTERS]


def prepare() -> None:
    """Give deep terms a deep stack, silence cvc5, and see that it works before any answer comes."""
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    soft = STACK_BYTES if hard == resource.RLIM_INFINITY else min(STACK_BYTES, hard)
    resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    Session("(set-logic QF_UF)", [], PROBE_UNITS)


prepare()
