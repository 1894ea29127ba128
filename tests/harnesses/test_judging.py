"""What all adapters share: from a reply to a score."""

import asyncio
import shutil
import threading

import pytest

from tcsexam_fast import InputError, JudgeError
from tcsexam_fast._adapters.scorers import scorer_for
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._tracks.solver.scorers import SolverScorer
from tests.harnesses.kit import BINARY_CAP, fenced


def outcome_of(reply, task, **options):
    return scorer_for({"task": task, **options}).of_reply(reply)


def test_a_reply_is_never_a_path(toy):
    toy.anchors(a={"B": 20, "K": 10})
    witness = BUNDLED / "capset-d7" / "baseline.txt"
    assert outcome_of(witness.read_text(), "capset-d7").status == "ok"
    assert outcome_of(str(witness), "capset-d7").status == "invalid"
    answer = toy.write("answer", "10")
    assert outcome_of(str(answer), toy.task, instance_text="10").status == "invalid"
    for reply in ("baseline", str(toy.task / "baseline.py")):
        assert outcome_of(reply, toy.task, instances=toy.instances).score == 0


@pytest.mark.parametrize("reply", ["", "\ud83d", "\0", "\x1f\x8b\x08", "-- END OF FIXED PART"])
def test_no_reply_escapes_its_zero(reply):
    assert outcome_of(reply, "capset-d7").score == 0
    assert outcome_of(reply, "bpp-bpplib", instance_text="1 5 5").score == 0


def test_a_solver_has_several_scores(toy):
    toy.anchors()
    options = {"instances": toy.instances, "score": "reward"}
    half = outcome_of("print(10 if input() == '10' else 'explode')", toy.task, **options)
    assert (half.score, half.undecided) == (0.5, True)
    toy.anchors(a={"B": 20})
    with pytest.raises(InputError, match="reward needs best known values"):
        outcome_of("print(10)", toy.task, **options)


@pytest.mark.parametrize("score", ["baseline_score", "reward", "reward_clipped"])
def test_a_failure_never_ranks_above_a_valid_answer(toy, score):
    toy.anchors()
    options = {"instances": toy.instances, "score": score}
    poor, failed = (
        outcome_of(f"print(10 if input() == '10' else {second})", toy.task, **options).score
        for second in ("1000", "None")
    )
    assert poor >= failed >= 0.5


def test_the_tag_decides_how_a_solver_is_built(toy):
    toy.anchors(a={"B": 20, "K": 10})
    outcome = outcome_of(fenced("print(10)", "cpp"), toy.task, instances=toy.instances)
    assert (outcome.score, outcome.status) == (0, "build_failed")
    assert "solver.cpp:1" in outcome.feedback


def test_a_broken_instance_is_an_error(toy):
    toy.anchors(a={"B": 20, "K": 10})
    broken = toy.write("hidden/a.in", "ten")
    for options in ({"instances": toy.instances}, {"instance": broken}):
        with pytest.raises(JudgeError, match="ten"):
            outcome_of("print(10)", toy.task, **options)


def test_an_answer_is_compared_with_one_run_of_the_baseline(toy, monkeypatch):
    assert outcome_of("10", toy.task, instance_text="10").score == 1.5
    with monkeypatch.context() as patch:
        patch.delattr("tcsexam_fast._solver.baselines.Baselines._run")
        assert outcome_of("20", toy.task, instance_text="10").score == 1
    toy.write("toy/baseline.py", "(")
    with pytest.raises(JudgeError, match="the baseline gave no value"):
        outcome_of("20", toy.task, instance_text="10")


def test_without_k_the_baseline_sets_the_mark():
    path = "p td 3 2\n1 2\n2 3\n"
    judge = scorer_for({"task": "vc-pace2019", "instance_text": path, "baseline": 1})
    assert judge.of_reply("s vc 3 1\n2").score == 1
    assert judge.of_reply("s vc 3 2\n1\n3").score == 0


def test_an_answer_with_a_proof():
    samples = BUNDLED / "qbf-qbfeval" / "samples"
    reply = "\n".join(fenced((samples / name).read_text()) for name in ("valid.out", "valid.qrp"))
    assert outcome_of(reply, "qbf-qbfeval", instance=samples / "sample.qdimacs").score == 1


