"""Finds everything that is public. `python -m tests.core.surface` adds what the manual shows of it
to surface.txt.

What needs an extra is read as source, so the result is the same wherever the package runs.
"""

import ast
import dataclasses
import inspect
import io
import json
import re
import tempfile
from collections import defaultdict
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import msgspec

import tcsexam_fast as tf
from tcsexam_fast import _cli
from tcsexam_fast._adapters.scorers import scorer_for
from tcsexam_fast._catalogue.suites import Suite
from tcsexam_fast._report import exports
from tcsexam_fast._server import messages
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.constructions.task import ConstructionTask
from tests.cli import ROOT
from tests.core.calls import INSTANCE, RIGHT, TASK

PACKAGE = ROOT / "tcsexam_fast"
RECORD = Path(__file__).with_suffix(".txt")


def recorded():
    """Pairs of an owner, such as a function, and one thing that it has."""
    lines = (line.split(": ") for line in RECORD.read_text().splitlines())
    return {(owner, item) for owner, items in lines for item in items.split()}


def present():
    parts = (_package, _adapters, _commands, _printed, _exports, _server, _settings, _variables)
    return {(owner, item) for part in parts for owner, items in part() for item in items}


def shown(pairs, manual=None):
    """Those whose name the manual has. A default counts with its keyword."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    words = set(re.findall(r"[\w-]+", manual or "".join(map(Path.read_text, pages))))
    words |= {word.lstrip("-").replace("-", "_") for word in words}  # A flag is also a keyword.

    def is_shown(item):
        """A position is promised with its function or command, whatever it is called."""
        return re.match(r"\d+\.", item) or re.search(r"[\w-]+", item)[0] in words

    return {(owner, item) for owner, item in pairs if is_shown(item)}


def record():
    """Never removes anything."""
    items = defaultdict(list)
    for owner, item in sorted(recorded() | shown(present())):
        items[owner].append(item)
    RECORD.write_text("".join(f"{owner}: {' '.join(each)}\n" for owner, each in items.items()))


def _package():
    yield "module tcsexam_fast", [name for name in dir(tf) if _is_public(tf, name)]
    for name in tf.__all__:
        value = getattr(tf, name)
        if inspect.isfunction(value) or value is tf.Generated:
            yield f"function {name}", _parameters(inspect.signature(value))
        if dataclasses.is_dataclass(value):
            yield from _fields(f"class {name}", value)
        if inspect.isclass(value):
            yield f"class {name}", [each for each in vars(value) if not each.startswith("_")]
            if issubclass(value, Exception):
                yield f"class {name}", [f"({value.__base__.__name__})"]


def _is_public(module, name):
    return not name.startswith("_") and not inspect.ismodule(getattr(module, name))


def _parameters(signature):
    for position, each in enumerate(signature.parameters.values()):
        place = "" if each.kind is each.KEYWORD_ONLY else f"{position}."
        yield place + each.name + ("" if each.default is each.empty else f"={each.default!r}")


def _fields(owner, kind):
    for name, hint in get_type_hints(kind).items():
        yield owner, [name]
        yield from _within(f"{owner}.{name}", hint)


def _within(owner, kind):
    """A class without a public name is known by the way to it."""
    if get_origin(kind) is Literal:
        yield owner, [f"={value}" for value in get_args(kind)]
    elif get_args(kind):
        for argument in get_args(kind):
            yield from _within(owner, argument)
    elif dataclasses.is_dataclass(kind) and getattr(tf, kind.__name__, None) is kind:
        yield owner, [kind.__name__]
    elif dataclasses.is_dataclass(kind) or isinstance(kind, msgspec.StructMeta):
        yield from _fields(owner, kind)


def _adapters():
    for path in PACKAGE.glob("[!_]*.py"):
        body = ast.parse(path.read_text()).body
        (names,) = (ast.literal_eval(n.value) for n in body if ast.unparse(n).startswith("__all__"))
        yield f"module {path.stem}", names
        for node in body:
            if getattr(node, "name", None) in names:
                function = node if hasattr(node, "args") else _constructor(node)
                arguments = function.args
                places = [f"{n}.{a.arg}" for n, a in enumerate(arguments.args) if a.arg != "self"]
                keywords = [each.arg for each in arguments.kwonlyargs]
                yield f"function {path.stem}.{node.name}", [*places, *keywords]
    for kind, options in {
        "solver": {"task": TASK, "reference": "unread"},
        "answer": {"task": TASK, "instance_text": INSTANCE.decode()},
        "witness": {"task": "capset-d7"},
        "Lean file": {"task": "insertion-sort"},
    }.items():
        yield f"adapter options, {kind}", _choices(options | {"unknown": 1})
        yield f"adapter scores, {kind}", _choices(options | {"score": "unknown"})


def _constructor(node):
    return next(each for each in node.body if getattr(each, "name", None) == "__init__")


def _choices(options):
    try:
        scorer_for(options)
    except tf.InputError as error:
        return str(error).rpartition(": ")[2].split(", ")


def _commands():
    for command in _cli.commands():
        actions = _cli.parser_of(command)._actions
        words = [action.metavar for action in actions if not action.option_strings]
        yield f"command {command}", [f"{position}.{word}" for position, word in enumerate(words)]
        for action in actions:
            for flag in action.option_strings:
                choices = (f"{flag}={choice}" for choice in action.choices or ())
                yield f"command {command}", [flag, *choices]


def _printed():
    """The JSON that is more than the fields of a result class."""
    request = {"task": TASK, "instance": "instance", "answer": "answer"}
    files = {"instance": INSTANCE, "answer": RIGHT, "graphs": b"Dhc\nDhc\n"}
    files["requests"] = json.dumps(request).encode()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, content in files.items():
            Path(name).write_bytes(content)
        lines = {
            words: _first_line(words)
            for words in (
                f"check {TASK} instance answer",
                "check --batch requests",
                "check ramsey-r55 graphs",
                f"generate {TASK} --count 1 --seed 1 --out set",
                "export-harbor capset-d7 --out task",
                "harbor-reward task task/environment/app --out logs",
            )
        }
        rewards = json.loads(Path("logs/reward.json").read_text())
    yield from ((f"JSON of {words}", fields) for words, fields in lines.items())
    yield "file reward.json", rewards


def _first_line(words):
    with redirect_stdout(io.StringIO()) as printed:
        _cli.main([*words.split(), "--json"])
    return json.loads(printed.getvalue().partition("\n")[0])


def _exports():
    yield "file leaderboard.csv", next(exports.leaderboard_rows([]))
    yield "file attempts.csv", next(exports.attempt_rows([]))
    yield "file records.csv", next(exports.record_rows([]))
    exports.write_summary(summary := io.StringIO(), tf.Report(Path(), (), (), (), ()), [], 0)
    yield "file summary.json", json.loads(summary.getvalue())


def _server():
    tree = ast.parse((PACKAGE / "_server/routes.py").read_text())
    queries = {}
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            inherited = queries.get(ast.unparse(node.bases[0]), [])
            queries[node.name] = [*inherited, *(f"?{each.target.id}" for each in node.body)]
    for node in ast.walk(tree):
        for decorator in getattr(node, "decorator_list", ()):
            if route := re.match(r"app\.(\w+)\('(/.*?)'", text := ast.unparse(decorator)):
                owner = f"route {route[1].upper()} {route[2]}"
                yield owner, [f"{node.name}()"]
                for query in re.findall(r"Annotated\[(\w+), Query", ast.unparse(node.args)):
                    yield owner, queries[query]
                for name in re.findall(r"messages\.(\w+)", text):
                    yield owner, [name]
                    yield from _fields(f"message {name}", getattr(messages, name))
    yield from _fields("message Failure", messages.Failure)
    yield "metrics", re.findall(r'"(tcsexam_\w+)"', (PACKAGE / "_server/metrics.py").read_text())


def _settings():
    for track, kind in {"solver": SolverTask, "construction": ConstructionTask}.items():
        keys = _fields(f"file task.toml, {track}", kind)
        yield from (pair for pair in keys if pair[1] not in (["id"], ["folder"]))
    yield from _fields("file suite.json", Suite)
    yield "tasks", [task.id for task in tf.tasks()]
    yield "families", [page.stem for page in (ROOT / "tasks/families").glob("*.md")]


def _variables():
    for path in [*PACKAGE.rglob("*.py"), ROOT / "csrc/base/cpu.cpp"]:
        yield "variables", re.findall(r'"(TCSEXAM_\w+)"', path.read_text())


if __name__ == "__main__":
    record()
