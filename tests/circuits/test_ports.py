"""Which ports of two circuits correspond, and what the verdict says of it."""

from pathlib import Path

import pytest

from tcsexam_fast import InputError, cec, check, verify_proof
from tcsexam_fast._cli import main
from tests.solver.kit import text

RELEASED = Path(__file__).with_name("released")


def and_not(listed, used, output="f"):
    return text(f".inputs {listed} / .outputs {output} / .names {used} {output} / 10 1 / .end")


def test_the_same_names_in_another_order_match_by_name():
    first = and_not("x y", "x y")
    assert cec(first, and_not("y x", "x y")).equivalent
    result = cec(first, and_not("y x", "y x"))
    assert (result.status, result.match, result.input_names) == ("different", "name", ("x", "y"))
    assert result.compared == "2 inputs and 1 output, matched by name"
    assert cec(first, and_not("y x", "y x"), match="position").equivalent


def test_other_names_match_by_position():
    first = and_not("x y", "x y")
    result = cec(first, and_not("p q", "p q"))
    assert result.equivalent and result.compared == "2 inputs and 1 output, matched by position"
    result = cec(first, and_not("y x", "y x", "g"))
    assert result.match == "position"
    assert "although 'y' is input 1 of the first circuit and input 0 of" in result.compared


def test_the_command_names_the_inputs_of_a_counterexample(tmp_path, capsys):
    (tmp_path / "a").write_bytes(b"aag 2 2 0 1 0\n2\n4\n0\n")
    (tmp_path / "b").write_bytes(and_not("x y", "x y"))
    assert main(["cec", str(tmp_path / "a"), str(tmp_path / "b")]) == 1
    assert "counterexample by name: x=1 y=0\n" in capsys.readouterr().out


def test_latches_match_by_name_or_else_by_position():
    def shift(latches):
        return text(f".inputs a / .outputs a / {latches} / .end")

    first = shift(".latch a p / .latch p q")
    assert cec(first, shift(".latch p q 1 / .latch a p")).equivalent
    result = cec(first, shift(".latch a r / .latch r s"))
    assert result.equivalent and "2 latches cut into ports and matched by pos" in result.compared
    assert cec(first, shift(".latch a p / .latch a q")).reason == "output 2 ('q (next)') differs"
    with pytest.raises(InputError, match="the numbers of latches differ"):
        cec(first, shift(".latch a p"))


def test_a_model_without_its_end_is_pointed_out():
    whole = and_not("x y", "x y")
    assert "second circuit lacks '.end'" in cec(whole, whole.removesuffix(b".end\n")).compared


def test_aig_minimize_matches_by_position_and_has_no_latches():
    answer = text("aag 3 2 0 1 1 / 2 / 4 / 6 / 6 2 5 / i0 y / i1 x / o0 f")
    assert check("aig-minimize", and_not("x y", "x y"), answer).value == 1
    verdict = check("aig-minimize", text(".inputs a / .outputs q / .latch a q"), answer)
    assert verdict.status == "judge_failed" and "has latches" in verdict.reason


def test_a_certificate_by_position_from_the_first_release_still_verifies():
    pair = RELEASED / "a.blif", RELEASED / "b.blif"
    verdict = verify_proof(*pair, RELEASED)
    assert verdict.ok and "matched by position, although 'y' is input 1" in verdict.reason
    assert verify_proof(*pair, RELEASED, match="name").status == "invalid"
