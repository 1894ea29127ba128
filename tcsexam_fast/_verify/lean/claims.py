"""Construction tasks, where the submission chooses the numbers in the statement that it proves.

With `Claims` the numbers are numerals in a theorem's header. They are read from the text and put
into the reference, and the judge then compares the two statements as terms, so a header that Lean
reads otherwise proves nothing. With `Interface` the number is a definition, which the kernel
computes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tcsexam_fast._base.errors import JudgeError
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._native import Rejection

from . import limits, rules
from .claim_settings import ClaimForm, ClaimSettings, defect_in
from .lexing import Source
from .problem import Attempt, Outcome, Problem, Reference, Request, Target, full_name
from .rewards import Rewards
from .task import CLAIMS, LeanTask

_MARKER = "CLAIM"
_NUMERAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LONGEST_HEADER = 8 * limits.MAX_NUMERAL_DIGITS
# A pattern may let two words run together. Lean must not take the result for a new variable.
_STRICT = "set_option autoImplicit false\n"


def construction_problem(task: LeanTask) -> Problem:
    settings = task.settings(CLAIMS, ClaimSettings)
    try:
        return Interface(task, settings) if settings.interface_defs else Claims(task, settings)
    except Rejection:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, re.error) as error:
        raise JudgeError(f"{task.folder / CLAIMS}: {error}") from None


class _Construction:
    main_names: tuple[str, ...] = ()

    def __init__(self, task: LeanTask, settings: ClaimSettings) -> None:
        self._settings = settings
        self._text = task.reference()
        self._fixed = self._text[: rules.fixed_end(self._text, at_line_start=True)]
        self._fixed_code = Source(self._fixed).without_comments
        self.time_limit = settings.time_limit
        self.allows_native = settings.allows_native

    def _full(self, name: str) -> str:
        return full_name(self._settings.namespace, name)

    def _request(self, names: list[str]) -> Request:
        return Request(
            targets=tuple(Target(self._full(name)) for name in names),
            axioms=self._settings.axioms,
            native=self._settings.allows_native,
            interface=tuple(map(self._full, self._settings.interface_defs)),
        )

    def _with_theorem(self, definitions: str, name: str, header: str, proof: str) -> str:
        """A whole submission to a task without markers."""
        return f"{self._fixed}{definitions}theorem {name} {header} := by\n  {proof}\n"

    def _apply_shared_rules(self, source: Source) -> None:
        rules.require_no_banned_word(source, self._settings.banned_words)
        fixed = Source(source.text[: rules.fixed_end(source.text, at_line_start=True)])
        rules.require_same_words(fixed.without_comments, self._fixed_code, "the fixed part")


@dataclass(frozen=True)
class _Claim:
    form: ClaimForm
    header: str
    numerals: tuple[str, ...]


class Claims(_Construction):
    def __init__(self, task: LeanTask, settings: ClaimSettings) -> None:
        super().__init__(task, settings)
        if not settings.forms:
            raise ValueError("there is no claim")
        self._rewards = {form: Rewards(task.id, settings, form) for form in settings.forms}
        self._patterns = {form: _pattern(form) for form in settings.forms}
        self._slots = {form.name: _slot(self._text, form.name) for form in settings.claims}
        names = tuple(map(self._full, self._slots))
        self.reference = Reference(self._text if self._slots else self._fixed, names)

    def read(self, source: Source, *, apply_rules: bool) -> Attempt:
        if apply_rules:
            self._apply_shared_rules(source)
            self._require_gaps_within_claims(source)
        claims = self._claims(source)
        request = self._request([claim.form.name for claim in claims])
        dropped = {}
        for claim in claims if apply_rules and self._slots else ():
            if gap := rules.gap_in(source, _slot(source.text, claim.form.name).body):
                dropped[self._full(claim.form.name)] = gap
        return Attempt(Reference(self._restated(claims), request.names), request, dropped)

    def verdict(self, source: Source, outcomes: Mapping[str, Outcome]) -> Verdict:
        verdicts, reasons = [], []
        for claim in self._claims(source):
            outcome = outcomes[self._full(claim.form.name)]
            if outcome.proved:
                verdicts.append(self._rewards[claim.form].verdict(claim.numerals))
                continue
            reasons.append(f"`{claim.form.name}`: {outcome.reason}")
            # Where the task lists its forbidden words, one faulty proof spoils the other claim too.
            if self._settings.forbidden_tokens and not self._is_left_open(source, claim):
                return Verdict("invalid", reason=reasons[-1], reward=0.0)
        rejected = Verdict("invalid", reason="; ".join(reasons), reward=0.0)
        best = max(verdicts, key=lambda verdict: verdict.reward or 0.0, default=rejected)
        if best.ok and (defect := defect_in(self._fixed_code)):
            return Verdict("judge_failed", reason=f"{best.reason}, but {defect}")
        return best

    def submission(self, numerals: Sequence[str], definitions: str, proof: str) -> str:
        """The reference with its claim of existence proved. Raises Rejection if that is refused."""
        forms = self._settings.forms
        form = next(
            (each for each in forms if "∃" in each.header_pattern + each.header_template), forms[0]
        )
        if slot := self._slots.get(form.name):
            header = rules.folded(rules.part(self._text, slot.header))
            joint = self._text[slot.header.stop : slot.body.start]
            has_by = rules.find_word(Source(joint).code, ["by"])
            pieces = [
                self._fixed,
                definitions,
                self._text[len(self._fixed) : slot.header.start].lstrip("\n"),
                f" {_with_numerals(form, header, numerals)} ",
                joint,
                f"\n  {proof}\n" if has_by else f"\nby\n  {proof}\n",
                self._text[slot.body.stop :],
            ]
            text = "".join(pieces)
        else:
            text = self._with_theorem(
                definitions, form.name, _with_numerals(form, "", numerals), proof
            )
        self._claim(Source(text), form)
        return text

    def _is_left_open(self, source: Source, claim: _Claim) -> bool:
        name = claim.form.name
        return name in self._slots and bool(rules.gap_in(source, _slot(source.text, name).body))

    def _claims(self, source: Source) -> list[_Claim]:
        """Those that are stated in due form. A task without markers has at most one."""
        claims = []
        reasons: dict[str, None] = {}
        for form in self._patterns:
            try:
                claims.append(self._claim(source, form))
            except Rejection as error:
                reasons[f"`{form.name}`: {error}"] = None
        if not claims:
            raise Rejection("; ".join(reasons))
        return claims if self._slots else claims[:1]

    def _claim(self, source: Source, form: ClaimForm) -> _Claim:
        if self._slots:
            header = rules.folded(rules.part(source.text, _slot(source.text, form.name).header))
        else:
            header = _unmarked_header(source.without_comments, form.name)
        compared = header if form.header_pattern else header.replace(" ", "").lstrip(":")
        found = len(header) <= _LONGEST_HEADER and self._patterns[form].fullmatch(compared)
        if not found or not all(_NUMERAL.fullmatch(group or "") for group in found.groups()):
            raise Rejection(f"the statement must be the task's, but for its numerals{_hint(form)}")
        if max(map(len, found.groups())) > limits.MAX_NUMERAL_DIGITS:
            raise Rejection(f"a numeral has more than {limits.MAX_NUMERAL_DIGITS} digits")
        self._rewards[form].require_in_range(found.groups())
        if not form.header_pattern:
            header = _with_numerals(form, header, found.groups())
        return _Claim(form, header, found.groups())

    def _restated(self, claims: list[_Claim]) -> str:
        """The reference, with the submission's numerals."""
        if not self._slots:
            (claim,) = claims
            return f"{self._fixed}\n{_STRICT}theorem {claim.form.name} {claim.header} := sorry\n"
        text = self._text
        for claim in sorted(claims, key=lambda each: -self._slots[each.form.name].header.start):
            header = self._slots[claim.form.name].header
            text = f"{text[: header.start]} {claim.header} {text[header.stop :]}"
        return self._fixed + _STRICT + text[len(self._fixed) :]

    def _require_gaps_within_claims(self, source: Source) -> None:
        blocks = []
        for name in self._slots:
            try:
                blocks.append(_slot(source.text, name).block)
            except Rejection:
                continue
        position = 0
        end = range(len(source.text), len(source.text))
        for block in [*sorted(blocks, key=lambda block: block.start), end]:
            if gap := rules.gap_in(source, range(position, block.start)):
                raise Rejection(f"{gap} outside the markers of a claim")
            position = max(position, block.stop)


