"""Time, memory, tasks and output are limited and measured for the whole tree."""

import os
import signal
import uuid

import pytest

from tcsexam_fast._host.sandbox import Limits
from tests.sandbox.kit import CONFINING, EVERY_MODE, PATIENCE_S, processes_marked, under

MEMORY_MB = 32


@under(*EVERY_MODE, also_as_root=True)
def test_exit_codes_and_signals_are_told_apart(bench):
    exited, signalled = bench.shell("exit 139"), bench.shell("kill -SEGV $$")
    assert (exited.ending, exited.exit_code, exited.signal) == ("exited", 139, None)
    assert (signalled.ending, signalled.exit_code) == ("signalled", None)
    assert signalled.signal == signal.SIGSEGV
    assert bench.act("execute_from_thread").exit_code == 7


@under(*EVERY_MODE)
def test_a_program_that_cannot_start_says_why(bench):
    (bench.app / "data").write_text("#!/bin/sh\n")
    for name, content in (("noise", "\x7fELF"), ("script", "#!/no/such/shell\n")):
        (bench.app / name).write_text(content)
        (bench.app / name).chmod(0o755)
    reasons = {
        "./absent": "No such file",
        "absent": "No such file",
        "./data": "Permission denied",
        "./noise": "Exec format error",
        "./script": "interpreter",
    }
    for program, reason in reasons.items():
        usage = bench.run(program)
        assert (usage.ending, usage.exit_code) == ("not_executable", None)
        assert reason in usage.stderr_tail


@under(*EVERY_MODE)
@pytest.mark.parametrize("action", ["sleep", "stop", "spin", "flee"])
def test_a_program_that_goes_on_ends_at_its_limit(bench, action):
    mark = uuid.uuid4().hex
    usage = bench.act(action, 50_000, 0, mark, wall_s=0.05, processes=10_000)
    assert (usage.ending, usage.signal, usage.terminated) == ("timeout", signal.SIGKILL, False)
    assert 0.05 <= usage.wall_s < PATIENCE_S
    assert processes_marked(mark) == []


@under(*EVERY_MODE, also_as_root=True)
def test_a_daemon_that_holds_the_pipes_dies_with_the_run(bench):
    mark = uuid.uuid4().hex
    usage = bench.act("leave_daemon", mark)
    assert (usage.ending, usage.exit_code, bench.stdout.read_text()) == ("exited", 0, "ready\n")
    assert processes_marked(mark) == []


@under(*EVERY_MODE)
def test_sigterm_gives_the_whole_group_its_grace(bench):
    """The outer shell dies at once. The inner one still gets to write its answer."""
    inner = "trap 'sleep 0.05; echo saved; exit' TERM; echo ready; while :; do sleep 0.01; done"
    for term_s in (0.1, 1, 10):  # Until the signal comes after the trap is set.
        usage = bench.shell(f'sh -c "{inner}" & wait', term_s=term_s)
        if bench.stdout.read_text():
            break
    assert (usage.ending, usage.signal, usage.terminated) == ("signalled", signal.SIGTERM, True)
    assert bench.stdout.read_text() == "ready\nsaved\n"


@under(*EVERY_MODE)
def test_ignoring_sigterm_ends_in_sigkill(bench):
    for term_s in (0.05, 0.5, 5):
        script = "trap '' TERM; echo ready; sleep 60"
        usage = bench.shell(script, term_s=term_s, wall_s=2 * term_s)
        if bench.stdout.read_text() and usage.terminated:
            break
    assert (usage.ending, usage.signal, usage.terminated) == ("timeout", signal.SIGKILL, True)


@under(*CONFINING)
@pytest.mark.parametrize("ignores_children", [0, 1])
def test_cpu_time_of_orphans_counts_once(bench, ignores_children):
    usage = bench.act("spin_in_orphans", 50, ignores_children)
    assert 0.1 <= usage.cpu_s < 0.19


@under(*EVERY_MODE)
def test_cpu_time_of_a_killed_tree_counts(bench):
    usage = bench.shell(f"{bench.subject} spin 60; {bench.subject} spin 50000 & exit")
    assert usage.ending == "exited" and usage.cpu_s > 0.05


@under(*EVERY_MODE, also_as_root=True)
def test_peak_memory_is_the_program_s_alone(bench):
    assert bench.act("fill", 1).peak_mb < 6
    assert 19 <= bench.act("burst", 20).peak_mb < 26


@under(*CONFINING)
@pytest.mark.parametrize(
    "load",
    [
        ("fill", 40),
        ("burst", 35),
        ("ask_too_much", 1),
        ("fill_children", 12, 4),
        ("fill_behind_dead_leader", 12, 4),
        ("fill_shared", 40),
        ("fill_shared_unmapped", 256),
        ("fill_nameless", 12, 4),
        ("fill_mapped_nameless", 12, 4),
        ("fill_sockets", 200, 1),
        ("fill_pipes", 900, 1),
    ],
    ids=lambda load: load[0],
)
def test_too_much_memory_has_its_own_ending(bench, load):
    assert bench.act(*load, memory_mb=MEMORY_MB).ending == "memory_limit"


