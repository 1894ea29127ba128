"""What each kind of Lean task tells the course of a check, and what it gets back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import msgspec

from tcsexam_fast._base.verdict import Verdict

from .lexing import Source

STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")


class Target(msgspec.Struct, frozen=True):
    name: str
    assumes: tuple[str, ...] = ()
    """For checkpoint credit: the theorems that it may take without proof."""


class Request(msgspec.Struct, frozen=True):
    """What the judge program is asked. Names are full ones."""

    targets: tuple[Target, ...]
    axioms: tuple[str, ...] = STANDARD_AXIOMS
    native: bool = False
    interface: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(target.name for target in self.targets)


class Outcome(msgspec.Struct, frozen=True):
    """What became of one target."""

    proved: bool = False
    follows: bool = False
    """Whether it is proved once its assumptions are granted."""
    reason: str = ""
    native: tuple[int, ...] = ()
    """The claims of `native_decide` that the proof rests on, by their places in the theory."""
    value: str | None = None


@dataclass(frozen=True)
class Reference:
    """A trusted file, and the theorems whose statements it gives."""

    text: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Attempt:
    """A submission that keeps to the source rules."""

    reference: Reference
    request: Request
    dropped: Mapping[str, str] = field(default_factory=dict)
    """The targets that fail on their text alone, with the reason."""
    lines: Mapping[str, range] = field(default_factory=dict)
    """Where an error of Lean's fails only that target, and not the whole file."""
    text: str | None = None
    """The file to compile, if the submission is only a part of it."""
    lines_added: int = 0
    """How many lines of that file come before the submission's first."""
    columns_added: int = 0


class Problem(Protocol):
    """Making one raises JudgeError if the task's files are at fault."""

    reference: Reference
    time_limit: float
    main_names: tuple[str, ...]
    """The reference's theorems whose proof earns the whole reward."""

    def read(self, source: Source, *, apply_rules: bool) -> Attempt:
        """Raises Rejection."""

    def verdict(self, source: Source, outcomes: Mapping[str, Outcome]) -> Verdict: ...


def full_name(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name
