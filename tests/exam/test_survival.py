"""A run outlives kills, Ctrl-C and a full disk."""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.cli import run_command, start_command

NUM_INSTANCES = 200
NUM_KILLS = 20
# Valid, invalid and crashing by turns.
SOLVER = "read n; sleep 0.01; [ $((n % 7)) = 0 ] && exit 1; echo $((n + n % 3 - 1))"


def verdicts(records):
    return [(r["instance"], r["status"], r["value"], r["reason"]) for r in records]


def count_stored(run):
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"file:{run}/run.sqlite?mode=rw", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM records").fetchone()[0]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path] if word.encode() in path.read_bytes() else []
    return found


@pytest.fixture
def command(toy, monkeypatch):
    """The words of a `grade` on 200 instances, up to the run's folder."""
    (toy.root / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(toy.root / "scratch"))
    toy.rules(run={"arguments": [f"marked-{os.getpid()}"]})
    shutil.rmtree(toy.instances)
    for number in range(NUM_INSTANCES):
        toy.write(f"hidden/{number}.in", f"{number + 1}\n")
    toy.anchors(**{str(number): {"B": 300} for number in range(NUM_INSTANCES)})
    return ["grade", toy.task, toy.script(SOLVER), "--instances", toy.instances, "--json", "--out"]


def test_a_run_killed_again_and_again_ends_as_an_undisturbed_one(toy, command):
    expected = json.loads(run_command(*command, toy.root / "calm").stdout)
    run, rng = toy.root / "run", random.Random(1)
    for kill in range(NUM_KILLS):
        before = count_stored(run)
        with start_command(*command, run, stdout=subprocess.DEVNULL) as judge:
            # Mostly amid the runs, and sometimes while it starts.
            if kill % 4:
                wait_until(lambda: count_stored(run) > before or judge.poll() is not None)  # noqa: B023
            time.sleep(rng.uniform(0, 0.03 if kill % 4 else 0.25))
            judge.send_signal(signal.SIGINT if kill % 4 == 1 else signal.SIGKILL)
        assert count_stored(run) >= before
        wait_until(lambda: not processes_with(f"marked-{os.getpid()}"))
    assert count_stored(run) > 0
    ended = json.loads(run_command(*command, run).stdout)
    assert verdicts(ended["records"]) == verdicts(expected["records"])
    assert ended["baseline_score"] == expected["baseline_score"]
    assert not list((toy.root / "scratch").glob("tcsexam-work-*"))


def test_without_out_the_same_command_finds_its_unfinished_run(toy, command, monkeypatch):
    runs = toy.root / "runs"
    monkeypatch.setenv("TCSEXAM_RUNS", str(runs))
    toy.anchors(**{str(number): {"B": 300} for number in range(40)})
    with start_command(*command[:-1], stdout=subprocess.DEVNULL) as judge:
        wait_until(lambda: any(map(count_stored, runs.glob("2*"))))
        judge.kill()
    (begun,) = runs.glob("2*")
    assert json.loads(run_command(*command[:-1]).stdout)["run"] == str(begun)
    assert json.loads(run_command(*command[:-1]).stdout)["run"] != str(begun)


def test_a_build_on_a_full_disk_costs_no_zero(toy, need_program):
    toy.anchors()
    toy.write("app/build.sh", "head -c 3000000 /dev/zero > solver || { rm solver; exit 1; }")
    small_disk = [need_program("bwrap"), "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs"]
    (toy.root / "scratch").mkdir()
    prefix = [*small_disk, toy.root / "scratch", "env", f"TMPDIR={toy.root / 'scratch'}"]
    words = ["grade", toy.task, toy.root / "app", "--instances", toy.instances, "--relocate"]
    stopped = run_command(*words, prefix=prefix)
    assert stopped.returncode == 3 and "No space left" in stopped.stderr


def test_a_run_that_could_not_be_stored_is_resumed(toy, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))

    stopped = run_command(*command, toy.root / "run", preexec_fn=limit_files)
    assert stopped.returncode == 3 and "cannot use the run" in stopped.stderr
    assert 0 < count_stored(toy.root / "run") < NUM_INSTANCES
    ended = json.loads(run_command(*command, toy.root / "run").stdout)
    statuses = [record["status"] for record in ended["records"]]
    assert len(statuses) == NUM_INSTANCES and statuses.count("crash") == NUM_INSTANCES // 7


def grade_with_a_small_disk(toy, bwrap, small, body):
    """Returns how the command ended, and its words."""
    toy.anchors()
    for folder in (small, "scratch"):
        (toy.root / folder).mkdir(exist_ok=True)
    words = ["grade", toy.task, toy.script(body), "--instances", toy.instances]
    words += ["--out", toy.root / "run"]
    small_disk = [bwrap, "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", toy.root / small]
    return run_command(*words, prefix=[*small_disk, "env", f"TMPDIR={toy.root / 'scratch'}"]), words


def test_a_full_scratch_disk_stops_the_run_and_costs_no_zero(toy, need_program):
    body = "head -c 3000000 /dev/zero | tr '\\0' ' '; cat"
    stopped, words = grade_with_a_small_disk(toy, need_program("bwrap"), "scratch", body)
    assert stopped.returncode == 3 and "No space left" in stopped.stderr
    assert "2 ok" in run_command(*words).stdout


def test_large_answers_cannot_fill_the_disk_of_the_run(toy, need_program):
    blanks = "head -c 12000000 /dev/urandom | tr -c '\\0-\\177' ' ' | tr -c ' ' '\\t'"
    done, _ = grade_with_a_small_disk(toy, need_program("bwrap"), "run", f"{blanks}; cat")
    assert (
        done.returncode == 0
        and "2 ok" in done.stdout
        and "had no room for 2" in done.stdout + done.stderr
    )
