"""What the tests and benchmarks of solver tasks share.

Each task has a slow, plain checker in `plain/`, written from the problem's definition. Its
`value(*instance_files, *answer_files)` takes bytes, returns the value, and raises ValueError or
LookupError for an invalid answer. It may set `BINARY = True` if its answers are not text, and may
define `damage(random, answer) -> bytes` for changes that keep an answer well-formed.
"""

import csv
import re
from importlib import import_module

from tcsexam_fast import check, tasks
from tcsexam_fast._native import Control
from tcsexam_fast._solver.generating import instance_maker
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.task import find_solver_task

SOLVER_TASKS = [task.id for task in tasks() if task.track == "solver"]

SMALL_SIZE = 8

_NUMBER = re.compile(rb"\d+")
_EXTREMES = (0, 1, 2**31, 2**32 + 1, 2**63, 2**64 + 1, 10**30)


def require(condition):
    if not condition:
        raise ValueError("invalid answer")


def plain_module(task):
    return import_module(f"tests.solver.plain.{task.replace('-', '_')}")


def plain_value(task, files, answer):
    """The plain checker's value, or None where it rejects."""
    try:
        return plain_module(task).value(*files, *answer)
    except (ValueError, LookupError):
        return None


def generated(task, seed=0, size=None, index=0, difficulty="easy"):
    return instance_maker(find_solver_task(task), seed, size, difficulty)(index)


def small(task, index):
    rules = find_solver_task(task).generator
    return generated(
        task, size=max(rules.min_size, min(rules.size, SMALL_SIZE + index)), index=index
    )


def text(lines):
    """File content from lines separated by ` / `."""
    return (lines.replace(" / ", "\n") + "\n").encode()


def value_of(task, instance, answer, **params):
    verdict = check(task, instance, answer, params=params)
    assert verdict.status == "ok", verdict
    return verdict.value


def own_format_verdict(task, instance, answer):
    """The verdict that a solver's output gets, for which no customary file passes."""
    found = find_solver_task(task)
    texts = checking.read_answer(found, answer)
    checker = checking.load(found, instance)
    return checking.judge(found, checker, lambda: texts, {}, Control(), allow_customary=False)


def assert_invalid(task, instance, answer, reason):
    verdict = check(task, instance, answer)
    assert (verdict.status, verdict.value) == ("invalid", None), verdict
    assert reason in verdict.reason, verdict.reason


def assert_broken(task, instance, reason):
    verdict = check(task, instance, b"")
    assert verdict.status == "judge_failed", verdict
    assert reason in verdict.reason, verdict.reason


def published(shared_data, task):
    """The folder of a task's public data, and the rows of its expected.tsv."""
    folder = shared_data / "solver" / task
    with open(folder / "expected.tsv", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    return folder, rows


def damage(random, content):
    """One small random change: a number altered or two swapped, a line moved, a cut."""
    numbers = list(_NUMBER.finditer(content))
    kind = random.randrange(8)
    if kind < 4 and numbers:
        first, second = random.choice(numbers), random.choice(numbers)
        if kind == 0:
            first, second = sorted((first, second), key=re.Match.start)
            return _replace(_replace(content, second, first[0]), first, second[0])
        nearby = abs(int(first[0]) + random.choice((-1, 1)))
        replacement = (nearby, int(second[0]), random.choice(_EXTREMES))[kind - 1]
        return _replace(content, first, b"%d" % replacement)
    lines = content.splitlines(keepends=True)
    if kind < 7 and lines:
        chosen = random.randrange(len(lines))
        line = lines[chosen] if kind == 4 else lines.pop(chosen)
        if kind < 6:
            lines.insert(random.randrange(len(lines) + 1), line)
        return b"".join(lines)
    return content[: random.randrange(len(content) + 1)]


def _replace(content, match, replacement):
    return content[: match.start()] + replacement + content[match.end() :]
