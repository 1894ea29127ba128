"""`grade_many`, its feedback, and statements with the limit in force."""

import pickle

import pytest

from tcsexam_fast import Cancellation, Cancelled, InputError, grade_many, recheck, tasks
from tcsexam_fast._host.sandbox import Sandbox, SandboxError
from tcsexam_fast._solver.source import language_of
from tests import manual
from tests.cli import run_command

ECHO = b"print(input())"
GENERATOR = """
    from tcsexam_fast import Generated
    def generate(rng, size, index):
        return Generated((b"%d" % rng.integers(10**8, 10**9),))
"""


@pytest.fixture
def generating(toy):
    toy.write("toy/generator.py", GENERATOR)
    toy.write("toy/baseline", "#!/bin/sh\ncat")
    (toy.task / "baseline.py").unlink()
    with (toy.task / "task.toml").open("a") as rules:
        rules.write('\ngenerator = {size = 1, size_means = "nothing", count = 2}')
    return toy


def many(toy, *submissions, **options):
    return grade_many(toy.task, submissions, instances=toy.instances, **options)


def statuses(gradings):
    return [grading.records[0].status for grading in gradings]


def test_the_example_in_the_docs():
    (example,) = manual.blocks(manual.page("solvers"), "python")
    names = {}
    exec(example.replace("time_limit=2,", "time_limit=60,"), names)
    assert "One pool of 2 s" in names["prompt"]


def test_bad_submissions_spoil_no_other(toy, tmp_path, monkeypatch):
    toy.anchors(a={"B": 20, "K": 10})
    monkeypatch.setenv("TCSEXAM_RUNS", str(tmp_path / "runs"))
    expected = {
        b"": "invalid",
        b"\0\xff": "build_failed",
        b"(" * 10_000: "build_failed",
        b"print('explode')": "undecided",
        b"import os; os.remove('solver.py'); os.abort()": "crash",
        ECHO: "ok",
    }
    gradings = many(toy, *expected, bytearray(ECHO))
    assert statuses(gradings) == [*expected.values(), "ok"]
    assert [grading.baseline_score for grading in gradings] == [0] * 5 + [1.5] * 2
    assert [grading.provisional for grading in gradings] == [False] * 3 + [True] + [False] * 3
    assert gradings[0].run is None and not (tmp_path / "runs").exists()
    assert pickle.loads(pickle.dumps(gradings)) == gradings


@pytest.mark.parametrize("is_build", [True, False], ids=["build", "run"])
def test_a_fault_of_the_judge_is_no_zero_and_stays_with_one_submission(toy, monkeypatch, is_build):
    toy.anchors(a={"B": 20, "K": 10})
    run = Sandbox.run

    def failing(sandbox, job):
        if job.keep_app == is_build and (job.app / "solver.py").exists():
            raise SandboxError("a path of the host")
        return run(sandbox, job)

    monkeypatch.setattr(Sandbox, "run", failing)
    unlucky, other = many(toy, ECHO, toy.script("cat"), is_public=True)
    assert statuses([unlucky, other]) == ["judge_failed", "ok"]
    assert (unlucky.baseline_score, unlucky.reward, other.reward) == (None, None, 1)
    assert "judge failed" in unlucky.feedback and "path" not in unlucky.feedback


def test_the_baseline_runs_once_even_where_no_cache_keeps_its_result(toy, monkeypatch):
    toy.write("toy/baseline.py", "raise SystemExit(1)")
    runs, run = [], Sandbox.run
    monkeypatch.setattr(Sandbox, "run", lambda *both: runs.append(both[1].argv) or run(*both))
    monkeypatch.setattr("tcsexam_fast._solver.grade_many._MAX_KEPT_BYTES", 0)
    assert [g.baseline_score for g in many(toy, *[toy.script("cat")] * 3)] == [2] * 3
    assert sum(argv[1:] == ["solver.py"] for argv in runs) == 2


