"""The function, the command and the grader, as a user meets them."""

import gzip
import json

import pytest

from tcsexam_fast import InputError, cec, check
from tcsexam_fast._cli import main
from tests.cec.pairs import commuted, high_halves
from tests.circuits.plain import binary

# x and not y; the same with the inputs listed in the other order; x or y.
AND_NOT = b"aag 3 2 0 1 1\n2\n4\n6\n6 2 5\ni0 x\ni1 y\no0 out\n"
REORDERED = b".model m\n.inputs y x\n.outputs out\n.names x y out\n10 1\n.end\n"
OR = b"aag 3 2 0 1 1\n2\n4\n7\n6 3 5\n"
WITH_IDLE_GATES = b"aag 5 2 0 1 3\n2\n4\n6\n6 2 5\n8 2 5\n10 2 4\n"


@pytest.fixture
def command(tmp_path, capsys):
    def run(a, b, *flags):
        (tmp_path / "a").write_bytes(a)
        (tmp_path / "b").write_bytes(b)
        status = main(["cec", str(tmp_path / "a"), str(tmp_path / "b"), *flags])
        return status, *capsys.readouterr()

    return run


def test_ports_match_by_position_or_by_name():
    by_position = cec(AND_NOT, REORDERED, match="position")
    assert (by_position.status, by_position.match) == ("different", "position")
    by_name = cec(gzip.compress(AND_NOT), REORDERED, match="name")
    assert (by_name.status, by_name.match) == ("equivalent", "name")
    assert (by_name.output, by_name.counterexample, by_name.open_outputs) == (None, None, ())


def test_only_an_equivalence_is_true():
    assert cec(AND_NOT, AND_NOT)
    assert not cec(AND_NOT, OR)


@pytest.mark.parametrize(
    ("b", "options", "message"),
    [
        (b"aag 1 1 0 1 0\n2\n2\n", {}, "input"),
        (b"aag 2 2 0 0 0\n2\n4\n", {}, "output"),
        (b"aag 3 2 1 1 0\n2\n4\n6 2\n6\n", {}, "latch"),
        (AND_NOT[:18], {}, "second circuit"),
        ("no/such/file.aig", {}, "cannot read"),
        (OR, {"match": "name"}, "name"),
        (OR, {"match": "order"}, "match must be"),
        (OR, {"threads": 0}, "threads must be"),
        (OR, {"timeout": -1}, "timeout must be"),
        (OR, {"budget": float("nan")}, "budget must be"),
        (OR, {"memory_mb": 0}, "memory_mb must be"),
        (OR, {"proof": __file__}, "cannot write a certificate"),
    ],
)
def test_bad_input(b, options, message):
    with pytest.raises(InputError, match=message):
        cec(AND_NOT, b, **options)


def test_a_full_disk_leaves_no_half_certificate(tmp_path):
    (tmp_path / "proof.lrat").symlink_to("/dev/full")
    circuit = b"aag 1 1 0 1 0\n2\n2\n"
    with pytest.raises(InputError, match=r"cannot write a certificate.*No space"):
        cec(circuit, circuit, proof=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_largest_budget_changes_nothing():
    assert cec(*map(binary, commuted(5, copies=5)), budget=1e300).equivalent


def test_the_command_reports_an_equivalence(command, tmp_path):
    folder = tmp_path / "new" / "folder"
    status, out, _ = command(
        AND_NOT, REORDERED, "--match=name", f"--proof={folder}", "--statistics"
    )
    assert status == 0
    assert out.startswith("equivalent: every output is proved equal (ports matched by name)")
    assert "sweeping_s" in out
    assert sorted(path.name for path in folder.iterdir()) == ["miter.cnf", "proof.lrat"]


def test_the_command_reports_a_difference(command):
    status, out, _ = command(AND_NOT, OR)
    assert status == 1
    assert out.startswith("different: output 0 ('out') differs")
    status, out, _ = command(AND_NOT, OR, "--json")
    fields = json.loads(out)
    assert (status, fields["status"], fields["output"]) == (1, "different", 0)
    assert fields["counterexample"] in ("01", "11")


def test_the_command_reports_no_verdict_and_bad_input(command):
    status, out, _ = command(*map(binary, high_halves(28)), "--timeout=0.05", "--json")
    assert (status, json.loads(out)["status"]) == (3, "undecided")
    status, out, err = command(AND_NOT, b"aig")
    assert (status, out) == (2, "")
    assert err.startswith("error: ")


def test_the_grader_counts_idle_gates_too():
    verdict = check("aig-minimize", AND_NOT, WITH_IDLE_GATES)
    assert (verdict.status, verdict.value) == ("ok", 3)


def test_the_grader_names_the_inputs_of_a_wrong_answer():
    verdict = check("aig-minimize", AND_NOT, b"aag 2 2 0 1 0\n2\n4\n2\n")
    assert verdict.status == "invalid"
    assert "output 0 ('out') differs from the instance's on the inputs 11" in verdict.reason


def test_inputs_that_nothing_reads_cost_no_tables():
    last = b"aig 1000000 1000000 0 1 0\n2000000\n"
    assert cec(last, last, memory_mb=10).equivalent
    result = cec(last, b"aig 1000000 1000000 0 1 0\n0\n", memory_mb=10)
    assert result.counterexample == "0" * 999_999 + "1"
