import re
from itertools import accumulate, combinations

from tests.solver.kit import require
from tests.solver.xml_text import parse


def ids(rule, name):
    return {int(part) for part in rule.get(name, "").split(";") if part}


def deviation(rule, games, slot_of):
    """`games[team][slot]` is the opponent and the venue, which is H or A."""
    teams = ids(rule, "teams") | ids(rule, "teams1")
    opponents = ids(rule, "teams2") if "teams2" in rule.attrib else range(len(games))
    slots = ids(rule, "slots")
    least, most, intp = (int(rule.get(name, 0)) for name in ("min", "max", "intp"))
    venues = rule.get("mode") or rule.get("mode1")

    def misses(count):
        return max(0, count - most), max(0, least - count)

    def played(team, when):
        own = games[team]
        return sum(own[slot][0] in opponents and own[slot][1] in venues for slot in when)

    def breaks(team, kinds):
        own = games[team]
        return sum(own[s][1] == own[s - 1][1] and own[s][1] in kinds for s in slots if s > 0)

    def between_groups(slot):
        met = ((team, *games[team][slot]) for team in teams)
        return len(
            {min(team, other) for team, other, at in met if other in opponents and at in venues}
        )

    match rule.tag:
        case "CA1" | "CA2":
            return sum(sum(misses(played(team, slots))) for team in teams)
        case "CA3":
            windows = [range(first, first + intp) for first in range(len(games[0]) - intp + 1)]
            return sum(sum(misses(played(team, window))) for team in teams for window in windows)
        case "CA4":
            counts = [between_groups(slot) for slot in slots]
            counts = counts if rule.get("mode2") == "EVERY" else [sum(counts)]
            return sum(max(misses(count)) for count in counts)
        case "GA1":
            pairs = {
                tuple(map(int, pair.split(","))) for pair in rule.get("meetings").split(";") if pair
            }
            return max(misses(sum(slot_of.get(pair) in slots for pair in pairs)))
        case "BR1":
            return sum(max(0, breaks(team, rule.get("mode2")) - intp) for team in teams)
        case "BR2":
            return max(0, sum(breaks(team, "HA") for team in teams) - intp)
        case "FA2":
            so_far = [list(accumulate(int(at == "H") for _, at in games[team])) for team in teams]
            leads = ([abs(a[slot] - b[slot]) for slot in slots] for a, b in combinations(so_far, 2))
            return sum(max(0, max(lead, default=0) - intp) for lead in leads)
        case "SE1":
            gaps = (abs(slot_of[a, b] - slot_of[b, a]) - 1 for a, b in combinations(teams, 2))
            return sum(max(0, least - gap) for gap in gaps)


def value(instance, answer):
    root = parse(instance)
    size = len(root.findall("Resources/Teams/team"))
    games = [[None] * (2 * size - 2) for _ in range(size)]
    slot_of = {}
    for match in parse(answer).findall("Games/ScheduledMatch"):
        home, away, slot = (int(match.attrib[name]) for name in ("home", "away", "slot"))
        require(min(home, away, slot) >= 0 and home != away and (home, away) not in slot_of)
        require(games[home][slot] is None and games[away][slot] is None)
        games[home][slot], games[away][slot] = (away, "H"), (home, "A")
        slot_of[home, away] = slot
    require(len(slot_of) == size * (size - 1))
    if root.findtext("Structure/Format/gameMode") == "P":
        require(all(len({other for other, _ in own[: size - 1]}) == size - 1 for own in games))

    cost = 0
    for rule in root.findall("Constraints/*/*"):
        charge = int(rule.get("penalty")) * deviation(rule, games, slot_of)
        require(charge == 0 or rule.get("type") == "SOFT")
        cost += charge
    return cost


def damage(random, answer):
    """Swaps two slots, two teams, or the venues of one pair."""
    slots = re.findall(rb'slot="(\d+)"', answer)
    pairs = re.findall(rb'home="(\d+)" away="(\d+)"', answer)
    if not pairs or not slots:
        return answer
    a, b = random.choice(pairs)
    swaps = random.choice(
        (
            [(b'slot="%s"' % random.choice(slots), b'slot="%s"' % random.choice(slots))],
            [(b'%s="%s"' % (side, a), b'%s="%s"' % (side, b)) for side in (b"home", b"away")],
            [(b'home="%s" away="%s"' % (a, b), b'home="%s" away="%s"' % (b, a))],
        )
    )
    for one, other in swaps:
        answer = other.join(part.replace(other, one) for part in answer.split(one))
    return answer
