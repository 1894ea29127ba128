"""What a grader says of one answer or witness."""

from dataclasses import dataclass
from typing import Literal

Status = Literal[
    "ok",
    "invalid",
    "unsolved",
    "timeout",
    "memory_limit",
    "output_limit",
    "crash",
    "build_failed",
    "undecided",
    "judge_failed",
]
Milestone = Literal["baseline", "progress", "record_matched", "record_broken"]

# Many JSON readers hold every number as a double.
_LARGEST_JSON_INTEGER = 2**53


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """An error of Lean's, with the goals of an unsolved step, or the goal at a `sorry`."""

    kind: Literal["error", "sorry"]
    line: int
    """From 1."""
    column: int
    """From 0, as Lean counts."""
    text: str

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.kind}: {self.text}"


@dataclass(frozen=True, slots=True)
class Verdict:
    """`status` says whose doing the outcome is, and `reason` says where and why."""

    status: Status
    value: int | float | None = None
    reason: str = ""
    exact: str | None = None
    """The value as text, where JSON cannot hold it exactly."""
    reward: float | None = None
    """Set where the task defines a reward for a single object."""
    milestone: Milestone | None = None
    """Where a construction stands against its task's baseline and record."""
    culprit: tuple[int, ...] | None = None
    """What is wrong with a construction, as numbers: the vertices of a clique, say."""
    violations: int | None = None
    """How much is wrong with a construction, up to the cap that was asked for."""
    checkpoint_credit: float | None = None
    """The share of a Lean task's checkpoints that hold. It is no part of the reward."""
    diagnostics: tuple[Diagnostic, ...] | None = None
    """All that Lean says of a file that fails, in the file's order."""
    second_check: str | None = None
    """How a proof that solves a conjecture or breaks a record was confirmed."""

    @property
    def ok(self) -> bool:
        return self.status == "ok"


def earned(verdict: Verdict) -> float:
    return (verdict.reward or 0.0) if verdict.ok else 0.0


def rank(verdict: Verdict) -> tuple[bool, float, bool, bool]:
    """A fault of the judge comes first, since that object might have been the best."""
    status = verdict.status
    return status == "judge_failed", earned(verdict), verdict.ok, status == "undecided"


def exact_text(value: float | None) -> str | None:
    """The `exact` field for a plain number."""
    return str(value) if isinstance(value, int) and abs(value) > _LARGEST_JSON_INTEGER else None
