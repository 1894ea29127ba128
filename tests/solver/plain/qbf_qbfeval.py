import re

from tests.solver.kit import require


def read_formula(instance):
    """The level of each variable, which is odd if it is universal, and the clauses by gate."""
    levels, numbers, level, declared = {}, [], 2, 0
    for words in map(bytes.split, instance.splitlines()):
        if words and words[0] in (b"a", b"e"):
            level += level % 2 != (words[0] == b"a")
            levels.update((int(word), level) for word in words[1:] if int(word))
        elif words and words[0] == b"p":
            declared = int(words[2])
        elif words and words[0] != b"c":
            numbers += map(int, words)
    clauses, clause = [], []
    for number in numbers:
        if number:
            clause.append(number)
        else:
            clauses.append(frozenset(clause))
            clause = []
    last = max([0, *levels, *map(abs, numbers)])
    gates = dict(enumerate(clauses, max(declared, last) + 1))
    return [levels.get(variable, 0) for variable in range(last + 1)], gates


def read_trace(proof):
    """The verdict, the id of the conclusion, and the words of each step after its id and flag."""
    lines = [words for words in map(bytes.split, proof.splitlines()) if words]
    rows = [words for words in lines if not words[0][:1].isalpha()]
    ids = [int(words[0]) for words in rows]
    require(ids == sorted(set(ids)) and 0 < ids[0] <= ids[-1] < 2**63)
    results = {
        words[1] == b"SAT" for words in lines if words[:2] in ([b"r", b"SAT"], [b"r", b"UNSAT"])
    }
    if any(words[:2] == [b"p", b"qrp"] for words in lines):
        [verdict] = results
        steps = {id_: (verdict, words[1:]) for id_, words in zip(ids, rows, strict=True)}
    else:
        steps = {id_: (int(words[1]), words[2:]) for id_, words in zip(ids, rows, strict=True)}
    for id_ in reversed(ids):
        verdict, words = steps[id_]
        require(verdict in (0, 1))
        if int(words[0]) == 0:
            require(results <= {verdict})
            return verdict, id_, steps
    raise ValueError("no conclusion")


def needed_steps(verdict, conclusion, steps):
    needed, pending = {}, [conclusion]
    while pending:
        id_ = pending.pop()
        if id_ not in needed:
            kind, words = steps[id_]
            numbers = list(map(int, words))
            require(kind == verdict and numbers.count(0) == 2 and numbers[-1] == 0)
            cut = numbers.index(0)
            needed[id_] = frozenset(numbers[:cut]), numbers[cut + 1 : -1]
            require(all(parent < id_ for parent in needed[id_][1]))
            pending += needed[id_][1]
    return needed


def is_consistent(literals):
    return not any(-literal in literals for literal in literals)


def is_initial_cube(literals, gates):
    if any(not literals.isdisjoint(gates.get(-literal, ())) for literal in literals):
        return True
    return all(gate in literals or not literals.isdisjoint(each) for gate, each in gates.items())


def value(instance, output, proof):
    levels, gates = read_formula(instance)
    verdict, conclusion, steps = read_trace(proof)
    statuses = re.findall(rb"^s *(TRUE|FALSE|UNKNOWN)", output, re.MULTILINE)
    require(statuses[-1] == (b"TRUE" if verdict else b"FALSE"))
    if verdict:
        levels += [max(levels) | 1] * (max(gates, default=0) + 1 - len(levels))
    gates = {gate: clause for gate, clause in gates.items() if is_consistent(clause)}
    clauses = set(gates.values())
    needed = needed_steps(verdict, conclusion, steps)

    def is_primary(literal):
        return levels[abs(literal)] % 2 == verdict

    def reduced(literals):
        reach = max((levels[abs(x)] for x in literals if is_primary(x)), default=-1)
        return {x for x in literals if levels[abs(x)] <= reach}

    for literals, parents in needed.values():
        require(all(abs(literal) < len(levels) for literal in literals))
        if not parents and verdict:
            require(is_consistent(literals) and is_initial_cube(literals, gates))
        elif not parents:
            require(literals in clauses)
        else:
            premises = [needed[parent][0] for parent in parents]
            result = reduced(premises[0])
            for other in map(reduced, premises[1:]):
                clashes = [literal for literal in other if -literal in result]
                [pivot] = filter(is_primary, clashes)
                require(all(levels[abs(x)] >= levels[abs(pivot)] for x in clashes))
                result = reduced((result | other) - {pivot, -pivot})
            require(result <= literals)
            for kept in literals - result:
                require(not is_primary(kept) and any(kept in premise for premise in premises))
    return 1


def damage(random, content):
    """Drops, negates or adds a literal or a parent in one step."""
    lines = content.splitlines()
    rows = [
        index for index, line in enumerate(lines) if line[:1].isdigit() and b" " in line.strip()
    ]
    if not rows:
        return content
    chosen = random.choice(rows)
    words = lines[chosen].split()
    place = random.choice([i for i, word in enumerate(words) if i and word != b"0"] or [1])
    other = b"%d" % (random.randint(1, 10) * random.choice((-1, 1)))
    negated = words[place][1:] if words[place].startswith(b"-") else b"-" + words[place]
    words[place : place + 1] = random.choice(([], [negated], [other, words[place]]))
    lines[chosen] = b" ".join(words)
    return b"\n".join(lines) + b"\n"
