"""The program that `workers.py` starts: a line of JSON in, a line out.

It imports nothing of the package. A goal is proved only when cvc5 has taken every command without
complaint and calls the negation of its claims unsatisfiable.
"""

import fcntl
import json
import os
import re
import resource
import signal
import sys
from typing import Any

COMMANDS = {"set-logic", "declare-sort", "define-sort", "declare-fun", "define-fun"}
REFUSALS = ("unreadable", "unsolvable")
WORN_KB = 512 << 10
STACK_BYTES = 1 << 30
PROBE_UNITS = 100_000
MOST_DETAIL = 400
PRIVATE_SYMBOL = re.compile(r"\|%\w+ ([^|]*)\|")
EXHAUSTED = re.compile(r"std::(bad_alloc|bad_array_new_length|length_error)")

Pairs = list[tuple[str, str]]
Goal = tuple[Pairs, Pairs]
Request = dict[str, Any]


class Session:
    """A solver of its own for one goal. Whatever cvc5 refuses raises RuntimeError."""

    def __init__(self, script: str, claims: Pairs, resource_units: int) -> None:
        import cvc5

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


def set_limit(kind: int, wanted: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(
        kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard)
    )


def prepare(lifeline: int) -> None:
    """Die when the lifeline closes or the time is up, whatever the parent did with the signals."""
    for number in (signal.SIGIO, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    set_limit(resource.RLIMIT_CORE, 0)
    set_limit(resource.RLIMIT_STACK, STACK_BYTES)


def resident_kb() -> int:
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * resource.getpagesize() >> 10


def main(lifeline: int) -> None:
    prepare(lifeline)
    with open(os.dup(sys.stdout.fileno()), "w", buffering=1) as replies:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # cvc5 may print.
        try:
            Session("(set-logic QF_UF)", [], PROBE_UNITS)
        except Exception as error:
            print(repr(error), file=replies)
            return
        print("ready", file=replies)
        for line in sys.stdin.buffer:
            request = json.loads(line)
            set_limit(resource.RLIMIT_AS, request["memory_bytes"])
            outcome, detail = answer(request)
            signal.setitimer(signal.ITIMER_PROF, 0)
            detail = " ".join(PRIVATE_SYMBOL.sub(r"\1", detail).split())[:MOST_DETAIL]
            worn = resident_kb() > WORN_KB
            print(json.dumps({"outcome": outcome, "detail": detail, "worn": worn}), file=replies)


if __name__ == "__main__":
    main(int(sys.argv[1]))
