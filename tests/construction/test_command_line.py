"""`check` on witnesses, and its plots."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from tcsexam_fast._constructions.mols import field_squares

from tcsexam_fast import InputError, check, tasks
from tcsexam_fast._cli import main
from tests.cli import ROOT

RED = "#d81e2c"
THREE_THREE = ["--param", "s=3", "--param", "t=3"]


@pytest.fixture
def run(tmp_path, capsys):
    def run(task, content, *flags):
        (tmp_path / "witness").write_text(content)
        status = main(["check", task, str(tmp_path / "witness"), *flags])
        return status, capsys.readouterr().out.splitlines()

    return run


def test_one_object(run):
    assert run("ramsey", "Dhc", *THREE_THREE) == (0, ["ok: value 5"])
    status, (line,) = run("ramsey-r55", "Dhc", "--json")
    fields = {"status": "ok", "value": 5, "reason": "", "reward": 0, "milestone": "baseline"}
    assert (status, json.loads(line)) == (0, fields)
    assert run("ramsey", "Dhc")[0] == 2


def test_a_line_for_each_graph(run):
    status, lines = run("ramsey", "Dhc\nDhc\nD~{\nDh\n", *THREE_THREE, "--count-violations", "99")
    assert status == 1
    assert lines[1:3] == [
        "2: ok: value 5; violations 0",
        "3: invalid: violations 10; vertices 0, 1 and 2 form a clique",
    ]
    _, lines = run("ramsey", "Dhc\nDhc\nD~{\n", *THREE_THREE, "--json")
    shown = [(each["object"], each.get("culprit")) for each in map(json.loads, lines)]
    assert shown == [(1, None), (2, None), (3, [0, 1, 2])]


def test_a_solver_check_does_not_import_numpy():
    samples = tasks("bpp-bpplib").folder / "samples"
    code = "import sys, tcsexam_fast as t; assert t.check('bpp-bpplib', *sys.argv[1:]).ok; "
    code += "t.tasks(); assert 'numpy' not in sys.modules"
    arguments = [sys.executable, "-c", code, samples / "sample.txt", samples / "valid.txt"]
    subprocess.run(arguments, check=True, timeout=120)


def red_shapes(path):
    shapes = ElementTree.parse(path).iter()
    return [shape.tag.split("}")[1] for shape in shapes if RED in shape.attrib.values()]


@pytest.mark.parametrize(
    "task",
    ["circles-in-square-n100", "sorting-network-size", "mols-n10", "vdw-w27", "ramsey-r46",
     "ex-c3c4-maxedges", "graph-tsp-gap", "rectilinear-tsp-gap"],
)  # fmt: skip
def test_a_valid_witness_is_drawn_without_red(tmp_path, task):
    path = tmp_path / "plot.svg"
    assert main(["check", task, str(tasks(task).folder / "baseline.txt"), "--plot", str(path)]) == 0
    assert len(list(ElementTree.parse(path).iter())) > 20 and not red_shapes(path)


@pytest.mark.parametrize(
    ("family", "params", "witness", "shape", "count"),
    [
        ("circles-in-square", {"radius": 0.2}, [[0.3, 0.3], [0.5, 0.3], [0.7, 0.7]], "circle", 2),
        ("ramsey", {"s": 4, "t": 4}, np.zeros((6, 6)), "line", 6),
        ("cage", {"girth": 6}, b"Dhc", "line", 5),
        ("mols", {}, field_squares(5, 1).repeat(2, axis=0), "rect", 4),
        ("vdw", {"k": 3}, b"0110100", "rect", 3),
        ("sorting-network", {}, [[0, 1], [1, 2]], "text", 3),
    ],
)
def test_the_culprit_is_marked(tmp_path, family, params, witness, shape, count):
    check(family, witness, params=params, plot=tmp_path / "plot.svg")
    assert red_shapes(tmp_path / "plot.svg").count(shape) == count


def test_what_cannot_be_drawn(tmp_path):
    with pytest.raises(InputError, match="no plot for capset"):
        check("capset", b"0", plot=tmp_path / "plot.svg")
    with pytest.raises(InputError, match="the file holds 2"):
        check("ramsey-r55", b"Dhc\nDhc", plot=tmp_path / "plot.svg")
    with pytest.raises(InputError, match="must end in"):
        check("ramsey-r55", b"Dhc", plot=tmp_path / "plot.png")
    assert check("ramsey-r55", b"0 1\n<a> \x01", plot=tmp_path / "plot.svg").status == "invalid"
    assert "line 2" in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


def test_the_examples_in_the_docs(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "constructions.md").read_text()
    blocks = dict(reversed(re.findall(r"```(\w+).*?\n(.*?)```", page, re.DOTALL)))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tasks").symlink_to(ROOT / "tasks")
    for line in blocks["sh"].splitlines():
        main(line.split()[1:])
    assert capsys.readouterr().out == blocks["text"]
    exec(blocks["python"], {})
    assert "Verdict(status=" in capsys.readouterr().out
    (tmp_path / "task.toml").write_text(blocks["toml"])
    paley = [(a, (a + step) % 17) for a in range(17) for step in (1, 2, 4, 8)]
    assert check(tmp_path, paley).reward == 1
