"""Greedy, day by day: each shift goes to the nurses for whom it looks cheapest just then.

The estimate knows requests, skills, run lengths and workload, and tries to keep weekends whole.
"""

import sys
from collections.abc import Iterator
from datetime import date, timedelta
from xml.etree.ElementTree import Element, SubElement, indent, parse, tostring

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
ON = ("1", "true")


def text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def read_date(element: Element, path: str) -> date:
    return date(*map(int, text(element, path).split("-")))


def skills(element: Element) -> set[str]:
    return {text(skill, ".") for skill in element.iterfind("Skills/*")}


class Nurse:
    def __init__(self, element: Element, contract: Element) -> None:
        self.id = element.attrib["ID"]
        self.skills = skills(element)
        self.rules = {
            rule.tag: (text(rule, "."), int(rule.get("weight", 0)))
            for rule in contract
            if rule.get("on", text(rule, ".")) in ON
        }
        self.requests: dict[tuple[date, str], int] = {}
        self.num_assignments = 0
        self.run = 0
        self.last_shift: str | None = None

    def weight(self, rule: str) -> int:
        return self.rules.get(rule, ("", 0))[1]

    def pressure(self, limit: str, count: float) -> int:
        """The cost of adding one to a count, which is negative below its minimum."""
        most, most_weight = self.rules.get(f"Max{limit}", ("0", 0))
        least, least_weight = self.rules.get(f"Min{limit}", ("0", 0))
        return most_weight * (count >= int(most)) - least_weight * (count < int(least))

    def price(self, day: date, shift: str, needs: set[str], share_done: float) -> int:
        price = self.requests.get((day, ""), 0) + self.requests.get((day, shift), 0)
        price += self.weight("AlternativeSkillCategory") * (not needs <= self.skills)
        price += self.pressure("NumAssignments", self.num_assignments / share_done)
        if self.last_shift is None:
            price -= self.pressure("ConsecutiveFreeDays", self.run)
        else:
            price += self.pressure("ConsecutiveWorkingDays", self.run) + (shift != self.last_shift)
        if WEEKDAYS[day.weekday()] == "Sunday":
            price -= 2 * self.weight("CompleteWeekends") * (self.last_shift is not None)
            price -= (
                2 * self.weight("IdenticalShiftTypesDuringWeekend") * (shift == self.last_shift)
            )
        return price

    def record(self, shift: str | None) -> None:
        self.run = self.run + 1 if (shift is None) == (self.last_shift is None) else 1
        self.num_assignments += shift is not None
        self.last_shift = shift


def read_nurses(root: Element) -> list[Nurse]:
    contracts = {element.get("ID"): element for element in root.iterfind("Contracts/Contract")}
    nurses = {
        element.get("ID"): Nurse(element, contracts[text(element, "ContractID")])
        for element in root.iterfind("Employees/Employee")
    }
    for request in (*root.iterfind("*/DayOff"), *root.iterfind("*/ShiftOff")):
        subject = read_date(request, "Date"), text(request, "ShiftTypeID")
        nurses[text(request, "EmployeeID")].requests[subject] = int(request.get("weight", 0))
    return list(nurses.values())


def demand_on(root: Element, day: date) -> dict[str, int]:
    weekday = WEEKDAYS[day.weekday()]
    weekly = [each for each in root.iterfind("*/DayOfWeekCover") if text(each, "Day") == weekday]
    dated = [
        each for each in root.iterfind("*/DateSpecificCover") if read_date(each, "Date") == day
    ]
    covers = (cover for each in weekly + dated for cover in each.iterfind("Cover"))
    return {text(cover, "Shift"): int(text(cover, "Preferred")) for cover in covers}


def assign(root: Element) -> Iterator[tuple[date, str, str]]:
    nurses = read_nurses(root)
    needs = {shift.get("ID"): skills(shift) for shift in root.iterfind("ShiftTypes/Shift")}
    start = read_date(root, "StartDate")
    num_days = (read_date(root, "EndDate") - start).days + 1
    for number in range(num_days):
        day = start + timedelta(number)
        demand = demand_on(root, day)
        share_done = (number + 1) / num_days
        offers = sorted(
            (nurse.price(day, shift, needs[shift], share_done), nurse.id, shift)
            for nurse in nurses
            for shift in demand
        )
        chosen: dict[str, str] = {}
        for _, nurse_id, shift in offers:
            if nurse_id not in chosen and demand[shift] > 0:
                chosen[nurse_id] = shift
                demand[shift] -= 1
                yield day, nurse_id, shift
        for nurse in nurses:
            nurse.record(chosen.get(nurse.id))


def main() -> None:
    root = parse(sys.stdin.buffer).getroot()
    solution = Element("Solution")
    SubElement(solution, "SchedulingPeriodID").text = root.get("ID")
    for parts in assign(root):
        assignment = SubElement(solution, "Assignment")
        for tag, part in zip(("Date", "Employee", "ShiftType"), parts, strict=True):
            SubElement(assignment, tag).text = str(part)
    indent(solution)
    print(tostring(solution).decode())


if __name__ == "__main__":
    main()
