"""Upstream's online protocol, used as its submit.sh and its verifier use it."""

import json
import shutil
import subprocess
import time

import pytest

from tcsexam_fast import InputError
from tcsexam_fast._exam.upstream_records import judged_in
from tests.harbor.kit import write
from tests.images import kit as images
from tests.sandbox.kit import protection_for
from tests.server.kit import SECRET, Client, until

SESSIONS = "/v1/judge/sessions"
VARIABLES = {
    "TCSEXAM_TOKEN_ID": "id",
    "TCSEXAM_TOKEN_SECRET": "secret",
    "TCSEXAM_ARCHIVE_TOKEN": "archive",
}
VERIFIER = {"X-TCSEXAM-Archive-Token": "archive"}


@pytest.fixture(autouse=True)
def tokens(monkeypatch):
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)


class Agent(Client):
    def __init__(self, url, run="run-1"):
        super().__init__(url)
        self.headers.update(
            {
                "X-TCSEXAM-Token-Id": "id",
                "X-TCSEXAM-Token-Secret": "secret",
                "X-TCSEXAM-Run-Id": run,
            }
        )

    def create(self, headers=(), **fields):
        body = {
            "judge_image": "toy",
            "ttl": 46800,
            "n_shards": 10,
            "resources": {"cpu": 16, "mem": 16384},
        }
        return self.post(SESSIONS, json=body | fields, headers=dict(headers))

    def session(self, is_hidden=False, **fields):
        made = (
            self.create(VERIFIER, **fields)
            if is_hidden
            else self.create(instance_set="public", **fields)
        )
        assert made.status_code == 202, made.text
        return f"{SESSIONS}/{made.json()['session_id']}"

    def upload(self, session, body):
        sent = self.post(
            f"{session}/submit", content=body, headers={"Content-Type": "application/gzip"}
        )
        assert sent.status_code == 202, sent.text
        return sent.json()["submission"]

    def entry(self, session, number):
        return self.get(f"{session}/submissions").json()["submissions"][number]

    def judged(self, session, body):
        number = self.upload(session, body)
        until(lambda: self.entry(session, number)["status"] != "running")
        return self.entry(session, number)

    def archived(self, session):
        return self.get(f"{session}/archive", headers=VERIFIER).json()


def packed(site, script, **files):
    shutil.rmtree(app := site.root / "app", ignore_errors=True)
    write(
        app,
        {"build.sh": "cp src/run solver; chmod +x solver", "src/run": f"#!/bin/sh\n{script}"}
        | files,
    )
    return subprocess.check_output(["tar", "-chz", "-C", app, "."])


@pytest.fixture
def agent(site):
    with site.in_thread(relocate=True) as client, Agent(client.base_url) as agent:
        yield agent


