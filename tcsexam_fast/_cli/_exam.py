"""Prints an exam's result."""

from tcsexam_fast._base.printable import fixed, some
from tcsexam_fast._exam.disagreements import Disagreement
from tcsexam_fast._exam.index import VALID, WEIGHTS, ModelScore
from tcsexam_fast._exam.results import Exam

from ._output import Exit, print_json, print_table, printable


def show_exam(exam: Exam, as_json: bool) -> Exit:
    if as_json:
        print_json(exam)
    else:
        ranked = sorted(exam.models, key=lambda model: (model.index is None, -(model.index or 0)))
        print_table(("model", "Index", *WEIGHTS, "status"), map(_row, ranked), "<>>>>><")
        print(printable("\n".join(["", *_remarks(exam), f"run: {exam.run}"])))
    all_judged = all(attempt.status == VALID for attempt in exam.attempts if attempt.is_adopted)
    return Exit.ACCEPTED if all_judged else Exit.NO_VERDICT


def _row(model: ModelScore) -> list[str]:
    means = (getattr(model, track) for track in WEIGHTS)
    return [
        model.model,
        fixed(model.index),
        *(fixed(mean, 4) for mean in means),
        model.status,
    ]


def _remarks(exam: Exam) -> list[str]:
    return [
        *(f"{model.model}: {some(model.issues)}" for model in exam.models if model.issues),
        *(f"warning: {label}: {text}" for label, texts in exam.warnings.items() for text in texts),
        *(
            f"flag: {label}: {some([f'{f.kind} on {f.instance} ({f.evidence})' for f in flags])}"
            for label, flags in exam.flags.items()
        ),
        *(
            f"differs from the trial's verifier: {label}: {some([_described(d) for d in found])}"
            for label, found in exam.disagreements.items()
        ),
        *(
            f"unofficial: {reason}" + (f" ({some(tasks)})" if tasks else "")
            for reason, tasks in exam.unofficial.items()
        ),
    ]


def _described(each: Disagreement) -> str:
    return f"{each.instance or 'the reward'} is {each.ours} here and {each.upstream} there"
