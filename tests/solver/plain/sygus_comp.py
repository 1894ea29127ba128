"""One function with a grammar. Variables take every value, or for integers a few small ones, which
is enough for the generator's problems.
"""

import itertools
import operator
import re

from tests.solver.kit import require

TOKEN = re.compile(r'[()]|(?:"[^"]*")+|[^\s()"]+|"')
INTEGERS = range(-2, 4)

ON_WORDS = {
    "bvnot": operator.invert,
    "bvneg": operator.neg,
    "bvand": operator.and_,
    "bvor": operator.or_,
    "bvxor": operator.xor,
    "bvadd": operator.add,
    "bvsub": operator.sub,
    "bvshl": lambda a, b: a << min(b, 64),
    "bvlshr": operator.rshift,
}
OTHERS = {
    "=": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "+": operator.add,
    "or": operator.or_,
    "ite": lambda test, a, b: a if test else b,
    "str.++": operator.add,
    "str.len": len,
    "str.at": lambda s, i: s[i] if 0 <= i < len(s) else "",
    "str.substr": lambda s, i, n: s[i:][: max(n, 0)] if i >= 0 else "",
    "str.replace": lambda s, old, new: s.replace(old, new, 1),
    "str.indexof": lambda s, part, i: s.find(part, i) if i >= 0 else -1,
}


def parse(content):
    stack = [[]]
    for token in TOKEN.findall(content.decode("ascii")):
        if token == "(":
            stack.append([])
        elif token == ")":
            finished = stack.pop()
            stack[-1].append(["_", *finished] if finished[:1] == ["BitVec"] else finished)
        else:
            stack[-1].append(token)
    [expressions] = stack
    return expressions


def literal(atom):
    if atom.startswith("#x"):
        return int(atom[2:], 16), 4 * len(atom[2:])
    return atom[1:-1] if atom.startswith('"') else int(atom)


def evaluate(term, values, functions):
    if isinstance(term, str):
        return values[term] if term in values else literal(term)
    name, arguments = term[0], [evaluate(part, values, functions) for part in term[1:]]
    if name in functions:
        parameters, body = functions[name]
        return evaluate(body, dict(zip(parameters, arguments, strict=True)), functions)
    if name in ON_WORDS:
        width = arguments[0][1]
        return ON_WORDS[name](*(bits for bits, _ in arguments)) % 2**width, width
    return OTHERS[name](*arguments)


def derives(pattern, term, rules, renamed):
    if isinstance(pattern, list):
        if not (isinstance(term, list) and len(term) == len(pattern) and term[0] == pattern[0]):
            return False
        return all(
            derives(p, t, rules, renamed) for p, t in zip(pattern[1:], term[1:], strict=True)
        )
    if pattern in rules:
        return any(derives(production, term, rules, renamed) for production in rules[pattern])
    return term == renamed.get(pattern, pattern)


def value(instance, answer):
    commands = parse(instance)
    [[_, name, wanted, sort, _, grammar]] = (c for c in commands if c[0] == "synth-fun")
    [[keyword, found_name, parameters, found_sort, body]] = parse(answer)
    require((keyword, found_name, found_sort) == ("define-fun", name, sort))
    require([each[1:] for each in parameters] == [each[1:] for each in wanted])
    names = [each[0] for each in parameters]
    require(len(set(names)) == len(names) and all(name.isidentifier() for name in names))
    rules = {nonterminal: productions for nonterminal, _, productions in grammar}
    renamed = dict(zip((each[0] for each in wanted), names, strict=True))
    require(derives(grammar[0][0], body, rules, renamed))

    functions = {c[1]: ([p[0] for p in c[2]], c[4]) for c in commands if c[0] == "define-fun"}
    functions[name] = names, body
    variables = {c[1]: domain(c[2]) for c in commands if c[0] == "declare-var"}
    for point in itertools.product(*variables.values()):
        values = dict(zip(variables, point, strict=True))
        require(all(evaluate(c[1], values, functions) for c in commands if c[0] == "constraint"))
    return 1


def domain(sort):
    return (
        INTEGERS if sort == "Int" else [(bits, int(sort[2])) for bits in range(2 ** int(sort[2]))]
    )


SWAPS = (
    [b"x", b"y", b"z", b"s", b"0", b"1", b"2", b"3"],
    [b"bvand", b"bvor", b"bvxor", b"bvadd", b"bvsub"],
    [b"bvnot", b"up1", b"down1", b"down4", b"down16"],
    [b"<=", b">=", b"<"],
)


def damage(random, answer):
    """Exchanges a word of the body for one like it."""
    head, _, body = answer.partition(b")) ")
    words = re.split(rb"([\s()]+)", body)
    places = [(i, like) for i, word in enumerate(words) for like in SWAPS if word in like]
    if places:
        place, like = random.choice(places)
        words[place] = random.choice(like)
    return head + b")) " + b"".join(words)
