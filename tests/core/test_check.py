"""`check`, `check_many`, `check_batch` and the reading of files, whatever the task."""

import bz2
import gzip
import os
import subprocess
import sys
import threading

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import tcsexam_fast
from tcsexam_fast import (
    Cancellation,
    Cancelled,
    InputError,
    JudgeError,
    check,
    check_batch,
    check_many,
    load_instance,
    tasks,
)
from tests.solver.kit import own_format_verdict

TASK = "bpp-bpplib"
INSTANCE = b"2\n9\n5\n4\n"
ANSWER = b"1\n1 1\n"


def test_paths_content_and_loaded_instances_agree(tmp_path):
    (tmp_path / "é ü.txt").write_bytes(INSTANCE)
    odd_name = tmp_path / os.fsdecode(b"\xff")
    odd_name.write_bytes(ANSWER)
    path = tmp_path / "é ü.txt"
    for instance in (INSTANCE, bytearray(INSTANCE), path, str(path), load_instance(TASK, path)):
        assert check(TASK, instance, ANSWER).value == check(TASK, instance, odd_name).value == 1
    assert "\\xff, line 2" in check(TASK, b"1 1 1", odd_name).reason


@pytest.mark.parametrize(
    "form",
    [
        bz2.compress,
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: content.decode().encode("utf-16"),
        lambda content: gzip.compress(b"\xef\xbb\xbf" + content),
    ],
)
def test_rarer_file_forms(form):
    assert check(TASK, form(INSTANCE), form(ANSWER)).value == 1
    assert check(TASK, load_instance(TASK, form(INSTANCE)), form(ANSWER)).value == 1
    assert "line 2" in check(TASK, INSTANCE, form(b"1\n1 2\n")).reason


def test_a_path_is_not_cut_at_a_zero_byte(tmp_path):
    (tmp_path / "answer").write_bytes(ANSWER)
    with pytest.raises(InputError, match="null byte"):
        check(TASK, INSTANCE, f"{tmp_path}/answer\0.txt")


def test_a_pipe_is_read_to_its_end(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[b" " * 10**6 + ANSWER])
    writer.start()
    assert check(TASK, INSTANCE, tmp_path / "pipe").value == 1
    writer.join()


def test_an_oversized_answer_is_refused_unread(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(1 << 40)
    verdict = check(TASK, INSTANCE, tmp_path / "huge")
    assert verdict.status == "invalid" and "larger than the limit" in verdict.reason


@given(
    st.one_of(
        st.integers(-(2**70), 2**70).map(str), st.text("0123456789+-_.e\u0663\uff17\0", min_size=1)
    )
)
@example("99999999")
@example("100000000")
@example("0" * 200 + "7")
@example(str(2**63))
@example(str(2**128 + 1))
def test_integers_are_read_as_python_reads_them(token):
    try:
        number = int(token)
    except ValueError:
        number = 0
    verdict = own_format_verdict(TASK, INSTANCE, f"{token} 1 1".encode())
    assert verdict.value == (number if 1 <= number < 2**63 else None)
    assert verdict.exact == (str(number) if 2**53 < number < 2**63 else None)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("bpp", INSTANCE, ANSWER), {}, "did you mean bpp-bpplib"),
        ((".", INSTANCE, ANSWER), {}, "has no task.toml"),
        ((TASK, "absent.txt", ANSWER), {}, "cannot read the instance 'absent.txt'"),
        ((TASK, INSTANCE, "."), {}, "cannot read the answer"),
        ((TASK, INSTANCE, "1\n1 1"), {}, "pass content as bytes"),
        ((TASK, INSTANCE, 5), {}, "a path or bytes"),
        ((TASK, ANSWER), {}, "an instance and an answer"),
        ((TASK, INSTANCE, (ANSWER, ANSWER)), {}, "at most 1 file"),
        ((TASK, INSTANCE, ANSWER), {"params": {"k": 1}}, "no parameter 'k'"),
        ((TASK, INSTANCE, ANSWER), {"threads": 0}, "threads"),
    ],
)
def test_the_callers_errors(arguments, options, message):
    with pytest.raises(InputError, match=message):
        check(*arguments, **options)


def test_a_broken_instance_is_the_judges_fault():
    assert check(TASK, b"2 9 5", ANSWER).status == "judge_failed"
    assert [each.status for each in check_many(TASK, b"2", [ANSWER] * 2)] == ["judge_failed"] * 2
    with pytest.raises(JudgeError, match="line 1: found the end of the file, wanted a weight"):
        load_instance(TASK, b"2 9 5")


def test_many_answers_keep_their_order():
    answers = (b"%d 1 1" % count for count in range(1, 500))
    assert [each.value for each in check_many(TASK, INSTANCE, answers, threads=4)] == [
        *range(1, 500)
    ]


def test_many_answers_can_be_cancelled():
    cancel = Cancellation()

    def answers():
        yield from [ANSWER] * 100
        cancel.cancel()
        yield from [ANSWER] * 100

    with pytest.raises(Cancelled):
        check_many(TASK, INSTANCE, answers(), cancel=cancel)


def test_a_batch_notices_a_changed_instance(tmp_path):
    path, answered = tmp_path / "instance", threading.Event()

    def requests():
        for content in (INSTANCE, b"2 8 5 4 "):
            path.write_bytes(content)
            yield {"task": TASK, "instance": path, "answer": ANSWER}
            assert answered.wait(30)

    statuses = []
    for _, verdict in check_batch(requests()):
        statuses.append(verdict.status)
        answered.set()
    assert statuses == ["ok", "invalid"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("limit_s", "limit"), "unknown field `limit`"),
        (("limit_s = 30", "limit_s = -1"), r"\$.time.limit_s"),
        (('"solver"', '"other"'), "`track` must be"),
        (("{limit}", "{limt}"), "unknown placeholder"),
        (("[time]", "[time"), "line"),
    ],
)
def test_a_broken_task_file_is_refused(tmp_path, change, message):
    content = (tasks(TASK).folder / "task.toml").read_text()
    (tmp_path / "task.toml").write_text(content.replace(*change))
    with pytest.raises(InputError, match=message):
        tasks(tmp_path)


def test_every_public_name_exists_for_programs_and_type_checkers():
    with open(tcsexam_fast.__file__) as source:
        typed = source.read()
    for name in tcsexam_fast.__all__:
        assert getattr(tcsexam_fast, name).__name__ == name
        assert f"import {name} as {name}" in typed


def test_a_check_imports_nothing_heavy():
    code = f"import sys, tcsexam_fast as t; assert t.check({TASK!r}, {INSTANCE!r}, {ANSWER!r}).ok; "
    code += "print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pysat", "tqdm", "sqlite3"} & set(modules)


def test_a_long_target_is_not_rounded(toy):
    toy.rules(params=["K"], scoring={"kind": "solve", "solved_at_k": "min"})
    target = 2**53 + 3
    verdicts = check_many(
        toy.task, b"1", [b"%d" % (target + d) for d in (0, 1)], params={"K": target}
    )
    assert [verdict.status for verdict in verdicts] == ["ok", "unsolved"]
