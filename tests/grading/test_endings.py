"""Time rules, exit codes and what a solver leaves behind, with real processes."""

import pytest

KEEP = {
    "run": {"stdin": False, "arguments": ["{instance}", "{answer}"], "answer": "{name}.out"},
    "time": {"counts_after_kill": True},
}
KEEP["run"]["exit_codes"] = "any"
SHORT_S = 0.5


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("echo 12", "ok", ""),
        ("echo 9", "invalid", "stdout: below 10"),
        ("true", "invalid", "stdout"),
        ("echo 12; exit 3", "crash", "exited with code 3"),
        ("echo 12; kill -SEGV $$", "crash", "signal 11"),
        ("echo explode", "undecided", "its checker: grader.py, line 7: ZeroDivisionError"),
        ("echo 12 | gzip", "ok", ""),
    ],
)
def test_ordinary_endings(toy, body, status, reason):
    record = toy.outcome(body)
    assert record.status == status and reason in record.reason
    assert record.value == (12 if status == "ok" else None)
    assert record.baseline_score == (1.4 if status == "ok" else 0)


def test_record_has_exit_code_signal_and_standard_error(toy):
    record = toy.outcome("seq 10000 >&2; echo last words >&2; exit 7")
    assert (record.exit_code, record.signal) == (7, None)
    assert record.stderr.endswith("10000\nlast words\n") and len(record.stderr) == 1000
    assert toy.outcome("kill -ABRT $$").signal == 6


def test_an_answer_before_a_kill_does_not_count(toy):
    record = toy.outcome("echo 12; sleep 30", time_limit=SHORT_S)
    assert (record.status, record.value) == ("timeout", None)
    assert record.wall_s >= SHORT_S


def test_listed_exit_codes_pass(toy):
    toy.rules(run={"exit_codes": [0, 10]})
    assert toy.outcome("echo 12; exit 10").status == "ok"
    assert toy.outcome("echo 12; exit 20").status == "crash"


def test_counting_after_a_kill_does_not_excuse_a_crash(toy):
    toy.rules(time={"counts_after_kill": True})
    assert toy.outcome("echo 12; sleep 30", time_limit=SHORT_S).value == 12
    assert toy.outcome("echo 12; exit 1").status == "crash"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("cat $1 > $2; exit 1", "ok"),
        ("cat $1 > $2; kill -SEGV $$", "ok"),
        ("cat $1 > $2; sleep 30", "ok"),
        ("echo 9 > $2; sleep 30", "timeout"),
        ("exit 1", "crash"),
    ],
)
def test_a_kept_answer_counts_however_the_run_ended(toy, body, status):
    toy.rules(**KEEP)
    assert toy.outcome(body, time_limit=SHORT_S if "sleep" in body else None).status == status


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("rm $2", "left no file a.out"),
        ("rm $2; ln -s $1 $2", "is a symbolic link"),
        ("rm $2; mkfifo $2", "is a named pipe"),
        ("rm $2; mkdir $2", "is a folder"),
    ],
)
def test_only_a_regular_file_is_an_answer(toy, body, reason):
    toy.rules(**KEEP)
    record = toy.outcome(body)
    assert record.status == "invalid" and reason in record.reason


def test_an_answer_after_sigterm_scores_nothing(toy):
    toy.rules(run={"exit_codes": "any"}, time={"term_after_s": 10, "grace_s": 200})
    record = toy.outcome("trap 'echo 12; exit 0' TERM; sleep 30 & wait", time_limit=0.4)
    assert (record.status, record.exit_code) == ("timeout", 0)
    assert record.wall_s >= 0.6  # The margin of 10 s scales with the limit.


def test_memory_and_output_have_their_own_statuses(toy):
    toy.rules(run={"memory_mb": 64, "output_mb": 1})
    hog = "python3 -c \"import time; x = b'x' * (200 << 20); time.sleep(10)\""
    assert toy.outcome(hog).status == "memory_limit"
    assert toy.outcome("head -c 3000000 /dev/zero").status == "output_limit"


def test_a_compression_bomb_is_invalid(toy):
    toy.rules(run={"output_mb": 1})
    record = toy.outcome("head -c 3000000 /dev/zero | gzip")
    assert record.status == "invalid" and "unpacks to more than" in record.reason


def test_a_pool_is_spent_in_key_order(toy):
    toy.rules(time={"pool": True, "limit_s": 0.5}, run={"environment": {"LEFT": "{limit}"}})
    toy.write("hidden/c.in", "30\n")
    toy.anchors(c={"B": 60}, b={"B": 40}, a={"B": 20})
    body = "read n; echo $LEFT $TCSEXAM_TIME_LIMIT >&2; [ $n = 10 ] || sleep 30; echo $n"
    first, second, third = toy.grade(toy.script(body)).records
    assert (first.status, first.stderr) == ("ok", "1.500 1.500\n")
    assert (second.status, second.limit_s) == (
        "timeout",
        pytest.approx(1.5 - first.wall_s + first.lost_s),
    )
    assert (third.status, third.reason) == ("timeout", "not started: the pool is empty")


def test_arguments_folders_and_attachments(toy):
    arguments = ["{input}", "{output}", "{whole_limit}"]
    run = {"arguments": arguments, "answer": "{name}.out", "attachments": ["extra"]}
    toy.rules(run=run | {"stdin": False, "answer_exists": False})
    body = "ls $1 $2 | grep -c 'a\\.' >&2; cat $1/a.in > $2/a.out; echo $3 > $2/extra"
    record = toy.outcome(body, time_limit=7.9)
    assert (record.value, record.stderr) == (17, "1\n")


@pytest.mark.parametrize(
    ("short", "long", "status", "value"),
    [(15, 12, "ok", 12.3), (0, 12, "ok", 12.8), (15, 0, "ok", 19.5), (0, 0, "invalid", None)],
)
def test_passes_are_averaged_and_b_stands_in(toy, short, long, status, value):
    passes = [{"label": "short"}, {"label": "long", "scale": 20, "weight": 9}]
    toy.rules(time={"passes": passes})
    record = toy.outcome(f"[ $TCSEXAM_TIME_LIMIT = 400.000 ] && echo {long} || echo {short}")
    assert (record.status, record.value) == (status, value)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("echo 12", "ok"),
        ("echo 13", "unsolved"),
        ("echo 12; exit 1", "crash"),
        ("echo 11; exit 1", "ok"),
    ],
)
def test_solving_means_reaching_k_and_beating_it_always_counts(toy, body, status):
    toy.rules(params=["K"], scoring={"kind": "solve", "solved_at_k": "min"})
    toy.anchors(a={"B": 0, "K": 12})
    grading = toy.grade(toy.script(body))
    assert grading.records[0].status == status
    assert (grading.reward, grading.baseline_score) == ((1, 2) if status == "ok" else (0, 0))
