"""Reads back what only a solver's grading stores, and refuses it if it is damaged."""

import signal
import sys
from collections.abc import Sequence

from tcsexam_fast._runs import damage
from tcsexam_fast._runs.entries import Record
from tcsexam_fast._runs.store import Run, StoredGrading

from .fixed_reference import FixedReference
from .results import Evidence


def stored_records(run: Run, stored: StoredGrading) -> tuple[Record, ...]:
    records = run.records(stored.id)
    for record in records:
        if not _are_doubles(record.value, record.baseline, record.best_known):
            raise run.damaged(f"a value of {record.instance!r} is out of range")
    return records


def stored_reference(
    run: Run, stored: StoredGrading, records: Sequence[Record]
) -> FixedReference | None:
    reference = run.reference(stored.id, FixedReference)
    if reference is not None and not (
        set() < reference.spreads.keys() <= {record.instance for record in records}
        and all(scale > 0 for _, scale in reference.spreads.values())
    ):
        raise run.damaged(f"the fixed reference of {stored.label} does not fit its records")
    return reference


def stored_evidence(run: Run, stored: StoredGrading) -> list[tuple[Record, Evidence]]:
    pairs = list(zip(stored_records(run, stored), run.evidence(stored.id, Evidence), strict=True))
    for record, evidence in pairs:
        member, passes = evidence.member, evidence.passes
        anchors = member.anchors
        if not (
            member.key == record.instance
            and member.files
            and not any("\0" in file for file in member.files)
            and _are_doubles(anchors.baseline, anchors.best_known)
            and all(_are_doubles(each.verdict.value) for each in passes)
            and all(damage.are_within(1, signal.NSIG - 1, each.usage.signal) for each in passes)
        ):
            raise run.damaged(f"the evidence on {record.instance!r} is out of range")
        run.require_intact(damage.of_name(member.name))
    return pairs


def _are_doubles(*numbers: float | None) -> bool:
    return damage.are_within(-sys.float_info.max, sys.float_info.max, *numbers)
