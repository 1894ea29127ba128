"""What a task's generator returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Generated:
    """What `generate(rng, size, index)` in a task's generator.py returns."""

    files: tuple[bytes, ...]
    """The instance's files, in the order of task.toml."""
    answer: tuple[bytes, ...] | None = None
    """The files of some valid answer. It is never written into an instance set."""
    best_known: int | float | None = None
    """K: a value that some answer reaches."""
    is_optimal: bool = True
    """Whether the construction proves that no answer is better than K.

    If not, and there is no `best_known`, K is the value of `answer`.
    """
