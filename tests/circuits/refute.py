"""A tiny prover and a tiny checker of LRAT, to test the native checker by."""

from itertools import count


def refute(clauses):
    """The steps (id, literals, hints) of a refutation by splitting, or None if there is a model."""
    stored = dict(enumerate(clauses, 1))
    steps = []

    def derive(decisions):
        true, hints, conflict = _propagate(stored, decisions)
        if not conflict:
            variable = next(number for number in count(1) if not {number, -number} & true)
            if variable > max(abs(literal) for clause in clauses for literal in clause):
                return False
            return derive([*decisions, variable]) and derive(decisions)
        stored[len(stored) + 1] = [-literal for literal in decisions]
        steps.append((len(stored), stored[len(stored)], hints))
        return True

    return steps if derive([]) else None


def _propagate(stored, decisions):
    true, hints = set(decisions), []
    while True:
        num_hints = len(hints)
        for number, clause in stored.items():
            remaining = {literal for literal in clause if -literal not in true}
            if len(remaining) <= 1 and not remaining & true:
                hints.append(number)
                true |= remaining
                if not remaining:
                    return true, hints, True
        if len(hints) == num_hints:
            return true, hints, False


def lrat_text(steps):
    lines = (" ".join(map(str, [number, *clause, 0, *hints, 0])) for number, clause, hints in steps)
    return "".join(f"{line}\n" for line in lines).encode()


def is_refutation(clauses, content):
    """Whether a proof without deletions and comments derives the empty clause."""
    stored = dict(enumerate(clauses, 1))
    num_variables = max(abs(literal) for clause in clauses for literal in clause)
    numbers = map(int, content.split())
    try:
        for number in numbers:
            clause, hints = _until_zero(numbers), _until_zero(numbers)
            if not max(stored) < number < 10**18 or any(hint >= 10**18 for hint in hints):
                return False
            if any(abs(literal) > num_variables for literal in clause):
                return False
            if not _follows(stored, clause, hints):
                return False
            if not clause:
                return True
            stored[number] = clause
    except (ValueError, LookupError, StopIteration):
        pass
    return False


def _until_zero(numbers):
    taken = []
    while number := next(numbers):
        taken.append(number)
    return taken


def _follows(stored, clause, hints):
    true = {-literal for literal in clause}
    if any(hint < 0 for hint in hints):
        return False
    if true & set(clause):
        return True
    for hint in hints:
        remaining = {literal for literal in stored[hint] if -literal not in true}
        if len(remaining) != 1:
            return not remaining
        true |= remaining
    return False
