"""The tests that need a cluster. They share one, in this order, and the last ones take it apart."""

import dataclasses
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
import ray

import tcsexam_fast as tf
from tcsexam_fast._base import trees
from tcsexam_fast._runs.store import Run
from tcsexam_fast._solver.results import Evidence
from tests import manual, offline
from tests.cli import ROOT, run_command, start_command
from tests.cluster.nodes import ADDRESS, node_starter, wait_until
from tests.images import kit as images
from tests.toy import Toy

assert offline.is_offline()

HEAD_MB, SECOND_MB = 1024, 2048
MEMORY = {"memory_mb": 256}
MEASURED = dict.fromkeys(("wall_s", "cpu_s", "peak_mb", "lost_s"), 0)
SAMPLES = ROOT / "tasks"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """What the nodes cannot see."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def start_node(home):
    with node_starter(home) as start:

        def start_with_lean(memory_mb):
            node = start(memory_mb)
            (node.cache / "lean").symlink_to(os.environ["LEAN_CACHE"])
            return node

        yield start_with_lean
        ray.shutdown()


@pytest.fixture(scope="module")
def head(start_node):
    node = start_node(HEAD_MB)
    ray.init(ADDRESS, log_to_driver=False)
    return node


@pytest.fixture(scope="module")
def cluster(head, start_node):
    return head, start_node(SECOND_MB)


@pytest.fixture
def toy(home, request, monkeypatch):
    made = Toy(home / re.sub(r"\W", "-", request.node.name))
    monkeypatch.setenv("TCSEXAM_CACHE", str(made.root / "cache"))
    monkeypatch.chdir(made.root)
    made.rules(run=MEMORY)
    return made


def numbered(toy, count):
    """Instances that hold 0, 1, 2 and so on."""
    for number in range(count):
        toy.write(f"hidden/{number}.in", f"{number}\n")
    toy.anchors(**{str(number): {"B": 100} for number in range(count)})


def said(grading):
    """All of a grading but what was measured."""
    records = [dataclasses.replace(record, **MEASURED) for record in grading.records]
    return dataclasses.replace(grading, records=records, run=None)


def nodes_of(run):
    with Run(run, "read") as stored:
        evidence = stored.evidence(stored.gradings()[0].id, Evidence)
    return [one.node for each in evidence for one in each.passes]


def processes(*command):
    return [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == [*command]]


# A solver that runs this waits until the test ends its child. Thus a test decides when it goes on.
GATE = "sleep 777"


def at_the_gate(count):
    return wait_until(lambda: len(found := processes(*GATE.split())) == count and found)


def open_gates_until(future):
    def is_done():
        for process in processes(*GATE.split()):
            release(process)
        return future.done()

    wait_until(is_done)
    return future.result()


def release(process):
    try:
        process.kill()
    except psutil.NoSuchProcess:
        return


def worker_above(process):
    return next(each for each in process.parents() if "ray::" in " ".join(each.cmdline()))


def has_all_resources_back():
    return ray.available_resources().get("CPU") == ray.cluster_resources()["CPU"]


@pytest.fixture
def background():
    """Starts a grading, which ends with the test at the latest."""
    cancel = tf.Cancellation()
    with ThreadPoolExecutor() as pool:
        yield lambda work, *given, **options: pool.submit(work, *given, cancel=cancel, **options)
        cancel.cancel()


def gated(toy, **time):
    toy.rules(run=MEMORY, time={"limit_s": 600} | time)
    return toy.script(f"{GATE}; cat")


needs_two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")


@pytest.mark.parametrize("address", ["local", "", "head", "ray://head:10001", "head:0", True])
def test_an_address_that_names_no_head_starts_nothing(toy, address):
    with pytest.raises(tf.InputError, match="HOST:PORT"):
        toy.grade("baseline", ray=address)
    assert not ray.is_initialized()


def test_a_cluster_that_is_not_there_is_not_started(toy):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{closed.getsockname()[1]}", "auto"):
            with pytest.raises(tf.JudgeError, match="cannot join"):
                toy.grade("baseline", ray=address)
    assert not ray.is_initialized() and not psutil.Process().children()


@needs_two_cores
def test_a_node_that_joins_midway_is_used(head, toy, background, request):
    numbered(toy, 2)
    future = background(toy.grade, gated(toy), ray=ADDRESS, out="run")
    at_the_gate(1)
    request.getfixturevalue("cluster")
    at_the_gate(2)
    assert open_gates_until(future).baseline_score > 1 and len(set(nodes_of("run"))) == 2


def test_another_cluster_or_other_code_is_refused(cluster, toy, monkeypatch):
    with pytest.raises(tf.InputError, match="has joined the Ray cluster at"):
        toy.grade("baseline", ray="127.0.0.1:1")
    monkeypatch.setattr("tcsexam_fast._cluster.node.code_identity", lambda: "9.9")
    with pytest.raises(tf.JudgeError, match=r"no node .* can grade: .* not 9\.9"):
        toy.grade("baseline", ray=ADDRESS)


def test_every_outcome_is_as_in_a_local_run(cluster, toy):
    numbered(toy, 7)
    toy.write("hidden/5.in", "no number")
    toy.write("hidden/6.in", "6\n" + " " * 2_000_000)
    solver = toy.script(
        "read n; case $n in 0) echo 3;; 1) echo 0;; 2) echo oh >&2; exit 3;; 3) echo explode;;"
        " 4) ;; 6) echo 7; head -c 2500000 /dev/zero | tr '\\0' ' ';; esac"
    )
    local, remote = toy.grade(solver), toy.grade(solver, ray=ADDRESS, out="run")
    statuses = ["ok", "invalid", "crash", "undecided", "invalid", "judge_failed", "ok"]
    assert [record.status for record in remote.records] == statuses
    assert said(remote) == said(local)
    assert trees.digest(remote.run / "answers") == trees.digest(local.run / "answers")
    assert said(tf.recheck("run")) == said(local)


def test_baselines_passes_and_failed_builds_are_as_in_a_local_run(cluster, toy):
    toy.rules(run=MEMORY, time={"passes": [{"label": "short"}, {"label": "long", "weight": 3}]})
    for source, status in ((b"print(int(input()) + 1)", "ok"), (b"print(", "build_failed")):
        remote = toy.grade(source, ray=ADDRESS)
        assert [record.status for record in remote.records] == [status] * 2
        assert said(remote) == said(toy.grade(source))
        assert status != "ok" or [record.baseline for record in remote.records] == [20, 40]


@needs_two_cores
def test_two_nodes_build_once_each_and_share_no_core(cluster, toy, background):
    numbered(toy, 6)
    toy.rules(run=MEMORY, time={"limit_s": 600})
    toy.write("app/build.sh", "cat /proc/sys/kernel/random/uuid > built; cp -p link solver")
    script = f"#!/bin/sh\n{GATE}\ncat; echo $(cat built) $(stat -c %Y solver) >&2"
    toy.write("app/deep/program", script).chmod(0o755)
    os.utime("app/deep/program", (5, 5))
    os.symlink("deep/program", "app/link")
    future = background(toy.grade, "app", ray=ADDRESS, out="run")
    for _ in range(3):
        waiting = at_the_gate(2)
        assert not set(waiting[0].cpu_affinity()) & set(waiting[1].cpu_affinity())
        wait_until(lambda: ray.available_resources().get("CPU", 0) == 0)
        assert ray.available_resources()["memory"] == (HEAD_MB + SECOND_MB - 2 * 256) << 20
        for process in waiting:
            release(process)
        psutil.wait_procs(waiting)
    stamps = [record.stderr.split()[-2:] for record in future.result().records]
    assert {changed for _, changed in stamps} == {"5"}
    builds = {(node, built) for node, (built, _) in zip(nodes_of("run"), stamps, strict=True)}
    assert len(builds) == len({node for node, _ in builds}) == 2
    wait_until(has_all_resources_back)


@needs_two_cores
def test_a_node_where_the_solver_does_not_build_gives_no_zeros(cluster, toy, background):
    numbered(toy, 3)
    program = gated(toy).read_text()
    toy.write("app/program", program).chmod(0o755)
    toy.write("app/build.sh", "sleep 778; [ $? = 137 ] && cp program solver")
    future = background(toy.grade, "app", ray=ADDRESS, out="run")
    for ending in (signal.SIGKILL, signal.SIGTERM):
        (building,) = wait_until(lambda: processes("sleep", "778"))
        building.send_signal(ending)
        building.wait()
    grading = open_gates_until(future)
    assert [record.status for record in grading.records] == ["ok"] * 3
    assert len(set(nodes_of("run"))) == 1 and "did not build there" in grading.warnings[-1]


def test_a_solver_cannot_read_a_nodes_files_and_none_is_left(cluster, toy, background):
    numbered(toy, 1)
    toy.rules(run=MEMORY, time={"limit_s": 600})
    stores = " ".join(f"{node.temporary}/*/file-*/0.in" for node in cluster)
    solver = toy.script(f"{GATE}; cat; cat {stores} > /dev/null")
    future = background(toy.grade, solver, ray=ADDRESS)
    at_the_gate(1)
    assert subprocess.run(f"cat {stores}", shell=True, capture_output=True).stdout == b"0\n"
    (record,) = open_gates_until(future).records
    assert len(re.findall("No such file|Permission denied", record.stderr)) == 2
    assert not [path for node in cluster for path in node.temporary.glob("tcsexam-work-*")]


def test_an_image_and_a_mounted_folder_travel(cluster, toy):
    files = {"srv/number": "30", "tests/a.in": "10\n", "data/a.in": "10\n"}
    layers = [images.layer_of(images.make_root(toy.root / "root", files))]
    image = images.save(toy.root / "image.tar", images.docker_files(layers))
    tools = toy.write("tools/number", "4").parent
    body = (
        f"cat /tests/* /data/* 2> /dev/null; echo $(($(cat /srv/number) + $(cat {tools}/number)))"
    )
    assert toy.outcome(body, image=image, mount=[tools], ray=ADDRESS).value == 34


def test_a_pool_stays_on_one_node(cluster, toy):
    numbered(toy, 6)
    toy.rules(run=MEMORY, time={"pool": True})
    records = toy.grade(toy.script("cat"), ray=ADDRESS, out="run").records
    assert len(nodes_of("run")) == 6 and len(set(nodes_of("run"))) == 1
    for position, record in enumerate(records):
        assert record.limit_s == pytest.approx(
            120 - sum(r.wall_s - r.lost_s for r in records[:position])
        )


def test_limits_that_no_node_meets_are_lowered_and_named(cluster, toy):
    toy.rules(run={"cores": 2, "memory_mb": 2 * SECOND_MB})
    toy.anchors()
    grading = toy.grade(toy.script("cat"), ray=ADDRESS)
    assert grading.reward == 1
    assert "1 core(s), not 2" in grading.unofficial[0]
    assert f"has {SECOND_MB} MB" in grading.unofficial[1]


def test_work_avoids_a_node_that_another_job_holds(cluster, toy):
    numbered(toy, 4)
    theirs = ray.util.placement_group([{"memory": SECOND_MB << 20}])
    assert theirs.wait(200)
    held = ray.util.placement_group_table(theirs)["bundles_to_node_id"][0]
    toy.grade(toy.script("cat"), ray=ADDRESS, out="run")
    ray.util.remove_placement_group(theirs)
    assert len(nodes_of("run")) == 4 and held not in nodes_of("run")


def test_a_cancelled_run_is_resumed_anywhere(cluster, toy, background):
    numbered(toy, 3)
    solver = gated(toy)

    def grade_one_more(**options):
        cancel = tf.Cancellation()
        with ThreadPoolExecutor() as pool:
            future = pool.submit(toy.grade, solver, out="run", jobs=1, cancel=cancel, **options)
            try:
                (first,) = at_the_gate(1)
                release(first)
                first.wait()
                at_the_gate(1)
            finally:
                cancel.cancel()
            with pytest.raises(tf.Cancelled):
                future.result()
        assert not processes(*GATE.split())

    grade_one_more(ray=ADDRESS)
    grade_one_more()
    grading = open_gates_until(background(toy.grade, solver, out="run", ray=ADDRESS))
    assert [record.value for record in grading.records] == [0, 1, 2]
    assert [node is None for node in nodes_of("run")] == [False, True, False]


def test_a_batch_is_as_a_local_one(cluster, toy):
    requests = ["no JSON", {"task": "unknown", "answer": "x"}]
    for task, first in {"tsp-tsplib": "sample.tsp", "mr-roadef2012": "model_sample.txt"}.items():
        folder = shutil.copytree(SAMPLES / task / "samples", Path(task))
        answers = [*folder.glob("*valid.*"), folder / first, folder / "missing", b"1 2"]
        requests += [{"task": task, "instance": str(folder / first), "answer": a} for a in answers]
    toy.write("cap.txt", "0 0\n1 1\n2 2\n")
    requests += [
        {"task": "toy", "instance": "hidden/a.in", "answer": "hidden/b.in"},
        {"task": toy.task, "instance": toy.instances / "b.in", "answer": "hidden/a.in"},
        {"task": "toy", "instance": "cap.txt", "answer": b"1"},
        {"task": "toy", "instance": tf.load_instance("toy", b"4"), "answer": b"5"},
        {"task": "toy", "instance": b"4", "answer": b"5", "params": {"K": 1}},
        {"task": "toy", "answer": b"5"},
        {"task": "capset", "answer": "cap.txt", "params": {"dimension": 2}},
        {"task": "capset-d7", "answer": np.eye(7, dtype=np.int64)},
        {"task": "capset-d7", "answer": [[0] * 7, [1] * 7, [2] * 7]},
        {"task": "capset-d7", "answer": (row for row in [])},
    ]
    requests = [r | {"id": n} if isinstance(r, dict) else r for n, r in enumerate(requests)]
    local = list(tf.check_batch(requests))
    assert {verdict.status for _, verdict in local} == {"ok", "invalid", "judge_failed"}
    assert list(tf.check_batch(requests, ray=ADDRESS)) == local


def test_checks_happen_on_the_nodes(cluster, toy):
    sees_home = f"int(os.path.exists({str(toy.task)!r}))"
    toy.write("toy/grader.py", f"import os\nload = int\ndef check(*_): return {sees_home}")
    request = {"task": "toy", "instance": b"1", "answer": b""}
    values = [next(tf.check_batch([request], ray=ray_))[1].value for ray_ in (None, ADDRESS)]
    assert values == [1, 0]


def test_an_exam_is_as_a_local_one(cluster, toy):
    toy.anchors()
    shutil.copytree(toy.instances, "sets/toy")
    toy.write("all/m/toy/1/solver.sh", "#!/bin/sh\ncat")
    toy.write("all/m/toy/2/solver.py", "print(15)")
    toy.write("all/m/capset-d7/1/cap.txt", (SAMPLES / "capset-d7/baseline.txt").read_text())
    toy.write("all/m/capset-d7/2/cap.txt", "no cap")
    toy.write("all/m/greedy-change/1/notes.txt", "no proof")
    tasks = [
        {"id": "toy", "track": "solver", "folder": "toy"},
        {"id": "capset-d7", "track": "construction"},
        {"id": "greedy-change", "track": "theorem"},
    ]
    suite = toy.write("suite.json", json.dumps({"suite": "mine", "tasks": tasks}))

    def outcomes(name, **options):
        result = tf.exam("all", suite=suite, instances="sets", out=name, **options)
        with Run(name, "read") as run:
            records = [record for each in run.gradings() for record in run.records(each.id)]
        return result.models, [
            (r.instance, r.status, r.value, r.reason.replace(f"/{name}/", "/")) for r in records
        ]

    assert outcomes("remote", ray=ADDRESS) == outcomes("local")


def test_a_lean_task_of_the_callers_travels(cluster, toy):
    task = shutil.copytree(SAMPLES / "greedy-change", toy.root / "own")
    toy.write("all/m/own/1/Basic.lean", (task / "solution/Basic.lean").read_text())
    tasks = [{"id": "own", "track": "theorem", "folder": "own"}]
    suite = toy.write("suite.json", json.dumps({"suite": "mine", "tasks": tasks}))
    assert [each.score for each in tf.exam("all", suite=suite, ray=ADDRESS).attempts] == [1]
    ((_, verdict),) = tf.check_batch([{"task": task, "answer": b"no proof"}], ray=ADDRESS)
    assert verdict.status == "invalid", verdict
    row = {"statement": "theorem t : 1 < 2", "proof": "sorry"}
    ((_, verdict),) = tf.check_batch([row], ray=ADDRESS)
    assert verdict.diagnostics == (tf.Diagnostic("sorry", 1, 0, "⊢ 1 < 2"),), verdict


def test_the_example_in_the_docs(cluster, toy):
    page = manual.section("server", "Clusters")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    exec(example.replace("head:6379", ADDRESS), names)
    assert names["grading"].baseline_score == 1

    (command,) = re.findall(r"^tcsexam-fast (.*)", page.replace("head:6379", ADDRESS), re.MULTILINE)
    done = run_command(*shlex.split(command))
    assert done.returncode == 0 and "baseline_score: 1.000000" in done.stdout, done
    with Run(re.search(r"^run: (.*)", done.stdout, re.MULTILINE)[1], "read") as run:
        assert run.gradings()[0].setup.machine["nodes"] == 2


def test_a_warm_worker_answers_each_line_and_ends_on_ctrl_c(cluster, toy):
    request = {"task": "toy", "instance": "hidden/a.in", "answer": "hidden/b.in", "id": 7}

    def scratch_folders():  # Lean's idle fork servers have some, for as long as their workers live.
        return {path for node in cluster for path in node.temporary.glob("tcsexam-work-*")}

    before = scratch_folders()
    with start_command("check", "--batch", "-", "--ray", "auto") as worker:
        print(json.dumps(request), file=worker.stdin, flush=True)
        answer = json.loads(worker.stdout.readline())
        assert (answer["id"], answer["status"], answer["value"]) == (7, "ok", 20)
        wait_until(has_all_resources_back)
        worker.send_signal(signal.SIGINT)
        assert worker.wait() == 130 and "Traceback" not in worker.stderr.read()
    assert scratch_folders() <= before


def test_a_worker_that_dies_is_replaced(cluster, toy, background):
    numbered(toy, 2)
    future = background(toy.grade, gated(toy, pool=True), ray=ADDRESS)
    (waiting,) = at_the_gate(1)
    worker_above(waiting).send_signal(signal.SIGKILL)
    waiting.wait()
    grading = open_gates_until(future)
    assert [(r.status, r.value) for r in grading.records] == [("ok", 0), ("ok", 1)]
    assert grading.records[0].limit_s == 1200


def test_work_that_keeps_killing_its_worker_gets_no_score(cluster, toy, monkeypatch):
    monkeypatch.setattr("tcsexam_fast._cluster.coordinator.MAX_LOSSES", 2)
    numbered(toy, 2)
    kill = "os.kill(os.getppid(), 9)"  # The grader's parent is Ray's worker.
    toy.write("toy/grader.py", f"import os\nload = int\ndef check(n, _): return n or {kill}")
    grading = toy.grade(toy.script("cat"), ray=ADDRESS, jobs=1)
    assert [record.status for record in grading.records] == ["judge_failed", "ok"]
    assert "lost 2 times" in grading.records[0].reason and grading.baseline_score is None


@needs_two_cores
def test_a_node_is_killed_midway(cluster, toy, background):
    numbered(toy, 8)
    future = background(toy.grade, gated(toy), ray=ADDRESS, out="run")
    for process in (waiting := at_the_gate(2)):
        release(process)
    psutil.wait_procs(waiting)
    at_the_gate(2)
    large = Toy(toy.root / "large")
    large.rules(run={"memory_mb": SECOND_MB})
    needs_the_second = background(large.grade, "baseline", ray=ADDRESS, out="stranded")
    wait_until(Path("stranded").exists)
    cluster[1].kill()
    at_the_gate(1)
    grading = open_gates_until(future)
    assert [(r.status, r.value) for r in grading.records] == [("ok", n) for n in range(8)]
    ran_on = nodes_of("run")
    assert sorted(map(ran_on.count, set(ran_on))) == [1, 7]
    with pytest.raises(tf.JudgeError, match=f"no node left with 1 core.* {SECOND_MB} MB"):
        needs_the_second.result()
