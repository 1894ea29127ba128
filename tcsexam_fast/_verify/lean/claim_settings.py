"""The judge.json of a construction task, in all four of upstream's families."""

import functools
from typing import Any

import msgspec

from tcsexam_fast._catalogue.task import BUNDLED

from . import limits
from .problem import STANDARD_AXIOMS

_NATIVE_AXIOMS = {"Lean.ofReduceBool", "Lean.trustCompiler"}

Table = dict[str, Any]


class _Defect(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A version of a task that proves too much, as told from the code of its fixed part."""

    has: str
    lacks: str
    reason: str


class _Amendment(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A bundled task's lean.toml: what the judge.json of its upstream folder leaves unsaid.

    That folder may have been renamed, so each entry says how it is recognised.
    """

    bans_native_in: str | None = None
    """The task's namespace."""
    defects: tuple[_Defect, ...] = ()


@functools.cache
def _amendments() -> list[_Amendment]:
    paths = sorted(BUNDLED.glob("*/lean.toml"))
    return [msgspec.toml.decode(path.read_bytes(), type=_Amendment) for path in paths]


def defect_in(fixed_code: str) -> str | None:
    """Why no claim on this fixed part can be given a score, if so."""
    defects = (defect for each in _amendments() for defect in each.defects)
    found = (each for each in defects if each.has in fixed_code and each.lacks not in fixed_code)
    return next((each.reason for each in found), None)


class ClaimForm(msgspec.Struct, frozen=True, kw_only=True):
    """A theorem that a submission may state, with numerals of its choice."""

    name: str
    direction: str = ""
    header_pattern: str = ""
    header_template: str = ""
    max_n: int | None = None


class ClaimSettings(msgspec.Struct, frozen=True, kw_only=True):
    namespace: str = ""
    main_theorem: str = "main"
    claims: tuple[ClaimForm, ...] = ()
    statement_templates: dict[str, str] = msgspec.field(default_factory=dict)
    interface_defs: tuple[str, ...] = ()

    allowed_axioms: tuple[str, ...] = ()
    standard_axioms: tuple[str, ...] = ()
    forbidden_tokens: tuple[str, ...] = ()
    compile_timeout_sec: float = limits.CLAIM_S
    probe_timeout_sec: float | None = None

    min_n: int | None = None
    max_n: int | None = None
    min_k: int | None = None
    max_k: int | None = None

    score_mode: str = ""
    scoring: Table = msgspec.field(default_factory=dict)
    milestones: Table = msgspec.field(default_factory=dict)
    cells: dict[str, Table] = msgspec.field(default_factory=dict)
    grid: dict[str, Table] = msgspec.field(default_factory=dict)
    baseline_alpha: str | None = None
    standing_alpha: str | None = None

    @property
    def axioms(self) -> tuple[str, ...]:
        return self.allowed_axioms or self.standard_axioms or STANDARD_AXIOMS

    @property
    def allows_native(self) -> bool:
        is_banned = any(each.bans_native_in == self.namespace for each in _amendments())
        return not is_banned and not _NATIVE_AXIOMS.isdisjoint(self.axioms)

    @property
    def time_limit(self) -> float:
        return min(self.probe_timeout_sec or self.compile_timeout_sec, limits.LONGEST_TASK_S)

    @property
    def forms(self) -> tuple[ClaimForm, ...]:
        """A task without marked claims has one theorem, which may have several forms."""
        return self.claims or tuple(
            ClaimForm(name=self.main_theorem, direction=direction, header_template=template)
            for direction, template in self.statement_templates.items()
        )

    @property
    def banned_words(self) -> tuple[str, ...]:
        words = ["axiom", "sorryAx", *self.forbidden_tokens]
        if not self.claims:
            words += ["sorry", "admit", "opaque"]
        if self.interface_defs:
            words += ["implemented_by", "extern", "unsafe"]
        return tuple(words if self.allows_native else [*words, "native_decide"])
