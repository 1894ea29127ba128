"""Choosing a protection, `doctor`, and the use of a cgroup (here a folder that imitates one)."""

import dataclasses
import json
from pathlib import Path

import pytest

from tcsexam_fast import doctor
from tcsexam_fast._cli import main
from tcsexam_fast._host.sandbox import (
    Protection,
    Sandbox,
    SandboxError,
    View,
    cgroup,
    channel,
    choose_protection,
)
from tcsexam_fast._host.sandbox.probe import _run_trial, probe
from tests.sandbox.kit import CONFINING, protection_for, under


@pytest.fixture
def host_without_launcher(monkeypatch, tmp_path):
    monkeypatch.setattr(channel, "LAUNCHER", tmp_path / "absent")
    probe.cache_clear()


@pytest.mark.parametrize("mode", CONFINING)
def test_the_environment_can_choose_the_mode(mode, monkeypatch):
    protection_for(mode)
    monkeypatch.setenv("TCSEXAM_SANDBOX", mode)
    recorded = json.loads(json.dumps(dataclasses.asdict(choose_protection())))
    assert (recorded["mode"], recorded["memory"]) == (mode, "sampled")
    assert "seccomp" in recorded["layers"]


def test_the_environment_cannot_switch_the_sandbox_off(monkeypatch):
    monkeypatch.setenv("TCSEXAM_SANDBOX", "none")
    with pytest.raises(SandboxError, match="TCSEXAM_SANDBOX is 'none'"):
        choose_protection()
    assert choose_protection(no_sandbox=True) == Protection("none")


def test_a_host_that_cannot_confine_is_refused_with_the_remedy(host_without_launcher, capsys):
    with pytest.raises(SandboxError, match="--no-sandbox"):
        choose_protection()
    assert main(["doctor", "--json"]) == 3
    printed = json.loads(capsys.readouterr().out)
    assert printed["protection"] is None
    assert "cannot start the launcher" in printed["modes"]["namespaces"]


def test_the_trial_notices_a_sandbox_that_does_not_hold():
    assert _run_trial(Protection("none")) == [
        "ran",
        "it read a file outside",
        "it wrote to a file outside",
        "it could signal the judge",
    ]


def test_doctor_finds_programs_inside_the_sandbox(capsys, monkeypatch):
    monkeypatch.setattr("tcsexam_fast._solver.doctor._PROGRAMS", ("python3", "no-such-program"))
    diagnosis = doctor()
    assert diagnosis.protection == choose_protection()
    assert diagnosis.programs == {"python3": True, "no-such-program": False}
    assert main(["doctor"]) == 0
    assert "seccomp" in capsys.readouterr().out


def test_doctor_names_the_promised_tools_that_are_missing(capsys, monkeypatch):
    monkeypatch.setattr(View, "has", lambda view, tool: tool != "/opt/celar")
    assert doctor().missing_tools == {"celar-rlfap": ("/opt/celar",)}
    assert main(["doctor"]) == 0
    assert "lacks /opt/celar" in capsys.readouterr().out


def test_a_folder_that_is_no_usable_cgroup_is_refused(tmp_path):
    with pytest.raises(SandboxError, match="not a cgroup"):
        choose_protection(cgroup=tmp_path)
    (tmp_path / "cgroup.subtree_control").write_text("cpu pids\n")
    with pytest.raises(SandboxError, match=r"echo \+memory"):
        choose_protection(cgroup=tmp_path)
    (tmp_path / "cgroup.subtree_control").write_text("memory\n")
    with pytest.raises(SandboxError, match=r"memory\.max"):
        choose_protection(cgroup=tmp_path)


@under(*CONFINING)
@pytest.mark.parametrize(("kills", "ending"), [(0, "exited"), (1, "memory_limit")])
def test_a_cgroup_is_set_up_joined_and_believed(bench, monkeypatch, kills, ending):
    group = bench.folder / "cgroup" / "run"
    group.mkdir(parents=True)
    files = dict.fromkeys(("cgroup.procs", "memory.max", "memory.swap.max", "memory.oom.group"), "")
    files |= {"memory.peak": f"{3 << 20}\n", "memory.events": f"oom {kills}\noom_kill {kills}\n"}
    for name, content in files.items():
        Path(group, name).write_text(content)
    monkeypatch.setattr(cgroup, "_make_child", lambda parent: group)
    protection = dataclasses.replace(
        bench.sandbox.protection, memory="cgroup", cgroup=str(group.parent)
    )
    with Sandbox(protection, [bench.core], bench.folder / "scratch") as sandbox:
        usage = sandbox.run(bench.job(bench.subject, "fill", 8, memory_mb=4))
    assert (usage.ending, usage.peak_mb) == (ending, 3)
    written = [(group / name).read_text() for name in list(files)[:4]]
    assert written == ["0", str(4 << 20), "0", "1"]
