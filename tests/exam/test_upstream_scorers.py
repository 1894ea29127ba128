"""`solver-score` and `score`: upstream's files in, upstream's JSON out."""

import json
from dataclasses import asdict

import pytest

from tcsexam_fast import InputError, score, solver_score
from tcsexam_fast._catalogue.suites import find_suite
from tcsexam_fast._exam.index import WEIGHTS, index_of
from tests.cli import run_command
from tests.exam.published import FULL, LITE

HEADER = "model,track,item,attempt,adoption_status,score_status,score,score_type,solver_protocol"
TRACK_SCORES = {"theorem": 1, "solver": 0.25, "construction": 1.2, "open": 0}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def score_records(tmp_path, values, records, direction="min", kind="objective"):
    entry = {"direction": direction, "kind": kind, "reference_values": values}
    floors = {"sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}
    reference = write(tmp_path / "ref.json", {"reference_id": "r", "tasks": {"t": entry}} | floors)
    return solver_score(task="t", records=write(tmp_path / "in.json", records), reference=reference)


@pytest.mark.parametrize(
    ("direction", "values", "value", "expected"),
    [
        ("min", [84, 84, 83], 83, 0.6548346700784821),
        ("min", [84, 84, 83], "85", 0.21277989484898624),
        ("min", [316, 324, 338], 310, 0.9246186124866773),
        ("min", [0, 0, 0], 0, 0.5),
        ("min", [0, 0, 0], 1, 0.0),
        ("max", [5462, 5460, 5460], 5462, 0.5048703744398101),
        ("max", [5462, 5460, 5460], 5300, 0.07062840796460013),
        ("min", [722673, 1631769, 106518], 106518, 0.823886401683162),
    ],
)
def test_published_instance_scores(tmp_path, direction, values, value, expected):
    records = [{"instance": "i", "status": "ok", "A": value}]
    result = score_records(tmp_path, {"i": values}, records, direction)
    assert result.relative_score == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("values", "record", "expected"),
    [
        ([0, 0, 1], {"A": 1}, 0.8758934605050381),
        ([0, 0, 1], {"A": 1, "solved": False}, 0.28185143082538655),
        ([0, 0, 0], {"solved": True}, 1.0),
        ([0, 0, 0], {"A": 0}, 0.5),
        ([0, 0, 0], {"status": "unsolved"}, 0.0),
    ],
)
def test_published_scores_of_solved_flags(tmp_path, values, record, expected):
    records = [{"instance": "i", "status": "ok"} | record]
    result = score_records(tmp_path, {"i": values}, records, "max", "solve")
    assert result.relative_score == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "lacks 1 instance"),
        ({}, "wanted a list"),
        ([7], "record 1 has no name"),
        ([{"instance": "i", "status": "judge_failed"}], "no outcome of a solver"),
        ([{"instance": "i", "status": "OK", "A": 1}], "no outcome of a solver"),
        ([{"instance": "i", "status": "ok", "A": None}], "A is None"),
        ([{"instance": "i", "status": "ok", "A": True}], "A is True"),
        ([{"instance": "i", "status": "crash"}] * 2, "repeats"),
    ],
)
def test_records_that_give_no_score(tmp_path, records, message):
    with pytest.raises(InputError, match=message):
        score_records(tmp_path, {"i": [1, 2]}, records)


def test_solver_score_writes_upstreams_json(tmp_path):
    records = [{"instance": name, "status": "error"} for name in ("z", "é", "b", "y")]
    score_records(tmp_path, {"é": [1, 2], "b": [1, 2]}, records)
    checkout = tmp_path / "checkout"
    (checkout / "tasks").mkdir(parents=True)
    write(
        checkout / "src/tcsexam/references/k3-full.json",
        json.loads((tmp_path / "ref.json").read_text()),
    )
    words = ["solver-score", "--task", "t", "--records", tmp_path / "in.json"]
    expected = {
        "task": "t",
        "relative_score": 0.0,
        "instances": [{"instance": name, "score": 0.0, "status": "error"} for name in "éb"],
        "unscored_instances": ["y", "z"],
        "reference_id": "r",
    }
    text = json.dumps(expected, indent=2, ensure_ascii=False) + "\n"
    assert run_command(*words, "--upstream", checkout).stdout == text
    run_command(*words, "--reference", tmp_path / "ref.json", "--output", tmp_path / "new/out.json")
    assert (tmp_path / "new/out.json").read_text() == text
    refused = run_command(*words)
    assert refused.returncode == 2 and "--upstream" in refused.stderr


def test_the_suites_have_their_published_sizes():
    full, lite = find_suite("full").tasks, find_suite("lite").tasks
    assert [sum(task.track == track for task in full) for track in WEIGHTS] == [20, 30, 20, 30]
    assert [sum(task.track == track for task in lite) for track in WEIGHTS] == [5] * 4
    assert set(lite) < set(full)


def test_index_of_published_means():
    def index(*means):
        return index_of(dict(zip(WEIGHTS, means, strict=True)))

    assert index(0.4, 0.25, 1.2, 0) == pytest.approx(55.5, abs=1e-12)
    exact = index(0.7, 0.647379229292786, 1.0494926, 0)
    assert exact == pytest.approx(71.90615487878358, abs=1e-12)
    for published, *percents in [*FULL.values(), *LITE.values()]:
        rounding = 0.1 if published == round(published, 1) else 0.001
        assert index(*(each / 100 for each in percents)) == pytest.approx(published, abs=rounding)


