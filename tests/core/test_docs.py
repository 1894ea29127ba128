"""The examples in the docs work as written."""

import re
import shlex

from tcsexam_fast import check
from tests.cli import ROOT, run_command

NAMED_BLOCK = re.compile(r'```\w+ title="(.*?)"\n(.*?)```', re.DOTALL)
NUMBA_GRADER = """
import numba
import numpy as np

@numba.njit(nogil=True)
def difference(numbers, sides):
    if len(numbers) != len(sides):
        raise ValueError("wanted a side for each number")
    return abs(np.sum(np.where(sides == 1, numbers, -numbers)))

def load(instance):
    return np.array(instance.split(), dtype=np.int64)

def check(numbers, answer):
    return difference(numbers, load(answer))
"""


def write_example_task(folder):
    page = (ROOT / "docs" / "adding-a-task.md").read_text()
    for name, content in NAMED_BLOCK.findall(page):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    return page


def test_adding_a_task_outside_the_package(tmp_path):
    commands = re.findall(r"^tcsexam-fast (.*)", write_example_task(tmp_path), re.MULTILINE)
    results = [run_command(*shlex.split(command), cwd=tmp_path) for command in commands]
    assert [done.returncode for done in results] == [0, 0], results
    assert "4 ok\nbaseline_score: 1.000000" in results[-1].stdout
    assert check(tmp_path / "partition", b"5 3 1", b"1 0 0").value == 1
    assert check(tmp_path / "partition", b"5 3 1", b"1 0 2").status == "invalid"


def test_a_grader_may_use_numba(tmp_path):
    write_example_task(tmp_path)
    (tmp_path / "partition" / "grader.py").write_text(NUMBA_GRADER)
    assert check(tmp_path / "partition", b"5 3 1", b"0 0 1").value == 7
    assert "a side for each" in check(tmp_path / "partition", b"5 3 1", b"0").reason


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_python_examples():
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S):
        exec(example, names)
    assert names["grading"].records