@under(*EVERY_MODE, also_as_root=True)
@pytest.mark.parametrize("folder", ["$TMPDIR", "."])
def test_temporary_files_count_as_memory(bench, folder):
    script = f"cd {folder}; for name in a b c; do head -c 3M /dev/zero > $name; done"
    assert bench.shell(script, memory_mb=8).ending == "memory_limit"
    assert bench.shell(script, memory_mb=16).ending == "exited"


@under(*CONFINING)
@pytest.mark.parametrize(
    "load",
    [
        ("reserve", 4096),
        ("ask_too_much", 0),
        ("share_with_children", 20, 4),
        ("share_with_vfork", 20),
        ("map_temporary", 20),
        ("fill_sockets", 16),
        ("fill_pipes", 100),
    ],
    ids=lambda load: load[0],
)
def test_memory_that_is_shared_or_unused_does_not_convict(bench, load):
    usage = bench.act(*load, memory_mb=MEMORY_MB)
    assert (usage.ending, usage.exit_code) == ("exited", 0)


@under(*CONFINING)
def test_a_mapped_instance_is_not_the_program_s_memory(bench):
    (bench.sandbox.input_dir / "large").write_bytes(bytes(12 << 20))
    usage = bench.act("map_input", bench.sandbox.inside.input / "large", memory_mb=8)
    assert (usage.ending, usage.exit_code) == ("exited", 0)


@under(*CONFINING, also_as_root=True)
@pytest.mark.parametrize("kind", ["children", "threads"])
def test_the_task_limit_is_exact(bench, kind):
    assert bench.act(kind, 7, processes=8).ending == "exited"
    assert bench.act(kind, 8, processes=8).ending == "process_limit"


@under(*EVERY_MODE)
@pytest.mark.parametrize("kind", ["children", "threads", "zombies"])
def test_too_many_tasks_end_the_run(bench, kind):
    mark = uuid.uuid4().hex
    assert bench.act(kind, 40, 1, mark, processes=8).ending == "process_limit"
    assert processes_marked(mark) == []


@under(*CONFINING)
def test_tasks_that_have_ended_do_not_count(bench):
    usage = bench.act("take_turns", 30, processes=2)
    assert (usage.ending, usage.exit_code) == ("exited", 0)


@under(*EVERY_MODE, also_as_root=True)
@pytest.mark.parametrize("target", ["/dev/stdout", "$OUT/answer"])
def test_the_output_limit_is_exact(bench, target):
    stdout = bench.sandbox.output_dir / "stdout"
    for size, ending in ((1000, "exited"), (1001, "output_limit")):
        usage = bench.shell(
            f"head -c {size} /dev/zero > {target}", output_bytes=1000, stdout=stdout
        )
        assert usage.ending == ending
        assert stdout.stat().st_size <= 1000


@under(*EVERY_MODE)
@pytest.mark.parametrize(
    "script",
    [
        "head -c 2M /dev/zero",
        "cd $OUT; for name in a b c; do head -c 400K /dev/zero > $name; done",
        "mkdir $OUT/shut; exec > $OUT/shut/file; chmod 0 $OUT/shut; head -c 2M /dev/zero",
        "cd $OUT; seq 400 | xargs touch",
        "truncate -s 2M $OUT/sparse",
    ],
    ids=["stream", "files", "closed folder", "empty files", "sparse"],
)
def test_too_much_output_ends_the_run(bench, script):
    usage = bench.shell(f"{script}; sleep 60")
    assert usage.ending == "output_limit"
    assert usage.wall_s < PATIENCE_S


@under(*EVERY_MODE)
def test_only_the_end_of_standard_error_is_kept(bench):
    usage = bench.shell(r"seq 100000 >&2; printf '\377\0end' >&2; echo out", stdout=None)
    assert usage.ending == "exited"
    assert usage.stderr_tail.endswith("100000\n\N{REPLACEMENT CHARACTER}end")
    assert 4000 < len(usage.stderr_tail) <= 4096


@under(*EVERY_MODE, also_as_root=True)
def test_the_program_has_the_judge_s_priority(bench):
    assert int(bench.output_of("nice")) == os.getpriority(os.PRIO_PROCESS, 0)


@pytest.mark.parametrize(
    "wrong", [{"wall_s": 0}, {"memory_mb": float("nan")}, {"output_bytes": -1}]
)
def test_senseless_limits_are_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Limits(**{"wall_s": 1, "memory_mb": 1, "output_bytes": 1, "processes": 1, **wrong})
