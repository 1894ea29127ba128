"""The limits of docs/limits.md, each passed under caps on memory and time."""

import bz2
import gzip
import lzma
import re

import numpy as np
import pytest

from tcsexam_fast import InputError, cec, check, check_batch, check_many, solver_score, tasks
from tcsexam_fast._base import files
from tcsexam_fast._native import Rejection
from tcsexam_fast._tracks import file_attempt
from tcsexam_fast._verify.constructions.reading import parts
from tcsexam_fast._verify.lean import checking as lean
from tcsexam_fast._verify.lean.lexing import Source
from tests.fuzz.answers import examine_synthesis, seeds
from tests.fuzz.caps import capped
from tests.fuzz.witnesses import npy_header
from tests.solver.kit import text

MB = 1 << 20
BILLIONS = 4_000_000_000


@pytest.fixture(autouse=True)
def caps():
    with capped(memory_mb=400):
        yield


@pytest.fixture
def hollow(tmp_path):
    """A function from a size to a file of that many zeros, which takes no room."""

    def make(size):
        with open(tmp_path / "hollow", "wb") as file:
            file.truncate(size)
        return tmp_path / "hollow"

    return make


def bomb(megabytes, module=gzip):
    return module.compress(bytes(MB)) * megabytes


def sample(task):
    return next((tasks(task).folder / "samples").glob("sample*")).read_bytes()


INSTANCES = [
    ("vc-pace2019", "p td 100000001 0", "100000000"),
    ("vc-pace2019", "p td 2 2000000001", "2000000000"),
    ("maxclique-dimacs", "p edge 100000001 0", "100000000"),
    ("gp-dimacs10", "100000001 0", "100000000"),
    ("hs-pace2025", "p hs 2 2000000001", "2000000000"),
    ("qap-qaplib", "65536", "65535"),
    ("qap-qaplib", f"1 / {10**14 + 1} / 0", str(10**14)),
    ("jsplib-jssp", "100001 1", "100000"),
    ("jsplib-jssp", "100000 21475", "21474"),
    ("ahc058-atcoder", "101 1 1 1", "100"),
    ("ahc058-atcoder", "1 101 1 1", "100"),
    ("ahc058-atcoder", "1 1 1000001 1", "1000000"),
    (
        "curriculum-itc2007",
        "Name: a / Courses: 1 / Rooms: 1 / Days: 2 / Periods_per_day: 513",
        "512",
    ),
    ("radiation-mznchallenge", f"m = {2**24 + 1}; n = 1;", str(2**24)),
    (
        "tsp-tsplib",
        "DIMENSION: 1 / EDGE_WEIGHT_TYPE: EUC_2D / NODE_COORD_SECTION / 1 2e15 0",
        "1e+15",
    ),
    ("maxsat-mse", f"p wcnf {2**30} 0 1", str(2**30 - 1)),
    ("qbf-qbfeval", f"p cnf 1 1 / e {2**30 + 1} 0 / 1 0", str(2**30)),
    ("aig-minimize", "aig 2000000000 2000000000 0 0 0", "100000000"),
    ("aig-minimize", f"aig {2**20 + 1} {2**20 + 1} 0 0 0", str(2**20)),
    ("aig-minimize", f"aag {2**31} 0 0 0 0", str(2**31 - 1)),
    ("aig-minimize", "aag 1 0 0 100000001 0", "100000000"),
    ("logic-syn-iwls2023", "0" * 2**21, "20"),
    ("logic-syn-iwls2023", "01\n" * 10_001, "10000"),
]


@pytest.mark.parametrize(("task", "lines", "limit"), INSTANCES, ids=lambda each: each[:30])
def test_an_instance_past_a_limit_is_refused_with_the_limit(task, lines, limit):
    verdict = check(task, text(lines), b"")
    assert verdict.status == "judge_failed" and verdict.reason.startswith("broken instance")
    assert re.search(rf"(to|is|of|than|most) {re.escape(limit)}", verdict.reason)


