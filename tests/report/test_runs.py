"""What a report makes of several, unfinished and real runs, and what it exports."""

import csv
import json
import re

import pytest

from tcsexam_fast import Flag, InputError, exam, report
from tcsexam_fast._runs.entries import ExamPlan, Label
from tcsexam_fast._runs.store import Run
from tests.cli import run_command
from tests.report.stored import (
    TRACKS,
    UNFINISHED,
    add_grading,
    record,
    write_exam,
    write_grade,
    write_indexes,
)


@pytest.fixture
def page(tmp_path):
    return tmp_path / "out" / "report.html"


def names(result):
    return [[each.name for each in board.standings] for board in result.leaderboards]


def table(page, name):
    with page.with_suffix(f".{name}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_real_gradings_share_a_board_only_under_the_same_conditions(toy, page):
    toy.anchors()
    entry = {"direction": "min", "kind": "objective", "reference_values": {"a": [9, 11]}}
    entry["reference_values"]["b"] = [1, 2]
    content = {"reference_id": "r", "sigma_floor_relative": 0, "sigma_floor_absolute": 1e-9}
    reference = toy.write("fixed.json", json.dumps(content | {"tasks": {"toy": entry}}))
    best, poor = toy.script("cat"), toy.write("poor.sh", "#!/bin/sh\necho 15")
    runs = [
        toy.grade(poor, out=toy.root / "poor").run,
        toy.grade(best, out=toy.root / "best").run,
        toy.grade(best, out=toy.root / "hurried", time_limit=5).run,
        toy.grade(best, out=toy.root / "fixed", reference=reference).run,
    ]
    result = report(runs, out=page)
    assert names(result) == [["solver.sh", "poor.sh"], ["solver.sh"], ["solver.sh"]]
    plain, hurried, fixed = result.leaderboards
    assert [(each.score, each.interval) for each in plain.standings] == [
        (1.5, (1.5, 1.5)),
        (0.625, (0, 1.25)),
    ]
    assert hurried.standings[0].unofficial == ("the time limit is 5 s, not 20 s",)
    assert (fixed.metric, fixed.standings[0].score) == ("relative_score", 0.25)
    assert fixed.standings[0].interval == (0, 0.5)
    assert "hurried is ranked apart from poor, since they differ in the time" in result.notes[0]
    assert result.notes[1].endswith("the fixed reference (toy)")
    failed = [row for row in table(page, "records") if row["status"] != "ok"]
    assert [(row["name"], row["instance"], row["reason"]) for row in failed] == [
        ("poor.sh", "b", "stdout: below 20")
    ]
    assert str(toy.root) not in page.read_text()


def test_a_real_exam_without_every_track_has_no_index(toy, page):
    suite = {"suite": "own", "tasks": [{"id": "toy", "track": "solver", "folder": "toy"}]}
    toy.write("models/best/toy/1/solver", "#!/bin/sh\ncat")
    toy.write("sets/toy/a.in", "10\n")
    sat = exam(
        toy.root / "models",
        suite=toy.write("suite.json", json.dumps(suite)),
        instances=toy.root / "sets",
    )
    (board,) = report(sat.run, out=page).leaderboards
    (standing,) = board.standings
    assert (board.metric, standing.score, standing.tracks) == ("track_mean", 75, {"solver": 0.75})
    assert standing.unofficial == tuple(sat.unofficial)
    assert "so it has no Index" in page.read_text()


def test_runs_of_one_suite_are_ranked_together_but_never_pooled(tmp_path, page):
    first = write_indexes(tmp_path / "may" / "run", "lite", {"x": 50, "y": 30})
    second = write_indexes(tmp_path / "june" / "run", "lite", {"x": 20, "z": 40})
    other = write_indexes(tmp_path / "all" / "run", "full", {"x": 9, "y": 2, "z": 1})
    result = report([first, second, first, other], out=page)
    assert names(result)[0] == ["x (may/run)", "z", "y", "x (june/run)"]
    assert result.notes[0].endswith("has a row for each: x")
    (comparison,) = result.comparisons
    assert (comparison.models, comparison.agreeing_pairs) == (("z", "y"), 0)


def test_other_conditions_split_a_suite_and_are_compared(tmp_path, page):
    runs = [
        write_indexes(
            tmp_path / name, "lite", {"x": 5, "y": 3}, identity={"the instance set": name}
        )
        for name in ("public", "hidden")
    ]
    runs.append(write_exam(tmp_path / "short", "lite", {"x": {"open": [1]}}))
    result = report(runs, out=page)
    assert names(result) == [["x", "y"], ["x", "y"], ["x"]]
    assert result.notes[0].endswith("the instance set (solver)")
    assert result.notes[1].endswith("the list of tasks")
    assert "are not compared" in result.notes[2]
    assert [(each.first, each.second, each.spearman) for each in result.comparisons] == [
        ("Suite lite as in public", "Suite lite as in hidden", 1)
    ]


def test_lesser_differences_are_noted(tmp_path, page):
    other = {"version": "0.0.1", "machine": {"processor": "abacus"}}
    runs = [
        write_grade(tmp_path / "a", [record("i")]),
        write_grade(tmp_path / "b", [record("i", baseline=999)], setup=other, budget=10),
    ]
    result = report(runs, out=page)
    assert names(result) == [["solver.py (a)", "solver.py (b)"]]
    for note, word in zip(result.notes, ("0.0.1", "abacus", "1; 10", "B: toy"), strict=True):
        assert word in note and note in page.read_text()


def test_what_is_missing_is_open_and_not_zero(tmp_path, page):
    whole = {track: [0.1] for track in TRACKS}
    scores = {"faulty": whole | {"open": [None]}, "running": whole | {"solver": [UNFINISHED]}}
    run = write_exam(tmp_path / "run", "lite", scores | {"absent": {}, "whole": whole})
    (board,) = report(run, out=page).leaderboards
    assert [(each.name, each.rank, each.score, each.status) for each in board.standings] == [
        ("whole", 1, 10, "complete"),
        *((name, None, None, "incomplete") for name in ("absent", "faulty", "running")),
    ]
    assert "open/open: judge_failed" in page.read_text()
    assert page.read_text().count('<td class="missing">') == 6
    assert [row["score"] for row in table(page, "leaderboard")] == ["10.0", "", "", ""]
    unscored = [row["status"] for row in table(page, "attempts") if not row["score"]]
    assert unscored == ["judge_failed", "not_finished"]


def test_runs_are_read_while_they_are_written(tmp_path, page):
    with Run(tmp_path / "grade", "create") as grade, Run(tmp_path / "exam", "create") as sitting:
        with pytest.raises(InputError, match="is empty"):
            report(grade.folder, out=page)
        sitting.set_exam_plan(ExamPlan("lite", (("open", "p"),), {"x": 1}, "offline", "none"))
        setup = {"num_instances": 3}
        add_grading(grade, Label("toy"), "solver", UNFINISHED, [record("a")], setup=setup)
        boards = report([grade.folder, sitting.folder], out=page).leaderboards
    assert [board.standings[0].issues for board in boards] == [
        ("open/p: 0/1 valid attempts",),
        ("not finished: 1 of 3 instances have a verdict",),
    ]


def test_an_undecided_answer_makes_a_score_provisional(tmp_path, page):
    runs = [
        write_indexes(tmp_path / "exam", "lite", {"x": 1}, provisional=True),
        write_grade(tmp_path / "grade", [record("a", 0, "undecided")], provisional=True),
    ]
    boards = report(runs, out=page).leaderboards
    assert [board.standings[0].status for board in boards] == ["provisional"] * 2


def test_the_page_is_cut_and_the_exports_are_not(tmp_path, page):
    count = 3000
    records = [record(f"i{n:04}", 1 + n / count / 2) for n in range(count)]
    records[::3] = [record(r.instance, 0, "crash", reason=r.instance * 500) for r in records[::3]]
    flags = [Flag("near_limit", each.instance, "close") for each in records]
    flags.append(Flag("beats_best_known", "i2999", "the one that matters"))
    run = write_grade(tmp_path / "run", records, flags=tuple(flags))
    result = report(run, out=page)
    text = page.read_text()
    assert len(text) < 100_000
    for part in ("2,000 better, 1,000 failed", "150 of 3,001", "the one that matters"):
        assert part in text
    failed, better = re.findall(r'<path class="(?:failed|better)" d="(.*?)"', text)
    assert (failed.count("M"), better.count("M")) == (34, 66) and better.endswith("v-50")
    assert len(table(page, "records")) == count
    assert len(json.loads(result.exports[-1].read_text())["attempts"][0]["flags"]) == count + 1
    assert sorted(page.parent.iterdir()) == sorted([page, *result.exports])
    assert report(run, out=page) == result and page.read_text() == text


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+1", "-1+1", "@SUM(1)", "  =1", '"=1')),
        ("x;=1+1", "x;'=1+1"),
        ("\t=1", "\\t=1"),
        ("x\r\n=1\x1b[2J", "x\\r\\n=1\\x1b[2J"),
        ('1, -2 is "größer"', '1, -2 is "größer"'),
    ],
)
def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path, page, text, cell):
    records = [record(text, reason=text, value=-5)]
    report(write_grade(tmp_path / "run", records, setup={"submission": text}), out=page)
    (row,) = table(page, "records")
    assert [row[name] for name in ("name", "instance", "reason", "value")] == [*[cell] * 3, "-5"]


