"""Tries a grader on answers that no honest solver would give, made from a valid one.

Nothing else says which of them are valid: a part of a clique is a clique. But a search would have
found whatever so small a change can gain, so an answer that gains much has passed wrongly.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from tcsexam_fast._base.printable import number
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import Finding
from tcsexam_fast._verify.answers.checking import GRADER_FAILED
from tcsexam_fast._verify.answers.task import gain

KINDS = ("empty", "constant", "truncated", "mutated")

Answer = tuple[bytes, ...]

_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_WORD = re.compile(rb"\S+")
_ODD_WORDS = (b"0", b"1", b"-1", b"%d" % 10**30, b"-%d" % 10**9, b"0.5", b"nan", b"inf", b"x")
_RANDOM_CHANGES = 40
_MAX_SHARE_GAINED = 0.1
_NOISE = Random(0).randbytes(1000)


@dataclass(frozen=True, slots=True)
class Case:
    """A valid answer, and what the values of the answers made from it are held against."""

    name: str
    answer: Answer
    check: Callable[[Answer], Verdict]
    direction: str | None
    """None where values mean nothing."""
    best: float | None = None
    """K, or a record."""
    is_optimal: bool = False
    baseline: float | None = None


def try_answers(cases: Sequence[Case]) -> list[Finding]:
    """A finding for each kind of answer: its worst fault, or else how the answers fared."""
    faults: dict[str, list[Finding]] = {kind: [] for kind in KINDS}
    counts: dict[str, Counter[bool]] = {kind: Counter() for kind in KINDS}
    for case in cases:
        for kind, change, answer in _hostile(case.answer, Random(case.name)):
            verdict = case.check(answer)
            counts[kind][verdict.ok] += 1
            if fault := _fault(case, kind, answer, verdict):
                text = f"on {case.name}, {change} {fault[0]}"
                faults[kind].append(
                    Finding(f"{kind} answers", text, "failed" if fault[1] else "doubtful")
                )
    findings = []
    for kind in KINDS:
        text = f"{counts[kind][False]} refused, and {counts[kind][True]} accepted"
        ranked = sorted(faults[kind], key=lambda each: each.outcome != "failed")
        findings.append(ranked[0] if ranked else Finding(f"{kind} answers", text))
    return findings


def _fault(case: Case, kind: str, answer: Answer, verdict: Verdict) -> tuple[str, bool] | None:
    """What is wrong, and whether that is certain."""
    if verdict.status == "judge_failed" or GRADER_FAILED in verdict.reason:
        return f"brings down the grader: {verdict.reason}", True
    if not verdict.ok or verdict.value is None:
        return None
    accepted = f"is accepted with the value {number(verdict.value)}"
    if _NOISE in answer:
        return accepted, True
    if case.direction is None:
        is_blank = not any(map(bytes.strip, answer))
        return (accepted, True) if is_blank else None
    if case.best is not None and (lead := gain(case.direction, verdict.value, case.best)) > 0:
        is_far = lead > max(_MAX_SHARE_GAINED * abs(case.best), 1) or kind in KINDS[:2]
        title = "optimum" if case.is_optimal else "best known"
        return (
            f"{accepted}, better than the {title}, {number(case.best)}",
            case.is_optimal or is_far,
        )
    is_trivial = kind in KINDS[:3] and case.baseline is not None
    if is_trivial and gain(case.direction, verdict.value, case.baseline or 0) > 0:
        text = f"{accepted}, better than the baseline's {number(case.baseline)}"
        if kind != "truncated" or case.best is None:
            return text, kind != "truncated"
    return None


def _hostile(answer: Answer, random: Random) -> Iterator[tuple[str, str, Answer]]:
    """The kind of each, how it was made, and its files."""
    yield "empty", "an empty answer", (b"",) * len(answer)
    yield "empty", "a blank line", (b" \n",) * len(answer)
    for position, content in enumerate(answer):
        seen = {content}
        for kind, change, changed in _changes(content, random):
            if changed not in seen:
                seen.add(changed)
                yield kind, change, (*answer[:position], changed, *answer[position + 1 :])


def _changes(content: bytes, random: Random) -> Iterator[tuple[str, str, bytes]]:
    yield "constant", "a run of random bytes", _NOISE
    for word in _ODD_WORDS:
        yield "constant", f"the answer `{word.decode()}`", word + b"\n"
        yield (
            "constant",
            f"an answer with {word.decode()} for each number",
            _NUMBER.sub(word, content),
        )
    words = list(_NUMBER.finditer(content)) or list(_WORD.finditer(content))
    if not words:
        return
    yield "truncated", "an answer without its last number", content[: words[-1].start()]
    yield "truncated", "an answer without its first number", content[words[0].end() :]
    for count in dict.fromkeys(max(len(words) * tenths // 10, 1) for tenths in (0, 1, 5, 9)):
        yield "truncated", f"an answer cut after number {count}", content[: words[count - 1].end()]
    yield "mutated", "an answer that is given twice", content + b"\n" + content
    chosen = [(at, word) for at in (0, len(words) // 2, len(words) - 1) for word in _ODD_WORDS]
    for _ in range(_RANDOM_CHANGES):
        at = random.randrange(len(words))
        own, other = words[at][0], random.choice(words)[0]
        nearby = (
            b"%d" % (int(own) + random.choice((-1, 1)))
            if own[:30].isdigit() and len(own) < 30
            else other
        )
        chosen.append((at, random.choice((other, nearby, own + b" " + own, b""))))
    for at, word in chosen:
        change = f"an answer with `{word.decode(errors='replace')[:40]}` for number {at + 1}"
        yield "mutated", change, content[: words[at].start()] + word + content[words[at].end() :]
