import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import groupby

from tests.solver.kit import require
from tests.solver.xml_text import parse, text

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
OFFSETS_FROM_SATURDAY = {"Friday": -1, "Saturday": 0, "Sunday": 1, "Monday": 2}
ON = ("true", "1")


def read_date(element, path):
    year, month, day = map(int, text(element, path).split("-"))
    require(max(year, month, day) < 10_000)
    return date(year, month, day)


def weight(element):
    return max(0, int(element.get("weight", 0)))


def skills(element):
    return {skill.text for skill in element.findall("Skills/Skill")}


def runs(flags):
    return [len(list(run)) for flag, run in groupby(flags) if flag]


def limit_costs(contract, name, counts):
    cost = 0
    for side, sign in (("Max", 1), ("Min", -1)):
        rule = contract.find(side + name)
        if rule is not None and rule.get("on") in ON:
            cost += weight(rule) * sum(max(0, sign * (count - int(rule.text))) for count in counts)
    return cost


def switch(contract, name):
    rule = contract.find(name)
    return weight(rule) if rule is not None and rule.text in ON else 0


def weekend_costs(contract, dates, shifts):
    definition = contract.findtext("WeekendDefinition", "SaturdaySunday")
    offsets = [offset for name, offset in OFFSETS_FROM_SATURDAY.items() if name in definition]
    saturdays = [day for day in dates if day.weekday() == 5]

    def weekends(delay):
        return [
            [shifts.get(day + timedelta(delay + step)) for step in offsets] for day in saturdays
        ]

    late = weekends(7 if dates[0].weekday() == 5 else 0)
    cost = limit_costs(contract, "ConsecutiveWorkingWeekends", runs(map(any, late)))
    gaps = sum(len(offsets) - run for weekend in weekends(0) for run in runs(map(bool, weekend)))
    changes = sum(len(offsets) - days.count(shift) for days in late for shift in set(days) - {None})
    cost += switch(contract, "CompleteWeekends") * gaps
    return cost + switch(contract, "IdenticalShiftTypesDuringWeekend") * changes


def pattern_hits(weekday, wanted, dates, row):
    hits = 0
    for start, day in enumerate(dates):
        if weekday in ("Any", WEEKDAYS[day.weekday()]):
            found = row[start : start + len(wanted)]
            hits += found[0] is None and any(found) if wanted[0] == "None" else found == wanted
    return hits


def read_roster(root, solution, dates):
    require(solution.tag == "Solution" and text(solution, "SchedulingPeriodID") == root.get("ID"))
    roster = {nurse.get("ID"): {} for nurse in root.findall("Employees/Employee")}
    cover = Counter()
    for assignment in solution.findall("Assignment"):
        day, shift = read_date(assignment, "Date"), text(assignment, "ShiftType")
        shifts = roster[text(assignment, "Employee")]
        require(day not in shifts)
        shifts[day] = shift
        cover[day, shift] += 1

    covers = defaultdict(list)
    for each in root.find("CoverRequirements"):
        covers[each.findtext("Day") or each.findtext("Date")] += each.findall("Cover")
    demand = Counter()
    for day in dates:
        for entry in covers[WEEKDAYS[day.weekday()]] + covers[str(day)]:
            demand[day, text(entry, "Shift")] = int(text(entry, "Preferred"))
    require(cover == demand)
    return roster


def value(instance, answer):
    solution, root = parse(answer), parse(instance)
    start = read_date(root, "StartDate")
    dates = [start + timedelta(day) for day in range((read_date(root, "EndDate") - start).days + 1)]
    roster = read_roster(root, solution, dates)
    contracts = {contract.get("ID"): contract for contract in root.findall("Contracts/Contract")}
    needs = {shift.get("ID"): skills(shift) for shift in root.findall("ShiftTypes/Shift")}
    patterns = {
        each.get("ID"): (
            weight(each),
            each.findtext("*/*/Day"),
            [shift.text for shift in each.findall("*/*/ShiftType")],
        )
        for each in root.findall("Patterns/Pattern")
    }

    cost = 0
    for nurse in root.findall("Employees/Employee"):
        contract, shifts = contracts[text(nurse, "ContractID")], roster[nurse.get("ID")]
        row = [shifts.get(day) for day in dates]
        cost += limit_costs(contract, "NumAssignments", [len(shifts)])
        cost += limit_costs(contract, "ConsecutiveWorkingDays", runs(map(bool, row)))
        cost += limit_costs(contract, "ConsecutiveFreeDays", runs(not shift for shift in row))
        cost += weekend_costs(contract, dates, shifts)
        own = skills(nurse)
        unskilled = sum(not needs[shift] <= own for shift in shifts.values())
        cost += switch(contract, "AlternativeSkillCategory") * unskilled
        for unwanted in contract.findall("UnwantedPatterns/Pattern"):
            price, weekday, wanted = patterns[unwanted.text]
            cost += price * pattern_hits(weekday, wanted, dates, row)

    requests = {
        (text(each, "EmployeeID"), read_date(each, "Date"), each.findtext("ShiftTypeID")): each
        for each in root.findall("DayOffRequests/*") + root.findall("ShiftOffRequests/*")
    }
    for (nurse, day, shift), request in requests.items():
        if day in roster[nurse] and shift in (None, roster[nurse][day]):
            cost += weight(request)
    return cost


def damage(random, answer):
    """Two nurses trade everything within a stretch of the file, which is ordered by date."""
    nurses = re.findall(rb"<Employee>\d+<", answer)
    if len(nurses) < 2:
        return answer
    first, second = random.sample(nurses, 2)
    start, end = sorted(random.randrange(len(answer)) for _ in range(2))
    traded = (part.replace(second, first) for part in answer[start:end].split(first))
    return answer[:start] + second.join(traded) + answer[end:]
