"""Uniformly random doses. Shapes of time 1 always deliver them in the least total time."""

import numpy as np

from tcsexam_fast import Generated

LARGEST_DOSES = (10, 7, 15, 12)


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    doses = rng.integers(LARGEST_DOSES[index % len(LARGEST_DOSES)] + 1, size=(size, size))
    doses[0, 0] = max(1, doses[0, 0])
    table = " |\n".join(", ".join(map(str, row)) for row in doses.tolist())
    instance = f"m = {size};\nn = {size};\n\nIntensity = [|\n{table}\n|];\n"

    longest = doses.max()
    beam_time = np.diff(doses, prepend=0).clip(min=0).sum(axis=1).max()
    longer_shapes = ", 0" * (longest - 1)
    exposures = ", ".join(f"{dose}{longer_shapes}" for dose in doses.ravel().tolist())
    answer = (
        f"N = [{beam_time}{longer_shapes}];\n"
        f"Q = array3d(1..{size}, 1..{size}, 1..{longest}, [{exposures}]);\n"
    )
    return Generated(files=(instance.encode(),), answer=(answer.encode(),))
