"""Harbor's jobs as an exam's input, and what their verifiers left. The job is the real Harbor's."""

import csv
import json
import shutil

import pytest

from tcsexam_fast import InputError, exam, report, score, solver_score
from tests.exam.kit import HONEST, LOOKUP, TASK, means

FAILURE = {"exception_type": "NonZeroAgentExitCodeError", "exception_message": "it\nfailed"}


def online(*entries, **others):
    shards = {str(n): {"submissions": [entry]} for n, entry in enumerate(entries)}
    public = {"instance_set": "public", "shard_payloads": {"0": {"submissions": [judged(ex001=1)]}}}
    return {
        "sessions": {
            "jsess-a": public,
            "jsess-b": {"instance_set": "hidden", "shard_payloads": shards},
        }
        | others
    }


def judged(field="records", **values):
    records = [
        {"instance": f"{key}.txt", "A": a, "status": "ok" if a else "invalid"}
        for key, a in values.items()
    ]
    return {"status": "ok", "records": []} | {field: records}


def test_jobs_a_folder_of_jobs_and_trials_are_the_same(small):
    first = small.sit()
    assert means(first) == {"honest": 0.5, "lookup": 0.98}
    assert [f"{a.model}/{a.task}/{a.attempt}" for a in first.attempts] == [HONEST, LOOKUP]
    options = {"suite": small.suite, "instances": small.root / "hidden", "reference": "lite"}
    note = small.write("jobs/first.selection.json", {})
    for given in (
        small.root / "jobs",
        [small.job, note, small.job],
        [small.trial(HONEST), small.trial(LOOKUP)],
    ):
        assert exam(given, **options, **small.places, out=first.run) == first


def test_one_model_under_two_agents_has_two_rows(small):
    agent = {
        "name": "other/agent",
        "version": "2",
        "model_info": {"name": "honest", "provider": "example"},
    }
    small.repeat(HONEST, "second", agent_info=agent)
    assert list(means(small.sit())) == ["honest (other_agent)", "honest (scripted)", "lookup"]


def test_a_trial_without_artifacts_is_named_before_any_grading(small):
    shutil.rmtree(small.trial(LOOKUP) / "artifacts")
    with pytest.raises(InputError, match=r"zhXv35D cannot be graded: it has no artifacts/app"):
        small.sit()
    assert not (small.root / "run").exists()


@pytest.mark.parametrize("how", ["unfinished", "never began", "cancelled", "transfer"])
def test_a_lost_trial_is_no_zero_and_a_later_one_replaces_it(small, how, capsys):
    trial = small.trial(HONEST)
    kept = shutil.copytree(trial, small.root / "kept")
    if how == "unfinished":
        (trial / "result.json").unlink()
    elif how == "transfer":
        small.write(
            trial / "artifacts/manifest.json",
            [{"source": "/app", "destination": "artifacts/app", "status": "failed"}],
        )
    elif how == "cancelled":
        small.edit(trial / "result.json", exception_info={"exception_type": "CancelledError"})
    else:
        small.edit(trial / "result.json", exception_info=FAILURE, agent_execution=None)
    first = small.sit(progress=True)
    assert f"{HONEST} left nothing to grade" in capsys.readouterr().err
    assert means(first) == {"honest": None, "lookup": 0.98}
    assert first.attempts[-1].status == "trial_failed"
    if how == "unfinished":
        shutil.copy(kept / "result.json", trial)
    else:
        again = small.repeat(LOOKUP, "again")
        shutil.rmtree(again)
        shutil.copytree(kept, again)
        small.edit(again / "config.json", trial_name="again")
        small.edit(again / "result.json", started_at="2027-01-01T00:00:00Z")
    second = small.sit()
    assert means(second) == {"honest": 0.5, "lookup": 0.98}
    export = second.run / "export"
    rescored = score(
        suite=small.suite, attempts=export / "attempts.csv", cohort=export / "cohort.json"
    )
    assert rescored.models == second.models
    assert (
        report(second.run, out=small.root / "report.html").leaderboards[0].standings[1].score == 50
    )


