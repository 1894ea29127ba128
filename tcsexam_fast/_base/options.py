"""The options of checking and of running solvers.

Each is declared here and nowhere else. Public keywords, flags and HTTP fields come from these
fields, and the code behind them takes the whole object, which is validated when it is made.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict, TypeVar, get_args

import msgspec

from .errors import InputError, require_positive
from .files import PathLike

Function = TypeVar("Function", bound=Callable[..., Any])

MAX_TIME_LIMIT_S = 1e7


class Help(NamedTuple):
    """How an option is shown. A switch has no `metavar`."""

    metavar: str | None
    text: str


Budget = Annotated[float, Help("X", "scale the work allowed for checking (default: 1)")]
Upstream = Annotated[PathLike | None, Help("DIR", "a checkout of TCSExam")]
NoSandbox = Annotated[bool, Help(None, "keep the limits, but trust the submission")]


class Options(msgspec.Struct, frozen=True, kw_only=True):
    def __post_init__(self) -> None:
        for name in _number_names(type(self)):
            require_positive(name, getattr(self, name))


class CheckOptions(Options, frozen=True, kw_only=True):
    budget: Budget = 1.0
    threads: Annotated[int | None, Help("N", "default: one for each core")] = None
    count_violations: Annotated[
        int | None, Help("CAP", "count what is wrong with a construction, up to CAP")
    ] = None
    upstream: Upstream = None
    lean_project: Annotated[PathLike | None, Help("DIR", "a built Lake project with Mathlib")] = (
        None
    )
    time_limit: Annotated[float | None, Help("S", "seconds for compiling a Lean file")] = None
    kernel_export: Annotated[
        PathLike | None, Help("FILE", "write an accepted proof in the format of lean4export")
    ] = None
    no_sandbox: NoSandbox = False


class RunOptions(Options, frozen=True, kw_only=True):
    instances: Annotated[
        PathLike | None, Help("DIR", "the instances (default: a small generated set)")
    ] = None
    anchors: Annotated[PathLike | None, Help("FILE", "B and K (default: DIR/reference.json)")] = (
        None
    )
    reference: Annotated[
        PathLike | None, Help("FILE", "the fixed reference of the Index; or lite or full")
    ] = None
    upstream: Upstream = None
    image: Annotated[
        PathLike | None, Help("PATH", "build and run in this saved image or root folder")
    ] = None
    images: Annotated[
        PathLike | None, Help("DIR", "saved images, of which a task gets its own")
    ] = None
    mount: Annotated[
        Sequence[PathLike],
        Help("HOST[:INSIDE]", "show this folder too, read-only; may be repeated"),
    ] = ()
    python: Annotated[
        PathLike | None, Help("PATH", "run solvers on this interpreter or virtual environment")
    ] = None
    time_limit: Annotated[float | None, Help("S", "seconds an instance")] = None
    build_limit: Annotated[float | None, Help("S", "seconds a build")] = None
    jobs: Annotated[int | None, Help("N", "solvers at once (default: as many as fit)")] = None
    budget: Budget = 1.0
    relocate: Annotated[
        bool, Help(None, "on a host without namespaces, build a folder somewhere other than /app")
    ] = False
    no_sandbox: NoSandbox = False
    cgroup: Annotated[
        PathLike | None, Help("DIR", "a cgroup (version 2) of yours, for exact memory limits")
    ] = None
    ray: Annotated[str | None, Help("ADDRESS", "work on this Ray cluster: HOST:PORT, auto")] = None

    def __post_init__(self) -> None:
        Options.__post_init__(self)
        if self.time_limit and self.time_limit > MAX_TIME_LIMIT_S:
            raise InputError(
                f"time_limit must be at most {MAX_TIME_LIMIT_S:.0f} s, not {self.time_limit:g}"
            )


# Type checkers can take keywords only from a TypedDict. A test holds these to the fields above.
class CheckKeywords(TypedDict, total=False):
    budget: float
    threads: int | None
    count_violations: int | None
    upstream: PathLike | None
    lean_project: PathLike | None
    time_limit: float | None
    kernel_export: PathLike | None
    no_sandbox: bool


class _UntimedKeywords(TypedDict, total=False):
    instances: PathLike | None
    anchors: PathLike | None
    reference: PathLike | None
    upstream: PathLike | None
    image: PathLike | None
    images: PathLike | None
    mount: Sequence[PathLike]
    python: PathLike | None
    build_limit: float | None
    jobs: int | None
    budget: float
    relocate: bool
    no_sandbox: bool
    cgroup: PathLike | None
    ray: str | None


class RunKeywords(_UntimedKeywords, total=False):
    time_limit: float | None


class SeriesKeywords(_UntimedKeywords, total=False):
    """For the commands that can grade at several time limits."""

    time_limit: float | Sequence[float] | None


class Field(NamedTuple):
    name: str
    type: Any
    default: Any
    help: Help

    @property
    def number_type(self) -> type | None:
        types = get_args(self.type) or (self.type,)
        return next((kind for kind in (int, float) if kind in types), None)


@functools.cache
def fields_of(kind: type[Options]) -> tuple[Field, ...]:
    return tuple(
        Field(field.name, field.type.__origin__, field.default, *field.type.__metadata__)
        for field in msgspec.structs.fields(kind)
    )


def with_keywords_of(kind: type[Options]) -> Callable[[Function], Function]:
    """Make `help` and `inspect` show the options in the place of a function's `**keywords`."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=of)
            for name, of, default, _ in fields_of(kind)
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords])
        return function

    return decorate


@functools.cache
def _number_names(kind: type[Options]) -> list[str]:
    return [field.name for field in fields_of(kind) if field.number_type]
