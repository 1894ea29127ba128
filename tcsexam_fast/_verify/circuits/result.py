"""What `cec` returns."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class ProverStatistics:
    """What one prover was given, and what it achieved."""

    name: str
    turns: int
    work: int
    gates_removed: int
    seconds: float


@dataclass(frozen=True, slots=True)
class CecStatistics:
    """Where the work went. Times are wall seconds. Counts are the same on any number of threads."""

    gates: int
    gates_after_hashing: int
    gates_left: int
    sweeps: int
    patterns: int
    window_merges: int
    sat_merges: int
    sat_refutations: int
    sat_failures: int
    conflicts: int
    sat_splits: int
    exhaustive_proofs: int
    proof_steps: int
    work: int
    critical_work: int
    reading_s: float
    hashing_s: float
    simulation_s: float
    sweeping_s: float
    sat_s: float
    exhaustive_s: float
    outside_solver_s: float
    proof_writing_s: float
    provers: tuple[ProverStatistics, ...]


@dataclass(frozen=True, slots=True)
class CecResult:
    """The verdict on two circuits. Ports are counted from 0, in the order of the first circuit."""

    status: Literal["equivalent", "different", "undecided"]
    output: int | None
    """If different: the first output that differs on the counterexample."""
    counterexample: str | None
    """If different: a 0 or 1 for each input, input 0 first."""
    open_outputs: tuple[int, ...]
    """If undecided: the outputs that are not proved equal."""
    reason: str
    match: Literal["position", "name"]
    statistics: CecStatistics
    compared: str
    """What was read: the numbers of ports and latches, and how they were matched."""
    input_names: tuple[str, ...]
    """If different, and a circuit names its ports: the name of each input of the counterexample."""
    certificate: Literal["lrat", "parts"] | None = None
    """The kind of proof that was written."""

    @property
    def equivalent(self) -> bool:
        return self.status == "equivalent"

    def __bool__(self) -> bool:
        """True only for a proved equivalence, so that `if cec(a, b)` cannot mislead."""
        return self.equivalent