@pytest.mark.parametrize(
    ("kind", "verifier", "is_flagged"),
    [
        ("AgentTimeoutError", None, False),
        ("RewardFileNotFoundError", {}, False),
        ("ApiRateLimitError", {}, True),
    ],
)
def test_an_errored_trial_with_its_work_is_graded(small, kind, verifier, is_flagged):
    small.edit(
        small.trial(HONEST) / "result.json",
        exception_info={"exception_type": kind},
        verifier=verifier,
    )
    result = small.sit()
    assert (result.attempts[0].score, result.attempts[0].provisional) == (0.5, is_flagged)
    assert (HONEST in result.flags, kind in result.warnings[HONEST][0]) == (is_flagged, True)


def test_every_disagreement_with_the_trials_verifier_is_listed(small):
    detail = {
        "ex001.txt": {"A": 14, "status": "ok (fast)"},
        "ex002.txt": {"A": 16, "status": "timeout after 3s"},
    }
    small.write(
        small.trial(HONEST) / "verifier/metric_detail.json",
        {"per_instance": detail | {"<b>": {"A": 1}}},
    )
    small.edit(small.trial(HONEST) / "result.json", verifier_result={"rewards": {"reward": 0.25}})
    small.edit(
        small.trial(LOOKUP) / "result.json", verifier_result={"rewards": {"reward": 1.0000001}}
    )
    small.write(small.trial(LOOKUP) / "verifier/metric_detail.json", "{ what an agent may leave")
    result = small.sit()
    assert list(result.disagreements) == [HONEST]
    assert [(each.instance, each.ours, each.upstream) for each in result.disagreements[HONEST]] == [
        (None, "0.166666666667", "0.25"),
        ("<b>", "no record", "ok 1"),
        ("ex002.txt", "ok 16", "invalid"),
    ]
    written = report(result.run, out=small.root / "report.html")
    page = written.page.read_text()
    assert "3 disagreement(s) in 2 trial(s)" in page and "<td>&lt;b&gt;</td>" in page
    rows = list(csv.DictReader(written.exports[2].open()))
    assert [(row["value"], row["upstream_value"]) for row in rows[:2]] == [("14", "14"), ("16", "")]
    assert not [
        path for path in (written.page, *written.exports) if str(small.root) in path.read_text()
    ]


def test_the_protocol_is_the_trials_and_is_never_mixed(small):
    small.write(
        small.trial(HONEST) / "verifier/submissions.json", online(judged(ex001=14, ex002=16))
    )
    small.write(
        small.trial(HONEST) / "verifier/score-details.json",
        {"violation": "hidden_channel_used_by_agent"},
    )
    result = small.sit()
    assert (
        json.loads((result.run / "export/cohort.json").read_text())["solver_protocol"] == "online"
    )
    assert (means(result)["honest"], result.flags[HONEST][0].kind) == (0, "hidden_channel")
    with pytest.raises(InputError, match="never mixed"):
        small.sit(protocol="offline")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            {
                "per_instance": {
                    "ex001.txt": {"A": 14, "status": "ok"},
                    "ex002.txt": {"A": 16, "verdict": "fine"},
                }
            },
            0.5,
        ),
        (
            {
                "per_instance": {
                    "ex001.txt": {"A": 14, "status": "ok"},
                    "ex002.txt": {"A": 16, "status": "late"},
                }
            },
            0.25,
        ),
        ({"per_instance": {}, "build_error": "no solver"}, 0),
        (online(judged(ex001=14), judged("excluded_records", ex002=16)), 0.5),
        (online(judged(ex001=14), {"status": "timeout"}), 0.25),
        (online({"status": "ok", "detail": "build_error"}), 0),
        (online(judged(ex001=14), {"status": "judge_error"}), "judge failed on a shard"),
        (online(judged(ex001=14)), "lacks 1 instance"),
        (online(judged(ex001=14), more={"shard_payloads": {}}), "2 hidden sessions"),
        ({"per_instance": [1]}, "per_instance"),
    ],
)
def test_solver_score_takes_a_verifiers_file(small, content, expected):
    options = {
        "task": TASK,
        "records": small.write("file.json", content),
        "reference": "lite",
        "upstream": small.checkout,
    }
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            solver_score(**options)
    else:
        assert solver_score(**options).relative_score == expected
