"""What `bench` returns."""

from dataclasses import dataclass
from typing import Literal

Group = Literal["solver", "construction", "circuit", "sandbox", "proof"]


@dataclass(frozen=True, slots=True)
class Ceiling:
    """How fast one thread of this machine does a bare job that checks nothing."""

    name: str
    job: str
    rate: float
    unit: str


@dataclass(frozen=True, slots=True)
class Throughput:
    """One verifier's speed. The figures are None where `problem` says why it cannot run here."""

    name: str
    group: Group
    input_bytes: int | None = None
    """What one check reads."""
    checks_per_s: float | None = None
    """On one thread."""
    mb_per_s: float | None = None
    gain: float | None = None
    """The speed on all threads over that on one. None if there is only one."""
    gain_per_thread: float | None = None
    ceiling: str | None = None
    """The name of the Ceiling that bounds it, if any does."""
    share_of_ceiling: float | None = None
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Bench:
    """The result of `bench`."""

    verifiers: tuple[Throughput, ...]
    ceilings: tuple[Ceiling, ...]
    threads: int
    system: str
    processor: str
    avx2: bool