class Interface(_Construction):
    def __init__(self, task: LeanTask, settings: ClaimSettings) -> None:
        super().__init__(task, settings)
        self._name = settings.main_theorem
        self._rewards = Rewards(task.id, settings, ClaimForm(name=self._name))
        self.reference = Reference(self._text, (self._full(self._name),))

    def read(self, source: Source, *, apply_rules: bool) -> Attempt:
        if apply_rules:
            self._apply_shared_rules(source)
            wanted = [("def", name) for name in self._settings.interface_defs]
            for keyword, name in [*wanted, ("theorem", self._name)]:
                if not rules.find_keyword(source.without_comments, keyword, name):
                    raise Rejection(f"no line begins with `{keyword} {name}`")
        return Attempt(self.reference, self._request([self._name]))

    def verdict(self, source: Source, outcomes: Mapping[str, Outcome]) -> Verdict:
        outcome = outcomes[self._full(self._name)]
        if not outcome.proved or outcome.value is None:
            raise Rejection(f"`{self._name}`: {outcome.reason}")
        numerals = outcome.value.split("/")
        if max(map(len, numerals)) > limits.MAX_NUMERAL_DIGITS:
            raise Rejection(f"the claimed number has more than {limits.MAX_NUMERAL_DIGITS} digits")
        return self._rewards.verdict(numerals)

    def submission(self, numerals: Sequence[str], definitions: str, proof: str) -> str:
        """The definitions include the interface, and with it the claimed number."""
        header = _unmarked_header(Source(self._text).without_comments, self._name)
        return self._with_theorem(definitions, self._name, header, proof)


