"""Every target, with numbers that promise much and with long or deeply nested runs."""

import re
from random import Random

import pytest

from tests.fuzz.apart import run_on
from tests.fuzz.caps import capped
from tests.fuzz.families import FAMILIES

_RUN_BYTES = 100_000
_OPENERS = (b"(", b"[", b'{"a":', b"<a>", b"/-", b"(- ")
_FILLERS = (b"\n", b" ", b"1", b"#", b"`", b"]")


def _changed_seeds(family, change):
    """`change` gives the variants of one file, and the target's other files stay as they are."""
    for target in FAMILIES[family]:
        files = next(iter(target.seeds()))
        for index, content in enumerate(files):
            for variant in change(content):
                yield target, (*files[:index], variant, *files[index + 1 :])


def _promises(content):
    """Each of the first numbers, which are a header's, and then all of them at once."""
    for promise in (b"2000000000", b"%d" % 2**62):
        for number in list(re.finditer(rb"\d+", content[:300]))[:4]:
            yield content[: number.start()] + promise + content[number.end() :]
        yield re.sub(rb"\d+", promise, content, count=3)


def _runs(content):
    random = Random(content)
    for unit in (*random.sample(_OPENERS, 2), random.choice(_FILLERS)):
        place = random.choice([0, *(word.start() for word in re.finditer(rb"\b", content))])
        yield content[:place] + unit * (_RUN_BYTES // len(unit)) + content[place:]


# These changes are for text, and the programs' formats are binary.
@pytest.mark.parametrize("family", [each for each in FAMILIES if each != "programs"])
def test_extremes_take_little_memory_and_time(family):
    run_on(family, try_extremes)


def try_extremes(family):
    """A target raises if its reader fails, also for want of memory."""
    for target in FAMILIES[family]:  # What is imported or started on first use does not count.
        target.run(*next(iter(target.seeds())))
    for change in (_promises, _runs):
        with capped(memory_mb=100):
            outcomes = [target.run(*files) for target, files in _changed_seeds(family, change)]
        assert False in outcomes
