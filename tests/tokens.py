"""Every way to delete, repeat or change one token of a file."""

import re

_TOKEN = re.compile(rb"-?[\w.']+|\S")
_FOREIGN = (b"0", b"1", b"-1", b"2.5", b"#REF!", b"word")


def single_changes(random, content, limit):
    """At most `limit` copies of the content, each with one token changed.

    A token may become another of the file, a neighbouring number or something foreign.
    """
    tokens = list(_TOKEN.finditer(content))
    changes = []
    for token in tokens:
        word = token[0]
        others = [random.choice(tokens)[0], random.choice(tokens)[0], random.choice(_FOREIGN)]
        if word.isdigit():
            others += [b"%d" % (int(word) + step) for step in (-1, 1)]
        changes += [(token, new) for new in (b"", word + b" " + word, *others) if new != word]
    for token, new in random.sample(changes, min(limit, len(changes))):
        yield content[: token.start()] + new + content[token.end() :]
