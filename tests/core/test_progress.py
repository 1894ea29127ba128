"""A terminal gets a bar, and a log plain lines."""

import sys
from types import SimpleNamespace

import pytest

from tcsexam_fast._base import progress


def work(total):
    with progress.progress_bar("stage", total, shown=True) as step:
        for _ in range(total):
            step()


@pytest.mark.parametrize(
    ("times_s", "log"),
    [
        ([0, 1, 29], ""),
        ([0, 1, 31, 32, 33], "stage: 2 of 4 after 0:00:31\nstage: 4 of 4 after 0:00:33\n"),
    ],
)
def test_a_log_gets_a_line_now_and_then(monkeypatch, capsys, times_s, log):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=iter(times_s).__next__))
    work(len(times_s) - 1)
    assert capsys.readouterr() == ("", log)


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    work(2)
    assert "\rstage: 100%" in capsys.readouterr().err
