"""Changes that keep most of a text's form, and so get past the first check of a reader."""

import re

from tests.solver.kit import damage

_TOKEN = re.compile(rb'"[^"\n]*"|[\w.+-]+|\S')
_NUMBER = re.compile(rb"\d+")
_EDGES = (7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63, 64, 127)
_ODD_WORDS = (
    *b"0 -0 -1 0.5 1e308 1e-400 1e999 nan inf 1/0 1_0 99999999 2000000000".split(),
    *b'null true "" [] {} ()'.split(),
    *(b"", b"\n", b"\r", b"\0", b"\xff", b'"\\ud800"', b'"\\u0000"', "²".encode(), "٣".encode()),
    b"9" * 400,
    b"9" * 4400,
)


def mutated(random, content):
    change = random.choice((damage, damage, _other_token, _other_number, _other_span))
    try:
        return change(random, content)
    except ValueError:  # `damage` met a number that is too long for `int`.
        return _other_number(random, content)


def _splice(content, start, end, replacement):
    return content[:start] + replacement + content[end:]


def _near(random, pattern, content):
    return pattern.search(content, random.randrange(len(content) + 1)) or pattern.search(content)


def _other_token(random, content):
    old, model = _near(random, _TOKEN, content), _near(random, _TOKEN, content)
    new = model[0] if model and random.randrange(2) else random.choice(_ODD_WORDS)
    return _splice(content, *old.span(), new) if old else new


def _other_number(random, content):
    """One at the edge of a type, in one place or wherever the old one stands."""
    old = _near(random, _NUMBER, content)
    if not old:
        return content
    edge = random.choice((2 ** random.choice(_EDGES), 10 ** random.randrange(20)))
    new = b"%d" % (random.choice((1, 1, 1, -1)) * edge + random.choice((-1, 0, 1)))
    if random.randrange(4):
        return _splice(content, *old.span(), new)
    return _NUMBER.sub(lambda each: new if each[0] == old[0] else each[0], content)


def _other_span(random, content):
    """A few bytes dropped, repeated or replaced."""
    start = random.randrange(len(content) + 1)
    end = start + random.choice((1, 1, 2, 5, 30))
    span = content[start:end]
    return _splice(
        content, start, end, random.choice((b"", span * 2, span * 70, random.randbytes(1)))
    )