@pytest.mark.parametrize(
    ("model", "limit"),
    [
        ("1001", "1000"),
        ("1 / 0 1 / 100001", "100000"),
        ("1 / 0 1 / 1 / 0 0 1 1 0 / 1 / 0 0 / 10000001", "10000000"),
    ],
)
def test_the_limits_of_machine_reassignment(model, limit):
    assert f"to {limit})" in check("mr-roadef2012", (text(model), b"0"), b"").reason


def test_the_limits_of_a_roster():
    def reason(year, after=b"", element=b"%d", count=0):
        more = b"".join(element % number for number in range(2, count))
        instance = sample("nurse-inrc").replace(b"<EndDate>2025", b"<EndDate>%d" % year)
        return check("nurse-inrc", instance.replace(after, after + more, 1), b"").reason

    nurse = b'<Employee ID="%d"><ContractID>full</ContractID></Employee>'
    assert "3660 days" in reason(2036)
    assert "255 shift types" in reason(2025, b"<ShiftTypes>", b'<Shift ID="%d"/>', 257)
    assert f"{2**26} for nurses times days" in reason(2035, b"<Employees>", nurse, 19_000)


def test_the_largest_piece_of_glass():
    batch = text("ITEM_ID;LENGTH_ITEM;WIDTH_ITEM;STACK;SEQUENCE / 0;1000000001;1;0;1")
    files = (batch, *next(seeds("glasscut-roadef2018"))[1:3])
    assert "to 1000000000" in check("glasscut-roadef2018", files, b"").reason


def rows(count, row):
    return (row + "\n").encode() * count


def sparse6(order):
    return b":~~" + bytes(63 + (order >> shift & 63) for shift in range(30, -1, -6))


def cities(count):
    return "\n".join(" ".join("10"[a == b] for b in range(count)) for a in range(count)).encode()


def unlike_fractions(count):
    return [b"1/%d" % (10**900 + index) for index in range(count)]


def tsplib(places):
    head = f"DIMENSION: {len(places)} / EDGE_WEIGHT_TYPE: EUC_2D / NODE_COORD_SECTION"
    return text(head) + b"".join(b"%d %s 0\n" % each for each in enumerate(places, 1))


def graph_code(qubits):
    """All but one generator of a random graph state, whose distance is large."""
    upper = np.triu(np.random.default_rng(0).integers(2, size=(qubits, qubits)), 1)
    checks = np.eye(qubits, dtype=int) + 2 * (upper + upper.T)
    return [checks[1:] ^ checks[0]]


