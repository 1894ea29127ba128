"""The fixed reference of the Index, and the normal-distribution score against it."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.json import read_json
from tcsexam_fast._verify.answers.task import gain

_Floor = Annotated[float, msgspec.Meta(ge=0, le=1e300)]
_Value = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]


class _File(msgspec.Struct):
    reference_id: str
    sigma_floor_relative: _Floor
    sigma_floor_absolute: _Floor
    tasks: dict[str, Any]


class _Entry(msgspec.Struct):
    direction: Literal["min", "max"]
    kind: Literal["objective", "solve"]
    reference_values: dict[str, list[_Value]]
    instance_digests: dict[str, str] = msgspec.field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class FixedReference:
    """One task's part of a reference file."""

    id: str
    direction: str
    kind: str
    spreads: Mapping[str, tuple[float, float]]
    """The mean and the scale of each instance that is scored, in the file's order."""
    digests: Mapping[str, str]
    """The instances' digests, where `calibrate` made the file."""

    def lead(self, instance: str, value: float) -> float:
        """By how many scales a value is better than the reference's mean."""
        mean, scale = self.spreads[instance]
        return gain(self.direction, value, mean) / scale

    def score(self, instance: str, value: float | None) -> float:
        """A failure has no value, and scores 0."""
        return 0.0 if value is None else statistics.NormalDist().cdf(self.lead(instance, value))


def read_fixed_reference(path: PathLike, task_id: str) -> FixedReference:
    content = read_json(path, "fixed reference")
    if isinstance(content, dict) and "tasks" not in content and {"instances", "B"} & set(content):
        raise InputError(f"{path} holds B and K, not a fixed reference: pass it as --anchors")
    place = str(path)
    try:
        file = msgspec.convert(content, _File, strict=False)
        if task_id not in file.tasks:
            raise InputError(f"{path} has no task {task_id!r}")
        place += f", task {task_id}"
        entry = msgspec.convert(file.tasks[task_id], _Entry, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {error}") from None
    if not entry.reference_values:
        raise InputError(f"{path} has no instances of {task_id}")

    spreads = {}
    for instance, values in entry.reference_values.items():
        if len(values) < 2:
            raise InputError(f"{path}: {instance!r} needs two or more reference values")
        mean = statistics.mean(values)
        floor = max(file.sigma_floor_relative * abs(mean), file.sigma_floor_absolute)
        spreads[instance] = mean, max(statistics.stdev(values), floor)
        if spreads[instance][1] == 0:
            raise InputError(
                f"{path}: {instance!r} has no spread; sigma_floor_absolute must be > 0"
            )
    return FixedReference(
        file.reference_id, entry.direction, entry.kind, spreads, entry.instance_digests
    )
