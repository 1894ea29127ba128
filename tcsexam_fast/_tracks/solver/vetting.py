"""Vets a solver task: its samples, its generator, its baseline and its grader."""

import re
from collections.abc import Iterator
from itertools import islice

from tcsexam_fast._base.errors import InputError, JudgeError
from tcsexam_fast._base.printable import number, some
from tcsexam_fast._base.verdict import Verdict
from tcsexam_fast._catalogue.track import ExamContext, Finding, Vetted
from tcsexam_fast._host import workers
from tcsexam_fast._native import Control, Text
from tcsexam_fast._solver.generated import Generated
from tcsexam_fast._solver.generating import instance_maker
from tcsexam_fast._solver.instances import Member, read_member
from tcsexam_fast._solver.plan import PUBLIC_SEED, Plan, make_plan
from tcsexam_fast._solver.runner import RunJob, answer_path, check_outputs
from tcsexam_fast._solver.submission import has_baseline
from tcsexam_fast._tracks.hostile import Answer, Case, try_answers
from tcsexam_fast._verify.answers import checking
from tcsexam_fast._verify.answers.graders import find_loader
from tcsexam_fast._verify.answers.invocation import answer_files
from tcsexam_fast._verify.answers.task import SolverTask, gain
from tcsexam_fast._verify.check import check

_HOSTILE_CASES = 3
_HOSTS_FAULT = re.compile("this host|was disturbed|hard limit")


def vet(task: SolverTask, exam: ExamContext) -> Vetted:
    try:
        find_loader(task)
    except JudgeError as error:
        return Vetted([Finding("grader", str(error), "failed")])
    findings, made = [_samples(task)], {}
    if task.generator is None:
        findings.append(Finding("generator", "there is none", "skipped"))
    else:
        try:
            made = _generated(task, task.generator.count, findings)
        except JudgeError as error:
            return Vetted([*findings, Finding("generator", str(error), "failed")])
    options = exam.running
    if options.instances is not None:
        made = {}
    elif task.generator is None:
        raise InputError(f"{task.id} has no generator, so give its instances with --instances")
    if not has_baseline(task) and options.instances is None:
        return Vetted([*findings, Finding("baseline", "there is none", "failed")])
    plan = make_plan(task, options, exam.executor, exam.place)
    members = plan.instances.members
    baselines = plan.baselines.verdicts(members) if plan.baselines.build else {}
    findings += _baseline(task, members, baselines)
    smallest = sorted(members, key=lambda m: sum(p.stat().st_size for p in plan.instances.paths(m)))
    cases = (_case(plan, m, made.get(m.name), baselines.get(m.key)) for m in smallest)
    if chosen := list(islice(filter(None, cases), _HOSTILE_CASES)):
        return Vetted([*findings, *try_answers(chosen)])
    return Vetted([*findings, Finding("odd answers", "no valid answer to start from", "doubtful")])


def _samples(task: SolverTask) -> Finding:
    folder = task.folder / "samples"
    instance = folder / task.instance.files[0].format(name="sample")
    valid, invalid = (tuple(sorted(folder.glob(f"{name}*"))) for name in ("valid", "invalid"))
    if not (folder.is_dir() or task.sample_value is not None):
        return Finding("samples", "there is no folder samples", "skipped")
    if not (instance.is_file() and valid and task.sample_value is not None):
        wanted = f"samples/{instance.name}, samples/valid.* and sample_value in task.toml"
        return Finding("samples", f"wanted {wanted}", "failed")
    verdict = check(task, instance, valid)
    if (verdict.status, verdict.value) != ("ok", task.sample_value):
        text = f"the valid answer should give {task.sample_value}, but gives {_told(verdict)}"
        return Finding("samples", text, "failed")
    if invalid and (verdict := check(task, instance, invalid)).status != "invalid":
        return Finding("samples", f"the invalid answer gives {_told(verdict)}", "failed")
    text = f"the valid answer gives {task.sample_value}"
    return Finding("samples", text + ", and the invalid one is refused" * bool(invalid))


def _generated(task: SolverTask, count: int, findings: list[Finding]) -> dict[str, Generated]:
    """The public set, by name. A generator of the user's makes it again in a new process."""
    made = list(map(instance_maker(task, PUBLIC_SEED), range(count)))
    if not task.is_bundled:
        workers.end_idle_workers()
    again = instance_maker(task, PUBLIC_SEED)
    if any(again(index) != made[index] for index in reversed(range(count))):
        text = "one seed gives different instances; draw from `rng` alone, and iterate over no set"
        findings.append(Finding("generator", text, "failed"))
    elif instance_maker(task, "another")(0).files == made[0].files:
        findings.append(Finding("generator", "two seeds give the same instance", "failed"))
    else:
        findings.append(
            Finding("generator", f"its {count} instance(s) repeat, and follow the seed")
        )
    named = {f"g{index:04}": each for index, each in enumerate(made)}
    findings.append(_answers(task, named))
    return named


