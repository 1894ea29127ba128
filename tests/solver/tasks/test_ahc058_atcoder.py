from random import Random

import pytest

from tcsexam_fast import check
from tests.solver.kit import assert_broken, assert_invalid, plain_value, text, value_of

TASK = "ahc058-atcoder"
INSTANCE = text("2 2 5 1 / 2 5 / 1 9 / 3 50")
ACTIONS = ["0 0", "-1", "1 0", "0 0", "-1"]
VALUE = 439232  # 21 apples.


def test_white_space_is_that_of_python():
    for character in ("\r\n", *map(chr, [*range(0x100), *range(0x1FFF, 0x2061), 0x1680, 0x3000])):
        as_line_end = "\n" + character.join(ACTIONS)
        as_blank = "\n".join(ACTIONS).replace(" ", character)
        for answer in (as_line_end.encode(), as_blank.encode()):
            assert check(TASK, INSTANCE, answer).value == plain_value(TASK, [INSTANCE], [answer])


def test_comments_and_what_follows_the_last_turn_are_skipped():
    assert value_of(TASK, INSTANCE, text(" /  # plan / ".join(ACTIONS) + " / 9 9 junk")) == VALUE


def test_one_apple_is_worth_nothing():
    assert value_of(TASK, INSTANCE, b"-1\n" * 5) == 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("0 0 / 1 0 / -1 / -1 / -1", "line 2: the upgrade in turn 2 costs 3, but there are only 2"),
        ("0 0 / -1 / -1 / -1", "found the end of the file, wanted action 5 of 5"),
        ("2 0", "found '2', wanted a level, or -1 to wait (-1 to 1)"),
        ("0 2", "found '2', wanted a machine type (0 to 1)"),
        ("0 / 0", "found the end of the line, wanted a machine type"),
        ("-1 0", "found '0', wanted the end of the line"),
        ("0 0 # first", "found '#', wanted the end of the line"),
        ("0.0 0", "(an integer)"),
    ],
)
def test_each_rule_alone(answer, reason):
    assert_invalid(TASK, INSTANCE, text(answer), reason)


def test_the_game_must_end_with_an_apple():
    assert_invalid(TASK, text("1 1 1 1 / 0 / 1"), b"0 0", "ends with 0 apples")


def test_apples_wrap_as_the_rules_say():
    def play(turns):
        return text(f"1 1 {turns} 1 / {2**62} / 1"), b"0 0" + b"\n-1" * (turns - 1)

    assert_invalid(TASK, *play(2), f"ends with {-(2**63)} apples")
    assert value_of(TASK, *play(5)) == 6_200_000


def test_rich_games_agree_with_the_plain_checker():
    random = Random(0)
    statuses = set()
    for _ in range(150):
        yields = " ".join(str(random.getrandbits(random.randint(1, 62))) for _ in range(2))
        costs = " ".join(str(random.getrandbits(random.choice((3, 30, 62)))) for _ in range(8))
        instance = text(f"2 4 20 {2**62} / {yields} / {costs}")
        answer = text(" / ".join(f"{random.randrange(4)} {random.randrange(2)}" for _ in range(20)))
        verdict = check(TASK, instance, answer)
        assert verdict.value == plain_value(TASK, [instance], [answer]), (instance, answer)
        statuses.add(verdict.status)
    assert statuses == {"ok", "invalid"}


def test_broken_instance():
    assert_broken(TASK, text("2 2 5 1 / 2 5 / 1 9 / 3"), "wanted a cost")
    assert_broken(TASK, text("2000000000 2 5 1"), "machine types (1 to 100)")
