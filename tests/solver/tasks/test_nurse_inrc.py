import subprocess
import sys
from collections import Counter
from datetime import date, timedelta

import pytest

from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import assert_broken, assert_invalid, plain_value, published, value_of

TASK = "nurse-inrc"
MONDAY = date(2024, 2, 26)


def case(*rows, contract="", extra="", first_weekday=0):
    """An instance and a roster that meets its demand. A row has E, L or `.` for each day."""
    dates = [MONDAY + timedelta(first_weekday + day) for day in range(len(rows[0]))]
    worked = [
        (day, nurse, shift)
        for nurse, row in enumerate(rows)
        for day, shift in zip(dates, row, strict=True)
        if shift != "."
    ]
    covers = "".join(
        f"<DateSpecificCover><Date>{day}</Date><Cover><Shift>{shift}</Shift>"
        f"<Preferred>{count}</Preferred></Cover></DateSpecificCover>"
        for (day, shift), count in Counter((day, shift) for day, _, shift in worked).items()
    )
    nurses = "".join(
        f'<Employee ID="{nurse}"><ContractID>c</ContractID></Employee>'
        for nurse in range(len(rows))
    )
    instance = (
        f'<SchedulingPeriod ID="p"><StartDate>{dates[0]}</StartDate><EndDate>{dates[-1]}</EndDate>'
        '<ShiftTypes><Shift ID="E"/><Shift ID="L"><Skills><Skill>s</Skill></Skills></Shift>'
        f'</ShiftTypes><Contracts><Contract ID="c">{contract}</Contract></Contracts>'
        f"<Employees>{nurses}</Employees><CoverRequirements>{covers}</CoverRequirements>"
        f"{extra}</SchedulingPeriod>"
    )
    assignments = "".join(
        f"\n<Assignment><Date>{day}</Date><Employee>{nurse}</Employee>"
        f"<ShiftType>{shift}</ShiftType></Assignment>"
        for day, nurse, shift in worked
    )
    answer = f"<Solution><SchedulingPeriodID>p</SchedulingPeriodID>{assignments}</Solution>"
    return instance.encode(), answer.encode()


def penalty(*rows, **parts):
    instance, answer = case(*rows, **parts)
    value = value_of(TASK, instance, answer)
    assert value == plain_value(TASK, [instance], [answer])
    return value


def limit(name, bound, weight=1, on=1):
    return f'<{name} on="{on}" weight="{weight}">{bound}</{name}>'


def switch(name, weekend="SaturdaySunday"):
    return f'<{name} weight="1">true</{name}><WeekendDefinition>{weekend}</WeekendDefinition>'


def pattern(day, *shifts):
    entries = "".join(
        f"<PatternEntry><ShiftType>{shift}</ShiftType><Day>{day}</Day></PatternEntry>"
        for shift in shifts
    )
    return {
        "contract": "<UnwantedPatterns><Pattern>u</Pattern></UnwantedPatterns>",
        "extra": f'<Patterns><Pattern ID="u" weight="1"><PatternEntries>{entries}'
        "</PatternEntries></Pattern></Patterns>",
    }


COMPLETE = "CompleteWeekends"
IDENTICAL = "IdenticalShiftTypesDuringWeekend"
LONG_WEEKEND = "FridaySaturdaySunday"


@pytest.mark.parametrize(
    ("contract", "row", "cost"),
    [
        (limit("MaxNumAssignments", 1), "EE.L", 2),
        (limit("MaxNumAssignments", 1, on=0), "EE.L", 0),
        (limit("MaxNumAssignments", 1, weight=-1), "EE.L", 0),
        (limit("MinNumAssignments", 2**31 - 1, weight=2**31 - 1), "...", (2**31 - 1) ** 2),
        (limit("MaxConsecutiveWorkingDays", 2), "EEL.EELL", 3),
        (limit("MinConsecutiveWorkingDays", 3), "E.EEE.LL", 3),
        (limit("MaxConsecutiveFreeDays", 2), ".....", 3),
        (limit("MinConsecutiveFreeDays", 2), ".E..E.", 2),
        (limit("MaxConsecutiveWorkingWeekends", 1), ".....E." + "......E" * 2, 2),
        (limit("MinConsecutiveWorkingWeekends", 2), ".....E." + "E......" + "......E", 2),
        (switch(COMPLETE), ".....EL" + "......E" + ".....E", 2),
        (switch(COMPLETE, LONG_WEEKEND), "....E.E" + "....E", 4),
        (switch(COMPLETE, "SaturdaySundayMonday"), "E....EE" + ".", 1),
        (switch(IDENTICAL), ".....E." + ".....EL" + ".....LL", 3),
        (switch(IDENTICAL, "FridaySaturdaySundayMonday"), "....ELE" + "E", 4),
        (switch("AlternativeSkillCategory"), "ELL", 2),
        (switch("NoNightShiftBeforeFreeWeekend"), "....L..", 0),
    ],
)
def test_each_contract_rule_alone(contract, row, cost):
    assert penalty(row, contract=contract) == cost