def lite_rows():
    for task in find_suite("lite").tasks:
        kind = "fixed_reference_relative" if task.track == "solver" else "original_task_score"
        value = TRACK_SCORES[task.track]
        yield f"M-1,{task.track},{task.id},1,selected,valid,{value},{kind},offline"


def score_table(tmp_path, table, attempts=1, **cohort):
    (tmp_path / "attempts.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    fields = {"suite": "lite", "solver_protocol": "offline", "solver_reference_id": "r"}
    fields |= {"models": {"M-1": {"attempts_per_task": attempts}}} | cohort
    cohort_path = write(tmp_path / "cohort.json", fields)
    return score(suite="lite", attempts=tmp_path / "attempts.csv", cohort=cohort_path)


TABLE = "\n".join([HEADER, *lite_rows()]) + "\n"


def test_score_writes_upstreams_json(tmp_path):
    score_table(tmp_path, TABLE)
    files = ["--attempts", tmp_path / "attempts.csv", "--cohort", tmp_path / "cohort.json"]
    model = {"model": "M-1", "theorem": 1.0, "solver": 0.25, "construction": 1.2, "open": 0.0}
    model |= {"index": 73.5, "status": "complete"}
    model["coverage"] = {track: {"valid_tasks": 5, "expected_tasks": 5} for track in WEIGHTS}
    expected = {
        "metric_id": "tcsexam-index-original-30303010-v0.1",
        "suite": "lite",
        "weights": {"theorem": 30, "solver": 30, "construction": 30, "open": 10},
        "solver_reference_id": "r",
        "solver_protocol": "offline",
        "unit": "index_points_not_percentage",
        "models": [model | {"issues": []}],
    }
    printed = run_command("score", "--suite", "lite", *files).stdout
    assert printed == json.dumps(expected, indent=2) + "\n"


@pytest.mark.parametrize(
    "form",
    [
        lambda table: "\ufeff" + table.replace("\n", "\r\n"),
        lambda table: table.replace(",", ";").replace(".", ","),
        lambda table: table.replace("0.25", '"0,25"'),
        lambda table: "sep=;\n" + table.replace(",", ";"),
        lambda table: table.replace(",", "\t").encode("utf-16"),
        lambda table: "Results, December,,\n\n" + table.replace("\n", "\n,,,,\n"),
        lambda table: table.upper(),
        lambda table: table.replace("score_status", "Score Status").replace(",", " , "),
        lambda table: table.replace("\n", ",,\n"),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, form):
    assert score_table(tmp_path, form(TABLE)) == score_table(tmp_path, TABLE)


def test_missing_or_failed_work_is_incomplete_and_never_lower(tmp_path):
    table = TABLE.replace("bpp-bpplib,1,selected,valid,0.25", "bpp-bpplib,1,selected,judge_failed,")
    (model,) = score_table(tmp_path, table).models
    assert (model.status, model.index, model.solver, model.theorem) == ("incomplete", None, None, 1)
    assert asdict(model.coverage["solver"]) == {"valid_tasks": 4, "expected_tasks": 5}
    assert model.issues == (
        "solver/bpp-bpplib: 0/1 valid attempts",
        "solver/bpp-bpplib: judge_failed",
    )


def test_attempts_are_averaged_and_excluded_ones_skipped(tmp_path):
    second = [row.replace(",1,selected", ",2,selected_provisional") for row in lite_rows()]
    excluded = [row.replace(",1,selected", ",3,excluded") for row in lite_rows()]
    table = TABLE + "\n".join(second + excluded).replace("0.25", "0.75")
    (model,) = score_table(tmp_path, table, attempts=2).models
    assert (model.status, model.solver, model.index) == ("provisional", 0.5, 81)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("M-1", "M-2", "line 2: model is 'M-2'"),
        ("bpp-bpplib", "tsp-tsplib", "a task of the suite lite"),
        ("solver,bpp", "open,bpp", "the track of bpp-bpplib"),
        ("selected", "chosen", "adoption_status is 'chosen'"),
        ("valid,1,", "valid,0.5,", "only a complete proof"),
        ("0.25", "1.25", "wanted 0 to 1"),
        ("0.25", "25%", "score is '25%'"),
        ("0.25", "nan", "finite"),
        ("0.25", "0,25", "needs quotes"),
        ("1.2", "-1", "0 or more"),
        ("fixed_reference_relative", "original_task_score", "score_type"),
        ("relative,offline", "relative,online", "never mixed"),
        ("item,", "task,", r"column\(s\) item"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        score_table(tmp_path, TABLE.replace(old, new, 1))


def test_repeated_and_surplus_attempts_and_wrong_cohorts(tmp_path):
    row = next(lite_rows())
    for table, cohort, message in [
        (TABLE + row, {}, "a second row"),
        (TABLE + row.replace(",1,selected", ",2,selected"), {}, "more than its 1"),
        (TABLE, {"suite": "full"}, "is for the suite 'full'"),
        (TABLE, {"attempts": 0}, "attempts_per_task"),
        (TABLE, {"solver_reference_id": ""}, "solver_reference_id"),
    ]:
        with pytest.raises(InputError, match=message):
            score_table(tmp_path, table, **cohort)
