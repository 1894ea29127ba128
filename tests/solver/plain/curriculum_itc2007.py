from collections import defaultdict

from tests.solver.kit import require


def value(instance, answer):
    words = iter(instance.split())

    def take(count):
        return [next(words) for _ in range(count)]

    num_courses, num_rooms, days, slots, num_curricula, num_absences = map(int, take(15)[3::2])
    courses = {}
    for _ in range(num_courses):
        name, teacher, *numbers = take(5)
        courses[name] = (teacher, *map(int, numbers))
    take(1)
    seats = {next(words): int(next(words)) for _ in range(num_rooms)}
    take(1)
    curricula = [set(take(int(take(2)[1]))) for _ in range(num_curricula)]
    take(1)
    absences = {(next(words), int(next(words)), int(next(words))) for _ in range(num_absences)}

    records = answer.split()
    require(len(records) % 4 == 0)
    lectures = defaultdict(list)
    busy_rooms, busy_teachers = set(), set()
    for start in range(0, len(records), 4):
        name, room, day, slot = records[start : start + 4]
        day, slot, teacher = int(day), int(slot), courses[name][0]
        require(0 <= day < days and 0 <= slot < slots and (name, day, slot) not in absences)
        require((room, day, slot) not in busy_rooms and (teacher, day, slot) not in busy_teachers)
        busy_rooms.add((room, day, slot))
        busy_teachers.add((teacher, day, slot))
        lectures[name].append((room, day, slot))

    cost = 0
    for name, (_, count, least_days, students) in courses.items():
        own = lectures[name]
        require(len(own) == count)
        cost += sum(max(0, students - seats[room]) for room, _, _ in own)
        cost += 5 * max(0, least_days - len({day for _, day, _ in own}))
        cost += max(0, len({room for room, _, _ in own}) - 1)
    for members in curricula:
        times = [(day, slot) for name in members for _, day, slot in lectures[name]]
        taken = set(times)
        require(len(taken) == len(times))
        for day, slot in times:
            if (day, slot - 1) not in taken and (day, slot + 1) not in taken:
                cost += 2
    return cost


def damage(random, answer):
    """One lecture takes over the room, the period or both of another."""
    rows = [line.split() for line in answer.splitlines()]
    if rows:
        part = random.choice((slice(1, 2), slice(2, 3), slice(3, 4), slice(2, 4), slice(1, 4)))
        random.choice(rows)[part] = random.choice(rows)[part]
    return b"".join(b" ".join(row) + b"\n" for row in rows)
