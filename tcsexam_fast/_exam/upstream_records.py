"""Reads the records that upstream's verifiers leave: metric_detail.json and submissions.json."""

from dataclasses import dataclass
from typing import Any

import msgspec

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import as_number

_Record = dict[str, Any]


class _Detail(msgspec.Struct):
    per_instance: dict[str, _Record]
    build_error: Any = None


class _Entry(msgspec.Struct):
    status: str
    detail: str | None = None
    records: list[_Record] | None = None
    excluded_records: list[_Record] | None = None


class _Shard(msgspec.Struct):
    submissions: list[_Entry]


class _Archive(msgspec.Struct):
    shard_payloads: dict[str, _Shard]
    instance_set: str | None = None


class _Merged(msgspec.Struct):
    key: str


class _Submissions(msgspec.Struct):
    sessions: dict[str, _Archive]
    merged_submissions: list[_Merged] = msgspec.field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Judged:
    records: list[_Record]
    """As `solver-score` takes them."""
    others_failed: bool = False
    """An instance without a record failed too, in a build or with its whole shard."""


def is_verifiers_file(content: object) -> bool:
    return isinstance(content, dict) and bool({"per_instance", "sessions"} & content.keys())


def judged_in(content: dict[str, Any], path: PathLike, is_solve: bool) -> Judged:
    try:
        if "sessions" in content:
            judged = _online(msgspec.convert(content, _Submissions), path)
        else:
            detail = msgspec.convert(content, _Detail)
            records = [fields | {"instance": key} for key, fields in detail.per_instance.items()]
            judged = Judged(records, bool(detail.build_error))
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}") from None
    return Judged([_normalised(each, is_solve) for each in judged.records], judged.others_failed)


def _online(file: _Submissions, path: PathLike) -> Judged:
    """The verifier lists its own session first. The others are the agent's."""
    hidden = [name for name, each in file.sessions.items() if each.instance_set != "public"]
    listed = [each.key.rpartition("#")[0] for each in file.merged_submissions[:1]]
    own = [name for name in hidden if name in listed] or hidden
    if len(own) != 1:
        raise InputError(f"{path} has {len(own)} hidden sessions, wanted the verifier's one")
    records, others_failed, has_gaps = [], False, False
    for shard in file.sessions[own[0]].shard_payloads.values():
        entry = shard.submissions[-1] if shard.submissions else _Entry("missing")
        if entry.status == "timeout" or (entry.status, entry.detail) == ("ok", "build_error"):
            others_failed = True
        elif entry.status == "ok" and entry.records is not None:
            records += [*entry.records, *(entry.excluded_records or ())]
        else:
            has_gaps = True
    if has_gaps:
        raise InputError(f"{path}: upstream's judge failed on a shard, so there is no score")
    return Judged(records, others_failed)


def _normalised(record: _Record, is_solve: bool) -> _Record:
    """A judge writes free text. Text that starts with "ok" is a success, if it has a value."""
    text, value = record.get("status"), as_number(record.get("A"))
    status = "ok" if text is None or str(text).startswith("ok") else "invalid"
    if text == "error" or (status == "ok" and value is None):
        status = "error"
    elif is_solve and not value:
        status = "invalid"
    return {
        "instance": record.get("instance"),
        "status": status,
        "A": value if status == "ok" else None,
    }
