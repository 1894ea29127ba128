"""Reads B and K from upstream's reference.json or anchors.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import as_number, read_json
from tcsexam_fast._verify.answers.task import SolverTask

UNANSWERED = "unanswered"
_LOOK_ALIKES = (
    dict.fromkeys(("b", "baseline"), "B")
    | dict.fromkeys(("k", "best", "best_known", "bks", "opt", "optimum"), "K")
    | dict.fromkeys(("exclude", "excluded"), "exclude")
)


@dataclass(frozen=True, slots=True)
class Anchors:
    """What one instance's value is measured against."""

    baseline: int | float | None = None
    """B. None where it is not known, or where the baseline has no valid answer."""
    baseline_known: bool = False
    best_known: int | float | None = None
    is_unanswered: bool = False
    """No solver of a calibration answered it, so that it has no K."""


def read_entries(task: SolverTask, path: PathLike) -> dict[str, Mapping[str, Any]]:
    """The entry of each key that is to be run, from either layout."""
    content = read_json(path, "reference")
    fields = content if isinstance(content, dict) else {}
    entries = fields.get("instances")
    if entries is None and all(isinstance(fields.get(name), dict) for name in "BK"):
        if task.scoring.solved_at_k:
            raise InputError(f"{path} holds solved flags, but {task.id} needs reference.json's K")
        entries = {
            key: {name: fields[name][key] for name in "BK" if key in fields[name]}
            for key in fields["B"] | fields["K"]
        }
    if not isinstance(entries, dict) or not entries:
        raise InputError(
            f'{path}: wanted {{"instances": {{KEY: {{"B": ..., "K": ...}}}}}} or '
            '{"B": {KEY: ...}, "K": {KEY: ...}}, with at least one instance'
        )
    for key, entry in entries.items():
        if not isinstance(entry, dict):
            raise InputError(f"{path}: the entry of {key!r} is {entry!r}, wanted an object")
        _require_known_spelling(task, entry, f"{path}, instance {key!r}")
    included = {key: entry for key, entry in entries.items() if not entry.get("exclude")}
    if not included:
        raise InputError(f"{path} excludes every instance")
    return included


def anchors_of(task: SolverTask, entry: Mapping[str, Any], place: str) -> Anchors:
    """`place` names the entry in messages."""
    is_solve = task.scoring.kind == "solve"
    baseline = _anchor(entry, "B", place, is_flag=is_solve)
    best = _anchor(entry, "K", place, is_flag=is_solve and not task.scoring.solved_at_k)
    # A null B beside a K says that the baseline found nothing. Two nulls say nothing at all.
    known = baseline is not None or ("B" in entry and best is not None)
    if task.scoring.solved_at_k and best is None:
        return Anchors()  # Else any valid answer would solve it. The baseline must set the mark.
    return Anchors(baseline, known, best, best is None and bool(entry.get(UNANSWERED)))


def _require_known_spelling(task: SolverTask, entry: Mapping[str, Any], place: str) -> None:
    """Upstream's entries have many fields of their own, so only look-alikes of ours are refused."""
    misspelt = []
    for name, value in entry.items():
        meant = _LOOK_ALIKES.get(name.strip().lower().replace("-", "_").replace(" ", "_"))
        if meant and meant not in entry and name not in task.params:
            misspelt.append(f"{name!r} and no {meant!r}")
        if name in ("exclude", UNANSWERED) and value not in (None, False, True):
            raise InputError(f"{place}: {name} is {value!r}, wanted true or false, without quotes")
    if misspelt:
        raise InputError(
            f"{place} has {', and '.join(misspelt)}; rename what is meant, or add null"
        )


def _anchor(entry: Mapping[str, Any], name: str, place: str, is_flag: bool) -> int | float | None:
    given = entry.get(name)
    if given is None:
        return None
    number = int(given) if is_flag and isinstance(given, bool) else as_number(given)
    if number is None or (is_flag and number not in (0, 1)):
        wanted = "0 or 1" if is_flag else "a finite number"
        raise InputError(f"{place}: {name} is {given!r}, wanted {wanted} or null")
    return number
