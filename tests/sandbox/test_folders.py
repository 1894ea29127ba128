"""The disposable app, builds that keep their changes, and what a dead program leaves behind."""

import os
import stat
import tempfile
from pathlib import Path

import pytest

from tcsexam_fast._host.sandbox import NotAFile, Sandbox, open_answer, remove_tree
from tests.sandbox.kit import CONFINING, EVERY_ABI, EVERY_MODE, under

EVERY_APP = (*EVERY_MODE, "namespaces-copy")
LISTING = "find . -mindepth 1 -printf '%p %y %m %T@ %l\\n' | sort; cat file inner/file"


def populate(app):
    (app / "inner").mkdir()
    (app / "link").symlink_to("inner/file")
    for path, mode in ((app / "file", 0o750), (app / "inner" / "file", 0o600)):
        path.write_text("original\n")
        path.chmod(mode)
    for path in (app / "file", app / "inner" / "file", app / "inner"):
        os.utime(path, (1000, 1000))


@under(*EVERY_APP, also_as_root=True)
def test_each_run_gets_the_app_as_it_was(bench):
    populate(bench.app)
    original = bench.output_of(LISTING)
    assert "./file f 750 1000.0" in original
    assert "./inner d 755 1000.0" in original
    for damage in (
        "echo 0riginal > file; touch -d @1000 file",
        "rm -r inner; ln -s / inner; rm file; mkdir file",
        "mv inner/file file; mkfifo inner/file; touch new",
        "chmod 0 inner/file inner file .",
    ):
        bench.output_of(damage)
        assert bench.output_of(LISTING) == original, damage


@under(*EVERY_APP)
def test_a_changed_or_different_app_is_noticed(bench):
    other = bench.folder / "other, with: odd\\signs"
    other.mkdir()
    for app, content in ((bench.app, "one"), (bench.app, "two"), (other, "six")):
        (app / "file").write_text(content)
        assert bench.output_of("cat file", app=app) == content


@under("landlock", "namespaces-copy")
def test_an_untouched_file_is_not_copied_again(bench):
    populate(bench.app)
    changed_at = bench.output_of("stat -c %z inner/file; echo more >> file")
    assert bench.output_of("stat -c %z inner/file") == changed_at


@under("landlock", "namespaces-copy")
def test_a_change_that_leaves_no_time_stamp_is_undone(bench):
    """On a tmpfs, writing through a mapping changes no time."""
    if not os.access("/dev/shm", os.W_OK) or os.statvfs("/dev/shm").f_flag & os.ST_NOEXEC:
        pytest.skip("needs a /dev/shm from which programs can run")
    populate(bench.app)
    with (
        tempfile.TemporaryDirectory(dir="/dev/shm") as scratch,
        Sandbox(bench.sandbox.protection, [bench.core], scratch) as sandbox,
    ):
        sandbox._may_overlay = False
        assert sandbox.run(bench.job(bench.subject, "change_by_mapping", "file")).exit_code == 0
        sandbox.run(bench.job("cat", "file"))
    assert bench.stdout.read_text() == "original\n"


@under("namespaces", also_as_root=True)
def test_with_namespaces_the_app_is_at_app_and_tmp_is_private(bench):
    assert bench.output_of("pwd; id -u; touch /tmp/own; ls /tmp/own") == "/app\n65534\n/tmp/own\n"
    assert bench.shell("touch /usr/new || touch /new || touch /dev/new").exit_code != 0


@under(*EVERY_ABI, "none", also_as_root=True)
def test_a_build_keeps_its_changes_and_logs_both_streams(bench):
    populate(bench.app)
    script = """
        echo out; echo error >&2
        printf '#!/bin/sh\\necho built\\n' > solver; chmod +x solver
        cp -p file copy; touch -d @2000 stamp; install -m 700 file inner/installed
        tar cf $TMPDIR/all.tar inner; mkdir unpacked; tar xf $TMPDIR/all.tar -C unpacked
        mv copy inner/moved; truncate -s 2 file
    """
    usage = bench.shell(script, keep_app=True, stdout=None)
    assert (usage.exit_code, usage.stderr_tail) == (0, "out\nerror\n")
    for path, mode, time in (("inner/moved", 0o750, 1000), ("unpacked/inner/file", 0o600, 1000)):
        status = (bench.app / path).stat()
        assert (stat.S_IMODE(status.st_mode), status.st_mtime) == (mode, time)
    assert (bench.app / "stamp").stat().st_mtime == 2000
    assert bench.output_of("./solver; cat file") == "built\nor"


