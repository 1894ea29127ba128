"""A tiny task whose rules each test can change. An answer is a number at least the instance's."""

import json
import textwrap

from tcsexam_fast import grade

GRADER = """
def load(instance):
    return int(instance)

def check(least, answer, *attachments, **params):
    if answer.strip() == b"explode":
        raise ZeroDivisionError
    if int(answer) < least:
        raise ValueError(f"below {least}")
    return int(answer) + sum(map(int, attachments))
"""
DEFAULT_RULES = {
    "instance": {"files": ["{name}.in"]},
    "build": {"needs": []},
    "run": {"stdin": True},
    "time": {"limit_s": 20},
    "scoring": {"direction": "min"},
}


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)


class Toy:
    """Instances `a` and `b` hold 10 and 20, and the baseline answers twice the instance."""

    def __init__(self, root):
        self.root = root
        self.task = root / "toy"
        self.instances = root / "hidden"
        self.write("toy/grader.py", GRADER)
        self.write("toy/baseline.py", "print(2 * int(input()))")
        self.write("hidden/a.in", "10\n")
        self.write("hidden/b.in", "20\n")
        self.rules()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(content))
        return path

    def rules(self, params=(), **changes):
        fields = {"title": "Toy", "track": "solver", "grader": "grader.py", "params": list(params)}
        fields |= {name: keys | changes.get(name, {}) for name, keys in DEFAULT_RULES.items()}
        self.write("toy/task.toml", "\n".join(f"{k} = {_toml(v)}" for k, v in fields.items()))

    def anchors(self, **entries):
        entries = entries or {"a": {"B": 20, "K": 10}, "b": {"B": 40, "K": 20}}
        return self.write("hidden/reference.json", json.dumps({"instances": entries}))

    def script(self, body):
        return self.write("solver.sh", f"#!/bin/sh\n{body}\n")

    def grade(self, submission, **options):
        return grade(self.task, submission, instances=self.instances, **options)

    def outcome(self, body, **options):
        """The record of a shell script on the instance `a` alone."""
        self.anchors(a={"B": 20, "K": 10})
        return self.grade(self.script(body), **options).records[0]
