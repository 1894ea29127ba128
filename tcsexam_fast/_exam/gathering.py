"""Gathers the attempts of an exam from folders of models, and from Harbor's jobs and trials."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.printable import some
from tcsexam_fast._catalogue.track import Track
from tcsexam_fast._runs.entries import Label

from .folders import app_in, find_attempts
from .trials import FoundTrial, read_trials, trial_folders


@dataclass(slots=True)
class Gathered:
    roots: list[Path]
    folders: dict[Label, Path] = field(default_factory=dict)
    """Of each attempt that can be graded."""
    models: list[str] = field(default_factory=list)
    trials: dict[Label, FoundTrial] = field(default_factory=dict)

    def app_of(self, label: Label, track: Track) -> Path:
        """In a trial, it is as the agent left it."""
        return self.folders[label] if label in self.trials else app_in(self.folders[label], track)

    def lost(self) -> tuple[tuple[Label, str], ...]:
        return tuple((label, t.trial.error) for label, t in self.trials.items() if t.app is None)

    def attempts_per_task(self) -> dict[str, int]:
        """A model is taken to have planned as many attempts as it made at any one task."""
        planned = dict.fromkeys(self.models, 1) | self.min_attempts()
        for (model, _), count in Counter((each.model, each.task) for each in self.folders).items():
            planned[model] = max(planned[model], count)
        return planned

    def min_attempts(self) -> dict[str, int]:
        least: dict[str, int] = {}
        for label, each in self.trials.items():
            least[label.model] = max(least.get(label.model, 1), each.min_attempts)
        return least

    def protocol(self, given: str | None) -> str | None:
        """The one that is given, or else the one that the trials' verifiers show."""
        shown = {each.trial.protocol: label for label, each in self.trials.items()}
        shown.pop(None, None)
        if len({*shown, *([given] if given else [])}) > 1:
            found = " and ".join(f"{label.attempt} is {name}" for name, label in shown.items())
            raise InputError(
                f"results of the online and the offline protocol are never mixed, but {found}"
                + (f", and the exam is {given}" if given else "")
            )
        return given or next(iter(shown), None)


def gather(given: Iterable[PathLike], task_ids: Collection[str]) -> Gathered:
    """Files among several folders are passed over, since `jobs/*` takes them in too."""
    paths = list({path.resolve(): path for path in (Path(p).absolute() for p in given)}.values())
    found = Gathered([path for path in paths if len(paths) == 1 or not path.is_file()])
    trials: dict[Path, Path] = {}
    for root in found.roots:
        if in_root := trial_folders(root):
            trials |= {folder.resolve(): folder for folder in in_root}
        else:
            folders, models = find_attempts(root, task_ids)
            _add(found, folders)
            found.models += models if folders else []
    found.trials = {each.label: each for each in read_trials(list(trials.values()), task_ids)}
    _add(found, {label: each.app for label, each in found.trials.items() if each.app})
    found.models = list(
        dict.fromkeys([*found.models, *sorted(label.model for label in found.trials)])
    )
    if lost := [f"{label.attempt}: {cause}" for label, cause in found.lost() if not found.folders]:
        raise InputError(f"no trial left anything to grade: {some(lost)}")
    if not found.folders:
        raise InputError(
            f"{some(list(map(str, paths))) or 'an empty list'} has no attempt at a task of the "
            "suite, as MODEL/TASK/ATTEMPT/ or as a trial of Harbor"
        )
    return found


def _add(found: Gathered, folders: dict[Label, Path]) -> None:
    for label, folder in folders.items():
        if found.folders.setdefault(label, folder) != folder:
            raise InputError(f"{label} is given twice: in {found.folders[label]} and in {folder}")