def test_feedback_does_not_depend_on_hidden_instances(generating):
    def feedback(**options):
        (grading,) = grade_many(generating.task, [script], **options)
        hidden = [record.stderr for record in grading.records]
        assert all(hidden) and grading.baseline_score == 0
        return grading.feedback, hidden

    script = generating.script("cat >&2; echo wrong")
    assert feedback(seed=1)[0] == feedback(instances=generating.instances)[0] == ""
    assert generating.grade(script).feedback == ""
    told, hidden = feedback(seed=1, feedback_instances=1)
    assert told == feedback(seed=2, count=3, feedback_instances=1)[0]
    assert told.startswith("0 of 1 public") and not any(text in told for text in hidden)
    for options in ({}, {"count": 1}, {"seed": 1, "is_public": True}):
        told, shown = feedback(**options)
        assert all(text in told for text in shown)


def test_feedback_is_bounded_and_printable(generating):
    script = generating.script(r"yes $(cat)$(printf '\033\377') | head -999 >&2; exit 1")
    (grading,) = grade_many(generating.task, [script], count=12)
    assert 3000 < len(grading.feedback) <= 4000
    assert grading.feedback.replace("\n", "").isprintable()


def test_the_first_compiler_error_survives_a_long_log(toy):
    toy.anchors()
    lines = ["#warning noise"] * 100 + [f"int a{n} = missing{n};" for n in range(100)]
    (grading,) = many(toy, "\n".join(lines).encode())
    assert "missing0" in grading.feedback and "noise" not in grading.feedback
    assert len(grading.feedback) <= 4000


def test_a_build_limit_spares_the_baseline(toy):
    late, ready = many(toy, b"int main() {}", toy.script("cat"), build_limit=0.001)
    assert late.feedback.startswith("Build failed: the build took more than 0.001 s")
    assert (
        ready.baseline_score == 1.5 and "the build limit is 0.001 s, not 600 s" in late.unofficial
    )


def test_stored_runs_outlive_the_call_and_are_resumed(generating):
    def call(seed):
        return grade_many(generating.task, [ECHO], seed=seed, count=1, out=generating.root / "out")

    (first,) = call(1)
    assert [path.read_bytes() for path in first.run.glob("sources/*/solver.py")] == [ECHO]
    assert call(1)[0].records == recheck(first.run).records == first.records
    with pytest.raises(InputError, match="other instances"):
        call(2)


def test_nothing_to_grade_and_cancelling(toy):
    assert many(toy) == []
    cancel = Cancellation()
    cancel.cancel()
    with pytest.raises(Cancelled):
        many(toy, ECHO, cancel=cancel)


@pytest.mark.parametrize(
    ("submissions", "options", "message"),
    [
        (ECHO, {}, "must be a list"),
        (["import sys\nprint(1)"], {}, "pass source code as bytes"),
        (["print(1);" * 999], {}, "no submission at"),
        (["print(1)\0"], {}, "no submission at"),
        ([None], {}, "not NoneType"),
        ([ECHO], {"language": "cobol"}, "language must be"),
        ([ECHO], {"count": 1}, "either instances"),
        ([ECHO], {"build_limit": 0}, "build_limit must be"),
        ([ECHO], {"feedback_instances": -1}, "feedback_instances must be"),
    ],
    ids=range(9),
)
def test_wrong_calls(toy, submissions, options, message):
    with pytest.raises(InputError, match=message):
        grade_many(toy.task, submissions, instances=toy.instances, **options)


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff\r\n#include <vector>\r\n",
        "#define N 5\n#ifdef A\n#endif\nint main() {}",
        "#if 1\n#include<bits/stdc++.h>",
        "/* import os */",
        "using namespace std;",
        "typedef long long ll;",
        "int\nmain() {}",
        "signed main(){}",
    ],
)
def test_cpp_is_recognised(source):
    assert language_of(source.encode()) == "c++"


@pytest.mark.parametrize(
    "source",
    [
        "#!/usr/bin/env python3\nimport sys",
        "# include the last item\n#define the order\nfrom a import b",
        '"""\n#include <vector>\n"""',
        "class A:\n  pass",
        "int = 3",
        "x if y else z",
        "def main(): pass",
    ],
)
def test_python_is_recognised(source):
    assert language_of(source.encode()) == "python"


def test_every_statement_gives_the_limit_in_force():
    for official, changed in zip(tasks(), tasks(time_limit=7), strict=True):
        assert (official.statement != changed.statement) == (official.track == "solver")
    shown = run_command("tasks", "bpp-bpplib", "--time-limit", 7).stdout
    assert "One pool of 7 s" in shown and "30 s" not in shown