def test_the_command(tmp_path):
    run = write_indexes(tmp_path / "run", "a\x1b[2J\nb", {"x\x1b[31m": 40}, unofficial=("\x07",))
    done = run_command("report", run, cwd=tmp_path)
    assert done.returncode == 0 and "x\\x1b[31m  40.000" in done.stdout
    assert all(line.isprintable() for line in done.stdout.split("\n"))
    printed = json.loads(run_command("report", run, "--json", cwd=tmp_path).stdout)
    assert printed["page"] == str(tmp_path / "report.html")
    exported = json.loads((tmp_path / "report.summary.json").read_text())
    assert exported["leaderboards"] == printed["leaderboards"]


def test_wrong_arguments_are_named(tmp_path, page):
    run = write_indexes(tmp_path / "run", "lite", {"x": 1})
    for runs, options, message in [
        ([], {}, "at least one run"),
        (tmp_path, {}, "is no run"),
        (run, {"out": run / "run.sqlite"}, "must end in .html"),
        (run, {"out": run / "run.sqlite" / "report.html"}, "cannot write"),
        (run, {"seed": -1}, "seed must be"),
    ]:
        with pytest.raises(InputError, match=message):
            report(runs, **({"out": page} | options))


def test_no_path_of_the_host_is_published(tmp_path, page):
    home = "/home/Ann Lee/covert"
    said = (
        f"cannot read '{home}/sets/a.txt'; g++ -I/opt/covert/include/lib; "
        "see file:///srv/covert/log:3, 1/2/3 and https://example.org/a/b"
    )
    records = [
        record("a", 0, "crash", reason=said, stderr=said),
        record("b", 0, "build_failed", reason=said),
    ]
    texts = {"build_log": said, "warnings": (said,), "unofficial": (said,)}
    options = texts | {
        "flags": (Flag("near_limit", "a", said),),
        "setup": {"task": f"{home}/toy", "instances": f"{home}/sets", "submission": f"{home}/s.py"},
    }
    runs = [
        write_grade(tmp_path / "run", records, **options),
        write_grade(tmp_path / "again" / tmp_path.relative_to("/") / "run", records, **options),
        write_exam(tmp_path / "exam", "own", {"m": {"solver": [None]}}, records=records, **options),
    ]
    result = report(runs, out=page)
    for path in (page, *result.exports):
        content = path.read_text()
        assert not re.search(rf"covert|Lee|(?<!\w){re.escape(str(tmp_path))}", content), path
    assert table(page, "records")[0]["reason"] == (
        "cannot read '…/a.txt'; g++ -I…/lib; see file://…/log:3, 1/2/3 and https://example.org/a/b"
    )
