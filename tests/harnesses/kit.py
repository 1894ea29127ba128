"""The cases that every adapter must serve, and the means to run a harness on them."""

import importlib.util
import json
import re
import sys
from itertools import product
from pathlib import Path

import pytest

from tests import offline
from tests.cli import ROOT

BINARY_CAP = "".join(" ".join(map(str, point)) + "\n" for point in product((0, 1), repeat=7))
CLIQUE_SOLVER = (ROOT / "tasks" / "maxclique-dimacs" / "baseline.cpp").read_text()


def fenced(text, tag=""):
    return f"Here it is:\n\n```{tag}\n{text.rstrip()}\n```\n\nThat should do."


def cases(toy):
    """By name: the options, the submission, its language and the score, None for an error."""
    toy.anchors(a={"B": 20, "K": 10})
    solver = {"task": str(toy.task), "instances": str(toy.instances)}
    answer = {"task": str(toy.task), "instance_text": "10", "baseline": 20}
    return {
        "solver": (solver, "print(input())", "python", 1.5),
        "answer": (answer, "40", "", 0.5),
        "wrong": (answer, "9", "", 0),
        "witness": ({"task": "capset-d7", "score": "baseline_score"}, BINARY_CAP, "", 1),
        "undecided": (answer, "explode", "", 0),
        "no lean": ({"task": "collatz"}, "theorem a : True := trivial", "lean", None),
    }


def expected_scores(toy):
    return {name: case[-1] for name, case in cases(toy).items()}


def drive(package, toy, folder):
    """Runs `with_PACKAGE.py` offline beside the examples of the docs, and returns what it found."""
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"needs the package {package}")
    page = (ROOT / "docs" / "harnesses.md").read_text()
    for name, content in re.findall(r'```python title="(.*?)"\n(.*?)```', page, re.DOTALL):
        (folder / name).write_text(content)
    given = {
        name: {"options": options, "text": text, "tag": tag, "reply": fenced(text, tag)}
        for name, (options, text, tag, _) in cases(toy).items()
    }
    reply = fenced(CLIQUE_SOLVER, "cpp")
    (folder / "given.json").write_text(json.dumps({"cases": given, "clique_reply": reply}))
    private = {name: str(folder / "home") for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")}
    environment = offline.environment() | private | {"TCSEXAM_LEAN": str(folder / "no-lean")}
    script = Path(__file__).with_name(f"with_{package}.py")
    offline.run(sys.executable, script, cwd=folder, env=environment)
    return json.loads((folder / "found.json").read_text())
