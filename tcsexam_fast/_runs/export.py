"""Writes a run's results in upstream's formats, into the run's folder `export`."""

from collections.abc import Iterable
from itertools import chain, repeat

from tcsexam_fast._base import json
from tcsexam_fast._base.writing import replacing

from . import damage
from .entries import Record
from .store import Run, StoredGrading


def export_records(run: Run, stored: StoredGrading, *, is_voided: bool = False) -> None:
    """The instance records of one solver, as `solver-score` takes them."""
    label = stored.label
    for part in (label.model, label.task, f"{label.attempt}.json"):
        run.require_intact(damage.of_name(part))
    name = f"records/{label}.json" if label.model or label.attempt else "records.json"
    is_solve = stored.setup.kind == "solve"
    records = (Record(r.instance, "invalid") if is_voided else r for r in run.records(stored.id))
    lines = (json.line(_upstream_record(each, is_solve)) for each in records)
    separators = chain(["\n"], repeat(",\n"))
    write_export(run, name, chain("[", map(str.__add__, separators, lines), ["\n]\n"]))


def write_export(run: Run, name: str, pieces: Iterable[str]) -> None:
    path = run.folder / "export" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        replacing(path, is_locked=True) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(pieces)


def _upstream_record(record: Record, is_solve: bool) -> dict[str, object]:
    """Every status that scores 0 is `invalid`. A fault of the judge keeps its name."""
    if record.status == "ok":
        return {"instance": record.instance, "status": "ok", "A": 1 if is_solve else record.value}
    status = "judge_failed" if record.status == "judge_failed" else "invalid"
    return {"instance": record.instance, "status": status, "A": None}
