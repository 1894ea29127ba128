"""Runs the command line in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "tcsexam_fast"]


def environment():
    return os.environ | {"PYTHONPATH": str(ROOT)}


def run_command(*words, prefix=(), **options):
    done = subprocess.run(
        [*prefix, *COMMAND, *map(str, words)],
        capture_output=True,
        text=True,
        env=environment(),
        timeout=300,
        **options,
    )
    assert "Traceback" not in done.stderr
    return done


def start_command(*words, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        [*COMMAND, *map(str, words)], text=True, env=environment(), **(pipes | options)
    )
