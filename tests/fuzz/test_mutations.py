"""A short, seeded pass of the targets on the ordinary build. `make fuzz` is the long one."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import settings

from tests.fuzz.apart import run_on
from tests.fuzz.families import FAMILIES
from tests.fuzz.mutation import mutated
from tests.fuzz.target import pack

INPUTS_PER_EXAMPLE = 16


@pytest.mark.parametrize("family", FAMILIES)
def test_no_changed_seed_finds_a_fault(family, need_program, tmp_path):
    if family == "programs":
        need_program("lean")
    run_on(family, try_changed_seeds, str(tmp_path / "input"), str(settings().max_examples))


def try_changed_seeds(family, saved_in, num_examples):
    targets = FAMILIES[family]
    outcomes = set()
    for target in targets:
        random = Random(target.name)
        seeds = list(target.seeds())
        for _ in range(INPUTS_PER_EXAMPLE * int(num_examples) // len(targets)):
            files = list(random.choice(seeds))
            for _ in range(random.choice((1, 1, 2, 3))):
                chosen = random.randrange(len(files))
                files[chosen] = mutated(random, files[chosen])
            try:
                outcomes.add(target.run(*files))
            except Exception as error:
                Path(saved_in).write_bytes(pack(target.name, files))
                error.add_note(f"the input is in {saved_in}")
                raise
    assert outcomes == {True, False}
