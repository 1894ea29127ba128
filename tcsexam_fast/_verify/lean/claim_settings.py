"""The judge.json of a construction task, in all four of upstream's families."""

from typing import Any

import msgspec

from . import limits
from .problem import STANDARD_AXIOMS

_NATIVE_AXIOMS = {"Lean.ofReduceBool", "Lean.trustCompiler"}
# In this task's namespace the scorer bans `native_decide`, though its judge.json allows it.
_NAMESPACE_WITHOUT_NATIVE = "TSPGap"

Table = dict[str, Any]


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
        listed = not _NATIVE_AXIOMS.isdisjoint(self.axioms)
        return listed and self.namespace != _NAMESPACE_WITHOUT_NATIVE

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