RAMSEY = {"s": 3, "t": 3}
WITNESSES = {
    "vertices": ("ramsey", RAMSEY, lambda: b'{"n": 16385, "edges": []}', "16384"),
    "sparse vertices": ("cage", {}, lambda: sparse6(2**22 + 1), str(2**22)),
    "billions of vertices": ("girth5", {}, lambda: sparse6(BILLIONS), "vertices than the limit"),
    "wires": ("sorting-network", {}, lambda: b"0 64", "64"),
    "qubits": ("quantum-code", {}, lambda: b"X" * 65, "64"),
    "syndromes": ("quantum-code", {}, lambda: graph_code(64), str(2**23)),
    "entries": ("capset", {}, lambda: np.broadcast_to(0, (1, 2**24 + 1, 16)), str(2**28)),
    "covering length": ("covering-code", {"radius": 1}, lambda: b"0" * 41, "40"),
    "covering budget": ("covering-code", {"radius": 1}, lambda: b"0" * 32, "budget"),
    "dimension": ("capset", {}, lambda: b"0" * 33, "32"),
    "order": ("mols", {}, lambda: rows(257, "0 " * 257), "256"),
    "cities": ("tsp-gap", {}, lambda: cities(31), "30"),
    "cities by budget": ("tsp-gap", {}, lambda: cities(27), "budget"),
    "distances": ("tsp-gap", {}, lambda: cities(3).replace(b"1", b"9" * 30, 1), "96 bits"),
    "ties": ("spherical-code", {}, lambda: rows(1500, "0.1 0.2 0.3"), str(2**20)),
    "digits": ("kissing", {}, lambda: b"1 0." + b"1" * 4000, "4000"),
    "digits before an exponent": ("kissing", {}, lambda: b"1 " + b"1" * 5000 + b"e1", "4000"),
    "exponent": ("kissing", {}, lambda: b"1 1e401", "400"),
    "rationals": ("kissing", {}, lambda: b"1e-99 " + b"1 " * 2**21, str(2**21)),
    "denominator": ("kissing", {}, lambda: b" ".join(unlike_fractions(140)), str(2**17)),
    "dimensions": ("tsp-gap", {}, lambda: b'{"points": %a}' % ([[1] * 300] * 256), "2048"),
    "coordinates": ("tsp-gap", {}, lambda: tsplib(unlike_fractions(256)), "2048"),
    "bits in all": ("kissing", {}, lambda: b"0." + b"1" * 3900 + b" 1" * 2**15, str(2**28)),
    "objects": (
        "vdw",
        {"k": 3},
        lambda: npy_header("u1", (2**24 + 1, 1)) + bytes(2**24 + 1),
        str(2**24),
    ),
    "changes of form": ("capset", {}, lambda: b"0\n0 0\n" * (2**21 + 1), str(2**22)),
    "objects of text": ("vdw", {"k": 3}, lambda: rows(2**24 + 1, "01"), str(2**24)),
    "graph lines": ("girth5", {}, lambda: rows(2**24 + 1, "@"), str(2**24)),
    "big integers": ("kissing", {}, lambda: np.tile([1e-99, 1.0], (1, 2, 2**20)), "budget"),
    "TSPLIB": ("tsp-gap", {}, lambda: tsplib([]) + b" " * (4 * MB), str(4 * MB)),
}


@pytest.mark.parametrize("case", WITNESSES)
def test_a_witness_past_a_limit_is_undecided(case):
    family, params, make, limit = WITNESSES[case]
    (verdict,) = check_many(family, make(), params=params, threads=1)
    assert verdict.status == "undecided" and limit in verdict.reason, verdict


def test_a_text_past_its_limit_is_undecided(tmp_path):
    with open(tmp_path / "long.txt", "wb") as file:
        file.truncate(256 * MB + 1)
    assert str(256 * MB) in check("capset", tmp_path / "long.txt").reason


def test_the_limit_on_changes_of_form_holds_for_each_object(monkeypatch):
    monkeypatch.setattr(parts, "MAX_PIECES", 100)
    verdict = check("sorting-network", b"0 1\n0 1 0 1\n" * 51)
    assert verdict.status == "undecided" and "limit of 100" in verdict.reason
    assert check("sorting-network", b"0 1\n" * 1000).ok


MANY_OBJECTS = {
    "text": lambda count: rows(count, "07"),
    "JSON": lambda count: b'{"a": 0}' * count,
    "npy": lambda count: npy_header("u2", (count, 1)) + bytes(2 * count),
}


@pytest.mark.parametrize("form", MANY_OBJECTS)
def test_the_objects_of_a_file_are_not_all_held_at_once(form):
    """Each takes kilobytes while it is read, above all if its reader fails."""
    count, content = 20_000, MANY_OBJECTS[form](20_000)
    check("vdw", b"0", params={"k": 3})
    with capped(memory_mb=40):
        verdicts = check_many("vdw", content, params={"k": 3}, threads=1)
    assert [each.status for each in verdicts] == ["ok" if form == "npy" else "invalid"] * count


def test_one_overlap_spares_the_other_circles_their_big_integers():
    centres = np.broadcast_to(1e-9, (2**21, 2))
    assert check("circles-in-square", centres, params={"radius": 0.1}).culprit == (0, 1)


