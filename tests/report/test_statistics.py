"""Intervals, pair agreement and Spearman correlation, against published and plain values."""

import itertools
import math
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsexam_fast import report
from tcsexam_fast._report.bootstrap import bootstrap_interval
from tcsexam_fast._report.ranks import discordant_pairs, rank_spans, spearman
from tests.exam.published import FULL, LITE
from tests.report.stored import TRACKS, write_exam, write_indexes


def published_run(folder, table):
    scores = {
        model: {track: [percent / 100] for track, percent in zip(TRACKS, percents, strict=True)}
        for model, (_, *percents) in table.items()
    }
    return write_exam(folder, folder.name, scores)


def test_the_published_agreement_of_lite_and_full(tmp_path):
    # This model's Lite result is not in the table. The published figures need it to be last.
    lite = LITE | {"deepseek_flash_0910": (0, 0, 0, 0, 0)}
    runs = [published_run(tmp_path / "full", FULL), published_run(tmp_path / "lite", lite)]
    result = report(runs, out=tmp_path / "report.html")
    (comparison,) = result.comparisons
    assert (comparison.agreeing_pairs, comparison.pairs) == (26, 28)
    assert comparison.spearman == pytest.approx(13 / 14, abs=1e-12)
    assert "<strong>26 of 28</strong>" in result.page.read_text()
    assert "<strong>0.93</strong>" in result.page.read_text()
    assert [note for note in result.notes if note.endswith("opus55")]
    indexes = {each.name: each.score for each in result.leaderboards[0].standings}
    assert list(indexes) == list(FULL)
    assert indexes == pytest.approx({model: row[0] for model, row in FULL.items()}, abs=0.1)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=9))
def test_agreement_with_ties_follows_the_definitions(pairs):
    first, second = zip(*pairs, strict=True)

    def centred_ranks(scores):
        return [sum((each > other) - (each < other) for other in scores) for each in scores]

    left, right = centred_ranks(first), centred_ranks(second)
    norm = math.hypot(*left) * math.hypot(*right)
    product = sum(a * b for a, b in zip(left, right, strict=True))
    assert spearman(first, second) == (pytest.approx(product / norm) if norm else None)
    agreeing = sum(
        (a < c and b < d) or (a > c and b > d) or (a == c and b == d)
        for (a, b), (c, d) in itertools.combinations(pairs, 2)
    )
    assert len(discordant_pairs(first, second)) == math.comb(len(pairs), 2) - agreeing


def test_rounding_does_not_break_a_tie():
    assert rank_spans([0.1 + 0.2, 0.5, 0.3, 0.2]) == [(2, 3), (1, 1), (2, 3), (4, 4)]


def test_ties_share_a_rank_and_may_leave_no_correlation(tmp_path):
    runs = [
        write_indexes(tmp_path / "a", "a", {"x": 50, "y": 50, "z": 10}),
        write_indexes(tmp_path / "b", "b", {"x": 20, "y": 20, "z": 20}),
    ]
    result = report(runs, out=tmp_path / "report.html")
    assert [each.rank for each in result.leaderboards[0].standings] == [1, 1, 3]
    assert (result.comparisons[0].agreeing_pairs, result.comparisons[0].spearman) == (1, None)


def test_an_interval_of_many_values_is_the_normal_one():
    draw = random.Random(1)
    strata = [(weight, [draw.random() for _ in range(400)]) for weight in (30, 10)]
    centre = sum(weight * statistics.mean(values) for weight, values in strata)
    error = math.hypot(*(weight * statistics.pstdev(values) / 20 for weight, values in strata))
    expected = (centre - 1.96 * error, centre + 1.96 * error)
    assert bootstrap_interval(strata, 0) == pytest.approx(expected, abs=0.2 * error)
    assert bootstrap_interval(strata, 0) == bootstrap_interval(strata, 0)
    assert bootstrap_interval(strata, 0) != bootstrap_interval(strata, 1)


def test_tasks_are_resampled_within_their_tracks_and_attempts_are_not(tmp_path):
    scores = {"theorem-1": [0, 0], "theorem-2": [1, 1], "solver": [0, 1]}
    scores |= {"construction": [1, 1], "open": [0, 0]}
    run = write_exam(tmp_path / "run", "own", {"model": scores})
    (standing,) = report(run, out=tmp_path / "report.html").leaderboards[0].standings
    assert (standing.score, standing.interval) == (60, (45, 75))


def test_one_task_to_a_track_gives_no_interval(tmp_path):
    run = write_indexes(tmp_path / "run", "own", {"model": 40})
    assert report(run, out=tmp_path / "report.html").leaderboards[0].standings[0].interval is None