def _slot(text: str, name: str) -> rules.Slot:
    return rules.find_slot(text, name, _MARKER, markers_alone=True)


def _pattern(form: ClaimForm) -> re.Pattern[str]:
    template = re.escape("".join(form.header_template.split()))
    pattern = form.header_pattern or template.replace(re.escape("{k}"), "([0-9]+)")
    compiled = re.compile(pattern)
    if not compiled.groups:
        raise ValueError(f"the statement of `{form.name}` has no place for a numeral")
    return compiled


def _with_numerals(form: ClaimForm, header: str, numerals: Sequence[str]) -> str:
    if not form.header_pattern:
        return ": " + form.header_template.replace("{k}", numerals[0])
    found = re.fullmatch(form.header_pattern, header)
    if not found or len(found.groups()) != len(numerals):
        raise JudgeError(f"the statement of `{form.name}` is not the one that was expected")
    at_start = {found.start(group): new for group, new in enumerate(numerals, 1)}
    # The first numeral may have to be repeated, where the pattern refers back to it.
    repeated = {found.group(1): numerals[0]} if r"\1" in form.header_pattern else {}
    return _NUMERAL.sub(
        lambda old: at_start.get(old.start()) or repeated.get(old.group(), old.group()), header
    )


def _hint(form: ClaimForm) -> str:
    return f": {form.header_template}" if form.header_template else ""


def _unmarked_header(view: str, name: str) -> str:
    theorem = rules.find_keyword(view, "theorem", name)
    if not theorem:
        raise Rejection(f"no line begins with `theorem {name}`")
    return rules.folded(view[theorem.end() :].partition(":=")[0])
