"""Runs a command in a network namespace of its own, which has nothing but loopback.

Other packages report usage, look for updates or probe for a cloud when they start. In here none of
that can leave the machine. Run as a script, this file is the first process inside.
"""

import fcntl
import functools
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HARBOR_TELEMETRY": "0",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OTEL_SDK_DISABLED": "true",
    "RAY_USAGE_STATS_ENABLED": "0",
    "WANDB_MODE": "disabled",
}
_SET_INTERFACE_FLAGS = 0x8914
_UP = 1
# The first needs root. The second makes the caller root of a user namespace.
_WAYS = (("unshare", "--net"), ("unshare", "--net", "--map-root-user"))


def is_offline():
    """Whether this process has no interface but loopback."""
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def environment():
    """Ours, without proxies and with every known report turned off."""
    kept = {name: text for name, text in os.environ.items() if not name.lower().endswith("_proxy")}
    return kept | NO_TELEMETRY | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}


def command(*words):
    """These words, to be run offline under one process id. Skips where the host cannot do that."""
    if (prefix := _prefix()) is None:
        import pytest

        pytest.skip("needs `unshare` and the right to make a network namespace")
    return [*prefix, *map(str, words)]


def run(*words, **options):
    """Run a command offline, and fail with its output unless it succeeds."""
    options = {"env": environment(), "timeout": 600} | options
    done = subprocess.run(command(*words), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@functools.cache
def _prefix():
    for way in _WAYS:
        prefix = (*way, sys.executable, "-I", __file__)
        try:
            if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
                return prefix
        except FileNotFoundError:
            break
    return None


if __name__ == "__main__":
    if not is_offline():
        sys.exit("the network namespace has more than loopback")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    os.execvp(sys.argv[1], sys.argv[1:])
