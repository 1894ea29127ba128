"""Runs a function in a forked child."""

import multiprocessing
from contextlib import contextmanager

PATIENCE_S = 120
FORKING = multiprocessing.get_context("fork")


@contextmanager
def forked(work):
    """The child runs beside the block, and must end well after it."""
    child = FORKING.Process(target=work)
    child.start()
    try:
        yield
        child.join(PATIENCE_S)
        assert child.exitcode == 0
    finally:
        child.kill()
        child.join()
