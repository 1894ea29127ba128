"""Benchmarks find their data and peers as the tests do, and save their ratios for the chart."""

import json
from pathlib import Path

import pytest

from tcsexam_fast._bench.ceilings import measure_ceilings
from tcsexam_fast._host.hardware import description
from tests.conftest import need_program, private_cache, shared_data

__all__ = ["need_program", "private_cache", "shared_data"]

RATIOS = Path(__file__).resolve().parents[1] / ".benchmarks" / "ratios.jsonl"
CEILING_SECONDS = 0.3


@pytest.fixture(scope="session")
def save_ratio():
    """Appends a line for scripts/draw_performance.py, which takes the last one of each case.

    `speed_up` is the peer's time over ours. `of_ceiling` is the time of the bare job that a check
    cannot do without, over ours.
    """
    host = description()

    def save(job, peer, case, speed_up, of_ceiling=None):
        fields = {"job": job, "peer": peer, "case": case, "speed_up": speed_up}
        fields |= {"of_ceiling": of_ceiling, "host": f"{host['processor']}, {host['cores']} cores"}
        RATIOS.parent.mkdir(exist_ok=True)
        with RATIOS.open("a") as file:
            print(json.dumps(fields), file=file)

    return save


@pytest.fixture(scope="session")
def ceilings(tmp_path_factory):
    """The rates of the bare jobs that `bench` prints, by name."""
    found = measure_ceilings(tmp_path_factory.mktemp("ceilings"), CEILING_SECONDS)
    return {ceiling.name: ceiling.rate for ceiling in found}