def test_an_agent_tests_itself_and_the_verifier_fetches_the_hidden_records(site, agent):
    public = agent.session()
    assert agent.get(public).json().items() >= {"status": "ready", "failed_shards": 0}.items()
    entry = agent.judged(public, packed(site, "echo 15"))
    assert (entry["submission"], entry["status"]) == (0, "ok")
    assert entry["records"][0] == {"instance": "a", "A": 15, "status": "ok", "detail": ""}
    assert entry["records"][1] == {
        "instance": "b",
        "A": None,
        "status": "invalid",
        "detail": "invalid: stdout: below 20",
    }
    entry = agent.judged(public, packed(site, "", **{"build.sh": "false"}))
    assert (entry["submission"], entry["status"], entry["detail"], entry["records"]) == (
        1,
        "ok",
        "build_error",
        None,
    )

    hidden, upload = agent.session(is_hidden=True), packed(site, "cat")
    assert agent.judged(hidden, upload)["records"] == []
    archive = agent.archived(hidden)
    assert (archive["n_shards"], archive["failed_shards"], archive["instance_set"]) == (
        1,
        {},
        "hidden",
    )
    (record,) = archive["shard_payloads"]["0"]["submissions"][0]["records"]
    assert record == {
        "instance": "covert",
        "A": SECRET,
        "B": 2 * SECRET,
        "K": SECRET,
        "status": "ok",
        "detail": "",
    }
    both = {"sessions": {"public": agent.archived(public), "hidden": archive}}
    assert judged_in(both, "", False).records == [
        {"instance": "covert", "status": "ok", "A": SECRET}
    ]

    ids = [path.rpartition("/")[2] for path in (public, hidden, "/unknown")]
    counts = agent.get(f"{SESSIONS}?session_ids={','.join(ids)}", headers=VERIFIER).json()
    assert [
        (r["submissions"], r["public_submissions"], r["present"]) for r in counts["sessions"]
    ] == [(0, 2, True), (1, 0, True), (0, 0, False)]
    assert (
        agent.get(f"{SESSIONS}?client_ip=self", headers=VERIFIER).json()["total_submissions"]
        == counts["total_submissions"]
        == 1
    )
    assert [each["session_id"] for each in agent.get(SESSIONS, headers=VERIFIER).json()] == ids[:2]

    assert [agent.delete(hidden).json()["stopped"] for _ in range(2)] == [True, False]
    for gone in (
        agent.get(hidden),
        agent.get(f"{hidden}/submissions"),
        agent.post(f"{hidden}/submit", content=upload),
    ):
        assert (gone.status_code, gone.json()["error_class"]) == (410, "terminal")
    assert agent.archived(hidden)["shard_payloads"] == archive["shard_payloads"]
    assert agent.get(f"{hidden}/payload/submissions", headers=VERIFIER).json() == {
        "submissions": [1]
    }
    uploads = [
        agent.get(f"{hidden}/payload/submissions/{n}", headers=VERIFIER) for n in (1, 0, 2, "x")
    ]
    assert uploads[0].content == upload and [each.status_code for each in uploads[1:]] == [404] * 3


def test_an_agents_token_shows_nothing_hidden(site, agent):
    hidden = agent.session(is_hidden=True)
    agent.judged(hidden, packed(site, "echo 1"))
    paths = (
        hidden,
        f"{hidden}/submissions",
        f"{hidden}/archive",
        f"{hidden}/payload/submissions",
        SESSIONS,
    )
    replies = [agent.get(path, headers={"X-TCSEXAM-Archive-Token": "wrong"}) for path in paths]
    replies += [agent.create(), agent.create(instance_set="public", judge_payload={"a": "b"})]
    replies += [agent.get(path) for path in ("/v1/jobs", "/v1/tasks/toy/instances?set=hidden")]
    assert [each.status_code for each in replies] == [200, 200, 404, 404, 403, 403, 403, 401, 401]
    assert not [each.text for each in replies if str(SECRET) in each.text or "covert" in each.text]
    with Agent(agent.base_url, "run-2") as other:
        unknown = other.get(f"{SESSIONS}/jsess-0")
        for reply in (
            other.get(hidden),
            other.delete(hidden),
            other.get(f"{hidden}/archive", headers=VERIFIER),
        ):
            assert (reply.status_code, reply.text) == (404, unknown.text)
        other.headers["X-TCSEXAM-Token-Secret"] = "archive"
        assert (
            other.create(VERIFIER).status_code == 401 and other.get("/v1/health").status_code == 200
        )


def test_k_is_not_given_away_where_reaching_it_solves_the_task(site):
    write(site.root, {"public/vc-pace2019/a.gr": "p td 3 2\n1 2\n2 3\n"})
    write(
        site.root,
        {
            "public/vc-pace2019/reference.json": json.dumps(
                {"instances": {"a.gr": {"B": 1, "K": 1}}}
            )
        },
    )
    with site.in_thread(relocate=True) as client, Agent(client.base_url) as agent:
        session = agent.session(judge_image="registry.example/tcsexam:solver-vc-pace2019-judge-v8")
        script = 'printf "s vc 3 %s\\n" "{}" | tr , "\\n"'
        missed, solved = (
            agent.judged(session, packed(site, script.format(cover)))["records"][0]
            for cover in ("2,1,3", "1,2")
        )
        assert missed.items() >= {"A": None, "status": "invalid", "detail": "unsolved"}.items()
        assert (solved["A"], solved["reason"]) == (1, "b_equals_k")
        entry = agent.archived(session)["shard_payloads"]["0"]["submissions"][1]
        assert (entry["records"], len(entry["excluded_records"])) == ([], 1)


