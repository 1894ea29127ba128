"""A user's program. It is not run: scripts/check_types.py checks it with mypy, strictly.

Each `type: ignore` marks a mistake that the types must catch, and is an error where they do not.
"""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, assert_type

import numpy as np

import tcsexam_fast as tf


def checks(path: Path) -> None:
    instance = assert_type(tf.load_instance("bpp-bpplib", path), tf.Instance)
    verdict = assert_type(tf.check("bpp-bpplib", instance, b"2 1 1 2"), tf.Verdict)
    assert_type(verdict.value, int | float | None)
    assert_type(tf.check("capset", np.zeros((1, 3)), params={"dimension": 3}).ok, bool)
    assert_type(tf.check("capset", [[0, 1]]).culprit, tuple[int, ...] | None)
    assert_type(tf.check_many("bpp-bpplib", path, [b"", path, "file"]), list[tf.Verdict])
    assert_type(tf.check_batch([{"task": "capset"}]), Iterator[tuple[Any, tf.Verdict]])
    assert_type(tf.cec(path, b"").status, Literal["equivalent", "different", "undecided"])
    assert_type(tf.tasks(), tuple[tf.TaskInfo, ...])
    assert_type(tf.tasks("capset").statement, str)


async def gradings(source: bytes) -> None:
    cancel = tf.Cancellation()
    grading = await asyncio.to_thread(tf.grade, "bpp-bpplib", source, cancel=cancel)
    assert_type(grading.reward, float | None)
    assert_type(grading.records[0], tf.Record)
    assert_type(tf.grade_many("bpp-bpplib", [source], count=3)[0].feedback, str)
    assert_type(cancel.cancelled, bool)


def mistakes(verdict: tf.Verdict, grading: tf.Grading) -> None:
    tf.chekc("capset", b"")  # type: ignore[attr-defined]
    tf.check("bpp-bpplib", b"", 2)  # type: ignore[arg-type]
    tf.grade("bpp-bpplib", "baseline", timelimit=2)  # type: ignore[call-arg]
    tf.grade_many("bpp-bpplib", [b""], difficulty="brutal")  # type: ignore[arg-type]
    verdict.value = 1  # type: ignore[misc]
    print(verdict.status == "okay")  # type: ignore[comparison-overlap]
    print(2 * grading.reward)  # type: ignore[operator]
