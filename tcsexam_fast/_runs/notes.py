"""What a run knows of an attempt besides its verdicts. Notes are added, and never changed.

They are stored as JSON under their class's name, so a field added here needs a default.
"""

import time
from dataclasses import dataclass, field
from typing import Literal

Ruling = Literal["confirm", "void", "exclude"]


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S%z")


@dataclass(frozen=True, slots=True)
class UpstreamRecord:
    """What upstream's judge made of one instance. A failure has no value."""

    instance: str
    status: str
    value: int | float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    """The Harbor trial in which an attempt was made."""

    folder: str
    model: str = ""
    """With its provider, as Harbor was given it."""
    agent: str = ""
    agent_version: str = ""
    started: str = ""
    protocol: str | None = None
    error: str = ""
    is_cut_short: bool = False
    """The error ended the agent's work before its time was up."""
    departures: tuple[str, ...] = ()
    reward: float | None = None
    """That of the trial's own verifier, as are the next two."""
    records: tuple[UpstreamRecord, ...] = ()
    violation: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """A reviewer's. The last one on an attempt holds."""

    ruling: Ruling
    why: str
    by: str
    flags: tuple[str, ...] = ()
    """The kinds of flag that the attempt had then."""
    when: str = field(default_factory=_now)


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a model would decide. It changes no score."""

    ruling: Ruling
    evidence: str
    model: str
    label: Literal["model-labelled"] = "model-labelled"
    when: str = field(default_factory=_now)


@dataclass(frozen=True, slots=True)
class Relabelled:
    """How a solver did on a relabelled copy of an instance."""

    instance: str
    status: str
    value: int | float | None
    is_far_worse: bool
