"""Finds B where the anchors lack it: from the cache, or else by running the baseline.

The baseline gets the submission's time limit on each instance, and never a pool, so that its
result belongs to that instance alone and can be cached.
"""

import contextlib
import dataclasses
import sqlite3
from typing import Self

import msgspec

from tcsexam_fast import __version__
from tcsexam_fast._base import digests, places
from tcsexam_fast._base.database import FOR_WRITING, Database
from tcsexam_fast._base.json import compact
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._verify.answers.task import SolverTask

from .anchors import Anchors
from .instances import Member

_CACHE_FILE = "baselines.sqlite"
_WAIT_FOR_WRITERS_S = 10


def anchored(task: SolverTask, member: Member, baseline: Verdict) -> Member:
    """The instance with B taken from the baseline's verdict on it."""
    if baseline.status in ("undecided", "judge_failed"):
        return member
    value = baseline.value if baseline.ok else None
    params = member.params
    if task.scoring.solved_at_k and member.anchors.best_known is None and value is not None:
        params += (("K", str(value)),)  # With no K, matching the baseline counts as solving.
    if task.scoring.kind == "solve":
        value = int(baseline.ok)
    anchors = Anchors(value, True, member.anchors.best_known)
    return dataclasses.replace(member, anchors=anchors, params=params)


class BaselineCache:
    """A context manager. A cache that cannot be read or written is merely empty."""

    def __init__(self, task: SolverTask, setting: str, limit_s: float) -> None:
        """`setting` is a digest of all else that the baseline's results depend on."""
        self._conditions = (__version__, setting, limit_s)
        # A crash or an overrun may be the host's doing, but running out of time is how the
        # baseline of a `solve` task ordinarily ends.
        self._lasting = {"ok", "unsolved", "invalid"}
        self._lasting |= {"timeout"} if task.scoring.kind == "solve" else set()
        self._database = Database(places.cache_folder() / _CACHE_FILE, _WAIT_FOR_WRITERS_S)

    def __enter__(self) -> Self:
        with contextlib.suppress(OSError, sqlite3.Error):
            places.cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database.configure(*FOR_WRITING)
        self._execute("CREATE TABLE IF NOT EXISTS verdicts (key TEXT PRIMARY KEY, verdict BLOB)")
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()

    def get(self, member: Member) -> Verdict | None:
        row = self._execute("SELECT verdict FROM verdicts WHERE key = ?", self._key(member))
        with contextlib.suppress(msgspec.DecodeError):
            return msgspec.json.decode(row[0], type=Verdict) if row else None
        return None

    def put(self, member: Member, verdict: Verdict) -> None:
        if verdict.status in self._lasting:
            self._execute(
                "REPLACE INTO verdicts VALUES (?, ?)", self._key(member), compact(verdict)
            )

    def _key(self, member: Member) -> str:
        return digests.of_values(self._conditions, member.digest, member.params)

    def _execute(self, query: str, *values: object) -> tuple[str] | None:
        with contextlib.suppress(sqlite3.Error):
            return next(iter(self._database.execute(query, *values)), None)
        return None
