"""What the plain checkers of the two MiniZinc tasks share."""

import re

BRACKET = re.compile(rb"[\[\]]")


def integers(content):
    return list(map(int, re.findall(rb"-?\d+", content)))


def items(content):
    return dict(re.findall(rb"(\w+)\s*=([^;]*)", re.sub(rb"%.*", b"", content)))


def next_list(content, position):
    """The inside of the next list and the position after it, or None if it is not closed."""
    start = content.find(b"[", position)
    if start >= 0:
        depth = 0
        for bracket in BRACKET.finditer(content, start):
            depth += 1 if bracket[0] == b"[" else -1
            if depth == 0:
                return content[start + 1 : bracket.start()], bracket.end()
    return None


def add_noise(random, answer, pieces):
    """Puts a few pieces of output before, after or into an answer."""
    pieces = [b"[", b"]", b";", b" ", b"=", b"-", b"\n", answer, answer[:-5], *pieces]
    noise = b"".join(random.choices(pieces, k=random.randint(1, 4)))
    place = random.choice((0, len(answer), len(answer), random.randint(0, len(answer))))
    return answer[:place] + noise + answer[place:]
