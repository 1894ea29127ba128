"""The executor on a Ray cluster. docs/server.md says what holds.

The coordinator plans, stores and scores as it does alone, and is the only writer of the run. Ray
schedules each job, retries it and moves its files. A node then does it as a lone host would.
"""

from importlib.util import find_spec

from tcsexam_fast._base.errors import InputError, missing_extra
from tcsexam_fast._base.options import RunOptions
from tcsexam_fast._host.executor import Executor
from tcsexam_fast._host.local import LocalExecutor
from tcsexam_fast._native import Cancellation


def executor_for(options: RunOptions, cancel: Cancellation | None) -> Executor:
    """For timing solvers: this host, or else the cluster at the address `options.ray`."""
    if options.ray is None:
        return LocalExecutor(
            jobs=options.jobs,
            no_sandbox=options.no_sandbox,
            cgroup=options.cgroup,
            cancel=cancel,
            times_solvers=True,
        )
    if find_spec("ray") is None:
        raise InputError(missing_extra("a cluster needs Ray", "ray"))
    from .coordinator import RayExecutor

    return RayExecutor(options.ray, options, cancel)
