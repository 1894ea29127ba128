"""The task.toml of a solver task. docs/adding-a-task.md explains each key."""

import string
from typing import Annotated, Literal

import msgspec

from tcsexam_fast._base.errors import InputError, require_positive
from tcsexam_fast._base.files import PathLike
from tcsexam_fast._base.options import MAX_TIME_LIMIT_S
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import Section, Task

Positive = Annotated[float, msgspec.Meta(gt=0, le=MAX_TIME_LIMIT_S)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=MAX_TIME_LIMIT_S)]
Count = Annotated[int, msgspec.Meta(gt=0)]
Sizes = Annotated[tuple[Count, ...], msgspec.Meta(min_length=1)]
Difficulty = Literal["easy", "medium", "hard"]

STDOUT = "stdout"
SOURCES = "{sources}"

GraphFormat = Literal["edges", "adjacency", "sets", "two-layer"]


class InstanceRules(Section, frozen=True):
    """In each pattern, `{name}` stands for what the files of one instance have in common."""

    files: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    key: str = "{name}"
    other_names: tuple[str, ...] = ()
    reference_fields: tuple[str, ...] = ()
    graph: GraphFormat | None = None
    """Set where an instance is a graph whose vertices `audit` may rename."""

    def __post_init__(self) -> None:
        for pattern in (self.files[0], self.key, *self.other_names):
            if pattern.count("{name}") != 1:
                raise ValueError(f"the pattern {pattern!r} must hold {{name}} once")
        _require_placeholders((*self.files, self.key, *self.other_names), {"name"})
        _require_file_names((*self.files, self.key, *self.other_names))


class BuildRules(Section, frozen=True):
    method: Literal["build.sh", "make", "command"] = "build.sh"
    command: tuple[str, ...] = ()
    needs: tuple[str, ...] = ("g++",)
    promises: tuple[str, ...] = ()
    """Names of programs, and absolute paths, that solvers may count on at build and run time."""
    limit_s: Positive = 600

    def __post_init__(self) -> None:
        if bool(self.command) != (self.method == "command"):
            raise ValueError('`command` goes with method = "command", and only with it')
        for tool in self.promises:
            if not tool.startswith("/"):
                _require_file_names((tool,))


class RunRules(Section, frozen=True):
    arguments: tuple[str, ...] = ()
    stdin: bool = False
    answer: str = STDOUT
    attachments: tuple[str, ...] = ()
    answer_exists: bool = True
    environment: dict[str, str] = msgspec.field(default_factory=dict)
    exit_codes: tuple[int, ...] | Literal["any"] = (0,)
    cores: Count = 1
    memory_mb: Count = 8192
    output_mb: Count = 1024
    processes: Count = 256

    def __post_init__(self) -> None:
        _require_placeholders((self.answer, *self.attachments), {"name", "label"})
        _require_file_names((self.answer, *self.attachments))


class Pass(Section, frozen=True):
    """One of the runs that an instance gets. Their values are averaged by weight."""

    label: str = ""
    scale: Positive = 1
    weight: Count = 1


class TimeRules(Section, frozen=True):
    limit_s: Positive
    pool: bool = False
    term_after_s: NonNegative | None = None
    grace_s: NonNegative = 0
    counts_after_kill: bool = False
    passes: Annotated[tuple[Pass, ...], msgspec.Meta(min_length=1)] = (Pass(),)

    def __post_init__(self) -> None:
        if self.pool and (len(self.passes) > 1 or self.term_after_s is not None):
            raise ValueError("a pool has one pass and no SIGTERM")
        labels = [each.label for each in self.passes]
        if len(set(labels)) < len(labels):
            raise ValueError("each pass needs a `label` of its own")
        _require_file_names(tuple(filter(None, labels)))


class ScoringRules(Section, frozen=True):
    direction: Literal["min", "max"]
    kind: Literal["objective", "solve"] = "objective"
    solved_at_k: Literal["min", "max"] | None = None
    least_relative_gap: NonNegative = 0


class GeneratorRules(Section, frozen=True):
    size: Count
    size_means: str
    large_size: Count | None = None
    min_size: Count = 1
    max_size: Count = 10**8
    count: Count = 6
    sizes: dict[Difficulty, Sizes] = msgspec.field(default_factory=dict)

    def sizes_for(self, difficulty: Difficulty) -> tuple[int, ...]:
        """The sizes that the instances of a set take in turn."""
        return self.sizes.get(difficulty, (self.size,))


class SolverTask(Task, frozen=True, kw_only=True):
    instance: InstanceRules
    run: RunRules
    time: TimeRules
    scoring: ScoringRules
    build: BuildRules = BuildRules()
    generator: GeneratorRules | None = None
    grader: str | None = None
    params: tuple[str, ...] = ()
    sample_value: int | float | None = None

    def __post_init__(self) -> None:
        if self.scoring.solved_at_k and (self.scoring.kind != "solve" or "K" not in self.params):
            raise ValueError('`solved_at_k` needs kind = "solve" and params = ["K"]')
        files = {f"files[{position}]" for position in range(len(self.instance.files))}
        paths = {"instance", "input", "answer", "output", *files}
        _require_placeholders(
            (*self.run.arguments, *self.run.environment.values()),
            paths | {"name", "label", "limit", "whole_limit"},
        )

    @property
    def has_own_grader(self) -> bool:
        """Whether that is a Python file in the folder. Its formats may be binary."""
        return self.grader is not None and self.grader.endswith(".py")

    def limit_in_force_s(self, time_limit: float | None) -> float:
        require_positive("time_limit", time_limit)
        if time_limit and time_limit > MAX_TIME_LIMIT_S:
            raise InputError(
                f"time_limit must be at most {MAX_TIME_LIMIT_S:.0f} s, not {time_limit:g}"
            )
        return float(time_limit or self.time.limit_s)

    @property
    def instance_files(self) -> tuple[str, ...]:
        return self.instance.files

    def statement(self, time_limit: float | None = None) -> str:
        from .statement import running_section

        running = running_section(self, self.limit_in_force_s(time_limit))
        return f"{super().statement().rstrip()}\n\n{running}"


def find_solver_task(task: PathLike | Task) -> SolverTask:
    found = find_task(task)
    if not isinstance(found, SolverTask):
        raise InputError(f"{found.id} is a {found.track} task, which has no instances or solvers")
    return found


def gain(direction: str, value: float, other: float) -> float:
    """By how much `value` is better than `other`."""
    return value - other if direction == "max" else other - value


def _require_file_names(patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        if "/" in pattern or pattern in ("", ".", "..") or not pattern.isprintable():
            raise ValueError(f"{pattern!r} must be a plain file name, without a folder")


def _require_placeholders(templates: tuple[str, ...], known: set[str]) -> None:
    for template in templates:
        for _, field, layout, conversion in string.Formatter().parse(template):
            if field is not None and (field not in known or layout or conversion):
                raise ValueError(
                    f"unknown placeholder in {template!r}; known here: {', '.join(sorted(known))}"
                )
