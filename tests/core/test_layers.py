"""Imports and includes point one way, as docs/architecture.md lays out."""

import ast
import graphlib
import re
from importlib.util import resolve_name

import pytest

from tests.cli import ROOT

PACKAGE = ROOT / "tcsexam_fast"
TABLE = (ROOT / "docs/architecture.md").read_text().split("| Part | Job |")[1].split("\n\n")[0]
PARTS = re.findall(r"`([\w.]+)`", "".join(re.findall(r"^\| (.*?) \|", TABLE, re.MULTILINE)))
UPWARDS = {
    ("_batch", "_cluster"),
    ("_solver.grade", "_cluster"),
    ("_solver.task", "_solver.statement"),
    ("_construction.task", "_construction.statement"),
}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


FILES = {
    module_name(path): path
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.glob("*.pyi")]
    if not path.match("tcsexam_fast/__*__.py")
}


def imported_by(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            names = [(each.name,) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names = [(f"{source}.{each.name}", source) for each in node.names]
        else:
            continue
        for candidates in names:
            ours = [name.partition(".")[2] for name in candidates if name.startswith(PACKAGE.name)]
            yield from [name for name in ours if name in FILES][:1]


@pytest.fixture(scope="module")
def imports():
    """From each module to those that it needs. A stub needs none at run time."""
    return {
        name: set(imported_by(path)) if path.suffix == ".py" else set()
        for name, path in FILES.items()
    }


def part_of(module):
    return module if module in PARTS else module.partition(".")[0]


def test_the_table_lists_every_part():
    assert set(map(part_of, FILES)) == set(PARTS)


def test_a_part_imports_only_those_before_it(imports):
    upwards = {
        (module, other)
        for module, others in imports.items()
        for other in others
        if PARTS.index(part_of(other)) > PARTS.index(part_of(module))
    }
    assert upwards == UPWARDS


def test_modules_form_no_cycle(imports):
    graph = {
        module: {other for other in others if (module, other) not in UPWARDS}
        for module, others in imports.items()
    }
    graphlib.TopologicalSorter(graph).prepare()


def test_the_engines_form_no_cycle_and_know_nothing_of_python():
    graph = {}
    for path in (ROOT / "csrc").glob("*/*"):
        text, folder = path.read_text(), path.parent.name
        included = set(re.findall(r'^#include "(.*?)/', text, re.MULTILINE))
        graph.setdefault(folder, set()).update(included - {folder})
        assert folder == "bindings" or not re.search(r"#include <(pybind11|Python)", text), path
    assert set().union(*graph.values()) <= graph.keys() - {"bindings"}
    graphlib.TopologicalSorter(graph).prepare()
