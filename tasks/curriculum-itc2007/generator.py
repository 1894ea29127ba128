"""Draws a timetable first, and then only teachers, curricula and absences that agree with it."""

from collections import Counter

import numpy as np
from tcsexam_fast._tasks.generating.text import line

from tcsexam_fast import Generated

WEEKS = ((5, 5), (5, 6), (6, 6))
SPARE_ROOM_SHARE = 0.15
DEPARTMENT_SIZE = 40
MAX_ABSENCES = 12


def compatible(courses: list[int], periods: list[set[int]], most: int) -> list[int]:
    """Up to `most` of the courses, no two of which share a period."""
    chosen: list[int] = []
    taken: set[int] = set()
    for course in courses:
        if len(chosen) < most and taken.isdisjoint(periods[course]):
            chosen.append(course)
            taken |= periods[course]
    return chosen


def draw_periods(rng: np.random.Generator, size: int, num_periods: int) -> list[set[int]]:
    """Deals periods from shuffled decks, so that all are about equally busy."""
    deck: list[int] = []
    periods = []
    for count in rng.choice([2, 3, 3, 3, 4, 5], size).tolist():
        if len(deck) < count:
            deck = rng.permutation(num_periods).tolist()
        periods.append({deck.pop() for _ in range(count)})
    return periods


def draw_groups(
    rng: np.random.Generator, periods: list[set[int]]
) -> tuple[list[int], list[list[int]]]:
    """Each course's teacher, and the curricula. Both stay within a department."""
    teachers = list(range(len(periods)))
    curricula = []
    for start in range(0, len(periods), DEPARTMENT_SIZE):
        department = np.arange(start, min(start + DEPARTMENT_SIZE, len(periods)))
        for _ in range(len(department) // 5):
            free = [course for course in rng.permutation(department) if teachers[course] == course]
            if len(pair := compatible(free, periods, 2)) == 2:
                teachers[pair[0]] = teachers[pair[1]] = len(periods) + pair[0]
        for most in rng.integers(2, 7, len(department) * 3 // 4):
            curricula.append(
                sorted(compatible(rng.permutation(department).tolist(), periods, most))
            )
    return teachers, curricula


def generate(rng: np.random.Generator, size: int, index: int) -> Generated:
    num_days, num_slots = WEEKS[index % len(WEEKS)]
    drawn = draw_periods(rng, size, num_days * num_slots)
    periods = [drawn[course] for course in rng.permutation(size)]
    teachers, curricula = draw_groups(rng, periods)
    teacher_numbers = {teacher: number for number, teacher in enumerate(dict.fromkeys(teachers))}

    courses, absences, answer = [], [], []
    rooms_taken: Counter[int] = Counter()
    for course, own in enumerate(periods):
        name = f"c{course:04}"
        teacher = f"t{teacher_numbers[teachers[course]]:03}"
        least_days = min(num_days, len(own) - rng.integers(2))
        courses.append(line(name, teacher, len(own), least_days, rng.integers(10, 200)))
        absent = set(rng.integers(num_days * num_slots, size=rng.integers(MAX_ABSENCES)).tolist())
        absences += [line(name, *divmod(period, num_slots)) for period in sorted(absent - own)]
        for period in sorted(own):
            answer.append(line(name, f"r{rooms_taken[period]}", *divmod(period, num_slots)))
            rooms_taken[period] += 1
    num_rooms = int(max(rooms_taken.values()) * (1 + SPARE_ROOM_SHARE)) + 1

    parts = [
        f"Name: generated\nCourses: {size}\nRooms: {num_rooms}\nDays: {num_days}\n".encode(),
        f"Periods_per_day: {num_slots}\nCurricula: {len(curricula)}\n".encode(),
        f"Constraints: {len(absences)}\n\nCOURSES:\n".encode(),
        *courses,
        b"\nROOMS:\n",
        *(line(f"r{room}", rng.integers(30, 240)) for room in range(num_rooms)),
        b"\nCURRICULA:\n",
        *(
            line(f"q{number:03}", len(members), *(f"c{course:04}" for course in members))
            for number, members in enumerate(curricula)
        ),
        b"\nUNAVAILABILITY_CONSTRAINTS:\n",
        *absences,
        b"\nEND.\n",
    ]
    return Generated(files=(b"".join(parts),), answer=(b"".join(answer),))
