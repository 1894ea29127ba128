"""Writes arrays of integers as text, fast enough for instances with millions of lines."""

import numpy as np
from numpy.typing import ArrayLike

_CHUNK_NUMBERS = 1 << 16


def rows(table: ArrayLike, prefix: str = "", suffix: str = "") -> bytes:
    """A line for each row of a table, or for each number of a flat array."""
    array = np.asarray(table)
    if array.ndim == 1:
        array = array[:, None]
    line_format = prefix + " ".join(["%d"] * array.shape[1]) + suffix + "\n"
    step = max(1, _CHUNK_NUMBERS // max(1, array.shape[1]))
    chunks = (array[start : start + step] for start in range(0, len(array), step))
    return b"".join(
        (line_format * len(chunk) % tuple(chunk.ravel().tolist())).encode() for chunk in chunks
    )


def line(*words: object) -> bytes:
    return (" ".join(map(str, words)) + "\n").encode()
