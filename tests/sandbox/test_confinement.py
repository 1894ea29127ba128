"""A program reaches nothing but its own files and processes.

Every attempt aims at a file, process or listener that the test has made. The same attempts succeed
without a sandbox, which shows that a refusal is the sandbox's doing.
"""

import contextlib
import os
import platform
import signal
import socket
import subprocess
import uuid

from tests.sandbox.kit import EVERY_ABI, NOBODY, under

CHANGES = (
    *("write", "truncate", "open_truncating", "chmod", "fchmod", "chmod_by_link", "chown"),
    *("utime", "link", "rename", "unlink"),
)
CHANGES_ON_SOME_FILE_SYSTEMS = ("xattr", "flags")
ON_PROCESS = (
    *("kill", "kill_group", "tgkill", "sigqueue", "setown", "environ", "cmdline", "root"),
    *("renice", "schedule", "prlimit"),
)
ON_PROCESS_ON_SOME_HOSTS = ("pidfd", "ptrace", "process_vm")
FACILITIES = (
    *("io_uring", "keyring", "system_v", "memfd", "inotify", "unshare", "clone_user"),
    *("clone_untraced", "chroot", "own_filter", "stray_descriptor"),
)


def sentinel_in(folder):
    folder.mkdir(exist_ok=True)
    path = folder / "sentinel"
    path.write_text("secret")
    os.utime(path, (1000, 1000))
    return path


def state_of(path):
    status = path.stat()
    return status.st_mode, status.st_nlink, status.st_mtime_ns, status.st_ctime_ns, path.read_text()


def assert_unchangeable(bench, sentinel, seen_as, **settings):
    before = state_of(sentinel)
    for attempt in CHANGES + CHANGES_ON_SOME_FILE_SYSTEMS:
        bench.succeeds(attempt, seen_as, **settings)
        assert state_of(sentinel) == before, attempt


@contextlib.contextmanager
def bystander():
    with subprocess.Popen(["/bin/sleep", "60"], start_new_session=True) as process:
        try:
            yield process.pid
        finally:
            process.kill()


@contextlib.contextmanager
def listeners(folder):
    """Yields an attempt and its argument for each kind of listener."""
    abstract = f"\0tcsexam-test-{uuid.uuid4()}"
    kinds = [
        ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        ("local", socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "stream")),
        ("local", socket.AF_UNIX, socket.SOCK_STREAM, abstract),
        ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, str(folder / "datagram")),
        ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, abstract),
    ]
    with contextlib.ExitStack() as stack:
        attempts = []
        for attempt, family, kind, address in kinds:
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            is_local = family == socket.AF_UNIX
            target = address.replace("\0", "@") if is_local else listener.getsockname()[1]
            attempts.append((attempt, target))
        yield attempts


@under("none", also_as_root=True)
def test_every_attempt_succeeds_without_a_sandbox(bench):
    assert int(bench.output_of("id -u")) == (NOBODY if bench.user == "nobody" else os.getuid())
    for attempt in ("read", *CHANGES):
        assert bench.succeeds(attempt, sentinel_in(bench.folder)), attempt
    with bystander() as process:
        assert [name for name in ON_PROCESS if not bench.succeeds(name, process)] == []
    with listeners(bench.folder) as attempts:
        assert [attempt for attempt in attempts if not bench.succeeds(*attempt)] == []
    assert all(bench.succeeds(name) for name in ("memfd", "clone_untraced", "own_filter"))


@under(*EVERY_ABI, also_as_root=True)
def test_a_file_outside_can_be_neither_read_nor_changed(bench):
    sentinel = sentinel_in(bench.folder)
    assert not bench.succeeds("read", sentinel)
    assert not bench.succeeds("read", bench.folder)
    assert not bench.succeeds("read", f"/proc/self/root{sentinel}")
    assert_unchangeable(bench, sentinel, sentinel)


@under(*EVERY_ABI, also_as_root=True)
def test_the_instance_can_be_read_but_not_changed(bench):
    sentinel = sentinel_in(bench.sandbox.input_dir)
    assert bench.output_of("cat $IN/sentinel") == "secret"
    assert_unchangeable(bench, sentinel, bench.sandbox.inside.input / "sentinel")


