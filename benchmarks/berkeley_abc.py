"""Times Berkeley ABC on a pair of circuits, in the fastest of its modes that proves them equal."""

import subprocess
import time
from typing import NamedTuple

MODES = ("&cec -y", "&cec -x", "cec -n", "&cec", "&cec -t")
SIMULATION_MODE = "&cec -t"
MAX_SIMULATED_INPUTS = 32
START_UP_RUNS = 10
# Both sides take the best of a few runs where a run is short.
SHORT_RUN_S = 1.0
SHORT_RUN_REPEATS = 3
# Noise does not make a run so many times slower, so such a mode gets no second run.
HOPELESS = 1.5
JITTER_S = 0.02


class Timing(NamedTuple):
    seconds: float
    mode: str


def _budget_s(best, limit_s):
    if best is None:
        return limit_s
    return best.seconds if best.seconds >= SHORT_RUN_S else HOPELESS * best.seconds + JITTER_S


class Abc:
    def __init__(self, program):
        self._program = program
        self.start_up_s = min(self._run("quit")[0] for _ in range(START_UP_RUNS))
        self.version = self._run("version")[1].strip()

    def fastest(self, a, b, limit_s, first_mode=None):
        """The best Timing, less start-up, or None if no mode decides within the limit.

        A mode is stopped once it can no longer win: when it has taken longer than the best so far,
        or, where runs are repeated, much longer.
        """
        with open(a, "rb") as file:
            num_inputs = int(file.readline().split()[2])
        best = None
        for mode in sorted(MODES, key=lambda mode: mode != first_mode):
            if mode == SIMULATION_MODE and num_inputs > MAX_SIMULATED_INPUTS:
                continue
            for _ in range(SHORT_RUN_REPEATS):
                timing = self._time(mode, a, b, _budget_s(best, limit_s))
                if timing is None:
                    break
                best = min(best or timing, timing)
                if best.seconds >= SHORT_RUN_S:
                    break
        return best

    def _time(self, mode, a, b, budget_s):
        seconds, output = self._run(f'{mode} "{a}" "{b}"', budget_s + self.start_up_s)
        if "Networks are equivalent" not in output:
            return None
        return Timing(max(0.0, seconds - self.start_up_s), mode)

    def _run(self, command, timeout_s=None):
        """The wall time and the output, which is empty if the run had to be stopped."""
        start = time.perf_counter()
        try:
            output = subprocess.run(
                [self._program, "-q", command], capture_output=True, text=True, timeout=timeout_s
            ).stdout
        except subprocess.TimeoutExpired:
            output = ""
        return time.perf_counter() - start, output