@pytest.mark.parametrize("dtype", ["u1", "f8", "U1"])
@pytest.mark.parametrize("shape", [(BILLIONS, 1), (BILLIONS, 0), (0, BILLIONS), (99,) * 5 + (0,)])
def test_the_shape_of_an_array_sizes_no_allocation(dtype, shape):
    assert "too large for a file of this size" in check("mols", npy_header(dtype, shape)).reason


def test_files_past_their_size_are_not_read(hollow):
    assert str(16 << 30) in check("bpp-bpplib", hollow((16 << 30) + 1), b"").reason
    assert str(1 << 30) in check("bpp-bpplib", b"1 1 1", hollow((1 << 30) + 1)).reason
    assert str(2 << 30) in check("capset", hollow((2 << 30) + 1)).reason
    assert str(32 * MB) in str(lean._read(hollow(32 * MB + 1)))
    with pytest.raises(InputError, match=str(1 << 30)):
        solver_score(task="t", records="unread", reference=hollow((1 << 30) + 1))
    with pytest.raises(InputError, match=str(16 << 30)):
        cec(*[hollow((16 << 30) + 1)] * 2)


def test_the_size_of_an_attempt(hollow):
    assert "100 files" in file_attempt._refusal([hollow(1)] * 101)
    assert str(1 << 30) in file_attempt._refusal([hollow(512 * MB + 1)] * 2)
    assert file_attempt._refusal([hollow(MB)] * 100) is None


@pytest.mark.parametrize(("task", "megabytes"), [("nurse-inrc", 128), ("sygus-comp", 256)])
def test_documents_past_their_size_are_not_parsed(hollow, task, megabytes):
    with capped(memory_mb=3 * megabytes):
        reason = check(task, hollow(megabytes * MB + 1), b"").reason
    assert f"limit of {megabytes * MB} bytes" in reason


@pytest.mark.parametrize("module", [gzip, lzma, bz2])
def test_a_bomb_is_refused_in_less_memory_than_its_limit(module):
    content = bomb(4096, module)
    with capped(memory_mb=50), pytest.raises(Rejection, match="unpacks to more than the limit"):
        files.read(content, "answer", 55 * MB)


def test_a_bomb_within_the_limit_on_size_is_refused_by_its_growth():
    content = bomb(1024, lzma)
    with capped(memory_mb=60):
        witness = check("capset", content)
        instance = check("bpp-bpplib", content, b"")
        answer = check("bpp-bpplib", b"1 1 1", content)
    for verdict in (witness, instance, answer):
        assert not verdict.ok and "100 times its packed size" in verdict.reason


def test_what_only_looks_like_a_bomb_is_read():
    assert len(files.read(bomb(24), "answer", 24 * MB)) == 24 * MB


DEEP = 100_000
_PROBLEM = b"(set-logic LIA) (synth-fun f () Int) (constraint (= f 1)) (check-synth)"


def test_deep_nesting_needs_no_deep_stack(tmp_path):
    assert "limit of 64" in check("capset", b"[" * DEEP).reason
    assert "limit of 256" in check("nurse-inrc", sample("nurse-inrc"), b"<a>" * DEEP).reason
    assert examine_synthesis(
        _PROBLEM, b"(define-fun f () Int %s1%s)" % (b"(- " * DEEP, b")" * DEEP)
    )
    assert not Source("/-" * DEEP + " -/" * DEEP).code.strip()
    ((_, verdict),) = check_batch([b'{"id": ' + b"[" * DEEP], threads=1)
    assert verdict.reason.startswith("bad request")
    (tmp_path / "task.toml").write_text("a = " + "[" * DEEP)
    with pytest.raises(InputError, match="recursion"):
        tasks(tmp_path)


@pytest.mark.parametrize(
    ("family", "content"),
    [("kissing", b"1 " + b"1" * MB + b"x"), ("tsp-gap", b"\n" * MB + b"1 _SECTION")],
    ids=["digits", "blank lines"],
)
def test_a_long_run_takes_no_quadratic_time(family, content):
    assert re.search("a finite number|limit of 4000", check(family, content).reason)