def _answers(task: SolverTask, made: dict[str, Generated]) -> Finding:
    subject, is_flag = "its answers", task.scoring.kind == "solve" and not task.scoring.solved_at_k
    for name, each in made.items():
        if each.answer is not None:
            verdict = check(task, each.files, each.answer)
            if not verdict.ok or not (is_flag or each.best_known in (None, verdict.value)):
                text = f"on {name} K is {number(each.best_known)}, but it gives {_told(verdict)}"
                return Finding(subject, text, "failed")
    if lacking := [name for name, each in made.items() if each.best_known is None]:
        return Finding(subject, f"there is no K, and so no reward, for {some(lacking)}", "doubtful")
    if lacking := [name for name, each in made.items() if each.answer is None]:
        return Finding(subject, f"no answer shows that K is reached on {some(lacking)}", "doubtful")
    return Finding(subject, "each is valid, and reaches K")


def _baseline(
    task: SolverTask, members: list[Member], verdicts: dict[str, Verdict]
) -> Iterator[Finding]:
    if not verdicts:
        yield Finding("baseline", "there is none, so the set must give B", "skipped")
        return
    rules, level, beyond = task.scoring, [], []
    for member in members:
        verdict, best = verdicts[member.key], member.anchors.best_known
        if verdict.status == "judge_failed" and _HOSTS_FAULT.search(verdict.reason):
            raise JudgeError(f"the baseline on {member.key}: {verdict.reason}")
        if not verdict.ok and (verdict.status, rules.kind) != ("unsolved", "solve"):
            yield Finding("baseline", f"on {member.key} it gives {_told(verdict)}", "failed")
            return
        if best is None or verdict.value is None or not verdict.ok:
            continue
        lead = gain(rules.solved_at_k or rules.direction, best, verdict.value)
        if lead <= 0 or (rules.kind == "solve" and not rules.solved_at_k):
            level.append(member.key)
        if lead < 0 and (rules.kind != "solve" or rules.solved_at_k):
            beyond.append(f"{member.key} ({number(verdict.value)}, and K is {number(best)})")
    yield Finding("baseline", f"it gives no wrong answer on {len(members)} instance(s)")
    if not (num_known := sum(member.anchors.best_known is not None for member in members)):
        yield Finding("B and K", "no instance has a K", "skipped")
    elif beyond:
        yield Finding("B and K", f"the baseline beats K on {some(beyond)}", "failed")
    elif level:
        text = f"the baseline reaches K on {some(level)}, which then give(s) no reward"
        yield Finding("B and K", text, "failed" if len(level) == num_known else "doubtful")
    else:
        yield Finding("B and K", f"K is better than B on all {num_known}")


def _case(
    plan: Plan, member: Member, made: Generated | None, baseline: Verdict | None
) -> Case | None:
    """From the generator's answer, or else the baseline's. It is checked as a solver's would be."""
    task, control = plan.task, Control(1.0, 1, None, plan.executor.stop)
    answer = (made and made.answer) or (
        _baselines_answer(plan, member) if baseline and baseline.ok else None
    )
    if not answer:
        return None
    checker = checking.parse(task, read_member(member, plan.instances.paths(member)), control)
    params = {name: value for name, value in member.params if name != "K"}

    def check_one(given: Answer) -> Verdict:
        return check_outputs(
            task, checker, [Text("answer", each) for each in given], params, control
        )

    rules, own = task.scoring, check_one(answer)
    direction = rules.solved_at_k or (rules.direction if rules.kind == "objective" else None)
    best = member.anchors.best_known
    is_optimal = bool(made and made.is_optimal and made.best_known is not None)
    base = baseline.value if baseline and baseline.ok else None
    return (
        Case(member.key, answer, check_one, direction, best, is_optimal, base) if own.ok else None
    )


def _baselines_answer(plan: Plan, member: Member) -> Answer | None:
    assert plan.baselines.build is not None
    conditions, label = plan.conditions, plan.task.time.passes[0].label
    paths = plan.instances.paths(member)
    job = RunJob(plan.baselines.build, conditions, member, paths, conditions.limit_s, True)
    kept = plan.executor.run(job).answers
    names = [
        answer_path(member, label, name) for name in answer_files(plan.task, member.name, label)
    ]
    return tuple(kept[name].unpacked() for name in names) if kept.keys() >= set(names) else None


def _told(verdict: Verdict) -> str:
    value = "" if verdict.value is None else f" {number(verdict.value)}"
    return f"{verdict.status}{value}{f' ({verdict.reason})' if verdict.reason else ''}"
