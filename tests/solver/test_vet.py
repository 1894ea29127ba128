"""`vet` finds each fault that is put into a sound solver task."""

import json

import pytest

from tcsexam_fast import InputError, vet
from tests.cli import run_command

FILES = {
    "task.toml": """
title = "Sort"
track = "solver"
grader = "grader.py"
sample_value = 1
instance = {files = ["{name}.txt"]}
build = {needs = []}
run = {stdin = true}
time = {limit_s = 20}
scoring = {direction = "min"}
generator = {size = 30, size_means = "numbers", count = 2}
""",
    "grader.py": """
def load(instance):
    return [int(word) for word in instance.split()]

def check(numbers, answer):
    order = [int(word) for word in answer.split()]
    if sorted(order) != list(range(len(numbers))):
        raise ValueError("wanted a permutation")
    return sum(abs(numbers[a] - numbers[b]) for a, b in zip(order, order[1:]))
""",
    "generator.py": """
from tcsexam_fast import Generated

def generate(rng, size, index):
    numbers = rng.integers(1000, size=size)
    files, answer = ((" ".join(map(str, each)).encode(),) for each in (numbers, numbers.argsort()))
    return Generated(files, answer, numbers.max() - numbers.min())
""",
    "baseline.py": "numbers = list(map(int, input().split()))\nprint(*range(len(numbers)))",
    "samples/sample.txt": "4 5",
    "samples/valid.txt": "0 1",
    "samples/invalid.txt": "0 0",
}
SORTING = "sorted(range(len(numbers)), key=numbers.__getitem__)"
RULE = "sorted(order) != list(range(len(numbers)))"


def write_task(toy, file="", old="", new=""):
    assert old in FILES.get(file, "")
    for name, text in FILES.items():
        toy.write(f"sort/{name}", text.replace(old, new) if name == file else text)
    return toy.root / "sort"


def test_a_sound_task_passes(toy):
    done = run_command("vet", write_task(toy), "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["passed"]) == (0, True)
    assert [each["outcome"] for each in result["findings"]] == ["ok"] * 9


@pytest.mark.parametrize(
    ("file", "old", "new", "subject", "words"),
    [
        ("task.toml", "sample_value = 1", "sample_value = 2", "samples", "should give 2"),
        ("samples/invalid.txt", "0 0", "1 0", "samples", "invalid answer gives ok"),
        (
            "generator.py",
            "rng.",
            "__import__('numpy').random.default_rng().",
            "generator",
            "one seed",
        ),
        ("generator.py", "1000", "1000 + hash('text') % 10**6", "generator", "one seed"),
        (
            "generator.py",
            "rng.",
            "__import__('numpy').random.default_rng(1).",
            "generator",
            "two seeds",
        ),
        ("generator.py", "size=size", "size=size // 0", "generator", "ZeroDivisionError"),
        ("generator.py", " - numbers.min()", " - 1000", "its answers", "K is"),
        ("baseline.py", "range(len(numbers))", "range(3)", "baseline", "wanted a permutation"),
        ("baseline.py", "print(", "print((", "baseline", "build"),
        ("baseline.py", "range(len(numbers))", SORTING, "B and K", "reaches K"),
        (
            "grader.py",
            RULE,
            "sorted(order) != list(range(len(order)))",
            "empty answers",
            "better than the optimum",
        ),
        (
            "grader.py",
            RULE,
            "len(set(order)) < len(order) or not set() < set(order) <= set(range(len(numbers)))",
            "truncated answers",
            "better than the optimum",
        ),
        (
            "grader.py",
            RULE,
            "len(order) != len(numbers) or order == [0, 0]",
            "constant answers",
            "value 0",
        ),
        (
            "grader.py",
            RULE,
            "len(set(order)) != len(numbers) or len(order) != len(numbers)",
            "mutated answers",
            "IndexError",
        ),
        ("grader.py", "def check", "def chek", "grader", "must define"),
    ],
)
def test_a_fault_is_found(toy, file, old, new, subject, words):
    result = vet(write_task(toy, file, old, new))
    (finding,) = (each for each in result.findings if each.subject == subject)
    assert (result.passed, finding.outcome) == (False, "failed") and words in finding.text, result


def test_a_task_without_a_generator_is_vetted_on_given_instances(toy):
    toy.anchors()
    toy.write("toy/grader.py", "load = int\ndef check(least, answer): return int(answer)")
    with pytest.raises(InputError, match="--instances"):
        vet(toy.task)
    done = run_command("vet", toy.task, "--instances", toy.instances)
    assert done.returncode == 1 and "better than the best known" in done.stdout
