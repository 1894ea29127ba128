"""Compares the leaderboards of exams, two at a time, on the models that they share."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from tcsexam_fast._base.printable import some

from .boards import Board
from .ranks import discordant_pairs, spearman
from .results import Comparison, Leaderboard


@dataclass(frozen=True, slots=True)
class Compared:
    """A comparison, with what the page shows of it."""

    result: Comparison
    first: list[tuple[str, float]]
    """Each model and its score, the best first."""
    second: list[tuple[str, float]]
    discordant: list[str]


def compare_all(
    boards: Sequence[Board], leaderboards: Sequence[Leaderboard]
) -> tuple[list[Compared], list[str]]:
    """The comparisons, and notes on what was left out of them."""
    exams = [
        (board, _scores(board, leaderboard))
        for board, leaderboard in zip(boards, leaderboards, strict=True)
        if board.plan
    ]
    compared, notes = [], []
    for (first, first_scores), (second, second_scores) in combinations(exams, 2):
        titles = f"{first.title} and {second.title}"
        shared = first_scores.keys() & second_scores.keys()
        if len(shared) < 2:
            notes.append(f"{titles} are not compared: fewer than two models have one score on each")
            continue
        compared.append(_compare(first.title, first_scores, second.title, second_scores))
        if others := sorted({each.model for each in first.entrants + second.entrants} - shared):
            notes.append(
                f"{titles} are compared without the models that lack one score on each: "
                f"{some(others)}"
            )
    return compared, notes


def _scores(board: Board, leaderboard: Leaderboard) -> dict[str, float]:
    """By model, the best first. A model with several scores has none to compare by."""
    model_of = {entrant.name: entrant.model for entrant in board.entrants}
    scores = [
        (model_of[each.name], each.score)
        for each in leaderboard.standings
        if each.score is not None
    ]
    counts = Counter(model for model, _ in scores)
    return {model: score for model, score in scores if counts[model] == 1}


def _compare(
    first_title: str, first: dict[str, float], second_title: str, second: dict[str, float]
) -> Compared:
    models = tuple(model for model in first if model in second)
    left, right = [first[model] for model in models], [second[model] for model in models]
    discordant = [f"{models[i]} and {models[j]}" for i, j in discordant_pairs(left, right)]
    pairs = math.comb(len(models), 2)
    result = Comparison(
        first_title, second_title, models, pairs - len(discordant), pairs, spearman(left, right)
    )
    in_second_order = [(model, score) for model, score in second.items() if model in first]
    return Compared(result, list(zip(models, left, strict=True)), in_second_order, discordant)
