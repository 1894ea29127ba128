"""Pictures of the stored witnesses.

Each is checked again, drawn as by `check --plot`, and embedded as an image,
in which a browser runs and loads nothing.
"""

import base64
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._host.scratch import scratch_folder
from tcsexam_fast._runs.answers import stored_file
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._verify.constructions import plots
from tcsexam_fast._verify.constructions.checking import WitnessChecker
from tcsexam_fast._verify.constructions.reading import Reading
from tcsexam_fast._verify.constructions.task import ConstructionTask

from .boards import Entrant
from .findings import place_of
from .reading import Graded

_MAX_DRAWINGS = 40
_MAX_BYTES = 2 << 20
_MAX_BYTES_EACH = 1 << 19
_MAX_WITNESS_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Picture:
    place: str
    graded: Graded
    record: Record
    svg_base64: str


@dataclass(slots=True)
class Pictures:
    pictures: list[Picture] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The witnesses without a picture, by cause."""


class Gallery:
    """Holds what a page may still spend on pictures."""

    def __init__(self) -> None:
        self._drawings_left = _MAX_DRAWINGS
        self._bytes_left = _MAX_BYTES

    def draw_all(self, entrants: Sequence[Entrant]) -> Pictures:
        drawn = Pictures()
        for place, graded, record in _witnesses(entrants):
            try:
                svg = base64.b64encode(self._draw(graded, record)).decode()
                drawn.pictures.append(Picture(place, graded, record, svg))
            except _NoPicture as cause:
                drawn.left_out.setdefault(str(cause), []).append(place)
        drawn.pictures.sort(key=lambda picture: picture.graded.task)
        return drawn

    def _draw(self, graded: Graded, record: Record) -> bytes:
        if not self._drawings_left:
            raise _NoPicture("the page has no room for more")
        path = stored_file(graded.answers / record.instance)
        if Path(record.instance).name != record.instance or not os.path.isfile(path):
            raise _NoPicture("the run no longer holds the witness")
        if path.stat().st_size > _MAX_WITNESS_BYTES:
            raise _NoPicture("the file is too large")
        with scratch_folder() as scratch:
            plot = scratch / "witness.svg"
            checker = _checker_that_draws(graded.task_address, plot)
            self._drawings_left -= 1
            witness, verdict = _witness_of_value(checker, path, record)
            plots.write(plot, checker.task.family, checker.params, witness, verdict)
            if plot.stat().st_size > min(self._bytes_left, _MAX_BYTES_EACH):
                raise _NoPicture("the drawing is too large for the page")
            self._bytes_left -= plot.stat().st_size
            return plot.read_bytes()


class _NoPicture(Exception):
    pass


def _checker_that_draws(address: str, plot: Path) -> WitnessChecker:
    try:
        task = find_task(address)
        if isinstance(task, ConstructionTask):
            plots.require_picture(task.family, plot)
            return WitnessChecker.of(task, None)
    except (InputError, JudgeError):
        pass
    raise _NoPicture("the task is unknown here or has no drawing")


def _witness_of_value(
    checker: WitnessChecker, path: Path, record: Record
) -> tuple[Reading, Verdict]:
    """A file may hold many witnesses, and the record is that of the best."""
    try:
        readings = list(checker.reader.many(path))
        verdicts = checker.grade(readings, count=0, budget=1.0, threads=1, cancel=None)
    except (InputError, JudgeError):
        raise _NoPicture("the file could not be checked again") from None
    for reading, verdict in zip(readings, verdicts, strict=True):
        if verdict.ok and verdict.value == record.value:
            return reading, verdict
    raise _NoPicture("checking the file again does not give the stored value")


def _witnesses(entrants: Sequence[Entrant]) -> list[tuple[str, Graded, Record]]:
    """Each model's best witness at each task. The tasks take turns, each with its best first."""
    by_task: dict[str, list[tuple[str, Graded, Record]]] = {}
    for entrant in entrants:
        for task, attempts in entrant.by_task().items():
            drawable = [(graded, graded.witness) for graded in attempts if graded.witness]
            if drawable:
                graded, record = max(drawable, key=lambda each: each[0].score or 0)
                by_task.setdefault(task, []).append((place_of(entrant, graded), graded, record))
    queues = [sorted(each, key=lambda item: -(item[1].score or 0)) for each in by_task.values()]
    return list(filter(None, chain.from_iterable(zip_longest(*queues))))
