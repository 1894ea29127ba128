"""Draws a timetable first, and then only teachers, curricula and absences that agree with it.

Beyond the easy instances, so do the rooms and the least numbers of days, and it has no penalty.
"""

import functools
import operator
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


def draw_double_periods(
    rng: np.random.Generator, size: int, num_days: int, num_slots: int
) -> list[set[int]]:
    """A course meets on one or two days, in slots that follow one another."""
    periods = []
    for _ in range(size):
        days, length = (
            rng.choice(num_days, rng.integers(1, 3), replace=False),
            rng.choice([2, 2, 3]),
        )
        starts = days * num_slots + rng.integers(num_slots - length + 1, size=len(days))
        periods.append(set((starts[:, None] + np.arange(length)).ravel().tolist()))
    return periods


def own_rooms(periods: list[set[int]]) -> list[int]:
    """For each course, the first room that is free in all its periods."""
    taken: Counter[int] = Counter()  # For each period, a bit for each room.
    rooms = []
    for own in periods:
        busy = functools.reduce(operator.or_, (taken[period] for period in own))
        rooms.append((~busy & busy + 1).bit_length() - 1)
        taken.update(dict.fromkeys(own, 1 << rooms[-1]))
    return rooms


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


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    num_days, num_slots = WEEKS[index % len(WEEKS)]
    is_easy = difficulty == "easy"
    if is_easy:
        drawn = draw_periods(rng, size, num_days * num_slots)
        periods = [drawn[course] for course in rng.permutation(size)]
    else:
        periods = draw_double_periods(rng, size, num_days, num_slots)
        rooms = own_rooms(periods)
        seats = rng.integers(30, 240, max(rooms) + 1)
    teachers, curricula = draw_groups(rng, periods)
    teacher_numbers = {teacher: number for number, teacher in enumerate(dict.fromkeys(teachers))}

    courses, absences, answer = [], [], []
    rooms_taken: Counter[int] = Counter()
    for course, own in enumerate(periods):
        name = f"c{course:04}"
        teacher = f"t{teacher_numbers[teachers[course]]:03}"
        if is_easy:
            least_days, students = min(num_days, len(own) - rng.integers(2)), rng.integers(10, 200)
        else:
            least_days = len({period // num_slots for period in own})
            students = seats[rooms[course]] - rng.integers(20)
        courses.append(line(name, teacher, len(own), least_days, students))
        absent = set(rng.integers(num_days * num_slots, size=rng.integers(MAX_ABSENCES)).tolist())
        absences += [line(name, *divmod(period, num_slots)) for period in sorted(absent - own)]
        for period in sorted(own):
            room = rooms_taken[period] if is_easy else rooms[course]
            answer.append(line(name, f"r{room}", *divmod(period, num_slots)))
            rooms_taken[period] += 1
    if is_easy:
        num_rooms = int(max(rooms_taken.values()) * (1 + SPARE_ROOM_SHARE)) + 1
        seats = np.array([rng.integers(30, 240) for _ in range(num_rooms)])

    parts = [
        f"Name: generated\nCourses: {size}\nRooms: {len(seats)}\nDays: {num_days}\n".encode(),
        f"Periods_per_day: {num_slots}\nCurricula: {len(curricula)}\n".encode(),
        f"Constraints: {len(absences)}\n\nCOURSES:\n".encode(),
        *courses,
        b"\nROOMS:\n",
        *(line(f"r{room}", count) for room, count in enumerate(seats)),
        b"\nCURRICULA:\n",
        *(
            line(f"q{number:03}", len(members), *(f"c{course:04}" for course in members))
            for number, members in enumerate(curricula)
        ),
        b"\nUNAVAILABILITY_CONSTRAINTS:\n",
        *absences,
        b"\nEND.\n",
    ]
    return Generated(
        files=(b"".join(parts),), answer=(b"".join(answer),), best_known=None if is_easy else 0
    )