@under(*CONFINING)
def test_a_compiler_works(bench):
    (bench.app / "main.cpp").write_text("int main() { return 42; }")
    usage = bench.shell("c++ main.cpp -o solver", keep_app=True, stdout=None)
    assert usage.exit_code == 0, usage
    assert bench.run("./solver").exit_code == 42


@under(*EVERY_MODE)
def test_a_build_is_charged_for_its_growth_only(bench):
    (bench.app / "large").write_bytes(bytes(2 << 20))
    assert bench.shell("head -c 900K large > part", keep_app=True).ending == "exited"
    assert bench.shell("cp large again", keep_app=True).ending == "output_limit"


@under(*EVERY_APP)
def test_a_build_leaves_nothing_that_trips_a_later_run(bench):
    script = "mkfifo pipe; mkdir shut; echo x > shut/file; echo y > setuid; chmod 6755 setuid"
    bench.output_of(f"{script}; chmod 0 shut/file shut .", keep_app=True)
    assert sorted(path.name for path in bench.app.iterdir()) == ["setuid", "shut"]
    assert stat.S_IMODE((bench.app / "setuid").stat().st_mode) == 0o755
    assert bench.output_of("cat shut/file") == "x\n"


@under("landlock")
def test_a_build_that_nests_too_deep_is_not_our_fault(bench):
    assert bench.act("nest", ".", 140, keep_app=True).ending == "output_limit"
    assert bench.run("true").ending == "exited"


@under(*CONFINING)
def test_another_user_s_app_can_be_written_all_the_same(bench):
    """Under root, the folder of the compiled subject is root's."""
    assert bench.output_of("echo new > launcher; cat launcher", app=bench.subject.parent) == "new\n"


@under(*EVERY_MODE, also_as_root=True)
def test_a_file_made_for_the_answer_can_be_written(bench):
    answer = bench.sandbox.output_dir / "answer"
    answer.touch(0o600)
    bench.output_of("echo 42 > $OUT/answer; chmod 0 $OUT/answer $OUT")
    with open(open_answer(answer)) as file:
        assert file.read() == "42\n"


@under(*CONFINING, also_as_root=True)
def test_only_a_regular_file_is_an_answer(bench):
    (bench.folder / "reference").write_text("secret")
    bench.output_of(f"cd $OUT; ln -s {bench.folder} link; mkfifo pipe; mkdir folder")
    kinds = {
        "link": "symbolic link",
        "link/reference": "symbolic link",
        "pipe": "named pipe",
        "folder": "folder, not",
    }
    for name, kind in kinds.items():
        with pytest.raises(NotAFile, match=kind):
            open_answer(bench.sandbox.output_dir / name)
    with pytest.raises(FileNotFoundError):
        open_answer(bench.sandbox.output_dir / "absent")


@under("none")
def test_an_answer_of_mode_zero_is_read_and_a_device_is_not(bench):
    answer = bench.folder / "answer"
    answer.write_text("42")
    answer.chmod(0)
    with open(open_answer(answer)) as file:
        assert file.read() == "42"
    with pytest.raises(NotAFile, match="device"):
        open_answer(os.devnull)


@under(*EVERY_MODE, also_as_root=True)
def test_a_link_left_in_place_of_standard_output_is_not_followed(bench):
    sentinel, stdout = bench.folder / "sentinel", bench.sandbox.output_dir / "stdout"
    sentinel.write_text("secret")
    bench.shell(f"ln -sf {sentinel} $OUT/stdout; chmod 500 $OUT", stdout=stdout)
    bench.shell("echo fresh", stdout=stdout)
    assert (sentinel.read_text(), stdout.read_text()) == ("secret", "fresh\n")


@under(*CONFINING)
def test_clear_removes_whatever_was_left(bench):
    sentinel = bench.folder / "sentinel"
    sentinel.write_text("secret")
    (bench.sandbox.input_dir / "instance").write_text("1")
    bench.output_of(f"ln -s {bench.folder} $OUT/link")
    assert bench.act("nest", bench.sandbox.inside.output, 140).ending == "output_limit"
    bench.sandbox.clear()
    assert os.listdir(bench.sandbox.input_dir) == os.listdir(bench.sandbox.output_dir) == []
    assert sentinel.read_text() == "secret"
    assert bench.output_of("touch $OUT/answer; ls $OUT") == "answer\n"


@under("none")
def test_remove_tree_goes_deeper_than_paths_and_recursion_do(bench):
    top = Path(bench.folder, "top")
    top.mkdir()
    assert os.spawnv(os.P_WAIT, bench.subject, ["subject", "nest", str(top), "1100"]) == 0
    remove_tree(top)
    assert not top.exists()
    remove_tree(top)
