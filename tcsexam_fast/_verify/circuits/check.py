"""The public function `cec`."""

import contextlib
import functools
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tcsexam_fast import _native
from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike, Source
from tcsexam_fast._host import hardware
from tcsexam_fast._native import Cancellation, Control

from .outside import solve_in_child
from .pairs import PortMatch, read_pair
from .result import CecResult, CecStatistics, ProverStatistics
from .verify_proof import PARTS_FILE, PROOF_FILE

_CERTIFICATE_FILES = ("miter.cnf", PROOF_FILE)
_BEYOND_LRAT = ("algebra", "diagrams", "ripple", "exhaustive")
# For trying whether LRAT alone serves: about half a second, more for large circuits, and a multiple
# of the first proof's work, in so far as sweeping found that proof.
_LRAT_WORK = 40_000_000
_LRAT_WORK_PER_GATE = 100
_LRAT_WORK_FACTOR = 2


def cec(
    a: Source,
    b: Source,
    *,
    threads: int | None = None,
    timeout: float | None = None,
    proof: PathLike | None = None,
    lrat_only: bool = False,
    budget: float = 1.0,
    match: PortMatch = "auto",
    memory_mb: float | None = None,
    cancel: Cancellation | None = None,
) -> CecResult:
    """Decide whether two circuits, in AIGER, BLIF, BENCH or Verilog, compute the same function.

    The result is undecided when `budget`, `timeout` (seconds) or `memory_mb` (by default the
    host's) runs out. If the circuits are equivalent, the folder `proof` gets a certificate; if not,
    it is left without one. `lrat_only` does without the provers whose steps are no LRAT.
    Raises InputError for a bad file or option, and Cancelled.
    """
    for name, value in {"timeout": timeout, "budget": budget, "memory_mb": memory_mb}.items():
        require_positive(name, value)
    if lrat_only and proof is None:
        raise InputError("lrat_only needs a folder for the proof")
    control = Control(budget, hardware.thread_count(threads), timeout, cancel)
    memory_bytes = int(
        min(memory_mb or hardware.memory_mb(), hardware.memory_mb()) * hardware.MEGABYTE
    )

    started = time.perf_counter()
    pair = read_pair(a, b, match)
    reading_s = time.perf_counter() - started

    outside = functools.partial(solve_in_child, control=control, memory_bytes=memory_bytes)
    compare = functools.partial(
        _native.compare_circuits, pair.a, pair.b, control, memory_bytes, outside
    )
    if proof is None:
        found = compare([])
    else:
        found = _certify(functools.partial(compare, without=set(_BEYOND_LRAT * lrat_only)), proof)
        is_equivalent = found["status"] == "equivalent"
        if found["has_parts"]:
            found = _as_lrat(compare, found, Path(proof))
        found["certificate"] = (
            ("parts" if found["has_parts"] else "lrat") if is_equivalent else None
        )
    del found["has_parts"]
    counts = found.pop("statistics")
    provers = tuple(ProverStatistics(**prover) for prover in counts.pop("provers"))
    statistics = CecStatistics(reading_s=reading_s, provers=provers, **counts)
    names = (pair.a.input_names or pair.b.input_names) if found["status"] == "different" else ()
    return CecResult(
        match="name" if pair.is_by_name else "position",
        statistics=statistics,
        compared=pair.summary,
        input_names=tuple(names),
        **found,
    )


def _certify(compare: Callable[[list[int]], dict[str, Any]], folder: PathLike) -> dict[str, Any]:
    """Lets `compare` write to the certificate's files, which stay only after an equivalence."""
    with contextlib.ExitStack() as closing, contextlib.ExitStack() as removal:
        descriptors = []
        try:
            os.makedirs(folder, exist_ok=True)
            Path(folder, PARTS_FILE).unlink(missing_ok=True)
            for name in _CERTIFICATE_FILES:
                path = Path(folder, name)
                descriptors.append(closing.enter_context(path.open("wb")).fileno())
                removal.callback(path.unlink, missing_ok=True)
            found = compare(descriptors)
            if found["has_parts"]:
                Path(folder, PROOF_FILE).rename(Path(folder, PARTS_FILE))
        except (OSError, TypeError, ValueError) as error:
            raise InputError(f"cannot write a certificate to {folder}: {error}") from None
        if found["status"] == "equivalent":
            removal.pop_all()
    return found


def _as_lrat(
    compare: Callable[..., dict[str, Any]], found: dict[str, Any], folder: Path
) -> dict[str, Any]:
    """Other checkers take only LRAT, so a proof in parts gives way to one that is soon found."""
    counts = found["statistics"]
    removed = {prover["name"]: prover["gates_removed"] for prover in counts["provers"]}
    swept = counts["work"] * removed["sweep"] // max(1, sum(removed.values()))
    work = _LRAT_WORK + _LRAT_WORK_PER_GATE * counts["gates"] + _LRAT_WORK_FACTOR * swept
    again = functools.partial(compare, without={*_BEYOND_LRAT, "outside"}, work_limit=work)
    with (
        contextlib.suppress(OSError, InputError),
        tempfile.TemporaryDirectory(prefix=".lrat-", dir=folder) as draft,
    ):
        if (plain := _certify(again, draft))["status"] == "equivalent":
            Path(draft, PROOF_FILE).rename(folder / PROOF_FILE)
            (folder / PARTS_FILE).unlink()
            return plain
    return found
