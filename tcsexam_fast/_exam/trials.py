"""Reads Harbor's folders of jobs and trials as they are.

A trial's config.json and result.json are Harbor's own. Its folders agent/ and verifier/ were open
to the agent, so no score is taken from them, and nothing there can stop an exam.
"""

import re
import stat
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from tcsexam_fast._base import trees
from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.json import as_number, read_json, read_json_as
from tcsexam_fast._runs.entries import Label, path_text
from tcsexam_fast._runs.notes import Trial, UpstreamRecord

from .artifacts import TransferFailed, collected_app
from .upstream_records import is_verifiers_file, judged_in

# Upstream's `tcsexam prepare` gives Harbor a copy of each task, under the id and a random suffix.
STAGED_NAME = re.compile(r"(?P<id>.+)-[0-9a-f]{16}")

_CONFIG = "config.json"
_RESULT = "result.json"
_RECORDS_OF_PROTOCOL = {"offline": "metric_detail.json", "online": "submissions.json"}
_OUT_OF_TIME = "AgentTimeoutError"
_MAX_TEXT_LETTERS = 300
_MAX_NAME_LETTERS = 60


class _AgentConfig(msgspec.Struct):
    name: str | None = None
    import_path: str | None = None
    model_name: str | None = None
    override_timeout_sec: float | None = None
    kwargs: dict[str, Any] = msgspec.field(default_factory=dict)


class _TaskConfig(msgspec.Struct):
    path: str | None = None
    name: str | None = None


class _Config(msgspec.Struct):
    task: _TaskConfig
    trial_name: str = ""
    agent: _AgentConfig = msgspec.field(default_factory=_AgentConfig)
    timeout_multiplier: float = 1
    agent_timeout_multiplier: float | None = None


class _Model(msgspec.Struct):
    name: str
    provider: str | None = None


class _Agent(msgspec.Struct):
    name: str
    version: str = ""
    model_info: _Model | None = None


class _Error(msgspec.Struct):
    exception_type: str
    exception_message: str = ""


class _Verified(msgspec.Struct):
    rewards: dict[str, Any] | None = None


class _Result(msgspec.Struct):
    task_name: str
    agent_info: _Agent
    started_at: datetime | None = None
    agent_execution: Any = None
    verifier: Any = None
    verifier_result: _Verified | None = None
    exception_info: _Error | None = None


class _Job(msgspec.Struct):
    n_attempts: int = 1


@dataclass(frozen=True, slots=True)
class FoundTrial:
    label: Label
    trial: Trial
    app: Path | None
    """None if it left nothing to grade, for the reason in `trial.error`."""
    min_attempts: int
    effort: str = ""


def trial_folders(folder: Path) -> list[Path]:
    """Of a trial, of a job, or of a folder of jobs. Of any other folder there are none."""
    if _is_trial(folder):
        return [folder]
    if (folder / _CONFIG).is_file():
        return list(filter(_is_trial, trees.visible_entries(folder)))
    below = filter(Path.is_dir, trees.visible_entries(folder))
    return [t for each in below if (each / _CONFIG).is_file() for t in trial_folders(each)]


def read_trials(folders: Sequence[Path], task_ids: Collection[str]) -> list[FoundTrial]:
    """Those at the given tasks."""
    found = [each for folder in folders if (each := _read(folder, task_ids))]
    names = _model_names(found)
    found = [
        replace(each, label=replace(each.label, model=names[_entrant(each)])) for each in found
    ]
    for label, count in Counter(each.label for each in found).items():
        if count > 1:
            raise InputError(f"the trial {label.attempt} is given twice, in different folders")
    return found


def _is_trial(folder: Path) -> bool:
    """A job has these files too, but its configuration names no single task."""
    if not (folder / _CONFIG).is_file():
        return (folder / "trial.log").is_file() and (folder / _RESULT).is_file()
    fields = read_json(folder / _CONFIG, "configuration")
    return isinstance(fields, dict) and "task" in fields


def _read(folder: Path, task_ids: Collection[str]) -> FoundTrial | None:
    config = read_json_as(folder / _CONFIG, "trial's configuration", _Config)
    has_result = (folder / _RESULT).exists()
    result = read_json_as(folder / _RESULT, "trial's result", _Result) if has_result else None
    task = next((name for name in _task_names(config, result) if name in task_ids), None)
    if task is None:
        return None
    given = config.agent
    agent = result.agent_info if result else _Agent(given.name or given.import_path or "oracle")
    model = given.model_name or ""
    if info := agent.model_info:
        model = "/".join(filter(None, (info.provider, info.name)))
    trial = Trial(
        folder=path_text(folder),
        model=model,
        agent=agent.name,
        agent_version=agent.version,
        departures=_departures(config),
    )
    app = None
    if result is None:
        trial = replace(trial, error="the trial has not finished")
    else:
        trial, app = _with_outcome(
            _with_verifiers_files(trial, folder / "verifier"), folder, result
        )
    job = folder.parent / _CONFIG
    planned = read_json_as(job, "job's configuration", _Job).n_attempts if job.is_file() else 1
    label = Label(task, "", _plain(config.trial_name or folder.name, 2 * _MAX_NAME_LETTERS))
    return FoundTrial(label, trial, app, planned, str(given.kwargs.get("reasoning_effort") or ""))


