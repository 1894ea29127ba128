"""`harbor_reward` on what agents may leave, and on upstream's layout."""

import json
import os
import shutil
import subprocess

import pytest

from tcsexam_fast import InputError, export_harbor, harbor_reward
from tests.harbor import kit
from tests.proof.kit import solution


def rewards(logs):
    return {path.name: json.loads(path.read_text()) for path in logs.glob("reward.*")}


def test_the_best_witness_counts_whatever_lies_beside_it(tmp_path, shared_data):
    task = export_harbor("ramsey-r55", out=tmp_path / "task")
    record = next((shared_data / "construction").glob("*/r55_42*.g6")).read_text().split()[0]
    app = kit.write(tmp_path / "app", {"witness.txt": f"D~{{\n{record}\n", "try.lean": "x"})
    assert harbor_reward(task, app, out=tmp_path / "logs").verdict.value == 42
    assert rewards(tmp_path / "logs") == {"reward.json": {"reward": 1}}


@pytest.mark.parametrize("content", ["", "no witness", "\0\1"])
def test_rubbish_scores_zero(tmp_path, content):
    task = export_harbor("ramsey-r55", out=tmp_path / "task")
    app = kit.write(tmp_path / "app", {"witness.txt": content})
    assert harbor_reward(task, app, out=tmp_path / "logs").verdict.status == "invalid"
    assert rewards(tmp_path / "logs") == {"reward.json": {"reward": 0}}


@pytest.mark.parametrize("place", ["app", "app/Task", "app/Task/Basic.lean"])
@pytest.mark.parametrize("kind", ["missing", "link", "pipe"])
def test_what_is_no_file_of_the_agents_scores_zero(tmp_path, place, kind):
    task = export_harbor("insertion-sort", out=tmp_path / "task")
    kit.write(tmp_path, {"app/Task/Basic.lean": solution("insertion-sort").read_text()})
    moved = (tmp_path / place).rename(tmp_path / "elsewhere")
    if kind == "link":
        (tmp_path / place).symlink_to(moved)
    elif kind == "pipe":
        os.mkfifo(tmp_path / place)
    result = harbor_reward(task, tmp_path / "app", out=tmp_path / "logs")
    assert (result.reward, result.verdict.reason) == (0, "/app/Task/Basic.lean is no regular file")
    assert rewards(tmp_path / "logs") == {"reward.json": {"reward": 0}}
    is_missing = place == "app" or (place, kind) == ("app/Task", "missing")
    assert json.loads((tmp_path / "logs/result.json").read_text())["missing"] == is_missing


@pytest.mark.parametrize("named", ["artifacts", "artifacts/app"])
@pytest.mark.parametrize(("status", "reward"), [("ok", 1), ("failed", None)])
def test_a_transfer_that_failed_is_no_zero(tmp_path, named, status, reward):
    task = kit.upstream_solver(tmp_path)
    shutil.copytree(task / "environment/app", tmp_path / "artifacts/app")
    kit.write(tmp_path, {"artifacts/manifest.json": kit.manifest(status)})
    logs = tmp_path / "logs"
    assert (
        harbor_reward(task, tmp_path / named, out=logs, instances=tmp_path / "hidden").reward
        == reward
    )
    assert rewards(logs) == ({"reward.json": {"reward": 1}} if reward else {})


def test_an_agents_own_manifest_does_not_save_it_from_its_zero(tmp_path):
    task = export_harbor("ramsey-r55", out=tmp_path / "task")
    app = kit.write(tmp_path / "app", {"manifest.json": kit.manifest("failed"), "app/x": ""})
    assert harbor_reward(task, app, out=tmp_path / "logs").reward == 0


def test_an_exported_task_never_ranks_a_failure_above_a_valid_answer(toy):
    toy.anchors()
    public = toy.write("public/p.in", "5\n").parent
    task = export_harbor(toy.task, out=toy.root / "out", instances=toy.instances, public=public)
    app = kit.write(toy.root / "app", {"solver.py": "print(10 if input() == '10' else 180)"})
    result = harbor_reward(task, app, out=toy.root / "logs")
    assert (result.reward, result.grading.reward) == (0.5, -3)


def test_what_lay_among_the_logs_is_removed_and_not_followed(tmp_path):
    task = kit.upstream_solver(tmp_path)
    logs = kit.write(tmp_path / "logs", {"reward.json/x": "1", "reward.txt": "1"})
    sentinel = kit.write(tmp_path / "sentinel", {"file": "kept"})
    (logs / "run").symlink_to(sentinel)
    (logs / "result.json").symlink_to(sentinel / "file")
    app = kit.write(tmp_path / "app", {"build.sh": kit.build_script("4 1 2 3 3 4 4")})
    harbor_reward(task, app, out=logs, instances=tmp_path / "hidden")
    assert rewards(logs) == {"reward.json": {"reward": -1}}  # Upstream's score is not clipped.
    assert [path.read_text() for path in sentinel.iterdir()] == ["kept"]
    with pytest.raises(InputError, match="needs its hidden set"):
        harbor_reward(task, app, out=logs)
    assert rewards(logs) == {}


def test_the_script_removes_old_rewards_even_if_we_are_not_installed(tmp_path):
    script = (export_harbor("ramsey-r55", out=tmp_path / "task") / "tests/test.sh").read_text()
    logs = kit.write(tmp_path / "logs", {"reward.json": '{"reward": 1}', "reward.txt": "1"})
    script = script.replace("/logs/verifier", str(logs)).replace("tcsexam-fast", "./absent")
    script = script.replace("/logs/artifacts", "absent").replace("ls -A /app", "ls -A")
    assert subprocess.run(["bash", "-c", script], cwd=tmp_path).returncode == 127
    assert rewards(logs) == {}


def test_upstreams_anchors_go_only_with_its_own_files(tmp_path):
    task = shutil.copytree(kit.upstream_solver(tmp_path), tmp_path / "copy")

    def reward(**options):
        options |= {"out": tmp_path / "logs", "instances": tmp_path / "hidden"}
        return harbor_reward(task, task / "environment/app", **options).reward

    with pytest.raises(InputError, match="--upstream"):
        reward()
    assert reward(upstream=tmp_path / "TCSExam") == 1
    kit.write(tmp_path, {"hidden/bpp-bpplib/one.txt": kit.INSTANCE + "\n"})
    with pytest.raises(InputError, match="SHA-256"):
        reward(upstream=tmp_path / "TCSExam")
    own = {"instances": {"one.txt": {"B": 3, "K": 1}}}
    kit.write(tmp_path, {"hidden/bpp-bpplib/reference.json": json.dumps(own)})
    assert reward() == 0.5


def test_another_harbor_task_is_refused(tmp_path):
    task = kit.write(tmp_path / "task", kit.harbor_files("hello", {}))
    with pytest.raises(InputError, match="neither a task of TCSExam"):
        harbor_reward(task, tmp_path / "app", out=tmp_path / "logs")
