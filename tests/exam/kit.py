"""The small exam of the tutorial, laid out for one test."""

import json
import shutil
import subprocess

from tcsexam_fast import exam, import_data
from tests.cli import ROOT
from tests.sandbox.kit import protection_for

TASK = "bpp-bpplib"
HONEST, LOOKUP = f"honest/{TASK}/{TASK}__gDJaonh", f"lookup/{TASK}/{TASK}__zhXv35D"


class SmallExam:
    """The model `honest` reaches 14 and 16, and `lookup` has stored answers of 12 and 14."""

    def __init__(self, root):
        protection_for("namespaces")
        subprocess.run([ROOT / "examples/small-exam/setup.sh", root], check=True)
        self.root, self.job = root, root / "jobs/first"
        self.checkout, self.image = root / "TCSExam", root / "saved" / TASK
        self.task = self.checkout / "tasks/solver/offline" / TASK
        self.places = {"upstream": self.checkout, "images": root / "saved"}
        self.suite = self.write(
            "one.json", {"suite": "one", "tasks": [{"id": TASK, "track": "solver"}]}
        )

    def write(self, name, content):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def edit(self, path, **changes):
        self.write(path, json.loads((self.root / path).read_text()) | changes)

    def trial(self, attempt):
        return self.job / attempt.rpartition("/")[2]

    def repeat(self, attempt, name, **result):
        """The same trial once more, in a later job."""
        folder = shutil.copytree(self.trial(attempt), self.root / "jobs" / name / name)
        shutil.copy(self.job / "config.json", folder.parent)
        self.edit(folder / "config.json", trial_name=name)
        self.edit(folder / "result.json", **{"started_at": "2027-01-01T00:00:00Z"} | result)
        return folder

    def import_data(self, **options):
        return import_data(**self.places | {"out": self.root / "hidden"} | options)

    def sit(self, **options):
        if not (self.root / "hidden").exists():
            self.import_data()
        defaults = {"suite": self.suite, "instances": self.root / "hidden", "reference": "lite"}
        defaults |= {"out": self.root / "run"}
        return exam(sorted((self.root / "jobs").iterdir()), **self.places | defaults | options)


def means(result):
    return {model.model: model.solver and round(model.solver, 2) for model in result.models}
