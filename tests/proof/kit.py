"""Small tasks in upstream's layout, and submissions to them."""

import json
import textwrap

from tcsexam_fast._base.options import CheckOptions
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._verify.lean import checking

END = "-- END OF FIXED PART"
STANDARD = ["propext", "Classical.choice", "Quot.sound"]
NATIVE = [*STANDARD, "Lean.ofReduceBool", "Lean.trustCompiler"]


def slot(name, header, proof="sorry", marker="CHECKPOINT"):
    body = textwrap.indent(textwrap.dedent(proof).strip(), "  ")
    begin, end = (f"  -- {marker} {name} {word}" for word in ("BEGIN", "END"))
    return f"theorem {name} {header} := by\n{begin}\n{body}\n{end}\n"


def claim(name, header, proof="sorry"):
    return slot(name, header, proof, "CLAIM")


def file(fixed, *rest):
    parts = [textwrap.dedent(part).strip("\n") for part in (fixed, END, *rest)]
    return "\n".join(parts) + "\n"


def write_task(folder, reference, settings, name="checkpoints.json"):
    (folder / "tests" / "reference").mkdir(parents=True)
    (folder / "task.toml").write_text('version = "1.0"\n[verifier]\ntimeout_sec = 1800\n')
    (folder / "tests" / "reference" / "Basic.lean").write_text(reference)
    (folder / "tests" / name).write_text(json.dumps(settings))
    return folder


def theorem_task(folder, fixed, header):
    settings = {"main_theorem": "main", "checkpoints": [{"name": "main", "weight": 1}]}
    return write_task(folder, file(fixed, slot("main", header)), settings)


def on_terms(task, text, **options):
    """The verdict with upstream's source rules switched off."""
    options = CheckOptions(**options)
    return checking.check(find_task(task), text.encode(), options, None, apply_rules=False)


def solution(task):
    return BUNDLED / task / "solution" / "Basic.lean"


def starting_file(task):
    return BUNDLED / task / "tests" / "reference" / "Basic.lean"


def assert_rejected(verdict, words, status="invalid"):
    assert (verdict.status, verdict.reward) == (status, 0), verdict
    assert words in verdict.reason, verdict.reason
