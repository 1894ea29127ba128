"""The mean score of each model on each task."""

from collections.abc import Sequence
from dataclasses import dataclass

from .boards import Board, Entrant
from .standings import task_mean

_SHADES = 10
_PLACES_SHOWN = 2


@dataclass(frozen=True, slots=True)
class Cell:
    mean: float | None
    shade: str
    """A class of the style sheet."""
    attempts: list[float | None]


def heat_map(board: Board, entrants: Sequence[Entrant]) -> dict[str, dict[str, list[Cell]]]:
    """By track and task, a cell for each entrant."""
    return {
        track: {task: [_cell(entrant, task) for entrant in entrants] for task in tasks}
        for track, tasks in board.tracks().items()
    }


def _cell(entrant: Entrant, task: str) -> Cell:
    mean = task_mean(entrant, task)
    return Cell(mean, _shade(mean), entrant.scores_at(task))


def _shade(mean: float | None) -> str:
    """Matching a record can score a hair above 1, so the figure counts as it is shown."""
    if mean is None:
        return "missing"
    return "above" if round(mean, _PLACES_SHOWN) > 1 else f"s{round(mean * _SHADES)}"
