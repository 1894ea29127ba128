"""Chooses the instances, anchors and fixed reference of each solver task of an exam.

Upstream's public and hidden sets share many keys. So its anchors and fixed reference are applied
only to files that its manifest lists with the same hash.
"""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._host.machine import Machine
from tcsexam_fast._solver.generate import REFERENCE_FILE
from tcsexam_fast._solver.instances import find_instances
from tcsexam_fast._solver.plan import Plan, make_plan
from tcsexam_fast._verify.answers.task import SolverTask

from .upstream import Checkout, first_mismatch

NO_REFERENCE = "there is no fixed reference, so the score is half of baseline_score"
NOT_UPSTREAMS = "the instances are not known to be upstream's hidden set"


@dataclass(frozen=True, slots=True)
class SolverPlanner:
    machine: Machine
    suite: str
    instances: Path | None
    anchors: Path | None
    reference: PathLike | None
    checkout: Checkout | None
    time_limit: float | None
    budget: float
    out: Path

    def plan(self, task: SolverTask) -> Plan:
        folder = self.instances and self.instances / task.id
        own_anchors = self.anchors and self.anchors / task.id / REFERENCE_FILE
        if folder is None or not folder.is_dir():
            return self._plan(task, None, own_anchors, self.reference, [])
        if self.checkout is None or not self.checkout.anchor_files(task.id):
            return self._plan(task, folder, own_anchors, self.reference, [NOT_UPSTREAMS])

        try:
            anchors = hidden_anchors(self.checkout, task, folder)
        except InputError as mismatch:
            is_private = own_anchors or self.reference or (folder / REFERENCE_FILE).exists()
            if not is_private:
                raise InputError(
                    f"{folder} is not the hidden set of {task.id}: {mismatch}; "
                    f"a set of your own needs a {REFERENCE_FILE}"
                ) from None
            return self._plan(
                task, folder, own_anchors, self.reference, [f"{NOT_UPSTREAMS}: {mismatch}"]
            )
        published = self.checkout.fixed_reference("lite" if self.suite == "lite" else "full")
        reasons = ["the fixed reference is not upstream's"] if self.reference else []
        reasons += ["B and K are not upstream's"] if own_anchors else []
        return self._plan(
            task, folder, own_anchors or anchors, self.reference or published, reasons
        )

    def _plan(
        self,
        task: SolverTask,
        folder: Path | None,
        anchors: Path | None,
        reference: PathLike | None,
        unofficial: list[str],
    ) -> Plan:
        plan = make_plan(
            task,
            self.machine,
            instances=folder,
            anchors=anchors,
            reference=reference,
            time_limit=self.time_limit,
            budget=self.budget,
            out=self.out,
        )
        reasons = (*plan.unofficial, *unofficial, *([] if reference else [NO_REFERENCE]))
        return dataclasses.replace(plan, unofficial=reasons)


def hidden_anchors(checkout: Checkout, task: SolverTask, folder: Path) -> Path:
    """Upstream's anchors for this folder. Raises InputError if it is not the hidden set."""
    hidden = checkout.hidden_files(task.id)
    if hidden is None:
        raise InputError("the checkout has no manifest of it")
    reasons = []
    for anchors in checkout.anchor_files(task.id):
        try:
            members = find_instances(task, folder, anchors).members
        except InputError as error:
            reasons.append(str(error))
            continue
        mismatch = first_mismatch(folder, [file for m in members for file in m.files], hidden)
        if mismatch is None:
            return anchors
        reasons.insert(0, mismatch)  # More telling than a file that another list misses.
    raise InputError(reasons[0])
