"""Four weeks of a ward in the competition's manner. Demand never exceeds the staff.

Beyond the easy instances, demand and requests are read off a roster that suits the contracts.
"""

from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
from tcsexam_fast._tasks.generating.xml import document, group, leaf

from tcsexam_fast import Generated

NUM_DAYS = 28
FIRST_START = date(2025, 3, 3)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WEEKENDS = (
    "SaturdaySunday",
    "FridaySaturdaySunday",
    "SaturdaySundayMonday",
    "FridaySaturdaySundayMonday",
)
SWITCHES = ("CompleteWeekends", "IdenticalShiftTypesDuringWeekend", "AlternativeSkillCategory")
SHIFTS = {
    "E": ("06:30:00", "14:30:00", "Nurse"),
    "L": ("14:30:00", "22:30:00", "Nurse"),
    "D": ("08:30:00", "16:30:00", "Nurse"),
    "N": ("22:30:00", "06:30:00", "Nurse"),
    "DH": ("08:30:00", "16:30:00", "HeadNurse"),
}
SHIFT_SHARES = (0.28, 0.28, 0.18, 0.18, 0.08)
STAFF_SHARE_BY_WEEKDAY = (0.6, 0.6, 0.6, 0.6, 0.6, 0.45, 0.45)
HEAD_NURSE_SHARE = 0.15
PATTERNS = (
    (("L", "Any"), ("E", "Any")),
    (("N", "Any"), ("D", "Any")),
    (("D", "Any"), ("E", "Any"), ("D", "Any")),
    (("N", "Friday"), ("L", "Saturday")),
    (("None", "Friday"), ("Any", "Saturday"), ("Any", "Sunday")),
)
USUAL_ASSIGNMENTS = (18, 14, 10)
REQUESTS_PER_NURSE = 5
NUM_ROTAS = 40

Rota = list[str | None]
"""A nurse's shift on each day."""


def weight(rng: np.random.Generator) -> int:
    return int(rng.integers(1, 11))


def skills(*names: str) -> str:
    return group("Skills", *(leaf("Skill", name) for name in names))


def shift_type(name: str) -> str:
    start, end, skill = SHIFTS[name]
    return group("Shift", leaf("StartTime", start), leaf("EndTime", end), skills(skill), ID=name)


def pattern(rng: np.random.Generator, number: int) -> str:
    entries = (
        group("PatternEntry", leaf("ShiftType", shift), leaf("Day", day), index=index)
        for index, (shift, day) in enumerate(PATTERNS[number])
    )
    return group("Pattern", group("PatternEntries", *entries), ID=number, weight=weight(rng))


def contract(rng: np.random.Generator, number: int, suits_rotas: bool) -> str:
    usual = {
        "NumAssignments": USUAL_ASSIGNMENTS[number],
        "ConsecutiveWorkingDays": 3,
        "ConsecutiveFreeDays": 3,
        "ConsecutiveWorkingWeekends": 2,
    }
    rules = []
    for name, count in usual.items():
        bounds = {"Max": count + int(rng.integers(3)), "Min": count - int(rng.integers(2))}
        if suits_rotas:
            bounds = {"Max": count + 1, "Min": count - 1}
        for side, bound in bounds.items():
            rules.append(leaf(side + name, bound, on=int(rng.random() < 0.9), weight=weight(rng)))
    weekend = WEEKENDS[0] if suits_rotas else rng.choice(WEEKENDS, p=(0.5, 0.3, 0.1, 0.1))
    rules.append(leaf("WeekendDefinition", weekend))
    for name in SWITCHES:
        rules.append(leaf(name, "true" if rng.random() < 0.8 else "false", weight=weight(rng)))
    unwanted = (leaf("Pattern", each) for each in range(len(PATTERNS)) if rng.random() < 0.8)
    return group("Contract", *rules, group("UnwantedPatterns", *unwanted), ID=number)


