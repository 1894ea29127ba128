"""Sets what a trial's own verifier found beside our verdicts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tcsexam_fast._base.printable import number
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._runs.notes import Trial
from tcsexam_fast._runs.store import StoredGrading

# Upstream rounds some rewards to six places, and sums some values in another order.
_REWARD_TOLERANCE = 1e-6
_VALUE_TOLERANCE = 1e-9


@dataclass(frozen=True, slots=True)
class Disagreement:
    instance: str | None
    """None for the reward of the whole attempt."""
    ours: str
    upstream: str


def disagreements(
    stored: StoredGrading, records: Sequence[Record], trial: Trial
) -> Iterator[Disagreement]:
    reward = stored.summary.reward if stored.summary else None
    is_known = reward is not None and trial.reward is not None
    if is_known and abs((reward or 0) - (trial.reward or 0)) > _REWARD_TOLERANCE:
        yield Disagreement(None, number(reward), number(trial.reward))
    if stored.setup.track != "solver" or not trial.records:
        return
    ours, is_solve = {r.instance: r for r in records}, stored.setup.kind == "solve"
    theirs = {each.instance: each for each in trial.records}
    for key in sorted(ours.keys() | theirs.keys()):
        own, other = ours.get(key), theirs.get(key)
        if own and other:
            value = (1 if is_solve else own.value) if own.status == "ok" else None
            if _agree(value, other.value or None if is_solve else other.value):
                continue
        texts = (
            f"{e.status} {number(e.value)}".removesuffix(" -") if e else "no record"
            for e in (own, other)
        )
        yield Disagreement(key, *texts)


def _agree(ours: float | None, theirs: float | None) -> bool:
    if ours is None or theirs is None or (type(ours) is type(theirs) is int):
        return ours == theirs
    return math.isclose(ours, theirs, rel_tol=_VALUE_TOLERANCE)
