"""A real Ray cluster of two nodes on this host, for processes that `offline_command` started.

Each node has a process namespace, so that one signal ends all of it, and sees an empty folder in
the place of the coordinator's `home`, so that nothing can reach it by a shared disk.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests import offline

ADDRESS = "127.0.0.1:6379"
NODE_MEMORY_MB = 2048
_OWN_PROCESSES = ("unshare", "--pid", "--fork", "--kill-child", "--mount-proc")
_SETTINGS = {
    "PYTHONDONTWRITEBYTECODE": "",  # A dozen processes import Ray.
    "RAY_agent_register_timeout_ms": "200000",
    "RAY_worker_register_timeout_seconds": "200",
    "RAY_health_check_timeout_ms": "60000",
    "RAY_health_check_period_ms": "500",
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    "RAY_enable_metrics_collection": "0",
}
_OPTIONS = (
    "--block",
    "--disable-usage-stats",
    "--include-log-monitor=false",
    "--node-ip-address=127.0.0.1",
    "--num-gpus=0",
    '--resources={"TPU": 0}',
    f"--object-store-memory={80 << 20}",
)
_HEAD = ("--head", "--port=6379", "--include-dashboard=false", "--no-monitor")
_HIDE_AND_RUN = 'mount -t tmpfs none "$0" && exec "$@"'


def offline_command(*words):
    """Whatever these words start ends when they do."""
    return offline.command(*_OWN_PROCESSES, *words)


def environment():
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(32).hex()}
    return offline.environment() | _SETTINGS | token


def wait_until(condition, limit_s=200):
    deadline = time.monotonic() + limit_s
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Node:
    def __init__(self, folder, home, options):
        self.temporary, self.log = folder / "tmp", folder / "log"
        self.temporary.mkdir(parents=True)
        self.cache = folder / "cache"
        self.cache.mkdir()
        own = {"TMPDIR": str(self.temporary), "TCSEXAM_CACHE": str(self.cache)}
        start = (sys.executable, "-u", "-m", "ray.scripts.scripts", "start", *_OPTIONS, *options)
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                [*_OWN_PROCESSES, "sh", "-c", _HIDE_AND_RUN, home, *start],
                env=os.environ | own,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def is_alive(self):
        return self._process.poll() is None

    def has_started_or_ended(self):
        return not self.is_alive() or "Ray runtime started" in self.log.read_text()

    def kill(self):
        self._process.kill()
        self._process.wait()


@contextmanager
def node_starter(home, cores_each=1):
    """A function that starts the head, and after that another node."""
    assert offline.is_offline(), "Ray looks for a cloud when it starts"
    with ExitStack() as cleanup:
        # Ray's sockets need a short path.
        root = Path(cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        started = []

        def start(memory_mb=NODE_MEMORY_MB):
            options = [f"--address={ADDRESS}"] if started else [*_HEAD, f"--temp-dir={root}/ray"]
            options += [f"--num-cpus={cores_each}", f"--memory={memory_mb << 20}"]
            # Ray gives a node 30 s to start, which a loaded machine may not manage at once.
            for _ in range(3):
                node = Node(Path(tempfile.mkdtemp(dir=root)), home, options)
                cleanup.callback(node.kill)
                wait_until(node.has_started_or_ended)
                if node.is_alive():
                    started.append(node)
                    return node
                assert "timed out during startup" in node.log.read_text(), node.log.read_text()
            raise TimeoutError(node.log.read_text())

        yield start


@contextmanager
def two_nodes(home, cores_each):
    with node_starter(home, cores_each) as start:
        yield start(), start()
