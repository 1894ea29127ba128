"""Has the requests of a batch checked on the nodes.

A request that cannot travel is answered on this host: one that names no task or an unreadable file,
and so gets the very message of a local batch, and one with a pipe or an object that is not pickled.
"""

import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import MAX_FILE_BYTES, is_path
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.find import find_solver_task, find_task
from tcsexam_fast._native import Cancellation
from tcsexam_fast._verify.answers.checking import Instance, answer_limit_bytes, instance_sources
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.batch import Answerer, Options, Request, answered
from tcsexam_fast._verify.lean import task as lean

from .agent import Call
from .cluster import Cluster
from .parcels import Parcel, pack_file
from .tasks import SentTask, project_on_nodes, send_task

_LARGEST_OBJECT_BYTES = 2 << 30
_ANSWERER = "answerer"


@dataclass(frozen=True, slots=True)
class _Sent:
    """Stands for the parcel at this position, after the task's."""

    position: int


def answers_on(
    address: str,
    requests: Iterable[Request],
    options: Options,
    threads: int | None,
    cancel: Cancellation | None,
) -> Iterator[tuple[Any, Verdict]]:
    here = Answerer(1)
    # The check of a Lean file makes a sandbox of its own.
    with Cluster(address, no_sandbox=True, cancel=cancel) as cluster:

        def answer(fields: Mapping[str, Any], stop: Cancellation) -> Verdict:
            try:
                num_cores, parcels, arguments = _packed(fields, options)
            except InputError:
                return here.verdict(options, fields, stop)
            return cluster.check(stop, num_cores, _answer, parcels, *arguments)

        yield from answered(answer, requests, threads or cluster.num_cores, cancel)


def _packed(
    fields: Mapping[str, Any], options: Options
) -> tuple[int, list[Parcel], tuple[SentTask, bytes, Options]]:
    """Raises InputError for a request that cannot travel."""
    task = find_task(fields["task"], options.upstream)
    files: list[Parcel] = []

    def sent(source: Any, most_bytes: int) -> Any:
        if not is_path(source):
            return bytes(source) if isinstance(source, memoryview) else source
        files.append(pack_file(source, most_bytes))
        return _Sent(len(files) - 1)

    instance, answer = fields.get("instance"), fields["answer"]
    if isinstance(instance, Instance):
        raise InputError("the instance is loaded here")
    if instance is not None:
        sources = instance_sources(find_solver_task(fields["task"]), instance)
        instance = _Files(sent(source, MAX_FILE_BYTES) for source in sources)
    else:
        task = lean.for_submission(task, answer, options.upstream) or task
    if isinstance(task, SolverTask):
        parts = answer if isinstance(answer, tuple | list) else [answer]
        answer = _Files(sent(part, answer_limit_bytes(task)) for part in parts)
    else:
        answer = sent(answer, _LARGEST_OBJECT_BYTES)
    try:
        content = pickle.dumps((instance, answer, dict(fields.get("params") or {})))
    except Exception as error:  # Whatever an object of the caller's raises.
        raise InputError(str(error)) from None
    sent_task, task_parcels = send_task(task)
    options = replace(
        options, upstream=None, lean_project=project_on_nodes(task, options.lean_project)
    )
    num_cores = lean.NUM_CORES if isinstance(task, lean.LeanTask) else 1
    return num_cores, [*task_parcels, *files], (sent_task, content, options)


class _Files(list[Any]):
    """Unlike a plain list, it is no witness."""


def _answer(call: Call, cores: int, sent: SentTask, content: bytes, options: Options) -> Verdict:
    machine = call.session.machine
    task, paths = sent.on_node(call)

    def arrived(source: Any) -> Any:
        if isinstance(source, _Files):
            return tuple(map(arrived, source))
        return os.fspath(paths[source.position]) if isinstance(source, _Sent) else source

    try:
        instance, answer, params = pickle.loads(content)
    except Exception as error:  # The node may lack the package that an object is of.
        return Verdict("judge_failed", reason=f"a node cannot read the request: {error!r}")
    fields = {"task": task, "instance": arrived(instance), "answer": arrived(answer)}
    answerer: Answerer = call.session.kept.setdefault(_ANSWERER, Answerer(machine.num_cores))

    with machine.lease(cores):
        verdict = answerer.verdict(options, fields | {"params": params}, machine.stop)
    return call.as_at_home(verdict)
