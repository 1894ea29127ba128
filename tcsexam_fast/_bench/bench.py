"""The public function `bench`."""

import difflib
import os
import tempfile
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from tcsexam_fast._base.errors import InputError, JudgeError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.progress import progress_bar
from tcsexam_fast._host import hardware
from tcsexam_fast._host.scratch import scratch_folder
from tcsexam_fast._native import use_avx2

from .ceilings import measure_ceilings
from .loads import Load, Unavailable, Verifier, all_verifiers, solver_verifier
from .results import Bench, Ceiling, Throughput
from .timing import rate


def bench(
    names: PathLike | Iterable[PathLike] = (),
    *,
    threads: int | None = None,
    seconds: float = 0.3,
    progress: bool = False,
) -> Bench:
    """Measure verifiers on generated inputs, on one thread and on `threads`, for `seconds` each.

    A name is a verifier's, a group's, or the folder of a solver task. Without any, all are
    measured. Raises JudgeError if a verifier gives a wrong verdict.
    """
    require_positive("seconds", seconds)
    num_threads = hardware.thread_count(threads)
    chosen = _select([names] if isinstance(names, str | os.PathLike) else names)
    found = []
    with scratch_folder() as scratch, progress_bar("bench", len(chosen), progress) as step:
        ceilings = {each.name: each for each in measure_ceilings(scratch, seconds)}
        for verifier in chosen:
            try:
                with (
                    tempfile.TemporaryDirectory(dir=scratch) as folder,
                    verifier.load(Path(folder)) as load,
                ):
                    found.append(_measure(verifier, load, ceilings, num_threads, seconds))
            except Unavailable as problem:
                found.append(Throughput(verifier.name, verifier.group, problem=str(problem)))
            except JudgeError as error:
                raise JudgeError(f"{verifier.name}: {error}") from error
            step()
    host = hardware.description()
    return Bench(
        verifiers=tuple(found),
        ceilings=tuple(ceilings.values()),
        threads=num_threads,
        system=str(host["system"]),
        processor=str(host["processor"]),
        avx2=use_avx2(),
    )


def _select(names: Iterable[PathLike]) -> list[Verifier]:
    verifiers = list(all_verifiers())
    chosen = []
    for name in names:
        if matches := [each for each in verifiers if name in (each.name, each.group)]:
            chosen += [each for each in matches if each not in chosen]
        elif os.path.isdir(name):
            chosen.append(solver_verifier(os.fspath(name)))
        else:
            raise InputError(_unknown_name_message(os.fspath(name), verifiers))
    return chosen or verifiers


def _unknown_name_message(name: str, verifiers: list[Verifier]) -> str:
    groups = dict.fromkeys(each.group for each in verifiers)
    names = [each.name for each in verifiers]
    near = [known for known in names if known.startswith(name)]
    near = near or difflib.get_close_matches(name, [*names, *groups])
    advice = f"name a solver task, a family, or one of: {', '.join(groups)}"
    if near:
        advice = f"did you mean {' or '.join(near[:3])}?"
    return f"unknown verifier {name!r}; {advice}"


def _measure(
    verifier: Verifier, load: Load, ceilings: Mapping[str, Ceiling], threads: int, seconds: float
) -> Throughput:
    calls_per_s = rate(load.work, seconds)
    gain = None
    if threads > 1 and load.spread:
        gain = rate(partial(load.spread, threads), seconds) / calls_per_s
    elif threads > 1:
        gain = rate(load.work, seconds, threads) / calls_per_s
    checks_per_s = calls_per_s * load.checks
    ceiling = ceilings[load.ceiling] if load.ceiling else None
    return Throughput(
        verifier.name,
        verifier.group,
        input_bytes=load.input_bytes,
        checks_per_s=checks_per_s,
        mb_per_s=load.input_bytes and checks_per_s * load.input_bytes / 1e6,
        gain=gain,
        gain_per_thread=gain and gain / threads,
        ceiling=load.ceiling,
        share_of_ceiling=checks_per_s * load.ceiling_units / ceiling.rate if ceiling else None,
    )
