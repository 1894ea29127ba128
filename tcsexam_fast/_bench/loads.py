"""For each verifier, a piece of work that makes its input once and verifies every verdict."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import bundled_ids, find_task
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import Job, Limits, SandboxError
from tcsexam_fast._verify.answers.task import SolverTask, find_solver_task
from tcsexam_fast._verify.check import check, check_many, load_instance
from tcsexam_fast._verify.circuits.check import cec
from tcsexam_fast._verify.circuits.verify_proof import PROOF_FILE, verify_proof
from tcsexam_fast._verify.constructions import helpers
from tcsexam_fast._verify.constructions.checking import FAMILY_TYPES
from tcsexam_fast._verify.constructions.task import BASELINE_FILE, ConstructionTask

from . import ceilings
from .files import write_equivalent, write_solved
from .results import Group

_CIRCUIT = ("multiplier", 30_000)
_TRUTH_TABLE_TASK, _TRUTH_TABLE_INPUTS = "logic-syn-iwls2023", 18
_LEAN_TASK = "insertion-sort"
_LIMITS = Limits(wall_s=60, memory_mb=256, output_bytes=1 << 20, processes=64)
_STACK_S = 0.01
_MAX_STACK_BYTES = 1 << 26


class Unavailable(Exception):
    """This host lacks what a verifier needs."""


@dataclass(frozen=True, slots=True)
class Load:
    work: Callable[[], None]
    """Checks on one thread."""
    input_bytes: int | None
    checks: int = 1
    """How many each call makes."""
    spread: Callable[[int], None] | None = None
    """The same on so many threads, for a verifier that divides its own work."""
    ceiling: str | None = None
    ceiling_units: float = 0
    """How much of the ceiling's bare job one check contains."""


@dataclass(frozen=True, slots=True)
class Verifier:
    name: str
    group: Group
    load: Callable[[Path], AbstractContextManager[Load]]
    """Takes a folder for its files."""


def all_verifiers() -> Iterator[Verifier]:
    for name in sorted(bundled_ids()):
        if isinstance(find_task(name), SolverTask):
            yield solver_verifier(name)
    for family in sorted(FAMILY_TYPES):
        yield Verifier(family, "construction", partial(_construction, family))
    yield Verifier("simulation", "circuit", _simulation)
    yield Verifier("cec", "circuit", partial(_equivalence, False))
    yield Verifier("cec-proof", "circuit", partial(_equivalence, True))
    yield Verifier("verify-proof", "circuit", _certificate)
    yield Verifier("launch", "sandbox", _launch)
    yield Verifier("lean", "proof", _lean)


def solver_verifier(task: str) -> Verifier:
    return Verifier(find_solver_task(task).id, "solver", partial(_solver, task))


def _accepted(verdict: Verdict) -> Verdict:
    if verdict.status == "judge_failed":
        raise Unavailable(verdict.reason)
    if not verdict.ok:
        raise JudgeError(f"a valid input was judged {verdict.status}: {verdict.reason}")
    return verdict


def _repeating(judge: Callable[[], Verdict]) -> Callable[[], None]:
    """Makes a first call, whose verdict every later one must repeat."""
    first = _accepted(judge())
    return lambda: _require_same(judge(), first)


def _require_same(found: object, expected: object) -> None:
    if found != expected:
        raise JudgeError(f"wanted {expected!r:.200}, but found {found!r:.200}")


def _size(*paths: Path) -> int:
    return sum(path.stat().st_size for path in paths)


@contextmanager
def _solver(task: str, folder: Path) -> Iterator[Load]:
    files, answer = write_solved(find_solver_task(task), folder)
    size = _size(*files, *answer)
    work = _repeating(lambda: check(task, files, answer, threads=1))
    yield Load(work, size, ceiling=ceilings.INTEGERS, ceiling_units=size / 1e6)


@contextmanager
def _construction(family: str, folder: Path) -> Iterator[Load]:
    if (recipe := getattr(helpers.of(family), "RECIPE", None)) is None:
        yield _baseline_file(family)
        return
    params, stack = recipe.params, recipe.stack()
    expected = _accepted(check(family, stack[0], params=params))

    def spread(threads: int) -> None:
        verdicts = check_many(family, stack, params=params, threads=threads)
        _require_same(verdicts, [expected] * len(stack))

    # Starting threads must not weigh on a stack that is checked in microseconds.
    start = time.perf_counter()
    spread(1)
    repeats = min(_STACK_S / (time.perf_counter() - start), _MAX_STACK_BYTES / stack.nbytes)
    stack = np.concatenate([stack] * max(1, int(repeats)))
    yield Load(partial(spread, 1), stack[0].nbytes, len(stack), spread)


def _baseline_file(family: str) -> Load:
    for name in sorted(bundled_ids()):
        task, path = find_task(name), BUNDLED / name / BASELINE_FILE
        if isinstance(task, ConstructionTask) and task.family == family and path.exists():
            return Load(_repeating(partial(check, name, path)), _size(path))
    raise Unavailable(f"no task of this family has a {BASELINE_FILE}")


@contextmanager
def _simulation(folder: Path) -> Iterator[Load]:
    """A circuit on all its inputs, against a truth table that is parsed once."""
    files, answer = write_solved(find_solver_task(_TRUTH_TABLE_TASK), folder, _TRUTH_TABLE_INPUTS)
    judge = partial(check, _TRUTH_TABLE_TASK, load_instance(_TRUTH_TABLE_TASK, files), answer)
    evaluations = (_accepted(judge()).value or 0) * 2**_TRUTH_TABLE_INPUTS
    work = _repeating(partial(judge, threads=1))
    yield Load(work, None, ceiling=ceilings.GATES, ceiling_units=evaluations)


@contextmanager
def _equivalence(certified: bool, folder: Path) -> Iterator[Load]:
    pair = write_equivalent(*_CIRCUIT, folder)
    proof = folder / "certificate" if certified else None

    def spread(threads: int) -> None:
        _require_same(cec(*pair, threads=threads, proof=proof).status, "equivalent")

    spread(1)
    yield Load(partial(spread, 1), _size(*pair), spread=spread)


@contextmanager
def _certificate(folder: Path) -> Iterator[Load]:
    pair = write_equivalent(*_CIRCUIT, folder)
    _require_same(cec(*pair, proof=folder).status, "equivalent")
    size = _size(*pair, folder / PROOF_FILE)
    work = _repeating(lambda: verify_proof(*pair, folder))
    yield Load(work, size, ceiling=ceilings.INTEGERS, ceiling_units=size / 1e6)


@contextmanager
def _launch(folder: Path) -> Iterator[Load]:
    """All that a grading pays to run a solver once: a lease, a disposable app and the limits."""
    try:
        machine = LocalExecutor()
    except SandboxError as error:
        raise Unavailable(str(error)) from None
    job = Job([ceilings.EMPTY_PROGRAM], {}, folder, _LIMITS, readable=machine.readable)

    def work() -> None:
        with machine.lease(1) as sandbox:
            usage = sandbox.run(job)
            sandbox.clear()
        _require_same((usage.ending, usage.exit_code), ("exited", 0))

    with machine:
        yield Load(work, None, ceiling=ceilings.SPAWN, ceiling_units=1)


@contextmanager
def _lean(folder: Path) -> Iterator[Load]:
    """The first call builds the judge, unless the cache has it."""
    solution = BUNDLED / _LEAN_TASK / "solution" / "Basic.lean"
    yield Load(_repeating(lambda: check(_LEAN_TASK, solution)), _size(solution))
