"""Whole trials under the real Harbor: its loader, its oracle, test.sh and its reward parser."""

import json
import os
import re
import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from tcsexam_fast import export_harbor, tasks
from tcsexam_fast._cli import main
from tests import manual, offline
from tests.cli import ROOT
from tests.harbor import kit
from tests.proof.kit import solution
from tests.toy import Toy

PAGE = manual.section("harnesses", "Harbor").replace("\\\n", "")
(CLASS,) = re.findall(r"--verifier (\S+)", PAGE)
EXAMPLES = {"color": "solver", "ramsey": "construction", "sort": "theorem", "change": "open"}


def toy_task(root, solve):
    """An exported task of a user's own, whose oracle runs this script."""
    toy = Toy(root)
    toy.anchors()
    public = toy.write("public/p.in", "5\n").parent
    folder = export_harbor(toy.task, out=root / "out", instances=toy.instances, public=public)
    return kit.write(folder, {"solution/solve.sh": f"#!/bin/bash\n{solve}\n"})


def configurations(root):
    with chdir(root):
        for command in re.findall(r"^tcsexam-fast (.*)", PAGE, re.MULTILINE):
            assert main(shlex.split(command)) == 0
    assert json.loads((root / "logs/reward.json").read_text()) == {"reward": 0}

    def trial(folder, agent="oracle", **kwargs):
        verifier = {"import_path": CLASS, "kwargs": kwargs} if kwargs else {}
        fields = {"task": {"path": str(folder)}, "agent": {"name": agent}, "verifier": verifier}
        return fields | {"trials_dir": str(root / "trials")}

    broken = toy_task(root / "broken", "true")
    kit.write(broken, {"tests/instances/b.in": "rubbish"})
    undecided = toy_task(root / "undecided", "echo 'print(\"explode\")' > /app/solver.py")
    gone = toy_task(root / "gone", "rm -r /app")
    piped = toy_task(root / "piped", "mkfifo /app/pipe; echo 'print(input())' > /app/solver.py")
    # The stand-in for a container breaks off the transfer of a folder that holds this file.
    torn = toy_task(root / "torn", "touch /app/break-off")
    gone_in_place = toy_task(root / "gone-in-place", "rm -r /app")
    for folder in (piped, gone_in_place):
        settings = (folder / "task.toml").read_text().partition("[verifier]")[0]
        kit.write(folder, {"task.toml": settings.replace('artifacts = ["/app"]', "")})
    kit.upstream_solver(root)
    theorem = root / "TCSExam/tasks/theorem/sorted"
    shutil.copytree(tasks("insertion-sort").folder / "tests", theorem / "tests")
    proof = {"Task/Basic.lean": solution("insertion-sort").read_text()}
    kit.write(theorem, kit.harbor_files("sorted-lean", proof))
    return {name: trial(root / "tasks" / name) for name in EXAMPLES} | {
        "broken": trial(broken),
        "undecided": trial(undecided),
        "gone": trial(gone),
        "torn": trial(torn),
        "class-torn": trial(torn, budget=1),
        "class-broken": trial(broken, budget=1),
        "class-gone": trial(gone_in_place, budget=1),
        "class-piped": trial(piped, budget=1),
    }


def upstreams_job(root, python, environment):
    """The manual's command, on a job as `tcsexam prepare` writes it. Returns its statistics."""
    checkout, copies = root / "TCSExam", []
    for path in ("solver/offline/bpp-bpplib", "theorem/sorted"):
        copy = checkout / "build/tasks-0" / f"{Path(path).name}-{'0a' * 8}"
        copies.append({"path": str(shutil.copytree(checkout / "tasks" / path, copy))})
    job = {"job_name": "job", "jobs_dir": str(checkout / "jobs"), "n_concurrent_trials": 1}
    job |= {"tasks": copies, "agents": [{"name": "nop"}], "artifacts": ["/app"]}
    job["environment"] = {"import_path": "tests.harbor.trials:Container"}
    kit.write(checkout, {"build/job.json": json.dumps(job)})
    # Upstream's launcher sets up Docker's helper images, and then is Harbor's command line.
    (words,) = re.findall(r"^python -m tcsexam.harbor_launch (.*)", PAGE, re.MULTILINE)
    offline.run(python.with_name("harbor"), *shlex.split(words), cwd=checkout, env=environment)
    (found,) = json.loads((checkout / "jobs/job/result.json").read_text())["stats"][
        "evals"
    ].values()
    return found


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory, need_program):
    need_program("bwrap")
    need_program("lean")
    python = Path(need_program("harbor")).resolve().with_name("python")
    root = tmp_path_factory.mktemp("harbor")
    launch = (
        f"PYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.quote(sys.executable)} -m tcsexam_fast"
    )
    kit.write(root, {"bin/tcsexam-fast": f'#!/bin/sh\n{launch} "$@"\n'})
    (root / "bin/tcsexam-fast").chmod(0o755)
    environment = offline.environment() | {"PATH": f"{root / 'bin'}:{os.environ['PATH']}"}
    # Under the user's home, Harbor would keep its caches.
    environment.setdefault("ELAN_HOME", os.path.expanduser("~/.elan"))
    environment["HOME"] = str(root)
    script = Path(__file__).with_name("trials.py")
    done = offline.run(python, script, input=json.dumps(configurations(root)), env=environment)
    outcomes = json.loads(done.stdout.splitlines()[-1])
    return outcomes | {"job": upstreams_job(root, python, environment)}


def test_trials(outcomes):
    """One test, since parallel workers would each run the trials again."""
    job = outcomes.pop("job")
    assert (job["n_trials"], job["n_errors"], job["metrics"]) == (2, 0, [{"mean": 1}])
    errors = {name: each["error"] for name, each in outcomes.items() if each["error"]}
    assert errors.keys() == {"broken", "class-broken", "torn", "class-torn"}, errors
    assert "transfer of /app failed" in errors["class-torn"]
    assert errors["broken"].startswith("RewardFileNotFoundError")
    assert re.match("JudgeError: .*judge_failed", errors["class-broken"])
    assert {name: each["rewards"] for name, each in outcomes.items()} == {
        "color": {"reward": 1},
        "ramsey": {"reward": 0},
        "sort": {"reward": 1},
        "change": {"reward": 1},
        "broken": None,
        "undecided": {"reward": 0},
        "gone": {"reward": 0},
        "torn": None,
        "class-torn": None,
        "class-broken": None,
        "class-gone": {"reward": 0},
        "class-piped": {"reward": 1},
    }
    assert json.loads(Path(outcomes["undecided"]["logs"], "result.json").read_text())["provisional"]
    witness = json.loads(Path(outcomes["ramsey"]["logs"], "result.json").read_text())["verdict"]
    assert (witness["status"], witness["milestone"]) == ("ok", "baseline")

    for name, track in EXAMPLES.items():
        config = outcomes[name]["config"]
        network = "no-network" if track in ("solver", "theorem") else "public"
        assert config["environment"]["network_mode"] == network
        assert config["agent"]["timeout_sec"] == 12 * 3600
        assert config["verifier"]["environment"]["network_mode"] == "no-network"
        assert not Path(outcomes[name]["agent_root"], "tests").exists()
    assert outcomes["color"]["instruction"].startswith(
        tasks("coloring-dimacs", time_limit=10).statement.rstrip()
    )
    assert len(list(Path(outcomes["color"]["agent_root"]).glob("public/*.col"))) == 6