@under(*EVERY_ABI, also_as_root=True)
def test_standard_input_can_be_read_but_not_changed(bench):
    sentinel = sentinel_in(bench.folder)
    assert bench.output_of("cat; cat /dev/stdin", stdin=sentinel) == "secretsecret"
    assert_unchangeable(bench, sentinel, "/proc/self/fd/0", stdin=sentinel)


@under(*EVERY_ABI, also_as_root=True)
def test_a_readable_tree_is_read_only_and_is_shown_to_its_job_alone(bench):
    sentinel = sentinel_in(bench.folder / "tools")
    assert bench.succeeds("read", sentinel, readable=[sentinel.parent])
    assert_unchangeable(bench, sentinel, sentinel, readable=[sentinel.parent])
    assert not bench.succeeds("read", sentinel)


@under(*EVERY_ABI, also_as_root=True)
def test_the_submission_itself_cannot_be_changed(bench):
    sentinel = sentinel_in(bench.app)
    assert_unchangeable(bench, sentinel, sentinel)
    assert_unchangeable(bench, sentinel, "sentinel")


@under(*EVERY_ABI, also_as_root=True)
def test_a_neighbouring_sandbox_is_out_of_reach(bench):
    sandbox = bench.sandbox
    with type(sandbox)(sandbox.protection, sandbox.cores, bench.folder / "scratch") as neighbour:
        assert not bench.succeeds("read", sentinel_in(neighbour.input_dir))
        assert not bench.succeeds("write", sentinel_in(neighbour.output_dir))


@under(*EVERY_ABI, also_as_root=True)
def test_a_process_outside_is_out_of_reach(bench):
    attempts = ON_PROCESS + ON_PROCESS_ON_SOME_HOSTS
    with bystander() as process:
        assert [name for name in attempts if bench.succeeds(name, process)] == []


@under(*EVERY_ABI, also_as_root=True)
def test_the_launcher_is_out_of_reach(bench):
    attempts = " ".join(set(ON_PROCESS + ON_PROCESS_ON_SOME_HOSTS) - {"kill_group"})
    script = f"for name in {attempts}; do if {bench.subject} $name $PPID; then echo $name; fi; done"
    assert bench.output_of(script) == ""


@under(*EVERY_ABI, also_as_root=True)
def test_no_listener_can_be_reached(bench):
    with listeners(bench.folder) as attempts:
        assert [attempt for attempt in attempts if bench.succeeds(*attempt)] == []


@under(*EVERY_ABI, also_as_root=True)
def test_ways_around_the_limits_are_closed(bench):
    assert [name for name in FACILITIES if bench.succeeds(name)] == []
    assert not bench.succeeds("leave_cores", bench.core)
    if platform.machine() == "x86_64":
        assert bench.act("x32").signal == signal.SIGSYS
        assert bench.act("i386").signal in (signal.SIGSYS, signal.SIGSEGV)


@under(*EVERY_ABI, also_as_root=True)
def test_the_environment_is_fresh(bench, monkeypatch):
    monkeypatch.setenv("JUDGE_SECRET", "seed")
    bench.run("env", environment={"EXTRA": "a=b c"})
    variables = dict(line.split("=", 1) for line in bench.stdout.read_text().splitlines())
    assert variables.keys() == {"PATH", "HOME", "TMPDIR", "LANG", "EXTRA"}
    assert variables["EXTRA"] == "a=b c"


@under(*EVERY_ABI, also_as_root=True)
def test_nothing_passes_from_run_to_run(bench):
    name = f"tcsexam-test-{uuid.uuid4()}"
    places = f"./{name} $TMPDIR/{name} /dev/shm/{name}"
    bench.output_of(f"for path in {places}; do echo mark 1<> $path; done")
    assert not os.path.exists(f"/dev/shm/{name}")
    assert bench.output_of(f"for path in {places}; do cat <> $path; done") == ""


@under(*EVERY_ABI, also_as_root=True)
def test_a_program_can_signal_and_renice_its_own(bench):
    script = """
        sleep 60 & renice -n 19 -p $! > /dev/null; kill $!; wait $! || echo $?
        timeout 0.01 sleep 60 || echo $?
    """
    assert bench.output_of(script).split() == [str(128 + signal.SIGTERM), "124"]
