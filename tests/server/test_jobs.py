"""Gradings as jobs: their results, their queue, and what a restart leaves of them."""

import errno
import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tcsexam_fast import InputError, grade
from tcsexam_fast._server.grading import grade_job
from tests import manual
from tests.cli import ROOT
from tests.server.kit import ECHO, MAX_QUEUED, SLEEPER, Client, error, until


def test_a_job_gives_what_grade_gives(server):
    source = b"n = int(input())\nprint(n + 5 if n == 10 else 1)\n"
    result = server.ann.graded(source)
    local = grade(server.site.task, source, instances=server.site.root / "public/toy")
    assert (result["baseline_score"], result["reward"]) == (local.baseline_score, local.reward)
    assert [(r["instance"], r["status"], r["value"]) for r in result["records"]] == [
        ("a", "ok", 15),
        ("b", "invalid", None),
    ]
    assert "below 20" in result["feedback"] and not result["provisional"]


def test_a_failed_build_is_a_zero_with_the_compilers_words(server):
    result = server.ann.graded(b"print(undeclared);", language="c++")
    assert result["baseline_score"] == 0
    assert re.search(r"Build failed.*solver\.cpp:1.*error", result["feedback"], re.S)


def test_undecided_is_a_flagged_zero_and_a_fault_of_the_judge_no_score(server):
    result = server.ann.graded(b"#!/bin/sh\necho explode")
    assert (result["baseline_score"], result["reward"], result["provisional"]) == (0, 0, True)
    job = server.ann.ended(server.ann.submit(b"#!/bin/sh\necho break the judge"))
    assert (job["state"], job["error"]["code"], job["result"]) == ("failed", "judge_failed", None)
    assert job["error"]["message"].startswith("a: .../grader.py")


def test_jobs_wait_take_turns_and_can_be_cancelled(server):
    ann, bob = server.ann, server.bob
    first, *waiting = [ann.submit(SLEEPER) for _ in range(MAX_QUEUED)]
    until(lambda: ann.state(first) == "running")
    error(ann.offer(ECHO), 429, "queue_full")
    later = bob.submit(ECHO)
    assert server.judge.metric('tcsexam_jobs{state="queued"}') == MAX_QUEUED

    assert ann.post(f"{first}/cancel").json()["state"] == "cancelled"
    assert bob.ended(later)["result"]["reward"] == 1
    error(bob.post(f"{later}/cancel"), 409, "conflict")
    for path in [*reversed(waiting), first]:
        job = ann.post(f"{path}/cancel").json()
        assert (job["state"], job["result"]) == ("cancelled", None)
    assert ann.get("/v1/jobs", params={"state": "queued"}).json() == {"jobs": []}


def test_deleting_leaves_nothing(server):
    judge = server.judge
    running, queued = judge.submit(SLEEPER), judge.submit(SLEEPER)
    until(lambda: judge.state(running) == "running")
    for path in (queued, running):
        folder = server.site.state / path.removeprefix("/v1/")
        assert folder.is_dir()
        assert judge.delete(path).status_code == 204
        error(judge.get(path), 404, "not_found")
        until(lambda folder=folder: not folder.exists())


def test_jobs_survive_a_kill(site):
    with site.holding(20), site.process() as (process, url), Client(url) as client:
        done = client.ended(client.submit(ECHO, set="hidden"))
        halfway, queued, cancelled, damaged = (
            client.submit(ECHO, set=name) for name in ("public", "hidden", "public", "public")
        )
        client.post(f"{cancelled}/cancel")
        until(lambda: site.seen(20) and client.get(halfway).json()["graded"] == 1)
        process.kill()
        process.wait()
    (site.state / damaged.removeprefix("/v1/") / "solver").write_text("#!/bin/sh\n")
    (site.state / "jobs/half-posted").mkdir()

    with site.in_thread() as client:
        assert client.get(f"/v1/jobs/{done['id']}").json() == done
        job = client.ended(halfway)
        assert [record["value"] for record in job["result"]["records"]] == [10, 20]
        assert (job["graded"], site.seen(10), site.seen(20)) == (2, 1, 2)
        assert client.ended(queued)["result"]["reward"] == 1
        assert "not what was posted" in client.ended(damaged)["error"]["message"]
        assert client.state(cancelled) == "cancelled"
    assert not (site.state / "jobs/half-posted").exists()


def test_a_stopped_job_begins_again_if_its_instances_changed(site):
    with site.in_thread() as client:
        path = client.submit(b'#!/bin/sh\nread n\n[ "$n" = 20 ] && sleep 300\necho "$n"')
        until(lambda: client.get(path).json()["graded"] == 1)
    site.stock("public", a=11, b=21)
    with site.in_thread() as client:
        assert [record["value"] for record in client.ended(path)["result"]["records"]] == [11, 21]


