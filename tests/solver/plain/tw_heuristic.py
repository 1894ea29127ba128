from collections import defaultdict

from tests.solver.kit import require
from tests.solver.plain.graphs import pace_graph, records


def value(instance, answer):
    size, edges = pace_graph(instance)
    header, *lines = records(answer)
    num_bags, largest, declared_size = map(int, header[2:])
    require(header[:2] == [b"s", b"td"] and declared_size == size)
    require(len(lines) == 2 * num_bags - 1 and all(words[0] == b"b" for words in lines[:num_bags]))
    bags = {int(words[1]): set(map(int, words[2:])) for words in lines[:num_bags]}
    links = [(int(first), int(second)) for first, second in lines[num_bags:]]
    require(sorted(bags) == list(range(1, num_bags + 1)) and is_connected(bags, links))
    require(largest == max(map(len, bags.values())))

    bags_of = defaultdict(set)
    for number, bag in bags.items():
        for vertex in bag:
            bags_of[vertex].add(number)
    require(sorted(bags_of) == list(range(1, size + 1)))
    require(not any(bags_of[u].isdisjoint(bags_of[v]) for u, v in edges))
    # The bags of a vertex form a forest, which is connected if it has one link fewer than bags.
    shared = sum(len(bags[first] & bags[second]) for first, second in links)
    require(shared == sum(map(len, bags.values())) - size)
    return largest - 1


def is_connected(nodes, links):
    neighbours = {node: [] for node in nodes}
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    pending = [1]
    while pending:
        pending += neighbours.pop(pending.pop(), [])
    return not neighbours


def damage(random, answer):
    """Adds a vertex to a bag or drops one, and keeps the header's bag size right."""
    lines = [line.split() for line in answer.splitlines()]
    bags = [words for words in lines if words[:1] == [b"b"] and len(words) > 2]
    if not bags or len(lines[0]) != 5:
        return answer
    bag = random.choice(bags)
    if random.random() < 0.5:
        bag.append(random.choice(random.choice(bags)[2:]))
    else:
        bag.pop(random.randrange(2, len(bag)))
    lines[0][3] = b"%d" % max(len(set(words[2:])) for words in bags)
    return b"\n".join(map(b" ".join, lines))
