"""Places lectures one by one, the most constrained first, and then hands out rooms by size.

A lecture with no free period evicts those in its way. An eviction costs more each time that it is
repeated, which drives the search out of cycles.
"""

import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field

MAX_STEPS = 1_000_000


@dataclass(eq=False)
class Course:
    name: str
    num_lectures: int
    num_students: int
    periods: list[int]
    rivals: set[str] = field(default_factory=set)


def read(text: str) -> tuple[dict[str, Course], dict[str, int], int]:
    """The courses, each room's seats, and the number of slots a day."""
    words = iter(text.split()[2:])

    def take(count: int) -> list[str]:
        return [next(words) for _ in range(count)]

    num_courses, num_rooms, days, slots, num_curricula, num_absences = map(int, take(13)[1::2])
    courses = {}
    by_teacher = defaultdict(list)
    for _ in range(num_courses):
        name, teacher, lectures, _, students = take(5)
        courses[name] = Course(name, int(lectures), int(students), list(range(days * slots)))
        by_teacher[teacher].append(name)
    take(1)
    seats = {next(words): int(next(words)) for _ in range(num_rooms)}
    take(1)
    curricula = [take(int(take(2)[1])) for _ in range(num_curricula)]
    for group in (*by_teacher.values(), *curricula):
        for name in group:
            courses[name].rivals.update(group)
    take(1)
    for _ in range(num_absences):
        name, day, slot = take(3)
        if (period := int(day) * slots + int(slot)) in courses[name].periods:
            courses[name].periods.remove(period)
    return courses, seats, slots


def place(courses: dict[str, Course], num_rooms: int) -> dict[int, set[str]]:
    """The courses that meet in each period."""
    chance = random.Random(0)
    ranked = sorted(courses.values(), key=lambda course: len(course.rivals) - len(course.periods))
    waiting = [course for course in ranked for _ in range(course.num_lectures)]
    meeting: dict[int, set[str]] = defaultdict(set)
    evictions: Counter[tuple[str, int, str]] = Counter()

    def in_the_way(course: Course, period: int) -> list[str]:
        present = meeting[period]
        if clashing := present & course.rivals:
            return sorted(clashing)
        return [chance.choice(sorted(present))] if len(present) >= num_rooms else []

    for _ in range(MAX_STEPS):
        if not waiting:
            return meeting
        course = waiting.pop()
        options = []
        for period in course.periods:
            if course.name not in meeting[period]:
                others = in_the_way(course, period)
                price = sum(1 + evictions[course.name, period, other] for other in others)
                options.append((price, len(meeting[period]), chance.random(), period, others))
        *_, period, others = min(options)
        for other in others:
            evictions[course.name, period, other] += 1
            meeting[period].remove(other)
            waiting.append(courses[other])
        meeting[period].add(course.name)
    sys.exit("found no timetable")


def main() -> None:
    courses, seats, num_slots = read(sys.stdin.read())
    rooms = sorted(seats, key=lambda room: -seats[room])
    for period, names in place(courses, len(rooms)).items():
        by_size = sorted(names, key=lambda name: (-courses[name].num_students, name))
        for name, room in zip(by_size, rooms, strict=False):
            print(name, room, *divmod(period, num_slots))


if __name__ == "__main__":
    main()