@pytest.mark.parametrize(
    ("parts", "row", "cost"),
    [
        (pattern("Any", "E", "L", "E"), "ELELEL", 2),
        (pattern("Tuesday", "E", "E"), "EEEEEEE" + "EE", 1),
        (pattern("Friday", "None", "Any", "Any"), "......E" + "....EEE" + "......." + ".....E", 2),
    ],
)
def test_each_shape_of_pattern(parts, row, cost):
    assert penalty(row, **parts) == cost


def test_two_rules_look_a_week_late_if_the_period_starts_on_a_saturday():
    assert penalty("E......", contract=switch(COMPLETE), first_weekday=5) == 1
    assert penalty("E......", contract=switch(IDENTICAL), first_weekday=5) == 0
    assert penalty("......E", contract=switch(IDENTICAL, LONG_WEEKEND), first_weekday=5) == 2


def test_requests():
    def listed(kind, *requests):
        elements = "".join(
            f'<{kind} weight="{weight}"><EmployeeID>0</EmployeeID>{shift}'
            f"<Date>{MONDAY + timedelta(day)}</Date></{kind}>"
            for weight, day, shift in requests
        )
        return f"<{kind}Requests>{elements}</{kind}Requests>"

    early, late = "<ShiftTypeID>E</ShiftTypeID>", "<ShiftTypeID>L</ShiftTypeID>"
    days = listed("DayOff", (1, 0, ""), (2, 1, ""), (4, 0, ""), (8, -1, ""), (16, 3, ""))
    shifts = listed("ShiftOff", (32, 0, early), (64, 0, late))
    assert penalty("E.E", extra=days + shifts) == 4 + 32


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b">p<", b">q<", "found 'q' in 'SchedulingPeriodID', wanted 'p'"),
        (b"Solution", b"Roster", "found the element 'Roster', wanted 'Solution'"),
        (b">1<", b">01<", "line 3: found '01' in 'Employee', wanted the id of a nurse"),
        (b">1<", b">0<", "line 3: nurse '0' is assigned twice on 2024-02-26"),
        (b">L<", b">N<", "wanted the id of a shift type"),
        (b">L<", b">E<", "shift 'E' on 2024-02-26 has 2 nurses, wanted 1"),
        (b"Assignment", b"Other", "shift 'E' on 2024-02-26 has 0 nurses, wanted 1"),
        (b"02-26", b"02-25", "wanted a date from 2024-02-26 to 2024-02-27"),
        (b"02-26", b"02-28", "wanted a date from"),
        (b"02-26", b"01-57", "wanted a date as YYYY-MM-DD"),
        (b"02-26", b"02-26-", "wanted a date as"),
        (b"2024", b"%d" % (2**64 + 2024), "wanted a date as"),
        (b"<ShiftType>L</ShiftType>", b"", "'Assignment' lacks the element 'ShiftType'"),
    ],
)
def test_each_rule_alone(old, new, reason):
    instance, answer = case("E.", "L.")
    assert_invalid(TASK, instance, answer.replace(old, new), reason)


def test_a_shift_without_demand_stays_empty():
    assert_invalid(TASK, case("E.")[0], case("EL")[1], "has 1 nurses, wanted 0")


def test_harmless_spellings():
    instance, answer = case("E.")
    assert value_of(TASK, instance, answer.replace(b"2024-02-26", b"\n 2024-2-26 ")) == 0


@pytest.mark.parametrize(
    ("instance", "reason"),
    [
        (case("E", **pattern("Any", "None", "Any"))[0], "unsupported shape"),
        (case("E", **pattern("Friday", "None", "E"))[0], "unsupported shape"),
        (case("E", contract=switch(COMPLETE, "Sunday"))[0], "in 'WeekendDefinition'"),
        (case("E")[0].replace(b"<EndDate>2024", b"<EndDate>9999"), "1 to 3660 days"),
        (case("E", "E")[0].replace(b'ID="1"', b'ID="0"'), "wanted a new id"),
        (case("E")[0].replace(b">c<", b">d<"), "wanted the id of a contract"),
    ],
)
def test_broken_instance(instance, reason):
    assert_broken(TASK, instance, reason)


def test_published_values(shared_data):
    folder, rows = published(shared_data, TASK)
    baseline = find_solver_task(TASK).folder / "baseline.py"
    # The other rows are text files: another form of sprint01, and another competition.
    for row in (row for row in rows if row["instance"].endswith(".xml")):
        instance, answer = folder / row["instance"], folder / row["answer"]
        expected = int(row["published_value"])
        if row["answer"] == "-":
            content = instance.read_bytes()
            roster = subprocess.check_output([sys.executable, baseline], input=content)
            value = value_of(TASK, instance, roster)
            assert value == plain_value(TASK, [content], [roster]) >= expected
        elif "test_11" in instance.name:
            assert_broken(TASK, instance, "unsupported shape")
        elif "Hard constraint" in row["published_where"]:
            assert_invalid(TASK, instance, answer, "nurses, wanted")
        else:
            lone_saturday = 1000 if "test_08B" in instance.name else 0  # Only this task charges it.
            assert value_of(TASK, instance, answer) == expected + lone_saturday, row
