from random import Random

import pytest

from tests.solver.kit import (
    assert_broken,
    assert_invalid,
    generated,
    plain_value,
    published,
    value_of,
)

TASK = "itc2021-sports-timetabling"
# Home team, away team and slot. The venues are HAHAHA, HAAAHH, AHHHAA and AHAHAH.
GAMES = "030 120 201 311 012 232 303 213 024 134 105 325"
ALL_SLOTS = "slots=0;1;2;3;4;5"


def instance(*constraints, mode="P", teams=4):
    """Each constraint is written as `NAME key=value ...`."""
    elements = ""
    for constraint in constraints:
        name, *pairs = constraint.split()
        attributes = {"type": "SOFT", "penalty": 1} | dict(pair.split("=") for pair in pairs)
        listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
        elements += f"\n<{name} {listed}/>"
    team_list = "".join(f'<team id="{team}"/>' for team in range(teams))
    slot_list = "".join(f'<slot id="{slot}"/>' for slot in range(2 * teams - 2))
    return (
        f"<Instance><Structure><Format><gameMode>{mode}</gameMode></Format></Structure>"
        f"<Resources><Teams>{team_list}</Teams><Slots>{slot_list}</Slots></Resources>"
        f"<Constraints><CapacityConstraints>{elements}</CapacityConstraints></Constraints></Instance>"
    ).encode()


def solution(games=GAMES):
    games = games.split() if isinstance(games, str) else games
    matches = (f'<ScheduledMatch home="{h}" away="{a}" slot="{s}"/>\n' for h, a, s in games)
    return f"<Solution><Games>{''.join(matches)}</Games></Solution>".encode()


@pytest.mark.parametrize(
    ("constraint", "deviation"),
    [
        ("CA1 teams=0;0;1; slots=0;2;2;4 mode=H max=1", 3),
        ("CA1 teams=0 slots=0;2 mode=A min=2 max=2", 2),
        ("CA1 teams=0 slots=0;2 mode=H min=4 max=1", 3),
        (f"CA2 teams1=0 teams2=0;1;2 {ALL_SLOTS} mode1=HA mode2=GLOBAL max=1", 3),
        ("CA2 teams1=0 teams2=1;2 slots=0;1;2 mode1=A mode2=GLOBAL max=0", 1),
        ("CA3 teams1=2 teams2=0;1;3 intp=2 mode1=H mode2=SLOTS min=1 max=1", 3),
        ("CA4 teams1=0;1 teams2=2;3 slots=0;4 mode1=H mode2=GLOBAL max=1", 3),
        ("CA4 teams1=0;1 teams2=2;3 slots=0;4 mode1=H mode2=EVERY max=1", 2),
        ("CA4 teams1=0;1 teams2=2;3 slots=0;1 mode1=A mode2=GLOBAL min=5 max=0", 3),
        (f"CA4 teams1=0;1 teams2=0;1 {ALL_SLOTS} mode1=HA mode2=GLOBAL max=0", 2),
        ("GA1 meetings=0,3;0,3;3,0;1,2; slots=0 max=0", 2),
        ("BR1 teams=1;2 slots=0;2;3 mode1=LEQ mode2=HA intp=1", 2),
        (f"BR1 teams=1 {ALL_SLOTS} mode1=LEQ mode2=H intp=0", 1),
        (f"BR2 teams=0;1;2;3 {ALL_SLOTS} homeMode=HA mode2=LEQ intp=2", 4),
        (f"FA2 teams=1;2 {ALL_SLOTS} mode=H intp=0", 2),
        ("FA2 teams=1;2 slots=4 mode=H intp=0", 1),
        ("SE1 teams=0;1;2 mode1=SLOTS min=4", 6),
    ],
)
def test_each_constraint_alone(constraint, deviation):
    penalty = 2**31 - 1
    soft = instance(f"{constraint} penalty={penalty}")
    assert value_of(TASK, soft, solution()) == penalty * deviation
    assert plain_value(TASK, [soft], [solution()]) == penalty * deviation
    reason = f"{constraint[:3]} on line 2 of the instance is missed by {deviation}"
    assert_invalid(TASK, instance(f"{constraint} type=HARD"), solution(), reason)


