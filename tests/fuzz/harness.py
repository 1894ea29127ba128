"""Fuzzes one family with libFuzzer: `python -m tests.fuzz.harness FAMILY CORPUS [FLAG]...`.

scripts/fuzz.sh starts it in a build with the sanitizers. With a saved input in place of the corpus,
it runs that one again. Without arguments, it lists the families.
"""

import os
import sys
from importlib import import_module
from pathlib import Path
from random import Random

import atheris

from tests.fuzz.target import SEPARATOR, one_in, pack, unpack

# Python's part of the coverage comes from the readers alone, since instrumented code is slow.
READERS = ["_base.files", "_base.json", "_catalogue", "_exam", "_runs", "_report", "_server"]
READERS += ["_verify.answers.task", "_verify.batch", "_verify.constructions", "_verify.lean"]
READERS += ["_solver.anchors", "_solver.fixed_reference", "_solver.instances", "_solver.recheck"]
READERS += [
    "_solver.compiler_errors",
    "_solver.precompiled",
    "_adapters.harbor",
    "_tracks.replies",
]
LATE_READERS = ["_verify.constructions.checking", "_verify.lean.claims"]
# No input of this size has a right to so much memory or time.
FLAGS = ["-max_len=32768", "-malloc_limit_mb=600", "-rss_limit_mb=3000", "-timeout=60"]
FLAGS += ["-print_funcs=0"]


class Harness:
    def __init__(self, family):
        with atheris.instrument_imports(include=[f"tcsexam_fast.{each}" for each in READERS]):
            targets = import_module("tests.fuzz.families").FAMILIES[family]
            for name in LATE_READERS:
                import_module(f"tcsexam_fast.{name}")
        self._mutated = import_module("tests.fuzz.mutation").mutated
        self._targets = {target.name: target for target in targets}

    def write_seeds(self, corpus):
        corpus.mkdir(parents=True, exist_ok=True)
        for name, target in self._targets.items():
            for number, files in enumerate(target.seeds()):
                (corpus / f"seed-{name}-{number}").write_bytes(pack(name, files))
            target.run(*files)  # What is built on first use must take none of the time.

    def run(self, data):
        name, files = unpack(data)
        os.putenv("TCSEXAM_KERNEL", "portable" if one_in(5, data) else "native")
        if name in self._targets:
            self._targets[name].run(*files)

    def mutate(self, data, max_bytes, seed):
        """Changes one file, and keeps the target and the number of files."""
        random = Random(seed)
        name, files = unpack(data)
        chosen = random.randrange(len(files))
        old = files[chosen]
        room = max_bytes - len(data) + len(old)
        if room <= 0:
            return data
        new = self._mutated(random, old) if random.randrange(2) else atheris.Mutate(old, room)
        files[chosen] = new[:room]
        changed = pack(name, files)
        return changed if changed.count(SEPARATOR) == len(files) - 1 else data


def main():
    if len(sys.argv) == 1:
        print(*import_module("tests.fuzz.families").FAMILIES)
        return
    os.environ.pop("LD_PRELOAD", None)  # It would break the program that gives line numbers.
    program, family, corpus, *flags = sys.argv
    harness = Harness(family)
    if not Path(corpus).is_file():
        harness.write_seeds(Path(corpus))
    atheris.Setup([program, corpus, *FLAGS, *flags], harness.run, custom_mutator=harness.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
