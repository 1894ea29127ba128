"""Four weeks of a ward in the competition's manner. Demand never exceeds the staff."""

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


def contract(rng: np.random.Generator, number: int) -> str:
    usual = {
        "NumAssignments": USUAL_ASSIGNMENTS[number],
        "ConsecutiveWorkingDays": 3,
        "ConsecutiveFreeDays": 3,
        "ConsecutiveWorkingWeekends": 2,
    }
    rules = []
    for name, count in usual.items():
        bounds = {"Max": count + rng.integers(3), "Min": count - rng.integers(2)}
        for side, bound in bounds.items():
            rules.append(leaf(side + name, bound, on=int(rng.random() < 0.9), weight=weight(rng)))
    rules.append(leaf("WeekendDefinition", rng.choice(WEEKENDS, p=(0.5, 0.3, 0.1, 0.1))))
    for name in SWITCHES:
        rules.append(leaf(name, "true" if rng.random() < 0.8 else "false", weight=weight(rng)))
    unwanted = (leaf("Pattern", each) for each in range(len(PATTERNS)) if rng.random() < 0.8)
    return group("Contract", *rules, group("UnwantedPatterns", *unwanted), ID=number)


def employee(rng: np.random.Generator, number: int) -> str:
    own = ("Nurse", "HeadNurse") if rng.random() < HEAD_NURSE_SHARE else ("Nurse",)
    contract_id = leaf("ContractID", rng.integers(len(USUAL_ASSIGNMENTS)))
    return group("Employee", contract_id, leaf("Name", number), skills(*own), ID=number)


def cover(weekday: str, demand: list[int]) -> str:
    shifts = (
        group("Cover", leaf("Shift", name), leaf("Preferred", count))
        for name, count in zip(SHIFTS, demand, strict=True)
    )
    return group("DayOfWeekCover", leaf("Day", weekday), *shifts)


def requests(rng: np.random.Generator, kind: str, size: int, dates: list[date]) -> str:
    names = list(SHIFTS)
    elements = []
    for nurse in range(size):
        for day in rng.choice(len(dates), REQUESTS_PER_NURSE, replace=False):
            parts = [leaf("EmployeeID", nurse), leaf("Date", dates[day])]
            if kind == "ShiftOff":
                parts.insert(0, leaf("ShiftTypeID", names[rng.integers(len(names))]))
            elements.append(group(kind, *parts, weight=weight(rng)))
    return group(f"{kind}Requests", *elements)


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    name = f"ward{index}"
    dates = [FIRST_START + timedelta(index % len(WEEKDAYS) + day) for day in range(NUM_DAYS)]
    demand = [
        rng.multinomial(round(share * size), SHIFT_SHARES).tolist()
        for share in STAFF_SHARE_BY_WEEKDAY
    ]
    instance = group(
        "SchedulingPeriod",
        leaf("StartDate", dates[0]),
        leaf("EndDate", dates[-1]),
        skills("Nurse", "HeadNurse"),
        group("ShiftTypes", *map(shift_type, SHIFTS)),
        group("Patterns", *(pattern(rng, number) for number in range(len(PATTERNS)))),
        group("Contracts", *(contract(rng, number) for number in range(len(USUAL_ASSIGNMENTS)))),
        group("Employees", *(employee(rng, number) for number in range(size))),
        group("CoverRequirements", *map(cover, WEEKDAYS, demand)),
        requests(rng, "DayOff", size, dates),
        requests(rng, "ShiftOff", size, dates),
        ID=name,
    )
    assignments = []
    for day in dates:
        shifts = np.repeat(list(SHIFTS), demand[day.weekday()]).tolist()
        for nurse, shift in zip(rng.permutation(size).tolist(), shifts, strict=False):
            parts = leaf("Date", day), leaf("Employee", nurse), leaf("ShiftType", shift)
            assignments.append(group("Assignment", *parts))
    answer = group("Solution", leaf("SchedulingPeriodID", name), *assignments)
    return Generated(files=(document(instance),), answer=(document(answer),))
