"""Spells a job as an entry of upstream's online protocol.

Only the archive, which needs the verifier's token, has B and K, or anything of a hidden instance.
"""

from typing import Any

from tcsexam_fast._runs.entries import Record
from tcsexam_fast._solver.scores import scored_value
from tcsexam_fast._verify.answers.task import ScoringRules

from .sessions import Session, Submitted

Fields = dict[str, Any]

_JUDGE_ERROR = "the judge failed, or was stopped; its operator has the cause"
_MAX_DETAIL_LETTERS = 300


def polled(session: Session, submitted: Submitted, rules: ScoringRules) -> Fields:
    """For whoever holds an agent's token."""
    entry, records = _entry(submitted)
    if session.instance_set == "hidden":
        return entry | {"records": None if entry["status"] == "running" else []}
    return entry | {"records": records and [_record(each, rules) for each in records]}


def archived(submitted: Submitted, rules: ScoringRules) -> Fields:
    entry, records = _entry(submitted)
    if records is None:
        return entry | {"records": None}
    spelt = [_record(each, rules) | _anchors(each, rules) for each in records]
    excluded = [each for each in spelt if "reason" in each]
    return entry | {
        "records": [each for each in spelt if "reason" not in each],
        "excluded_records": excluded,
        "excluded_no_signal": [each["instance"] for each in excluded],
    }


def _entry(submitted: Submitted) -> tuple[Fields, tuple[Record, ...] | None]:
    """A fault of the judge is the whole entry's: upstream would score the records around it."""
    job, records = submitted.job, None
    if job and job.state in ("queued", "running"):
        status, detail = "running", ""
    elif job is None or job.result is None:
        status, detail = "judge_error", _JUDGE_ERROR
    elif all(record.status == "build_failed" for record in job.result.records):
        status, detail = "ok", "build_error"
    else:
        status, detail, records = "ok", "", job.result.records
    return {
        "submission": submitted.number,
        "ts": submitted.ts,
        "status": status,
        "detail": detail,
    }, records


def _record(record: Record, rules: ScoringRules) -> Fields:
    """Where a task is solved by reaching K, the reason for a miss would give K away."""
    is_ok = record.status == "ok"
    detail = record.status if record.status == "unsolved" else f"{record.status}: {record.reason}"
    fields = {
        "instance": record.instance,
        "A": scored_value(rules, record),
        "status": "ok" if is_ok else "invalid",
        "detail": "" if is_ok else detail[:_MAX_DETAIL_LETTERS],
    }
    anchors = _anchors(record, rules)
    has_no_signal = anchors["B"] is not None and anchors["B"] == anchors["K"]
    return fields | ({"reason": "b_equals_k"} if has_no_signal else {})


def _anchors(record: Record, rules: ScoringRules) -> Fields:
    best = 1 if rules.solved_at_k else record.best_known
    unsolved = {"anchor_baseline_unsolved": True} if record.baseline is None else {}
    return {"B": record.baseline, "K": best} | unsolved