@pytest.mark.parametrize(
    ("games", "reason"),
    [
        (GAMES[4:], "team 0 never hosts team 3"),
        (GAMES.replace("120", "121"), "line 3: team 2 plays twice in slot 1"),
        (GAMES.replace("303", "033"), "line 7: team 0 hosts team 3 a second time"),
        (GAMES + " 030", "a second time"),
        (GAMES + " 110", "team 1 plays against itself"),
        (GAMES + " 040", "found '4' in 'away' of 'ScheduledMatch', wanted an integer from 0 to 3"),
        (GAMES.replace("325", "326"), "found '6' in 'slot'"),
    ],
)
def test_each_rule_alone(games, reason):
    assert_invalid(TASK, instance(), solution(games), reason)


def test_phases_bind_only_a_phased_season():
    answer = solution("030 120 301 211 012 232 203 313 024 134 105 325")
    assert value_of(TASK, instance(mode="NULL"), answer) == 0
    assert_invalid(TASK, instance(), answer, "wanted once in each half")


@pytest.mark.parametrize("slot", [b"5x", b"5.5", b"", b"-1", b"4294967301"])
def test_ids_are_read_in_full(slot):
    assert_invalid(TASK, instance(), solution().replace(b'"5"', b'"%s"' % slot), "in 'slot'")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"5"', b'" 5.0"'),
        (b"<Games>", b'<MetaData><InstanceName/><ObjectiveValue objective="7"/></MetaData><Games>'),
    ],
)
def test_harmless_spellings(old, new):
    assert value_of(TASK, instance(), solution().replace(old, new)) == 0


def test_random_constraints_in_the_largest_league():
    random = Random(0)
    teams, half = 64, 63
    games = []
    for turn, slot in enumerate(random.sample(range(half), half)):
        for step in range(teams // 2):
            pair = random.sample([(turn + step) % half, (turn - step) % half if step else half], 2)
            games += [(*pair, slot), (*pair[::-1], turn + half)]

    def some(count):
        return ";".join(map(str, [count - 1, *random.sample(range(count), 12)]))

    for venue in ("H", "A", "HA"):
        bounds = f"slots={some(2 * half)} min={random.randrange(9)} max={random.randrange(4)}"
        groups = f"teams1={some(teams)} teams2={some(teams)} mode1={venue} {bounds}"
        single = f"teams={some(teams)} {bounds} intp=2"
        content = instance(
            f"CA1 {single} mode={venue}",
            f"CA2 {groups}",
            f"CA3 {groups} intp=5",
            f"CA4 {groups} mode2=EVERY",
            f"CA4 {groups} mode2=GLOBAL",
            f"BR1 {single} mode2={venue}",
            *(f"{name} {single}" for name in ("BR2", "FA2")),
            f"SE1 teams={some(teams)} min=50",
            teams=teams,
        )
        answer = solution(games)
        assert value_of(TASK, content, answer) == plain_value(TASK, [content], [answer])


def test_a_generated_league_of_real_size_agrees_with_the_plain_checker():
    made = generated(TASK, size=400, index=1)
    assert value_of(TASK, made.files, made.answer) == plain_value(TASK, made.files, made.answer) > 0


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (instance("CA5 teams=0"), "line 2: the constraint 'CA5' is not one of ITC 2021"),
        (instance("BR2 teams=0 slots=1 mode2=EQ intp=1"), "found 'EQ' in 'mode2'"),
        (instance("SE1 teams=0 min=1 teamGroups=0"), "in 'teamGroups'"),
        (instance("SE1 teams=4 min=1"), "found '4' in 'teams'"),
        (instance("CA1 teams=0 slots=1 mode=H"), "lacks the attribute 'max'"),
        (instance(mode="M"), "found 'M' in 'gameMode'"),
        (instance(teams=3), "wanted an even number"),
        (instance(teams=66), "limit of 64 teams"),
        (instance().replace(b'team id="1"', b'team id="0"'), "wanted a new id"),
    ],
)
def test_broken_instance(content, reason):
    assert_broken(TASK, content, reason)


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    for row in rows:
        paths = folder / row["instance"], folder / row["answer"]
        if row["answer"].endswith("_Milestone.xml"):  # It states a value and lists no games.
            assert_invalid(TASK, *paths, "never hosts")
        elif row["answer"].endswith("_SolBis.xml"):  # It states the deviation, without its penalty.
            assert value_of(TASK, *paths) == 10 * int(row["published_value"])
        else:
            assert value_of(TASK, *paths) == int(row["published_value"]), row
