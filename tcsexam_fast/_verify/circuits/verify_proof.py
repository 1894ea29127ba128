"""`verify_proof`: checks a certificate of equivalence without trusting whoever made it."""

import os
from pathlib import Path

from tcsexam_fast._base import files
from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike, Source
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._host import hardware
from tcsexam_fast._native import (
    AlignedPair,
    Cancellation,
    Control,
    Rejection,
    Undecided,
    check_proof,
)

from .pairs import PortMatch, align, read_texts

PROOF_FILE = "proof.lrat"
PARTS_FILE = "proof.parts"


def verify_proof(
    a: Source,
    b: Source,
    folder: PathLike,
    *,
    match: PortMatch = "auto",
    cancel: Cancellation | None = None,
) -> Verdict:
    """Check that the proof in `folder` shows the circuits `a` and `b` to be equivalent.

    The miter is encoded afresh, and the folder's `miter.cnf` is not read. The status is `ok`, with
    the number of derived clauses as the value, or `invalid`, which does not mean that the circuits
    differ, or `undecided` past a limit. A broken circuit or a missing file raises InputError.
    """
    texts = read_texts(a, b)
    pair = align(texts, match)
    path = _proof_path(folder)
    verdict = _verify(pair, path, cancel)
    if verdict.status == "invalid" and match == "auto" and pair.is_reordered:
        # A certificate does not record how ports were matched, and older ones are by position.
        by_position = _verify(align(texts, "position"), path, cancel)
        return verdict if by_position.status == "invalid" else by_position
    return verdict


def _verify(pair: AlignedPair, path: Path, cancel: Cancellation | None) -> Verdict:
    try:
        with path.open("rb") as file:
            read = files.unpacking_reader(file, str(path))
            control = Control(threads=hardware.thread_count(None), cancel=cancel)
            has_parts = path.name.startswith(PARTS_FILE)
            steps = check_proof(
                pair.a, pair.b, os.fsencode(path), read, control, has_parts=has_parts
            )
    except OSError as error:
        raise InputError(f"cannot read the proof {str(path)!r}: {error.strerror}") from None
    except Rejection as error:
        return Verdict("invalid", reason=str(error))
    except Undecided as error:
        return Verdict("undecided", reason=str(error))
    except MemoryError:
        return Verdict("undecided", reason="the proof's clauses do not fit into memory")
    return Verdict("ok", steps, f"the circuits are equivalent, with {pair.summary}")


def _proof_path(folder: PathLike) -> Path:
    if not files.is_path(folder) or not os.path.isdir(folder):
        raise InputError(
            f"{str(folder)[:200]!r} is no folder; name the one that holds {PROOF_FILE}"
        )
    names, suffixes = (PROOF_FILE, PARTS_FILE), ("", *files.COMPRESSED_SUFFIXES)
    paths = [Path(folder, name + suffix) for suffix in suffixes for name in names]
    return next(filter(os.path.exists, paths), paths[0])
