"""`exam` on a job that the real Harbor writes here and now, with trials that go wrong."""

import json
from pathlib import Path

from tcsexam_fast import exam
from tests import offline
from tests.harbor import kit

SCRIPTS = {
    "good": "true",
    "crashing": "exit 1",
    "torn": "touch break-off solver.py",
    "unready": "true",
}


def test_a_job_is_read_as_it_is(tmp_path, need_program):
    need_program("bwrap")
    harbor = Path(need_program("harbor")).resolve()
    task = kit.upstream_solver(tmp_path)
    kit.write(task, {f"environment/{name}.sh": text for name, text in SCRIPTS.items()})
    job = {
        "job_name": "job",
        "n_attempts": 2,
        "n_concurrent_trials": 1,
        "tasks": [{"path": str(task)}],
    }
    job["agents"] = [
        {"import_path": "tests.harbor.trials:Scripted", "model_name": f"lab/{name}"}
        for name in SCRIPTS
    ]
    job["environment"] = {"import_path": "tests.harbor.trials:Container"}
    suite = {"suite": "one", "tasks": [{"id": "bpp-bpplib", "track": "solver"}]}
    kit.write(tmp_path, {"job.json": json.dumps(job), "one.json": json.dumps(suite)})
    environment = offline.environment() | {"HOME": str(tmp_path)}
    offline.run(harbor, "run", "-c", "job.json", cwd=tmp_path, env=environment)

    kit.write(
        tmp_path, {"hidden/bpp-bpplib/reference.json": (task / "tests/reference.json").read_text()}
    )
    result = exam(
        tmp_path / "jobs/job",
        suite=tmp_path / "one.json",
        instances=tmp_path / "hidden",
        relocate=True,
    )
    assert result.attempts_per_task == dict.fromkeys(SCRIPTS, 2)
    assert {
        (each.model, each.status, each.score, each.provisional) for each in result.attempts
    } == {
        ("good", "valid", 2 / 3, False),
        ("crashing", "valid", 2 / 3, True),
        ("torn", "trial_failed", None, False),
        ("unready", "trial_failed", None, False),
    }
    assert {(each.ours, each.upstream) for (each,) in result.disagreements.values()} == {("1", "7")}
