"""What must hold for each solver task. A new task is covered as soon as its folder exists."""

import gzip
import lzma
from random import Random

import pytest
from hypothesis import settings

from tcsexam_fast import check, check_many, grade_many, load_instance, tasks, vet
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.solver.kit import (
    SOLVER_TASKS,
    damage,
    generated,
    own_format_verdict,
    plain_module,
    plain_value,
    small,
)

pytestmark = pytest.mark.parametrize("task", SOLVER_TASKS)

NUM_INSTANCES = 6

TEXT_FORMS = {
    "crlf": lambda content: content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
    "cr": lambda content: b"\r".join(content.splitlines()),
    "cr, and a last lf": lambda content: b"\r".join(content.splitlines()) + b"\n",
    "utf-16": lambda content: content.decode().encode("utf-16"),
    "utf-16, big-endian": lambda content: f"\ufeff{content.decode()}".encode("utf-16-be"),
    "utf-32": lambda content: content.decode().encode("utf-32"),
    "double blanks": lambda content: content.replace(b" ", b"  "),
    "byte-order mark": lambda content: b"\xef\xbb\xbf" + content,
    "two marks": lambda content: b"\xef\xbb\xbf" * 2 + content,
    "trailing blank lines": lambda content: content + b"\n \n\n",
    "trailing blanks": lambda content: content.replace(b"\n", b" \n"),
    "no last newline": lambda content: content.rstrip(b"\r\n"),
    "tabs": lambda content: content.replace(b" ", b"\t"),
}
PACKED_FORMS = {"gzip": gzip.compress, "xz": lambda content: lzma.compress(content, preset=0)}


def test_samples_get_their_verdicts(task):
    found = find_solver_task(task)
    folder = found.folder / "samples"
    instance = folder / found.instance.files[0].format(name="sample")
    verdict = check(task, instance, tuple(sorted(folder.glob("valid*"))))
    assert (verdict.status, verdict.value) == ("ok", found.sample_value), verdict
    verdict = check(task, instance, tuple(sorted(folder.glob("invalid*"))))
    assert verdict.status == "invalid" and "invalid" in verdict.reason, verdict


def test_swapped_files_are_noticed(task):
    made = small(task, 0)
    if len(made.files) == 1 and task != "aig-minimize":  # There, either file can be the other.
        (instance,), (answer, *attachments) = made.files, made.answer
        verdict = check(task, answer, (instance, *attachments))
        assert verdict.status == "judge_failed" and verdict.reason.endswith("swapped"), verdict


def test_statement_gives_formats_and_limits(task):
    statement = tasks(task).statement
    assert all(f"\n## {title}\n" in statement for title in ("Instance", "Answer", "Running"))


def test_generator_follows_its_seed(task):
    assert generated(task, seed="a") == generated(task, seed="a")
    assert generated(task, seed="a").files != generated(task, seed="b").files


def test_generated_instances_are_feasible(task):
    found = find_solver_task(task)
    smallest = generated(task, size=found.generator.min_size)
    for made in (smallest, generated(task), *(small(task, i) for i in range(NUM_INSTANCES))):
        verdict = check(task, made.files, made.answer)
        assert verdict.status == "ok", verdict
        assert made.best_known in (None, verdict.value)


def test_grader_agrees_with_plain_checker(task):
    changes = (damage, getattr(plain_module(task), "damage", damage))
    random = Random(task)
    outcomes = set()
    for index in range(NUM_INSTANCES):
        made = small(task, index)
        answers = [made.answer]
        for _ in range(settings().max_examples):
            answer = list(made.answer)
            for _ in range(random.choice((1, 1, 2))):
                file = random.randrange(len(answer))
                answer[file] = random.choice(changes)(random, answer[file])
            answers.append(tuple(answer))
        verdicts = check_many(task, load_instance(task, made.files), answers, threads=3)
        for answer, verdict in zip(answers, verdicts, strict=True):
            assert verdict.status in ("ok", "invalid", "unsolved"), (verdict, answer)
            if "read as" in verdict.reason:  # A customary form, which no plain checker knows.
                verdict = own_format_verdict(task, made.files, answer)
            value = verdict.value if verdict.ok else None
            assert value == plain_value(task, made.files, answer), (verdict, made.files, answer)
            outcomes.add(verdict.ok)
    assert outcomes == {True, False}


def test_file_forms_change_nothing(task):
    made = small(task, 0)
    expected = check(task, made.files, made.answer)
    binary = getattr(plain_module(task), "BINARY", False)
    for name, form in (PACKED_FORMS if binary else PACKED_FORMS | TEXT_FORMS).items():
        verdict = check(task, tuple(map(form, made.files)), tuple(map(form, made.answer)))
        assert verdict == expected, name


def test_damaged_instance_is_refused_with_its_place_or_read(task):
    made = small(task, 0)
    random = Random(task)
    refusals = 0
    for _ in range(2 * settings().max_examples):
        files = list(made.files)
        file = random.randrange(len(files))
        files[file] = damage(random, files[file])
        verdict = check(task, tuple(files), made.answer)
        assert verdict.status in ("ok", "invalid", "unsolved", "judge_failed"), (verdict, files)
        if verdict.status == "judge_failed":
            assert verdict.reason.startswith("broken instance: instance"), (verdict, files)
            refusals += 1
    assert refusals > 0


def test_rubbish_is_never_accepted(task):
    made = small(task, 0)
    for rubbish in (b"\0" * 100, Random(0).randbytes(1000), b"\x1f\x8b\x08 cut", b"9" * 10_000):
        verdict = check(task, made.files, rubbish)
        assert verdict.status in ("invalid", "unsolved") and verdict.reason, (verdict, rubbish[:9])
        assert check(task, (rubbish,) * len(made.files), made.answer).status == "judge_failed"


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_harder_instances_have_a_k_that_an_answer_reaches(task, difficulty):
    rules = find_solver_task(task).generator
    for index in range(NUM_INSTANCES):
        for size in (rules.min_size, min(rules.min_size + 7 * index + 5, rules.max_size)):
            made = generated(task, size=size, index=index, difficulty=difficulty)
            value = plain_value(task, made.files, made.answer)
            assert check(task, made.files, made.answer).value == value == made.best_known


def test_the_task_passes_vetting_and_its_baseline_is_below_k(task):
    outcomes = {each.subject: each for each in vet(task).findings}
    assert all(each.outcome != "failed" for each in outcomes.values()), outcomes
    for subject in ("samples", "generator", "its answers", "baseline", "B and K"):
        assert outcomes[subject].outcome == "ok", outcomes[subject]


def test_baseline_is_graded_out_of_the_box(task):
    (grading,) = grade_many(task, ["baseline"], count=2, difficulty="easy")
    statuses = {record.status for record in grading.records}
    may_fail = {"unsolved"} if find_solver_task(task).scoring.kind == "solve" else set()
    assert statuses - may_fail == {"ok"}, (grading.records, grading.build_log)
    solved = [record.status == "ok" for record in grading.records]
    assert grading.baseline_score == sum(solved) / len(solved)
    assert grading.reward in (None, 0)
