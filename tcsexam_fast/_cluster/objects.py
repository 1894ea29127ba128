"""Has an exam's witnesses and Lean files checked on the nodes."""

import dataclasses

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._exam.objects import FileCheck, checked_on
from tcsexam_fast._verify.lean import task as lean

from .agent import Call
from .cluster import Cluster
from .parcels import pack_file
from .tasks import SentTask, project_on_nodes, send_task


@checked_on.register(Cluster)
def _checked_on_cluster(cluster: Cluster, check: FileCheck) -> tuple[Verdict, float]:
    try:
        task = find_task(check.task, check.upstream if check.is_lean else None)
        if check.is_lean:
            task = lean.for_submission(task, check.path, check.upstream) or task
        sent, parcels = send_task(task)
        parcels.append(pack_file(check.path))
        project = project_on_nodes(task, check.lean_project)
        order = dataclasses.replace(check, upstream=None, lean_project=project)
        return cluster.check(cluster.stop, check.num_cores, _check, parcels, sent, order)
    except (InputError, JudgeError) as error:
        return Verdict("judge_failed", reason=str(error)), 0.0


def _check(call: Call, cores: int, sent: SentTask, order: FileCheck) -> tuple[Verdict, float]:
    machine = call.session.machine
    task, (path,) = sent.on_node(call)
    here = dataclasses.replace(order, task=task, path=path, num_cores=cores)
    verdict, wall_s = checked_on(machine, here)
    return call.as_at_home(verdict), wall_s