def _task_names(config: _Config, result: _Result | None) -> Iterator[str]:
    for text in filter(
        None, (result.task_name if result else None, config.task.path, config.task.name)
    ):
        yield (name := PurePosixPath(text).name)
        if staged := STAGED_NAME.fullmatch(name):
            yield staged["id"]
        yield name.removesuffix("-lean")


def _departures(config: _Config) -> tuple[str, ...]:
    factor = config.agent_timeout_multiplier or config.timeout_multiplier
    if factor == 1 and config.agent.override_timeout_sec is None:
        return ()
    return ("the agent did not have the task's own time limit",)


def _with_outcome(trial: Trial, folder: Path, result: _Result) -> tuple[Trial, Path | None]:
    rewards = (result.verifier_result and result.verifier_result.rewards) or {}
    started = result.started_at.isoformat(timespec="microseconds") if result.started_at else ""
    trial = replace(trial, started=started, reward=as_number(rewards.get("reward")))
    if error := result.exception_info:
        kind, message = error.exception_type, " ".join(error.exception_message.split())
        # An error in the verifier, or the end of the agent's time, takes nothing from its work.
        is_verifiers = result.verifier is not None and result.verifier_result is None
        trial = replace(
            trial,
            error=f"{kind}: {message}"[:_MAX_TEXT_LETTERS],
            is_cut_short=kind != _OUT_OF_TIME
            and ("Agent" in kind or "Api" in kind or not is_verifiers),
        )
        if result.agent_execution is None or kind == "CancelledError":
            return trial, None
    artifacts = folder / "artifacts"
    try:
        app = collected_app(artifacts) or artifacts / "app"
        if not trees.is_readable(stat.S_IFDIR, app):
            raise JudgeError('it has no artifacts/app; run Harbor with artifacts = ["/app"]')
    except JudgeError as fault:
        if not (error or isinstance(fault, TransferFailed)):
            raise InputError(f"the trial {folder} cannot be graded: {fault}") from None
        return replace(trial, error=trial.error or "the transfer of /app failed"), None
    return trial, app


def _with_verifiers_files(trial: Trial, folder: Path) -> Trial:
    for protocol, name in _RECORDS_OF_PROTOCOL.items():
        if is_verifiers_file(content := _untrusted_json(folder / name)):
            trial = replace(trial, protocol=protocol, records=_records(content, folder / name))
    details = _untrusted_json(folder / "score-details.json")
    violation = details.get("violation") if isinstance(details, dict) else None
    return replace(trial, violation=str(violation or "")[:_MAX_TEXT_LETTERS])


def _records(content: dict[str, Any], path: Path) -> tuple[UpstreamRecord, ...]:
    try:
        records = judged_in(content, path, is_solve=False).records
    except InputError:
        return ()
    return tuple(UpstreamRecord(str(r["instance"]), r["status"], r["A"]) for r in records)


def _untrusted_json(path: Path) -> Any:
    try:
        return read_json(path, "verifier's file") if trees.is_readable(stat.S_IFREG, path) else None
    except InputError:
        return None


def _entrant(found: FoundTrial) -> tuple[str, str, str]:
    return found.trial.model, found.trial.agent, found.effort


def _model_names(found: Sequence[FoundTrial]) -> dict[tuple[str, str, str], str]:
    """The model's own name. Where that has several providers, agents or efforts, those follow."""
    alike = defaultdict(set)
    for model, agent, effort in map(_entrant, found):
        alike[model.rpartition("/")[2] or agent].add((model, agent, effort))
    names = {}
    for name, entrants in alike.items():
        differing = [len(set(column)) > 1 for column in zip(*entrants, strict=True)]
        for entrant in entrants:
            parts = [
                part for part, differs in zip(entrant, differing, strict=True) if differs and part
            ]
            rest = f" ({', '.join(_plain(part) for part in parts)})" if parts else ""
            names[entrant] = _plain(name) + rest
    return names


def _plain(name: str, max_letters: int = _MAX_NAME_LETTERS) -> str:
    """It becomes the name of a folder, and a cell of the attempt table."""
    return re.sub(r"[^\w.:@+-]|^[.:@+-]", "_", name, flags=re.ASCII)[:max_letters] or "_"
