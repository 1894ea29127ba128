"""A short, seeded pass of the targets on the ordinary build. `make fuzz` is the long one."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings

from tests.fuzz import programs
from tests.fuzz.families import FAMILIES
from tests.fuzz.mutation import mutated
from tests.fuzz.target import pack

INPUTS_PER_EXAMPLE = 16


@pytest.mark.parametrize("family", [each for each in FAMILIES if each != "programs"])
def test_no_changed_seed_finds_a_fault(family, tmp_path):
    targets = FAMILIES[family]
    outcomes = set()
    for target in targets:
        random = Random(target.name)
        seeds = list(target.seeds())
        for _ in range(INPUTS_PER_EXAMPLE * settings().max_examples // len(targets)):
            files = list(random.choice(seeds))
            for _ in range(random.choice((1, 1, 2, 3))):
                chosen = random.randrange(len(files))
                files[chosen] = mutated(random, files[chosen])
            try:
                outcomes.add(target.run(*files))
            except Exception as error:
                (tmp_path / "input").write_bytes(pack(target.name, files))
                error.add_note(f"the input is in {tmp_path / 'input'}")
                raise
    assert outcomes == {True, False}


def test_the_readers_of_the_launcher_and_the_judge(need_program, tmp_path):
    need_program("lean")
    command = [sys.executable, "-m", "tests.fuzz.test_mutations", "programs", tmp_path]
    environment = os.environ | {"LD_PRELOAD": programs.preloaded()}
    subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, check=True)


if __name__ == "__main__":
    test_no_changed_seed_finds_a_fault(sys.argv[1], Path(sys.argv[2]))
