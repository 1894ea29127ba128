"""The functions that Ray calls on a node."""

import functools
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

import ray

from tcsexam_fast import __version__
from tcsexam_fast._base import places, trees
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._host.executor import HostUnfit, Node
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._host.sandbox import Protection, remove_tree
from tcsexam_fast._host.scratch import shared_folder, shared_path

from .connection import live_nodes
from .shipping import File, Receiver

# These lie within the package only where it is installed.
_SHIPPED = ("_constructions", "_graders", "_tasks")

# Between its jobs, a worker keeps other commands from taking the shared folder for abandoned.
_held = ExitStack()


@dataclass(frozen=True, slots=True)
class Session:
    """One command's use of the cluster."""

    token: str
    code: str
    no_sandbox: bool
    cgroup: str | None
    mode: str | None = None
    """Of the sandbox, once it is chosen. A run records only one."""


@dataclass(frozen=True, slots=True)
class Unfit:
    reason: str
    is_for_all_jobs: bool


@dataclass(frozen=True, slots=True)
class Unreadable:
    """The job holds an object of a package that the node lacks."""

    reason: str


def describe(session: Session) -> tuple[Protection, Node] | Unfit:
    try:
        with _host(session) as host:
            declared = live_nodes()[_node_id()].memory_mb
            (node,) = host.nodes
            return host.protection, replace(node, memory_mb=min(node.memory_mb, declared))
    except (InputError, JudgeError, OSError) as error:
        return Unfit(f"{_name()}: {error}", True)


def run_job(
    session: Session, message: bytes, files: list[File]
) -> tuple[str, bytes | Unfit | Unreadable | JudgeError]:
    """Returns this node's id too."""
    with ExitStack() as held:
        try:
            host = held.enter_context(_host(session))
        except (InputError, JudgeError, OSError) as error:
            return _node_id(), Unfit(f"{_name()}: {error}", True)
        receiver = Receiver(host, files)
        try:
            job = receiver.unpack(message)
        except (ImportError, AttributeError, InputError) as error:
            return _node_id(), Unreadable(f"{_name()} cannot read the job: {error!r}")
        try:
            return _node_id(), receiver.reply(host.call(lambda: job.run(host)))
        except HostUnfit as error:
            return _node_id(), Unfit(f"{_name()}: {error}", False)
        except (InputError, JudgeError) as error:
            return _node_id(), JudgeError(f"{_name()}: {error}")


def discard(token: str, group: str) -> None:
    """Without a group, all that the session has left on this node."""
    remove_tree(shared_path(token) / group)


@functools.cache
def code_identity() -> str:
    """Two installations of one version can still come from different commits."""
    files = trees.trusted_files(places.PACKAGE, lambda path: path.name in _SHIPPED)
    code = [path for path in files if path.suffix == ".py"]
    return f"{__version__} ({trees.digest_of_files(places.PACKAGE, code)[:12]})"


@contextmanager
def _host(session: Session) -> Iterator[LocalExecutor]:
    if code_identity() != session.code:
        raise JudgeError(f"it has tcsexam-fast {code_identity()}, not {session.code}")
    with ExitStack() as earlier:
        earlier.push(_held.pop_all())
        shared = _held.enter_context(shared_folder(session.token))
    host = LocalExecutor(
        no_sandbox=session.no_sandbox,
        cgroup=session.cgroup,
        times_solvers=True,
        max_cores=_declared_cores(),
    )
    if session.mode not in (None, host.protection.mode):
        raise JudgeError(f"its sandbox is {host.protection.mode}, not {session.mode}")
    with host:
        host.node_id, host.shared = _node_id(), shared
        host.require_hidden("node's scratch files", shared)
        host.require_hidden("node's cache", places.cache_folder())
        yield host


@functools.cache
def _declared_cores() -> int:
    return live_nodes()[_node_id()].cores


def _node_id() -> str:
    return str(ray.get_runtime_context().get_node_id())


def _name() -> str:
    return f"node {_node_id()[:8]} on {socket.gethostname()}"
