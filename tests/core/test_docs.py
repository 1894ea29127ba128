"""The examples in the docs work as written."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tcsexam_fast import cec, check
from tcsexam_fast._cli import commands, main, parser_of
from tests import manual
from tests.cli import COMMAND, ROOT, environment, run_command
from tests.core.calls import INSTANCE, RIGHT, TASK

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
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


def commands_in(text):
    lines = "".join(manual.blocks(text, "sh")).replace("\\\n", "").splitlines()
    ours = (line for line in lines if line.startswith("tcsexam-fast "))
    return [shlex.split(line, comments=True)[1:] for line in ours]


def run_examples(text, *names, python=False):
    chosen = [words for words in commands_in(text) if words[0] in names]
    assert {words[0] for words in chosen} == set(names)
    for words in chosen:
        assert main(words) == 0, words
    for example in manual.blocks(text, "python") if python else ():
        exec(example, {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def write_example_task(folder):
    page = (ROOT / "docs" / "adding-a-task.md").read_text()
    for name, content in NAMED_BLOCK.findall(page):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    return page


def test_adding_a_task_outside_the_package(tmp_path):
    commands = re.findall(r"^tcsexam-fast (.*)", write_example_task(tmp_path), re.MULTILINE)
    results = [run_command(*shlex.split(command), cwd=tmp_path) for command in commands]
    assert [done.returncode for done in results] == [0, 0, 0], results
    assert "4 ok\nbaseline_score: 1.000000" in results[-1].stdout
    assert check(tmp_path / "partition", b"5 3 1", b"1 0 0").value == 1
    assert check(tmp_path / "partition", b"5 3 1", b"1 0 2").status == "invalid"


def test_a_grader_may_use_numba(tmp_path):
    write_example_task(tmp_path)
    (tmp_path / "partition" / "grader.py").write_text(NUMBA_GRADER)
    assert check(tmp_path / "partition", b"5 3 1", b"0 0 1").value == 7
    assert "a side for each" in check(tmp_path / "partition", b"5 3 1", b"0").reason


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name} links to {target}"
            assert not anchor or anchor in anchors(path), f"{page.name} links to {target}#{anchor}"


def test_the_readme_lists_every_page():
    table = README.partition("## Documentation")[2]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []


def test_every_command_in_the_manual_is_well_formed():
    """Many need Lean, a cluster or upstream's data, and cannot be run."""
    lines = [words for page in PAGES for words in commands_in(page.read_text())]
    for command, *words in lines:
        parser_of(command).parse_intermixed_args(words)
    assert {command for command, *_ in lines} == set(commands())


def test_the_examples_on_circuits(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    aiger, blif, bench = manual.blocks(manual.page("circuits"), "text")
    assert cec(aiger.encode(), bench.encode()).equivalent
    for name in ("original.aig", "a.aig", "before.aig"):
        Path(name).write_text(aiger)
    for name in ("optimised.blif", "b.aig", "after.aig"):
        Path(name).write_text(blif)
    run_examples(README, "cec")
    run_examples(manual.page("circuits"), "cec", "verify-proof", python=True)
    assert capsys.readouterr().out.splitlines()[-1].startswith("ok ")


def test_the_examples_on_checking(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("instance.txt").write_bytes(INSTANCE)
    Path("answer.txt").write_bytes(RIGHT)
    request = {"task": TASK, "instance": "instance.txt", "answer": "answer.txt"}
    Path("requests.jsonl").write_text(json.dumps(request))
    Path("graphs.g6").write_text("Dhc")
    run_examples(README, "check")
    run_examples(manual.page("solvers"), "tasks", "check")
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["value"] == 2


def test_the_examples_on_stored_runs(toy, monkeypatch):
    monkeypatch.chdir(toy.root)
    toy.anchors()
    toy.grade(toy.script("cat"), out="run")
    for name in ("RUN", "lite-run", "full-run"):
        shutil.copytree("run", name)
    run_examples(manual.page("results"), "recheck")
    run_examples(manual.page("reports"), "report", python=True)
    assert "full-run" in Path("both.html").read_text()


def test_the_python_examples():
    names = {}
    for example in manual.blocks(manual.page("python"), "python"):
        exec(example, names)
    assert names["grading"].records


def lasting_words(output):
    """Without what depends on the machine: its description, paths, times and memory."""
    output = re.sub(r"^(unofficial|sandbox|run|report):.*", "", output, flags=re.MULTILINE)
    return re.sub(r"^(g\d+\S*(?: +\S+){5}) +\S+ +\S+", r"\1", output, flags=re.MULTILINE).split()


def test_the_tutorial_shows_what_its_commands_print(tmp_path):
    page = manual.page("tutorial")
    for name, content in NAMED_BLOCK.findall(page):
        (tmp_path / name).write_text(content)
    ours = shlex.join(COMMAND)
    programs = f'tcsexam() {{ {ours} "$@"; }}; python() {{ {sys.executable} "$@"; }}; '
    steps = re.findall(
        r"^\$ (.*)\n((?:(?!\$).*\n)*)", "".join(manual.blocks(page, "console")), re.M
    )
    assert len(steps) > 5
    for command, shown in steps:
        line = programs + command.replace("tcsexam-fast", "tcsexam")
        done = subprocess.run(
            line, shell=True, cwd=tmp_path, env=environment(), capture_output=True, text=True
        )
        assert lasting_words(done.stdout) == lasting_words(shown), (command, done.stderr)
    assert "overfull.py" in (tmp_path / "report.html").read_text()
