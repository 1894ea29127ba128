"""`serve`: settles everything that can be refused, and then answers requests."""

import importlib.util
import os
import socket
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tcsexam_fast._base import places
from tcsexam_fast._base.errors import InputError, missing_extra, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._cluster import executor_for
from tcsexam_fast._host import hardware
from tcsexam_fast._host.cores import nearest_first
from tcsexam_fast._host.sandbox import View, python_runtime
from tcsexam_fast._native import Cancellation
from tcsexam_fast._solver.environment import mounts_of, require_unmounted
from tcsexam_fast._solver.interpreter import python_of

from .access import TOKEN_VARIABLE, Access, is_loopback
from .settings import Settings

_PACKAGES = ("fastapi", "httptools", "prometheus_client", "uvicorn")
_CORES_PER_CHECK_CORE = 4


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    tokens: PathLike | None = None,
    state: PathLike | None = None,
    public: PathLike | None = None,
    hidden: PathLike | None = None,
    tasks: Iterable[PathLike] = (),
    upstream: PathLike | None = None,
    lean_project: PathLike | None = None,
    images: PathLike | None = None,
    mount: Sequence[PathLike] = (),
    python: PathLike | None = None,
    time_limit: float | None = None,
    budget: float = 1.0,
    max_body_mb: float = 32,
    max_queue: int = 256,
    check_cores: int | None = None,
    relocate: bool = False,
    no_sandbox: bool = False,
    cgroup: PathLike | None = None,
    ready: Callable[[str], object] | None = None,
    cancel: Cancellation | None = None,
) -> None:
    """Answer checks and grade jobs over HTTP, until Ctrl-C or until `cancel` is raised.

    `ready` is called with the server's URL once it listens; `port=0` takes any free port.
    docs/server.md explains each other argument.
    """
    if missing := [name for name in _PACKAGES if not importlib.util.find_spec(name)]:
        raise InputError(missing_extra(f"serve needs {missing[0]}", "serve"))
    require_positive("time_limit", time_limit)
    require_positive("budget", budget)
    require_positive("max_body_mb", max_body_mb)
    require_positive("max_queue", max_queue)
    require_positive("check_cores", check_cores)
    if isinstance(tasks, str | os.PathLike):
        raise InputError("tasks must be a list of task folders")
    access = Access(tokens)
    if no_sandbox and access.has_contestants:
        raise InputError("without the sandbox, a contestant's solver could read all that is hidden")
    cores = _cores()
    split = check_cores or max(1, len(cores) // _CORES_PER_CHECK_CORE)
    settings = Settings(
        state=_absolute(state) or places.runs_folder().absolute() / "server",
        public=_absolute(public),
        hidden=_absolute(hidden),
        task_folders=tuple(Path(folder).absolute() for folder in tasks),
        upstream=_absolute(upstream),
        lean_project=_absolute(lean_project),
        images=_absolute(images),
        mounts=tuple(f"{folder}:{inside}" for inside, folder in mounts_of(RunOptions(mount=mount))),
        python=python,
        cgroup=_absolute(cgroup),
        time_limit=time_limit,
        budget=budget,
        relocate=relocate,
        no_sandbox=no_sandbox,
        max_body_bytes=int(max_body_mb * hardware.MEGABYTE),
        max_queue=max_queue,
        check_cores=cores[:split],
        grading_cores=cores[split:] or cores,
    )
    with _bound(host, port, access) as listener:
        _run(settings, access, tokens, listener, ready, cancel or Cancellation())


def _run(
    settings: Settings,
    access: Access,
    tokens: PathLike | None,
    listener: socket.socket,
    ready: Callable[[str], object] | None,
    cancel: Cancellation,
) -> None:
    from .job_store import JobStore
    from .jobs import JobQueue
    from .library import Library
    from .sessions import Sessions

    library = Library(settings)
    if not settings.no_sandbox:
        _require_out_of_reach("tokens", [tokens] if tokens else [])
        _require_out_of_reach("jobs", [settings.state])
        _require_out_of_reach("hidden instances", library.hidden_folders())
    if settings.python is not None and not settings.images:
        python_of(settings.python)
    if settings.images or settings.mounts:
        options = settings.run_options()
        secrets = [tokens, settings.state, settings.upstream, *library.hidden_folders()]
        require_unmounted(options, "server's own data", secrets)
        with executor_for(options, cancel) as executor:
            library.require_environments(executor)
    with JobStore(settings.state) as store, JobQueue(settings, library, store) as jobs:
        from .listening import listen
        from .routes import make_app

        app = make_app(settings, access, library, jobs, Sessions(settings, library, store, jobs))
        listen(app, listener, settings.check_cores, lambda: ready and ready(_url(listener)), cancel)


def _cores() -> tuple[int, ...]:
    """Under a CPU quota only as many as it pays for, or checks would get solvers throttled."""
    usable, count = hardware.usable_cores(), hardware.num_cores()
    return tuple(usable if count == len(usable) else nearest_first(usable)[:count])


def _absolute(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path).absolute()


def _bound(host: str, port: int, access: Access) -> socket.socket:
    """The address that a name stands for decides, and is judged before anything listens."""
    if not 0 <= port < 1 << 16:
        raise InputError(f"port must be from 0 to 65535, not {port}")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not (access.needs_token or is_loopback(str(address[0]))):
            raise InputError(
                f"other machines could reach {host}, so a token is needed: "
                f"set {TOKEN_VARIABLE}, or pass --tokens"
            )
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host!r}, port {port}: {error}") from None


def _url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _require_out_of_reach(role: str, places: Iterable[PathLike]) -> None:
    """A grading guards only the data that it uses itself, and a contestant may come first."""
    view = View(python_runtime()[1])
    for place in places:
        view.require_hidden(role, place)
