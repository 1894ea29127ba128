"""The engines' includes point one way. import-linter holds the Python layers (pyproject.toml)."""

import graphlib
import re

from tests.cli import ROOT


def test_the_engines_form_no_cycle_and_know_nothing_of_python():
    graph = {}
    for path in (ROOT / "csrc").glob("*/**/*.*"):
        text, folder = path.read_text(), path.relative_to(ROOT / "csrc").parts[0]
        included = set(re.findall(r'^#include "(.*?)/', text, re.MULTILINE))
        graph.setdefault(folder, set()).update(included - {folder})
        assert folder == "bindings" or not re.search(r"#include <(pybind11|Python)", text), path
    assert set().union(*graph.values()) <= graph.keys() - {"bindings"}
    graphlib.TopologicalSorter(graph).prepare()
