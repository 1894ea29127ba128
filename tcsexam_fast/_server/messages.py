"""The JSON of version 1. Fields may be added to it, but none may change or go."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tcsexam_fast._base.verdict import Diagnostic, Milestone, Status
from tcsexam_fast._host.sandbox import Protection
from tcsexam_fast._runs.entries import Flag, Record
from tcsexam_fast._solver.series import Point, Spread
from tcsexam_fast._verify.answers.task import Count, Difficulty, Positive

from .faults import Error

MAX_CHECKS = 10_000
MAX_SUBMISSIONS = 4096
_MAX_FILES = 16

SetName = Literal["public", "hidden"]
State = Literal["queued", "running", "done", "failed", "cancelled"]


class Binary(Struct, forbid_unknown_fields=True):
    """Content that is not UTF-8 text."""

    base64: bytes


Content = str | Binary
Files = Content | Annotated[list[Content], Meta(min_length=1, max_length=_MAX_FILES)]


def content_of(file: bytes) -> Content:
    try:
        return file.decode()
    except UnicodeDecodeError:
        return Binary(file)


class Check(Struct, forbid_unknown_fields=True, kw_only=True):
    """One answer, witness or Lean file. A string is the content of a file, and never a path."""

    task: Annotated[
        str | None, Meta(description="An id from /v1/tasks.", examples=["bpp-bpplib"])
    ] = None
    statement: Annotated[
        str | None, Meta(description="A Lean theorem to prove, in the place of `task`.")
    ] = None
    header: Annotated[str | None, Meta(description="The imports of `statement`.")] = None
    answer: Annotated[
        Files | None, Meta(description="A list where it has several files.", examples=["2  1 1 2"])
    ] = None
    proof: Annotated[
        str | None, Meta(description="A Lean file or tactic block, in the place of `answer`.")
    ] = None
    instance: Annotated[
        Files | None,
        Meta(description="A solver task needs this or `instance_name`.", examples=["3 10  6 4 7"]),
    ] = None
    instance_name: Annotated[str | None, Meta(description="An instance of the server.")] = None
    set: Annotated[SetName, Meta(description="Where `instance_name` is looked up.")] = "public"
    params: Annotated[
        dict[str, str | int | float] | None, Meta(description="Parameters of the task.")
    ] = None
    count_violations: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Count what is wrong with a construction, up to this cap."),
    ] = None
    budget: Annotated[
        Annotated[float, Meta(gt=0)] | None,
        Meta(description="Scales the work allowed. Only the judge may pass the server's own."),
    ] = None


class Batch(Struct, forbid_unknown_fields=True):
    """Checks of any tasks."""

    checks: Annotated[list[Check], Meta(max_length=MAX_CHECKS)]


class Verdict(Struct):
    """Its status is never `judge_failed`: that is an error."""

    status: Status
    value: int | float | None
    reason: Annotated[str, Meta(description="Where and why the answer is wrong, or a remark.")]
    exact: Annotated[str | None, Meta(description="The value, where a number cannot hold it.")]
    reward: Annotated[float | None, Meta(description="For a witness or a Lean file.")]
    milestone: Milestone | None
    culprit: tuple[int, ...] | None
    violations: int | None
    checkpoint_credit: float | None
    diagnostics: tuple[Diagnostic, ...] | None
    second_check: str | None
    provisional: Annotated[
        bool, Meta(description="It is `undecided`: a 0 that a larger budget may raise.")
    ]


class Outcome(Struct, omit_defaults=True):
    """Exactly one of the two fields."""

    verdict: Verdict | None = None
    error: Error | None = None


class Outcomes(Struct):
    """One for each check, in their order."""

    results: list[Outcome]


class Failure(Struct):
    """The body of every reply whose status is 400 or more."""

    error: Error


class Health(Struct):
    status: Literal["ok"]


class TaskSummary(Struct):
    id: str
    track: Annotated[str, Meta(description="solver, construction, theorem or open.")]
    title: str


class TaskDetail(TaskSummary):
    statement: Annotated[str, Meta(description="Markdown, with the formats and limits.")]


class Tasks(Struct):
    tasks: list[TaskSummary]


class InstanceNames(Struct):
    instances: list[str]


class InstanceFiles(Struct):
    name: str
    files: Annotated[list[Content], Meta(description="Unpacked; fit for a check's `instance`.")]


class Grading(Struct):
    """One solver on one instance set. A score is null if it lacks an input, such as K."""

    baseline_score: float | None
    reward: float | None
    reward_clipped: float | None
    provisional: Annotated[bool, Meta(description="Some answer is `undecided`, and counted 0.")]
    feedback: Annotated[str, Meta(description="A short text for the solver's author.")]
    build_log: str
    warnings: tuple[str, ...]
    unofficial: Annotated[
        tuple[str, ...], Meta(description="How the run departs from the official conditions.")
    ]
    flags: tuple[Flag, ...]
    protection: Protection
    records: tuple[Record, ...]
    spread: Annotated[dict[str, Spread], Meta(description="Of each score, over the repeats.")] = {}
    curve: Annotated[tuple[Point, ...], Meta(description="The scores at each time limit.")] = ()


class BatchRules(Struct, forbid_unknown_fields=True, kw_only=True):
    """The keywords of `grade_many`."""

    count: Annotated[Count | None, Meta(description="Generate so many instances.")] = None
    seed: Annotated[int | str | None, Meta(description="Default: the public one.")] = None
    size: Count | None = None
    difficulty: Difficulty | None = None
    is_public: Annotated[bool, Meta(description="Lets `feedback` tell of the instances.")] = False
    feedback_instances: Annotated[
        Count | None, Meta(description="Public instances that give feedback and no score.")
    ] = None
    time_limit: Annotated[
        Positive | Annotated[list[Positive], Meta(min_length=1)] | None,
        Meta(description="Only the judge may pass the server's own."),
    ] = None
    build_limit: Positive | None = None
    repeats: Count = 1


class Many(BatchRules, forbid_unknown_fields=True, kw_only=True):
    """Solvers to grade on the instances that `count`, `seed` and `size` generate, or on `set`."""

    task: Annotated[str, Meta(examples=["bpp-bpplib"])]
    submissions: Annotated[
        list[Content],
        Meta(
            min_length=1,
            max_length=MAX_SUBMISSIONS,
            description="A string is source code. Binary content may be a program or an archive.",
        ),
    ]
    language: Annotated[str | None, Meta(description="Default: C++ or Python, detected.")] = None
    set: SetName = "public"


class JobSummary(Struct):
    """A grading that was asked for."""

    id: str
    owner: Annotated[str, Meta(description="The name of the token that submitted it.")]
    task: str
    set: SetName
    time_limit: Annotated[float, Meta(description="Seconds an instance.")]
    created: datetime
    state: State
    graded: Annotated[
        int, Meta(description="How many instances, or of many solvers how many, are graded so far.")
    ]
    error: Annotated[Error | None, Meta(description="Set if the state is `failed`.")]


class Job(JobSummary):
    """A grading that was asked for, and what has become of it."""

    result: Annotated[Grading | None, Meta(description="Set if the state is `done`.")]
    results: Annotated[
        list[Grading] | None, Meta(description="In the place of `result`, for many solvers.")
    ] = None


class Jobs(Struct):
    """The newest first."""

    jobs: list[JobSummary]