def test_the_scores_of_a_witness():
    half = "".join(BINARY_CAP.splitlines(keepends=True)[:64])
    assert outcome_of(half, "capset-d7").score == 0
    assert outcome_of(half, "capset-d7", score="baseline_score").score == 0.5
    assert outcome_of("Dhc", "ramsey", params={"s": 3, "t": 3}).score == 1
    assert outcome_of("D~{", "ramsey", params={"s": 3, "t": 3}).score == 0


def test_a_program_prints_its_answer_from_within_the_sandbox(toy):
    options = {"instance_text": "10", "baseline": 20, "program": True}
    reply = fenced("import sys\nprint(int(input()) + int(open(sys.argv[1]).read()))", "python")
    assert outcome_of(reply, toy.task, **options).value == 20
    sentinel = toy.write("sentinel", "10")
    peek = outcome_of(f"print(open({str(sentinel)!r}).read())", toy.task, **options)
    assert (peek.score, peek.status) == (0, "crash") and "sentinel" in peek.feedback


@pytest.mark.parametrize(
    ("source", "status", "told"),
    [
        ("print(", "build_failed", "SyntaxError"),
        ("import time\nprint('0 ' * 7, flush=True)\ntime.sleep(60)", "timeout", "0.2 s"),
    ],
)
def test_a_program_that_fails_is_told_why(source, status, told):
    outcome = outcome_of(source, "capset-d7", program=True, time_limit=0.2)
    assert (outcome.score, outcome.status) == (0, status) and told in outcome.feedback


def test_a_lean_file(need_program):
    need_program("lean")
    solution = (BUNDLED / "insertion-sort" / "solution" / "Basic.lean").read_text()
    assert outcome_of(fenced(solution, "lean"), "insertion-sort").score == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "`task` must be"),
        ({"task": "capset-d7", "count": 2}, "no option 'count'"),
        ({"task": "capset-d7", "params": {"dimension": 3}}, "fixes dimension"),
        ({"task": "cage-girth", "score": "baseline_score"}, "it has: reward$"),
        ({"task": "bpp-bpplib", "score": "relative_score"}, "no score"),
        ({"task": "bpp-bpplib", "out": "runs"}, "no option 'out'"),
        ({"task": "bpp-bpplib", "instance": "1 5\n5"}, "cannot read the instance"),
        ({"task": "bpp-bpplib", "instance_text": "1 5 5", "baseline": "x"}, "must be a number"),
        ({"task": "collatz", "time_limit": 0}, "positive"),
    ],
)
def test_wrong_options_are_refused_before_any_reply(options, message):
    with pytest.raises(InputError, match=message):
        scorer_for(options)


def test_the_loop_stays_free_and_cancelling_stops_the_grading(toy, monkeypatch):
    pytest.importorskip("anyio")
    from tcsexam_fast._adapters.concurrency import grade_reply

    started, ended, grade = threading.Event(), threading.Event(), SolverScorer.of_reply

    def watched(*arguments):
        started.set()
        try:
            return grade(*arguments)
        finally:
            ended.set()

    async def cancel_midway():
        options = {"task": toy.task, "instances": toy.instances, "time_limit": 300}
        grading = asyncio.create_task(grade_reply("import time\ntime.sleep(300)", options, None))
        assert await asyncio.to_thread(started.wait, 100)
        grading.cancel()
        assert await asyncio.to_thread(ended.wait, 100)

    toy.anchors(a={"B": 20, "K": 10})
    monkeypatch.setattr(SolverScorer, "of_reply", watched)
    asyncio.run(cancel_midway())


def test_a_lean_file_for_a_construction_without_a_statement_scores_zero(tmp_path):
    (tmp_path / "tasks").mkdir()
    own = shutil.copytree(BUNDLED / "capset-d7", tmp_path / "my-caps")
    judge = scorer_for({"task": own, "upstream": tmp_path})
    outcome = judge.of_reply("-- END OF FIXED PART")
    assert (outcome.status, outcome.score) == ("invalid", 0)
