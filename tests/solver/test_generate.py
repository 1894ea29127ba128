"""`generate`: a folder holds a whole set, or does not grade."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tcsexam_fast import InputError, JudgeError, generate, tasks
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.cli import ROOT, run_command
from tests.toy import Toy

RELEASED_SETS = json.loads(Path(__file__).with_name("released_sets.json").read_text())
GENERATOR = """
import os, signal, sys
import numpy as np
from tcsexam_fast import Generated

def generate(rng, size, index{parameters}):
    number = rng.integers(10, 1000)
    {step}
    return Generated(files=(b"%d" % number,), best_known={best})
"""


def write_generator(toy, step="pass", best="number", parameters="", rules=""):
    toy.rules()
    with open(toy.task / "task.toml", "a") as file:
        file.write(f'\n[generator]\nsize = 3\nsize_means = "nothing"\n{rules}')
    toy.write("toy/generator.py", GENERATOR.format(step=step, best=best, parameters=parameters))


def numbers(toy, name, **options):
    paths = generate(toy.task, count=3, seed=1, out=toy.root / name, **options)
    return [int(path.read_text()) for path in paths]


def best_values(folder):
    entries = json.loads((folder / "reference.json").read_text())["instances"]
    return [entry["K"] for entry in entries.values()]


def test_numpy_numbers_are_best_known_values(toy):
    write_generator(toy, best="[number, np.float32(number), np.array(number)][index]")
    assert numbers(toy, "set") == best_values(toy.root / "set")
    assert list(map(type, best_values(toy.root / "set"))) == [int, float, int]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("1 / 0", "line 8: ZeroDivisionError"),
        ("sys.exit()", "SystemExit"),
        ("os._exit(0)", "exited with status 0"),
        ("return Generated((b'1',), best_known=np.nan)", "finite number"),
    ],
)
def test_a_failure_leaves_nothing(toy, step, cause):
    write_generator(toy, f"if index == 2: {step}")
    with pytest.raises(JudgeError, match=cause):
        numbers(toy, "set")
    assert list((toy.root / "set").iterdir()) == []


def test_what_a_kill_leaves_does_not_grade_and_is_replaced(toy):
    write_generator(toy, "if index == 4: os.kill(os.getppid(), signal.SIGKILL)")
    toy.instances = out = toy.root / "set"
    out.mkdir()
    words = ["generate", toy.task, "--count", "5", "--seed", "1", "--out", out]
    assert subprocess.run([sys.executable, "-m", "tcsexam_fast", *words], cwd=ROOT).returncode < 0
    assert (out / "g0003.in").exists()
    with pytest.raises(InputError, match="only part of a set"):
        toy.grade(toy.script("cat"))
    (out / "notes.in").touch()
    with pytest.raises(InputError, match="not empty"):
        numbers(toy, "set")
    (out / "notes.in").unlink()
    assert numbers(toy, "set") == best_values(out) and len(list(out.iterdir())) == 4


def test_each_generator_imports_its_own_helpers_and_prints_to_standard_error(tmp_path, capfd):
    toys = [Toy(tmp_path / name) for name in "ab"]
    for number, toy in enumerate(toys):
        toy.write("toy/helper.py", f"VALUE = {number}")
        write_generator(toy, "import helper; number = helper.VALUE; print('noise')")
    assert [numbers(toy, "set") for toy in toys] == [[0] * 3, [1] * 3]
    printed = capfd.readouterr()
    assert printed.out == "" and "noise" in printed.err


def test_a_generator_without_difficulties_makes_what_it_always_made(toy):
    write_generator(toy)
    assert numbers(toy, "default") == numbers(toy, "easy", difficulty="easy") == [805, 474, 648]


def test_difficulties_and_their_sizes(toy):
    step = "number = 100 * len(difficulty) + size"
    write_generator(toy, step, parameters=", difficulty", rules="sizes.hard = [7, 9]")
    assert numbers(toy, "default") == [407, 409, 407]
    assert numbers(toy, "medium", difficulty="medium") == [603] * 3
    assert numbers(toy, "fixed", size=5) == [405] * 3
    with pytest.raises(InputError, match="easy, medium or hard"):
        numbers(toy, "other", difficulty="extreme")


def test_the_statement_lists_the_promised_tools(toy):
    toy.rules(build={"promises": ["cmake", "/opt/solver"]})
    assert "may use `cmake`, `/opt/solver`." in tasks(toy.task).statement
    toy.rules(build={"promises": ["opt/solver"]})
    with pytest.raises(InputError, match="plain file name"):
        tasks(toy.task)


@pytest.mark.parametrize("task", RELEASED_SETS)
def test_the_easy_public_set_is_the_released_one(task, tmp_path):
    """Runs of release 0.1.0 did not store their public set. The hashes are from that release."""
    count = find_solver_task(task).generator.count
    generate(task, count=count, seed="public", out=tmp_path, difficulty="easy")
    content = b"".join(
        path.name.encode() + path.read_bytes() for path in sorted(tmp_path.iterdir())
    )
    assert hashlib.sha256(content).hexdigest() == RELEASED_SETS[task]


def test_a_strong_solver_raises_k_and_never_lowers_it(toy):
    write_generator(
        toy, best="[number + 9, number + 1, None, number][index], is_optimal=index == 3"
    )
    solver = toy.script("read n; echo $((n + 5))")
    flags = ("--count=4", "--seed=1", "--out", toy.root / "set", "--time-limit=9")
    done = run_command("generate", toy.task, *flags, "--improve-with", solver)
    assert "raised K on 2; K is the optimum on 1" in done.stdout, done
    least = [int(path.read_text()) for path in sorted((toy.root / "set").glob("*.in"))]
    assert best_values(toy.root / "set") == [
        n + d for n, d in zip(least, (5, 1, 5, 0), strict=True)
    ]


@pytest.mark.parametrize(
    ("solver", "words"), [(b"print(", "Build failed"), (b"print(0)", "no valid answer")]
)
def test_a_solver_that_gives_nothing_leaves_no_set(toy, solver, words):
    write_generator(toy, best="None")
    with pytest.raises(InputError, match=words):
        numbers(toy, "set", improve_with=solver)
    assert list((toy.root / "set").iterdir()) == []