def test_a_fault_of_the_judge_is_the_whole_entrys(site, agent):
    (site.root / "hidden/toy/covert.in").write_text("changed\n")
    session = agent.session(is_hidden=True)
    assert agent.judged(session, packed(site, "cat"))["status"] == "judge_error"
    assert agent.archived(session)["shard_payloads"]["0"]["submissions"][0]["records"] is None


def test_wrong_requests_get_upstreams_statuses_and_load_is_never_429(site):
    with site.in_thread(relocate=True, max_queue=1) as client, Agent(client.base_url) as agent:
        session, good = agent.session(), packed(site, "cat")
        bodies = (
            b"",
            b"text",
            good[:-20],
            images.layer(("../up", b"1")),
            images.layer(("link", "-> /")),
        )
        assert [agent.post(f"{session}/submit", content=body).status_code for body in bodies] == [
            400
        ] * 5
        creations = (
            {"n_shards": 0},
            {"judge_image": "unknown"},
            {"judge_image": "unknown", "instance_set": "public"},
            {"judge_image": "tsp-tsplib"},
        )
        assert [agent.create(VERIFIER, **fields).status_code for fields in creations] == [
            400,
            400,
            403,
            404,
        ]
        with site.holding(10):
            assert agent.upload(session, good) == 0
            for busy in (
                agent.post(f"{session}/submit", content=good),
                agent.create(instance_set="public"),
            ):
                assert (busy.status_code, busy.json()["error_class"]) == (503, "transient")
            agent.session(is_hidden=True)


def test_a_session_outlives_its_time_while_it_is_judged_and_survives_a_kill(site):
    with site.holding(10), site.process("--relocate") as (process, url), Agent(url) as agent:
        session = agent.session(ttl=1)
        agent.upload(session, packed(site, "cat"))
        until(lambda: site.seen(10) and time.time() > agent.get(session).json()["expires_at"])
        process.kill()
    with site.process("--relocate") as (_, url), Agent(url) as agent:
        until(lambda: agent.entry(session, 0)["status"] == "ok")
        assert [record["A"] for record in agent.entry(session, 0)["records"]] == [10, 20]
        assert agent.get(session).status_code == 410


def test_a_session_names_its_task_by_its_image_which_hides_the_hidden_set(site):
    protection_for("namespaces")
    root = images.make_root(site.root / "root", {"data/x.txt": f"{SECRET}\n", "srv/number": "33"})
    layers = [images.layer_of(root)]
    images.save(
        site.root / "saved/toy.tar", images.docker_files(layers, ["registry.example/judge:7"])
    )
    with site.in_thread(images=site.root / "saved") as client, Agent(client.base_url) as agent:
        for name in (
            "registry.example/judge:7",
            f"other@{images.digest(images.configuration(layers))}",
        ):
            entry = agent.judged(
                agent.session(judge_image=name), packed(site, "cat /data/* || cat /srv/number")
            )
            assert [record["A"] for record in entry["records"]] == [33, 33]


def test_without_all_three_tokens_the_routes_are_off(site, monkeypatch):
    with (
        pytest.raises(InputError, match="could read all that is hidden"),
        site.in_thread(no_sandbox=True),
    ):
        pass
    monkeypatch.setenv("TCSEXAM_ARCHIVE_TOKEN", "secret")
    with pytest.raises(InputError, match="must differ"), site.in_thread():
        pass
    monkeypatch.delenv("TCSEXAM_ARCHIVE_TOKEN")
    with site.in_thread() as client, Agent(client.base_url) as agent:
        assert agent.create(instance_set="public").status_code == 404
