"""Calls from many threads and from asyncio."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tcsexam_fast import Cancellation, Cancelled, check, load_instance
from tests.cli import ROOT
from tests.core import calls


def test_every_call_from_threads_at_once(toy):
    work = calls.every_call(toy) * 2
    with ThreadPoolExecutor(len(work)) as pool:
        for future in [pool.submit(call) for call in work]:
            future.result()


def test_threads_share_an_instance():
    instance = load_instance(calls.TASK, calls.INSTANCE)
    counts = range(2, 400)
    with ThreadPoolExecutor(8) as pool:
        verdicts = pool.map(lambda n: check(calls.TASK, instance, b"%d 1 1 2" % n), counts)
    assert [verdict.value for verdict in verdicts] == list(counts)


def test_every_call_within_an_event_loop_and_beside_it(toy):
    arguments, work = calls.toy_arguments(toy), calls.every_call(toy)

    async def main():
        beside = asyncio.gather(*map(asyncio.to_thread, work))
        await asyncio.sleep(0)
        for call in calls.CHECKS:
            call()
        calls.grade(*arguments)
        await beside

    asyncio.run(main())


def test_a_cancelled_task_can_end_its_grading(toy):
    toy.anchors()
    cancel = Cancellation()

    async def main():
        grading = asyncio.to_thread(toy.grade, toy.script("sleep 1000"), cancel=cancel)
        task = asyncio.ensure_future(grading)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.shield(task), 0.3)
        cancel.cancel()
        await task

    with pytest.raises(Cancelled):
        asyncio.run(main())


EXIT_BESIDE_DAEMONS = """
import threading
from tests.core import calls

def repeat(call, warm):
    while True:
        call()
        warm.set()

for call in calls.CHECKS:
    warm = threading.Event()
    threading.Thread(target=repeat, args=(call, warm), daemon=True).start()
    warm.wait(60)
"""


def test_a_program_may_exit_while_daemon_threads_check():
    done = subprocess.run(
        [sys.executable, "-c", EXIT_BESIDE_DAEMONS], cwd=ROOT, capture_output=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, b"")
