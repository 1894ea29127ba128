"""The limits on circuits, certificates and quantified formulas, under caps on memory and time.

Those that take gigabytes to reach are passed in earnest only if TCSEXAM_TEST_LARGE is set.
"""

import itertools
import os

import pytest

from tcsexam_fast import InputError, cec, check, verify_proof
from tcsexam_fast._base import files
from tcsexam_fast._native import Control, Undecided, check_proof
from tests.circuits.plain import read
from tests.fuzz.caps import capped
from tests.solver.kit import text

MB = 1 << 20
GB = 1 << 30
LAST_VARIABLE = 2**30
FORMULA = text("p cnf 1 1 / e 1 0 / 1 0")
TRACE = text("1 1 1 0 0 / 2 1 0 1 0")
WIDTH = 98
WIRE = text(f"aig {WIDTH} {WIDTH} 0 1 0 / 2")
# A lemma with both signs of every input follows from nothing, and takes 800 bytes.
LEMMA = b" ".join(b"%d -%d" % (each, each) for each in range(2, WIDTH + 2))
LEMMA_BYTES = 16 + 4 * 2 * WIDTH


def large(test):
    test.__test__ = "TCSEXAM_TEST_LARGE" in os.environ
    return test


def padded(path, content, size):
    """The rest is a comment of zeros, which takes no room."""
    with open(path, "wb") as file:
        file.write(content + b"c ")
        file.truncate(size)
    return path


def lemmas(count, deleting=False):
    """The pieces of a proof about WIRE and itself, with so many idle lemmas."""
    for first in range(10, 10 + count, 100):
        ids = range(first, min(first + 100, 10 + count))
        yield b"".join(b"%d %s 0 0\n" % (each, LEMMA) for each in ids)
        if deleting:
            yield b"%d d %s 0\n" % (ids[-1], b" ".join(b"%d" % each for each in ids))
    yield b"%d 2 0 4 2 0\n%d 0 4 %d 3 0\n" % (10 + count, 11 + count, 10 + count)


def check_pieces(pieces, *limit):
    wire = read(WIRE)
    return check_proof(wire, wire, b"proof", lambda _: next(pieces, b""), Control(), *limit)


def test_a_variables_number_sizes_no_table():
    last = LAST_VARIABLE - 1
    formula = text(f"p cnf {last} 1 / e {last} 0 / {last} 0")
    by_gate = f"1 1 {last + 1} 0 0 / 2 1 {last} -{last + 1} 0 0 / 3 1 0 1 2 0"
    with capped(memory_mb=20):
        assert check("qbf-qbfeval", formula, text(f"1 1 {last} 0 0 / 2 1 0 1 0")).ok
        assert check("qbf-qbfeval", formula, text(by_gate)).ok


def test_only_the_clauses_that_a_proof_keeps_count():
    with capped(memory_mb=50):
        assert check_pieces(lemmas(MB // LEMMA_BYTES - 1), MB)
        assert check_pieces(lemmas(5 * MB // LEMMA_BYTES, deleting=True), MB)
        with pytest.raises(Undecided, match=f"limit of {MB} bytes"):
            check_pieces(lemmas(MB // LEMMA_BYTES + 2), MB)


def test_a_proof_beyond_the_hosts_memory_is_undecided(tmp_path, monkeypatch):
    pieces = lemmas(2 * GB // LEMMA_BYTES)
    monkeypatch.setattr(files, "unpacking_reader", lambda *_: lambda _: next(pieces, b""))
    (tmp_path / "proof.lrat").touch()
    with capped(memory_mb=20):
        verdict = verify_proof(WIRE, WIRE, tmp_path)
    assert verdict.status == "undecided" and "memory" in verdict.reason


def refusal_of_blif(path, pieces, memory_mb, cpu_s=120):
    with open(path, "wb") as file:
        file.writelines(pieces)
    with capped(memory_mb, cpu_s), pytest.raises(InputError) as refusal:
        cec(path, path)
    path.unlink()
    return str(refusal.value)


def wide_table(name, num_rows):
    """Each row has 1,000 characters that count, and makes 999 gates."""
    yield b".names %s%s\n" % (b"a " * 999, name)
    yield from itertools.repeat(b"1" * 999 + b" 1\n", num_rows)


def test_the_characters_of_a_blif_table(tmp_path):
    pieces = [b".inputs a\n", *wide_table(b"x", 100_001)]
    reason = refusal_of_blif(tmp_path / "a.blif", pieces, 300)
    assert "line 100003: the circuit passes the limit of 100000000 characters" in reason


@large
def test_the_gates_of_blif(tmp_path):
    pieces = [b".inputs a\n", *wide_table(b"x", 60_000), *wide_table(b"y", 40_200)]
    assert "limit of 100000000 gates" in refusal_of_blif(tmp_path / "a.blif", pieces, 2500)


@large
def test_the_outputs_of_blif(tmp_path):
    pieces = [b".inputs a\n", *[b".outputs" + b" a" * 1000 + b"\n"] * 100_001]
    assert "limit of 100000000 outputs" in refusal_of_blif(tmp_path / "a.blif", pieces, 1500)


@large
def test_the_signals_of_blif(tmp_path):
    line = b".inputs" + b"".join(b" @%03d" % each for each in range(1000)) + b"\n"
    pieces = (line.replace(b"@", b"%x" % each) for each in range(100_001))
    reason = refusal_of_blif(tmp_path / "a.blif", pieces, 17_000, cpu_s=400)
    assert "limit of 100000000 signals" in reason


@large
def test_the_clauses_that_a_proof_keeps():
    """The cap also counts room that a table has reserved. Under 7 GB are touched."""
    with capped(10_500, cpu_s=120), pytest.raises(Undecided, match=f"limit of {4 * GB} bytes"):
        check_pieces(lemmas(4 * GB // LEMMA_BYTES + 2))


@large
def test_the_size_of_a_quantified_formula(tmp_path):
    with capped(4500, cpu_s=120):
        assert check("qbf-qbfeval", padded(tmp_path / "f", FORMULA, 4 * GB), TRACE).ok
        verdict = check("qbf-qbfeval", padded(tmp_path / "f", FORMULA, 4 * GB + 1), TRACE)
    assert verdict.status == "judge_failed" and f"limit of {4 * GB} bytes" in verdict.reason


@large
def test_the_size_of_a_trace(tmp_path):
    def verdict(size):
        return check("qbf-qbfeval", FORMULA, (b"s TRUE", padded(tmp_path / "t", TRACE, size)))

    with capped(2500, cpu_s=120):
        assert verdict(2 * GB).ok
        refusal = verdict(2 * GB + 1)
    assert refusal.status == "invalid" and f"limit of {2 * GB} bytes" in refusal.reason