def test_a_job_outlasts_a_shortage_of_the_hosts_and_holds_up_no_other(site, monkeypatch):
    faults = []

    def short_at_first(settings, library, request, *others):
        if request.set == "public" and len(faults) < 2:
            faults.append(OSError(errno.EMFILE, os.strerror(errno.EMFILE)))
            raise faults[-1]
        return grade_job(settings, library, request, *others)

    monkeypatch.setattr("tcsexam_fast._server.jobs.grade_job", short_at_first)
    monkeypatch.setattr("tcsexam_fast._server.jobs._RETRY_PAUSES_S", (0, 3600))
    with site.in_thread() as client:
        unlucky = client.submit(ECHO)
        assert client.graded(ECHO, set="hidden")["reward"] == 1
        assert (client.state(unlucky), len(faults)) == ("queued", 2)
        client.post(f"{unlucky}/cancel")
        faults.clear()
        monkeypatch.setattr("tcsexam_fast._server.jobs._RETRY_PAUSES_S", (0, 0.1))
        assert client.graded(ECHO)["reward"] == 1
        monkeypatch.setattr("tcsexam_fast._server.jobs._RETRY_PAUSES_S", (0,))
        faults.clear()
        assert client.ended(client.submit(ECHO))["state"] == "failed"


def test_the_jobs_that_the_first_release_stored_open_and_finish(site):
    """`first-release/` is its state after a stop: one job done, one half done and one queued."""
    released = ROOT / "tests/server/first-release"
    shutil.copytree(released / "state", site.state)
    with site.in_thread(public=released / "public", hidden=None) as client:
        newest = client.get("/v1/jobs").json()["jobs"]
        jobs = [client.ended(f"/v1/jobs/{job['id']}") for job in reversed(newest)]
    assert [job["error"] for job in jobs] == [None] * 3
    values = [[record["value"] for record in job["result"]["records"]] for job in jobs]
    assert values == [[3, 4]] * 3


def store_format_1(site, change=""):
    site.state.mkdir()
    with closing(sqlite3.connect(site.state / "jobs.sqlite")) as database:
        database.executescript((ROOT / "tests/server/format-1.sql").read_text() + change)


@pytest.mark.parametrize(
    "cell", ["request = '{}'", "created = 'today'", "state = 'lost'", "starts = 'x'", "id = '..'"]
)
def test_a_damaged_job_is_named_at_the_start(site, cell):
    store_format_1(site, f"UPDATE jobs SET {cell} WHERE position = 2")
    with pytest.raises(InputError, match=r"the job '.*' is damaged"), site.in_thread():
        pass


def test_a_job_with_a_damaged_result_can_be_deleted(site):
    store_format_1(site, "UPDATE jobs SET result = '{'")
    with site.in_thread() as client:
        assert "is damaged" in error(client.get("/v1/jobs/done"), 500, "judge_failed")
        assert client.delete("/v1/jobs/done").status_code == 204


def test_an_emptied_database_costs_no_folder(site):
    (site.state / "jobs/kept").mkdir(parents=True)
    (site.state / "jobs.sqlite").touch()
    with pytest.raises(InputError, match="is empty"), site.in_thread():
        pass
    assert (site.state / "jobs/kept").exists()


def test_format_1_opens_and_a_later_one_is_refused(site):
    store_format_1(site)
    with site.in_thread() as client:
        done = client.get("/v1/jobs/done").json()
        assert (done["owner"], done["result"]["records"][0]["value"]) == ("ann", 10)
        assert "went down 5 times" in client.ended("/v1/jobs/fatal")["error"]["message"]
    with closing(sqlite3.connect(site.state / "jobs.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="format 2"), site.in_thread():
        pass


def test_the_examples_in_the_manual(site, need_program, monkeypatch):
    page = manual.section("server", "The HTTP server")
    monkeypatch.setenv("no_proxy", "*")
    need_program("curl")
    with site.in_thread() as client:
        page = page.replace("http://127.0.0.1:8000", str(client.base_url))
        command, many = re.findall(r"^curl .*?'$", page, re.M | re.S)
        job = json.loads(subprocess.check_output(many, shell=True))
        assert [each["baseline_score"] for each in job["results"]] == [0, 0]
        assert subprocess.check_output(command, shell=True, text=True) in page
        (example,) = re.findall(r"```python\n(.*?)```", page, re.S)
        names = {}
        exec(example, names)
    assert {record["status"] for record in names["job"]["result"]["records"]} == {"ok"}
