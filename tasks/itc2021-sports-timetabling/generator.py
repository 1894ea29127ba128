"""Draws a season, and then constraints of all nine classes whose bounds are read off that season.

It meets them all, so that K is 0, but in every other easy instance the soft bounds are tighter.
"""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from tcsexam_fast._tasks.generating.xml import document, group, leaf

from tcsexam_fast import Generated

Numbers = NDArray[np.int64]
Attributes = dict[str, object]

MAX_TEAMS = 20
GROUPS = {"CA": "Capacity", "GA": "Game", "BR": "Break", "FA": "Fairness", "SE": "Separation"}
HARD_CLASSES = ("CA1", "CA2", "CA4", "GA1", "BR1")
SOFT_CLASSES = ("CA1", "CA2", "CA2", "CA3", "CA4", "GA1", "BR1")
SEASON_WIDE_CLASSES = ("BR2", "FA2", "SE1")
HARD_SHARE = 0.2
MAX_HARD_PER_TEAM = 2


def joined(numbers: Numbers) -> str:
    return ";".join(map(str, numbers.tolist()))


class Season:
    """The circle method, with the teams shuffled and each half started at a random round."""

    def __init__(self, rng: np.random.Generator, num_teams: int, is_phased: bool) -> None:
        self.rng = rng
        self.num_teams = num_teams
        half = num_teams - 1
        self.num_slots = 2 * half
        self.opponent = np.zeros((num_teams, self.num_slots), dtype=np.int64)
        self.at_home = np.zeros_like(self.opponent, dtype=bool)
        teams = rng.permutation(num_teams)
        starts = rng.integers(half, size=2)
        delay = 0 if is_phased else rng.integers(half)
        for number in range(self.num_slots):
            slot = (number + delay) % self.num_slots
            leg = number // half
            turn = (number + starts[leg]) % half
            for step in range(num_teams // 2):
                pair = teams[[(turn + step) % half, (turn - step) % half if step else half]]
                self.opponent[pair, slot] = pair[::-1]
                self.at_home[pair[((step or turn) + leg) % 2], slot] = True
        self.breaks = np.pad(self.at_home[:, 1:] == self.at_home[:, :-1], ((0, 0), (1, 0)))

    def some(self, count: int, most: int) -> Numbers:
        return self.rng.permutation(count)[: self.rng.integers(1, most + 1)]

    def games(self, teams: Numbers, opponents: Numbers, venue: str) -> NDArray[np.bool_]:
        """For each of the teams and each slot, whether it meets one of the opponents there."""
        meets = np.isin(self.opponent[teams], opponents)
        return meets if venue == "HA" else meets & (self.at_home[teams] == (venue == "H"))

    def local(self, name: str) -> tuple[Attributes, str, int]:
        """A random constraint's attributes, the name of its bound, and the tightest that fits."""
        team = self.some(self.num_teams, 1)
        others = self.some(self.num_teams, self.num_teams // 2)
        slots = self.some(self.num_slots, self.num_slots // 4)
        venue = ("H", "A", "HA")[self.rng.integers(3 if name in ("CA2", "CA3") else 2)]
        where: Attributes = {"slots": joined(slots)}
        if name == "BR1":
            where |= {"teams": joined(team), "mode1": "LEQ", "mode2": "HA"}
            return where, "intp", self.breaks[team][:, slots].sum()
        where["min"] = 0
        if name == "CA1":
            games = self.games(team, np.arange(self.num_teams), venue)
            return where | {"teams": joined(team), "mode": venue}, "max", games[:, slots].sum()
        if name == "GA1":
            guests = [guest for guest in others if guest != team[0]] or [team[0] ^ 1]
            where["meetings"] = "".join(f"{team[0]},{guest};" for guest in guests)
            return where, "max", self.games(team, np.array(guests), "H")[:, slots].sum()
        if name == "CA4":
            team, venue = self.some(self.num_teams, self.num_teams // 2), "H"
        where |= {"teams1": joined(team), "teams2": joined(others), "mode1": venue}
        counts = self.games(team, others, venue).sum(axis=0)
        if name == "CA3":
            del where["slots"]
            window = self.rng.integers(3, 6)
            most = np.convolve(counts, [1] * window, "valid").max()
            return where | {"intp": window, "mode2": "SLOTS"}, "max", most
        if name == "CA4" and self.rng.integers(2):
            return where | {"mode2": "EVERY"}, "max", counts[slots].max()
        return where | {"mode2": "GLOBAL"}, "max", counts[slots].sum()

    def season_wide(self, name: str) -> tuple[Attributes, str, int]:
        where: Attributes = {"teams": joined(np.arange(self.num_teams))}
        if name == "SE1":
            slots = self.opponent.argsort(axis=1, kind="stable")
            return where | {"mode1": "SLOTS"}, "min", (slots[:, 1::2] - slots[:, ::2]).min() - 1
        where["slots"] = joined(np.arange(self.num_slots))
        if name == "BR2":
            return where | {"homeMode": "HA", "mode2": "LEQ"}, "intp", self.breaks.sum()
        return where | {"mode": "H"}, "intp", np.ptp(self.at_home.cumsum(axis=1), axis=0).max()


def constraints(rng: np.random.Generator, season: Season, count: int, is_planted: bool) -> str:
    num_hard = min(math.ceil(HARD_SHARE * count), MAX_HARD_PER_TEAM * season.num_teams)
    num_soft = count - num_hard - len(SEASON_WIDE_CLASSES)
    names = [*rng.choice(HARD_CLASSES, num_hard), *rng.choice(SOFT_CLASSES, num_soft)]
    elements = defaultdict(list)
    for number, name in enumerate([*map(str, names), *SEASON_WIDE_CLASSES]):
        is_hard = number < num_hard
        draw = season.season_wide if name in SEASON_WIDE_CLASSES else season.local
        attributes, bound_name, bound = draw(name)
        tightening = 0 if is_hard or is_planted else int(rng.integers(2))
        attributes[bound_name] = max(0, bound + (tightening if name == "SE1" else -tightening))
        attributes["penalty"] = 1 if is_hard else (1, 5, 10)[rng.integers(3)]
        attributes["type"] = "HARD" if is_hard else "SOFT"
        elements[name[:2]].append(leaf(name, **dict(sorted(attributes.items()))))
    groups = (group(f"{word}Constraints", *sorted(elements[key])) for key, word in GROUPS.items())
    return group("Constraints", leaf("BasicConstraints"), *groups)


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    is_planted = index % 2 == 0 or difficulty != "easy"
    is_phased = index % 3 != 2
    season = Season(rng, min(MAX_TEAMS, 2 * (2 + math.isqrt(size // 5))), is_phased)
    rules = (
        leaf("numberRoundRobin", 2),
        leaf("compactness", "C"),
        leaf("gameMode", "P" if is_phased else "NULL"),
    )
    teams = (leaf("team", id=id, league=0, name=f"Team {id}") for id in range(season.num_teams))
    slots = (leaf("slot", id=id, name=f"Slot {id}") for id in range(season.num_slots))
    instance = group(
        "Instance",
        group("MetaData", leaf("InstanceName", f"league{index}"), leaf("DataType", "A")),
        group("Structure", group("Format", *rules, leagueIds=0)),
        group("ObjectiveFunction", leaf("Objective", "SC")),
        group(
            "Resources",
            group("Leagues", leaf("league", id=0, name="League 0")),
            group("Teams", *teams),
            group("Slots", *slots),
        ),
        constraints(rng, season, size, is_planted),
    )
    games = (
        leaf("ScheduledMatch", home=home, away=season.opponent[home, slot], slot=slot)
        for slot, home in np.argwhere(season.at_home.T)
    )
    return Generated(
        files=(document(instance),),
        answer=(document(group("Solution", group("Games", *games))),),
        best_known=0 if is_planted else None,
    )
