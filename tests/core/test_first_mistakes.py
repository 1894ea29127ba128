"""What a newcomer gets wrong is answered with its cause."""

import re
import shutil
from pathlib import Path

import pytest

import tcsexam_fast as tf
from tcsexam_fast._cli import main

TASK = Path(__file__).parents[2] / "tasks/bpp-bpplib"


def test_no_command_lists_the_commands(capsys):
    with pytest.raises(SystemExit) as stopped:
        main([])
    assert stopped.value.code == 2 and "verify-proof" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("task", "advice"),
    [
        (TASK / "baseline.cpp", "the task comes first"),
        (TASK / "task.toml", f"give its folder, '{TASK}'"),
        (b"int main() {}", "the task comes first, as an id or a folder; found bytes"),
    ],
)
def test_something_else_in_place_of_the_task(task, advice):
    with pytest.raises(tf.InputError, match=re.escape(advice)):
        tf.grade(task, "bpp-bpplib")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return (", "generator.py, line 3: SyntaxError"),
        ("return 1 / 0", "generator.py, line 3: ZeroDivisionError"),
        ("return Generated(files=('1 1 1',))", "a tuple of 1 bytes object"),
        ("return Generated(files=b'1')", "a tuple of 1 bytes object"),
        ("return b'1 1 1'", "not b'1 1 1'"),
    ],
)
def test_a_faulty_generator(tmp_path, body, cause):
    task = shutil.copytree(TASK, tmp_path / TASK.name)
    (task / "generator.py").write_text(
        f"from tcsexam_fast import Generated\ndef generate(rng, size, index):\n    {body}\n"
    )
    with pytest.raises(tf.JudgeError, match=cause):
        tf.generate(task, count=1, seed="seed", out=tmp_path / "set")


@pytest.mark.parametrize("is_named", [True, False])
def test_ctrl_c_tells_where_the_run_is(tmp_path, monkeypatch, capsys, is_named):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("tcsexam_fast._solver.grade.complete_grading", interrupt)
    monkeypatch.setenv("TCSEXAM_RUNS", str(tmp_path))
    flags = ["--out", str(tmp_path / "run")] if is_named else []
    assert main(["grade", "bpp-bpplib", "baseline", *flags]) == 130
    (run,) = (path for path in tmp_path.iterdir() if not path.is_symlink())
    message = f"error: interrupted; the same command resumes the run {run}\n"
    assert capsys.readouterr().err.endswith(message)


def test_swapped_files(capsys):
    instance, answer = (str(TASK / "samples" / name) for name in ("sample.txt", "valid.txt"))
    assert main(["check", TASK.name, answer, instance]) == 3
    assert capsys.readouterr().out.endswith("the instance and the answer are swapped\n")
    wire = b"aag 1 1 0 1 0\n2\n2\n"
    broken = tf.check("aig-minimize", wire[:-3], wire)
    assert broken.status == "judge_failed" and "swapped" not in broken.reason


def test_a_request_with_no_path_for_its_instance_does_not_end_a_batch():
    requests = [{"task": "mr-roadef2012", "instance": odd, "answer": b""} for odd in (5, {})]
    reasons = [verdict.reason for _, verdict in tf.check_batch(requests)]
    assert len(reasons) == 2 and all("give the path of the first" in each for each in reasons)
