"""`solver-score`: one task's fixed-reference score from upstream's instance records."""

import statistics
from dataclasses import dataclass
from typing import Any

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import as_number, read_json, write_json
from tcsexam_fast._solver.fixed_reference import FixedReference, read_fixed_reference
from tcsexam_fast._solver.upstream import reference_file

from .upstream_records import is_verifiers_file, judged_in

# Upstream's words for a failure of the submission. Any other is a fault of the judge.
_FAILURES = (
    "invalid",
    "timeout",
    "crash",
    "error",
    "failed",
    "unsolved",
    "build_failed",
    "wrong_answer",
    "certificate_failed",
)


@dataclass(frozen=True, slots=True)
class InstanceScore:
    instance: str
    score: float
    status: str


@dataclass(frozen=True, slots=True)
class SolverScore:
    """The fields of upstream's `tcsexam solver-score`."""

    task: str
    relative_score: float
    instances: tuple[InstanceScore, ...]
    unscored_instances: tuple[str, ...]
    reference_id: str


def solver_score(
    *,
    task: str,
    records: PathLike,
    reference: PathLike = "full",
    upstream: PathLike | None = None,
    out: PathLike | None = None,
) -> SolverScore:
    """`reference` is a file, or "full" or "lite" for that of the checkout in `upstream`.

    `records` is a list of them, or a verifier's metric_detail.json or submissions.json.
    """
    fixed = read_fixed_reference(reference_file(reference, upstream), task)
    by_key = _read_records(records, fixed)
    if missing := [key for key in fixed.spreads if key not in by_key]:
        raise InputError(f"{records} lacks {len(missing)} instance(s), such as {missing[0]!r}")
    instances = []
    for key in fixed.spreads:
        value = _value(by_key[key], fixed.kind, f"{records}, instance {key!r}")
        instances.append(InstanceScore(key, fixed.score(key, value), by_key[key]["status"]))
    result = SolverScore(
        task=task,
        relative_score=statistics.mean(each.score for each in instances),
        instances=tuple(instances),
        unscored_instances=tuple(sorted(by_key.keys() - fixed.spreads.keys())),
        reference_id=fixed.id,
    )
    if out is not None:
        write_json(out, result)
    return result


def _read_records(path: PathLike, fixed: FixedReference) -> dict[str, dict[str, Any]]:
    content, failed = read_json(path, "records"), {}
    if is_verifiers_file(content):
        judged = judged_in(content, path, fixed.kind == "solve")
        content = judged.records
        failed = {key: {"status": "invalid"} for key in fixed.spreads if judged.others_failed}
    if not isinstance(content, list):
        raise InputError(f'{path}: wanted a list of {{"instance": ..., "status": ..., "A": ...}}')
    by_key = {}
    for position, record in enumerate(content, start=1):
        key = record.get("instance") if isinstance(record, dict) else None
        if not isinstance(key, str):
            raise InputError(f"{path}: record {position} has no name under `instance`")
        if key in by_key:
            raise InputError(f"{path}: record {position} repeats the instance {key!r}")
        by_key[key] = record
    return failed | by_key


def _value(record: dict[str, Any], kind: str, place: str) -> float | None:
    status = record.get("status")
    if status in _FAILURES:
        return None
    if status != "ok":
        raise InputError(
            f"{place}: the status {status!r} is no outcome of a solver, so there is no score; "
            f"wanted ok or one of {', '.join(_FAILURES)}"
        )
    if kind == "solve" and "solved" in record:
        if not isinstance(record["solved"], bool):
            raise InputError(f"{place}: solved is {record['solved']!r}, wanted true or false")
        return float(record["solved"])
    number = as_number(record.get("A"))
    if number is None or (kind == "solve" and number not in (0, 1)):
        wanted = "0 or 1" if kind == "solve" else "a finite number"
        raise InputError(f"{place}: A is {record.get('A')!r}, wanted {wanted}")
    return float(number)
