"""Theorems, ladders of checkpoints, and conjectures to prove or refute."""

from collections.abc import Mapping

import msgspec

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Rejection

from . import limits, rules
from .lexing import Source
from .problem import Attempt, Outcome, Reference, Request, Target, full_name
from .task import CHECKPOINTS, LeanTask, MainSlots

_MARKER = "CHECKPOINT"
_BANNED = (
    "axiom",
    "sorryAx",
    "native_decide",
    "admitGoal",
    "byAsSorry",
    "skipKernelTC",
    "implemented_by",
)


class _Checkpoint(msgspec.Struct, frozen=True):
    name: str
    weight: float = 1


class _Settings(MainSlots, frozen=True, kw_only=True):
    namespace: str = ""
    main: str = ""
    main_theorem: str = ""
    checkpoints: tuple[_Checkpoint, ...] = ()


class Proofs:
    """Any one of the main slots earns the reward. The others earn only checkpoint credit."""

    def __init__(self, task: LeanTask) -> None:
        settings = task.settings(CHECKPOINTS, _Settings)
        self._namespace = settings.namespace
        self._is_open = bool(settings.names())
        self._weights = {each.name: each.weight for each in settings.checkpoints}
        main = settings.main or settings.main_theorem or next(reversed(self._weights), "")
        self._mains = settings.names() or (main,)
        if not all(self._mains):
            raise JudgeError(f"{task.folder / CHECKPOINTS} names no theorem")
        if self._is_open:
            self._weights = {n: w for n, w in self._weights.items() if n not in self._mains}

        text = task.reference()
        slots = {name: self._slot(text, name) for name in (*self._weights, *self._mains)}
        self._names = sorted(slots, key=lambda name: slots[name].block.start)
        self._headers = {name: rules.part(text, slots[name].header) for name in slots}
        self._fixed = text[: rules.fixed_end(text, at_line_start=False)]
        self._request = Request(tuple(map(self._target, self._names)))
        self.reference = Reference(text, self._request.names)
        self.main_names = tuple(map(self._full, self._mains))
        self._has_checkpoints = len(self._names) > len(self._mains)
        self.time_limit: float = limits.LADDER_S if self._has_checkpoints else limits.THEOREM_S
        if self._is_open:
            self.time_limit = limits.OPEN_S

    def read(self, source: Source, *, apply_rules: bool) -> Attempt:
        if not apply_rules:
            return Attempt(self.reference, self._request)
        rules.require_no_banned_word(source, _BANNED)
        fixed = source.text[: rules.fixed_end(source.text, at_line_start=False)]
        rules.require_same_words(fixed, self._fixed, "the fixed part")
        slots = {name: self._slot(source.text, name) for name in self._names}
        if self._is_open:
            self._require_mains_once_in_order(source, slots)
        dropped, lines = {}, {}
        for name, slot in slots.items():
            first_line = source.line(slot.block.start)
            header = rules.part(source.text, slot.header)
            what = f"the statement of `{name}`"
            rules.require_same_words(header, self._headers[name], what, first_line)
            lines[self._full(name)] = range(first_line, source.line(slot.block.stop) + 1)
            if gap := rules.gap_in(source, slot.body):
                dropped[self._full(name)] = gap
        return Attempt(self.reference, self._request, dropped, lines)

    def verdict(self, source: Source, outcomes: Mapping[str, Outcome]) -> Verdict:
        outcome_of = {name: outcomes[self._full(name)] for name in self._names}
        proved = [name for name in self._mains if outcome_of[name].proved]
        if len(proved) > 1:
            reason = f"both `{proved[0]}` and `{proved[1]}` are proved, so the task is inconsistent"
            return Verdict("judge_failed", reason=reason)
        if proved:
            credit = 1.0 if self._has_checkpoints else None
            return Verdict(
                "ok", None, self._success(proved[0]), reward=1.0, checkpoint_credit=credit
            )
        reason = "; ".join(f"`{name}`: {outcome_of[name].reason}" for name in self._mains)
        if not self._has_checkpoints:
            return Verdict("invalid", reason=reason, reward=0.0)
        passed = [n for n in self._weights if outcome_of[n].proved or outcome_of[n].follows]
        credit = sum(self._weights[name] for name in passed) / (sum(self._weights.values()) or 1)
        reason += f"; checkpoints passed: {', '.join(passed) or 'none'}"
        for name in self._weights:
            if name not in passed and name not in self._mains:
                reason += f"; `{name}`: {outcome_of[name].reason}"
        return Verdict("invalid", reason=reason, reward=0.0, checkpoint_credit=credit)

    def _success(self, name: str) -> str:
        if not self._is_open:
            return f"`{name}` is proved"
        refutes = name == "refuted" or (name != "conj" and name != self._mains[0])
        return f"the conjecture is {'refuted' if refutes else 'proved'}"

    def _full(self, name: str) -> str:
        return full_name(self._namespace, name)

    def _slot(self, text: str, name: str) -> rules.Slot:
        return rules.find_slot(text, name, _MARKER, markers_alone=self._is_open)

    def _target(self, name: str) -> Target:
        earlier = self._names[: self._names.index(name)] if name in self._weights else []
        assumed = (self._full(each) for each in earlier if each not in self._mains)
        return Target(self._full(name), tuple(assumed))

    def _require_mains_once_in_order(self, source: Source, slots: Mapping[str, rules.Slot]) -> None:
        mains = [name for name in self._names if name in self._mains]
        if mains != sorted(mains, key=lambda name: slots[name].block.start):
            raise Rejection(f"the slots must keep their order: {', '.join(mains)}")
        for name in mains:
            after = slots[name].block.stop
            if again := rules.find_keyword(source.without_comments, "theorem", name, after):
                raise Rejection(f"line {source.line(again.end())}: a second `theorem {name}`")