def hidden_rota(rng: np.random.Generator, dates: list[date]) -> Rota:
    """Runs of about three days, each of one shift. Of several, that with fewest split weekends."""
    lengths = rng.choice([2, 3, 3, 3, 3, 4], (NUM_ROTAS, NUM_DAYS // 2))
    runs = (lengths.cumsum(axis=1)[:, :, None] <= np.arange(NUM_DAYS)).sum(axis=1)
    works = (runs + rng.integers(2, size=(NUM_ROTAS, 1))) % 2
    is_weekend = np.array([day.weekday() >= WEEKDAYS.index("Saturday") for day in dates[1:]])
    best = np.abs(np.diff(works))[:, is_weekend].sum(axis=1).argmin()
    shifts = rng.choice(list(SHIFTS), NUM_DAYS, p=SHIFT_SHARES).tolist()
    return [shifts[run] if on else None for run, on in zip(runs[best], works[best], strict=True)]


def employee(rng: np.random.Generator, number: int, rota: Rota | None) -> str:
    is_head = rng.random() < HEAD_NURSE_SHARE or (rota is not None and "DH" in rota)
    own = ("Nurse", "HeadNurse") if is_head else ("Nurse",)
    chosen = rng.integers(len(USUAL_ASSIGNMENTS))
    if rota is not None:
        chosen = np.abs(np.array(USUAL_ASSIGNMENTS) - sum(map(bool, rota))).argmin()
    contract_id = leaf("ContractID", chosen)
    return group("Employee", contract_id, leaf("Name", number), skills(*own), ID=number)


def cover(day: str | date, demand: list[int]) -> str:
    shifts = (
        group("Cover", leaf("Shift", name), leaf("Preferred", count))
        for name, count in zip(SHIFTS, demand, strict=True)
    )
    if isinstance(day, date):
        return group("DateSpecificCover", leaf("Date", day), *shifts)
    return group("DayOfWeekCover", leaf("Day", day), *shifts)


def requests(
    rng: np.random.Generator, kind: str, rotas: Sequence[Rota | None], dates: list[date]
) -> str:
    names = list(SHIFTS)
    elements = []
    for nurse, rota in enumerate(rotas):
        for day in rng.choice(len(dates), REQUESTS_PER_NURSE * (2 if rota else 1), replace=False):
            parts, unwanted = [leaf("EmployeeID", nurse), leaf("Date", dates[day])], names
            if kind == "ShiftOff":
                unwanted = [names[rng.integers(len(names))]]
                parts.insert(0, leaf("ShiftTypeID", unwanted[0]))
            if not rota or rota[day] not in unwanted:
                elements.append(group(kind, *parts, weight=weight(rng)))
    return group(f"{kind}Requests", *elements)


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    name = f"ward{index}"
    dates = [FIRST_START + timedelta(index % len(WEEKDAYS) + day) for day in range(NUM_DAYS)]
    demand = [
        rng.multinomial(round(share * size), SHIFT_SHARES).tolist()
        for share in STAFF_SHARE_BY_WEEKDAY
    ]
    rotas = [None if difficulty == "easy" else hidden_rota(rng, dates) for _ in range(size)]
    by_day = list(zip(*filter(None, rotas), strict=True))
    covers = [
        cover(day, list(map(on.count, SHIFTS))) for day, on in zip(dates, by_day, strict=False)
    ]
    instance = group(
        "SchedulingPeriod",
        leaf("StartDate", dates[0]),
        leaf("EndDate", dates[-1]),
        skills("Nurse", "HeadNurse"),
        group("ShiftTypes", *map(shift_type, SHIFTS)),
        group("Patterns", *(pattern(rng, number) for number in range(len(PATTERNS)))),
        group(
            "Contracts",
            *(contract(rng, number, bool(by_day)) for number in range(len(USUAL_ASSIGNMENTS))),
        ),
        group("Employees", *(employee(rng, *each) for each in enumerate(rotas))),
        group("CoverRequirements", *(covers or map(cover, WEEKDAYS, demand))),
        requests(rng, "DayOff", rotas, dates),
        requests(rng, "ShiftOff", rotas, dates),
        ID=name,
    )
    assignments = []
    for number, day in enumerate(dates):
        if by_day:
            staffed = [(nurse, shift) for nurse, shift in enumerate(by_day[number]) if shift]
        else:
            shifts = np.repeat(list(SHIFTS), demand[day.weekday()]).tolist()
            staffed = list(zip(rng.permutation(size).tolist(), shifts, strict=False))
        for nurse, shift in staffed:
            parts = leaf("Date", day), leaf("Employee", nurse), leaf("ShiftType", shift)
            assignments.append(group("Assignment", *parts))
    answer = group("Solution", leaf("SchedulingPeriodID", name), *assignments)
    return Generated(files=(document(instance),), answer=(document(answer),), is_optimal=not by_day)
