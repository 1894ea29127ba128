"""Direct checks, the limits on requests, and what the server says of itself."""

import asyncio
import base64
import codecs
import gzip
import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

import tcsexam_fast
from tcsexam_fast._server.workers import Workers
from tests.cli import ROOT
from tests.server.kit import (
    ECHO,
    MAX_BODY_BYTES,
    MAX_QUEUED,
    PATIENCE_S,
    SMALL_CHECK,
    TOKENS,
    error,
    until,
)

IN_PROGRESS = "tcsexam_requests_in_progress"


def packed(content):
    return {"base64": base64.b64encode(gzip.compress(content)).decode()}


def connect(client):
    url = client.base_url
    return socket.create_connection((url.host, url.port), PATIENCE_S)


@pytest.mark.parametrize("answer", ["2  1 1 2", "1  1 1 1", "", "é"])
def test_a_verdict_is_that_of_the_function(server, answer):
    verdict = server.ann.post("/v1/check", json=SMALL_CHECK | {"answer": answer}).json()
    wanted = tcsexam_fast.check("bpp-bpplib", SMALL_CHECK["instance"].encode(), answer.encode())
    assert verdict.pop("provisional") is False
    assert verdict == {name: getattr(wanted, name) for name in wanted.__slots__}


def test_a_witness_has_its_reward(server):
    cap = "0 0 0 0 0 0 0\n1 0 0 0 0 0 0\n"
    verdict = server.ann.check(cap, task="capset-d7").json()
    assert (verdict["status"], verdict["value"]) == ("ok", 2)
    assert verdict["reward"] == tcsexam_fast.check("capset-d7", cap.encode()).reward


def test_content_may_be_binary_and_the_body_may_have_a_mark(server):
    body = json.dumps({"task": "toy", "instance": packed(b"5"), "answer": [packed(b"6\r\n")]})
    assert (
        server.ann.post("/v1/check", content=codecs.BOM_UTF8 + body.encode()).json()["value"] == 6
    )


def test_generated_instances_can_be_fetched_and_named(server, tmp_path):
    names = server.ann.get("/v1/tasks/bpp-bpplib/instances").json()["instances"]
    (text,) = server.ann.get(f"/v1/tasks/bpp-bpplib/instances/{names[0]}").json()["files"]
    (path,) = tcsexam_fast.generate("bpp-bpplib", count=1, seed="public", out=tmp_path)
    assert text == path.read_text()
    count = int(text.split()[0])
    answer = " ".join(map(str, [count, *range(1, count + 1)]))
    verdict = server.ann.check(answer, task="bpp-bpplib", instance_name=names[0]).json()
    assert verdict["value"] == count


def test_undecided_is_flagged_and_a_fault_of_the_judge_is_an_error(server):
    verdict = server.ann.check("explode", instance="1").json()
    assert (verdict["status"], verdict["provisional"]) == ("undecided", True)
    message = error(server.ann.check("break the judge", instance="1"), 500, "judge_failed")
    assert message.startswith(".../grader.py: check() returned None")


def test_a_batch_keeps_its_order_and_each_fault_in_its_place(server):
    good = [{"task": "toy", "instance_name": "a", "answer": str(n)} for n in range(10, 60)]
    odd = [
        good[0] | {"answer": "break the judge"},
        good[0] | {"task": "tyo"},
        good[0] | {"set": "hidden"},
    ]
    results = server.ann.post("/v1/check-batch", json={"checks": odd + good}).json()["results"]
    assert [list(each) for each in results] == [["error"]] * 3 + [["verdict"]] * 50
    codes = [each["error"]["code"] for each in results[:3]]
    assert codes == ["judge_failed", "not_found", "forbidden"]
    assert [each["verdict"]["value"] for each in results[3:]] == list(range(10, 60))


def test_with_all_cores_for_checks_a_batch_is_the_same_and_jobs_say_so(site):
    checks = [{"task": "toy", "instance": "20", "answer": str(n)} for n in range(100)]
    with site.in_thread(check_cores=1024) as client:
        results = client.post("/v1/check-batch", json={"checks": checks}).json()["results"]
        assert [each["verdict"]["value"] for each in results] == [None] * 20 + [*range(20, 100)]
        assert "share the solvers' cores" in client.graded(ECHO)["unofficial"][-1]


def test_an_answer_may_have_several_files(server):
    samples = ROOT / "tasks/qbf-qbfeval/samples"
    for name, status in (("valid", "ok"), ("invalid", "invalid")):
        answer = [(samples / f"{name}.{end}").read_text() for end in ("out", "qrp")]
        formula = (samples / "sample.qdimacs").read_text()
        assert (
            server.ann.check(answer, task="qbf-qbfeval", instance=formula).json()["status"]
            == status
        )


def test_nothing_in_a_request_is_a_path(server):
    site = server.site
    file = site.root / "public/toy/a.in"
    assert server.judge.check(str(file), instance="10").json()["status"] == "invalid"
    assert "broken" in error(server.judge.check("10", instance=str(file)), 422, "bad_request")
    for name in (str(file), "../../hidden/toy/covert", "./a", "reference.json"):
        error(server.judge.check("10", instance_name=name), 404, "not_found")
    for task in (str(site.task), "./toy", str(ROOT / "tasks/bpp-bpplib"), "tasks/bpp-bpplib"):
        error(server.judge.check("10", instance="10", task=task), 404, "not_found")
        error(server.judge.offer(b"print(1)", task=task), 404, "not_found")
    error(server.judge.get("/v1/tasks/toy/instances/..%2Ftoy%2Fa.in"), 404, "not_found")
    error(server.judge.delete("/v1/jobs/%2E%2E"), 404, "not_found")


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"", "truncated"),
        (b"\xff", "malformed"),
        (b"[" * 100_000, "array"),
        (b'{"task": "toy", "answer": "\\ud800"}', "body"),
        ({"task": "toy"}, "`answer`"),
        ({"task": "toy", "answer": "1"}, "`instance_name`"),
        (SMALL_CHECK | {"instance_name": "a"}, "either"),
        (SMALL_CHECK | {"plot": "picture.svg"}, "`plot`"),
        (SMALL_CHECK | {"instance": ["1", "2"]}, "must list the files"),
        (SMALL_CHECK | {"params": {"n": 1}}, "no parameter 'n'"),
        (SMALL_CHECK | {"budget": 0}, "budget"),
        (SMALL_CHECK | {"task": "capset-d7"}, "no instances"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_request_is_told_what_is_wrong(server, body, named):
    body = body if isinstance(body, bytes) else json.dumps(body)
    assert named in error(server.ann.post("/v1/check", content=body), 422, "bad_request")


def test_wrong_routes_have_the_same_form_of_error(server):
    error(server.ann.get("/v2/check"), 404, "not_found")
    error(server.ann.get("/v1/check"), 405, "method_not_allowed")
    assert "sett" in error(server.ann.offer(b"1", sett="hidden"), 422, "bad_request")
    assert "time_limit" in error(server.judge.offer(b"1", time_limit="nan"), 422, "bad_request")


def test_too_large_a_body_is_refused_however_it_comes(server):
    fitting = json.dumps(SMALL_CHECK).encode().ljust(MAX_BODY_BYTES)
    assert server.ann.post("/v1/check", content=fitting).json()["status"] == "ok"
    error(server.ann.post("/v1/check", content=fitting + b" "), 413, "too_large")
    error(server.ann.post("/v1/check", content=iter([fitting, b" "])), 413, "too_large")
    bomb = packed(b" " * (8 * MAX_BODY_BYTES + 1))
    error(server.ann.check(bomb, instance="1"), 413, "too_large")
    error(server.ann.check("1", instance=bomb), 413, "too_large")


def test_an_endless_head_is_cut_off(server):
    reply = b""
    with connect(server.ann) as connection, suppress(ConnectionError):
        connection.sendall(b"GET /health HTTP/1.1\r\nX: " + b"x" * (1 << 20) + b"\r\n\r\n")
        reply = connection.recv(100)
    assert reply == b""


def test_slow_checks_fill_only_their_own_tokens_queue(server):
    with ThreadPoolExecutor(MAX_QUEUED) as pool, server.site.holding(99):
        slow = [pool.submit(server.ann.check, "100", instance="99") for _ in range(MAX_QUEUED)]
        until(lambda: server.site.seen(99) == MAX_QUEUED)
        refused = server.ann.check("1", instance="1")
        error(refused, 429, "queue_full")
        assert refused.headers["Retry-After"] == "1"
        assert server.nobody.get("/health").json() == {"status": "ok"}
        assert server.bob.check("1", instance="1").json()["value"] == 1
        assert server.judge.metric(IN_PROGRESS) == MAX_QUEUED
        assert not any(future.done() for future in slow)
    assert [future.result().json()["value"] for future in slow] == [100] * MAX_QUEUED
    assert server.ann.check("1", instance="1").json()["value"] == 1


def test_a_client_that_leaves_gives_up_its_place(server):
    with connect(server.ann) as connection:
        head = f"Authorization: Bearer {TOKENS['ann']}\r\nContent-Length: 100"
        connection.sendall(f"POST /v1/check HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
        until(lambda: server.judge.metric(IN_PROGRESS) == 1)
    until(lambda: server.judge.metric(IN_PROGRESS) == 0)


def test_a_stalled_request_is_dropped_and_a_slow_check_is_not(site, monkeypatch):
    monkeypatch.setattr("tcsexam_fast._server.listening._MAX_STALL_S", 0.5)
    head = b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    body = json.dumps({"task": "toy", "instance": "99", "answer": "100"}).encode()
    with site.in_thread() as client, ExitStack() as connections:

        def sending(data):
            connection = connections.enter_context(connect(client))
            connection.sendall(data)
            return connection

        with site.holding(99):
            slow = sending(head % len(body) + body)
            for stalled in [sending(data) for data in (b"", b"POST /v1", head % 100)]:
                assert stalled.recv(100) == b""
        assert slow.recv(100).startswith(b"HTTP/1.1 200")


def test_slow_work_holds_up_no_other_and_stops_when_its_client_leaves():
    async def scenario():
        begun, left = threading.Event(), asyncio.Event()

        def endless(stop):
            begun.set()
            return until(lambda: stop.cancelled)

        with Workers(2) as workers:
            slow = asyncio.create_task(workers.run(endless, left.wait))
            quick = asyncio.create_task(workers.run(lambda _: begun.wait(), left.wait))
            assert await quick and not slow.done()
            left.set()
            assert await slow

    asyncio.run(scenario())


def test_concurrent_clients_get_their_own_verdicts_and_are_counted(server):
    counters = (
        'tcsexam_checks_total{status="ok",track="solver"}',
        'tcsexam_request_seconds_count{operation="check",status="200"}',
    )
    before = [server.judge.metric(name) for name in counters]

    def values(start):
        client = (server.ann, server.bob, server.judge)[start % 3]
        return [client.check(str(n), instance="0").json()["value"] for n in range(start, 90, 9)]

    with ThreadPoolExecutor(9) as pool:
        assert list(pool.map(values, range(9))) == [list(range(n, 90, 9)) for n in range(9)]
    assert [server.judge.metric(name) - 90 for name in counters] == before


def test_tasks_are_listed_and_shown(server):
    listed = {task["id"] for task in server.ann.get("/v1/tasks").json()["tasks"]}
    assert listed > {"toy", *(task.id for task in tcsexam_fast.tasks())}
    shown = server.ann.get("/v1/tasks/bpp-bpplib").json()
    assert shown["statement"] == tcsexam_fast.tasks("bpp-bpplib").statement


def test_openapi_describes_the_routes_of_the_manual_and_their_replies(server):
    response = server.nobody.get("/openapi.json")
    paths, schemas = response.json()["paths"], response.json()["components"]["schemas"]
    described = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    manual = re.findall(r"^\| `([A-Z]+ /[^`?]*)", (ROOT / "docs/server.md").read_text(), re.M)
    assert described | {"GET /openapi.json"} == set(manual)
    assert set(re.findall(r'"#/components/schemas/(.*?)"', response.text)) == set(schemas)
    verdict = server.ann.post("/v1/check", json=SMALL_CHECK).json()
    assert set(schemas["Verdict"]["properties"]) == set(verdict)


def test_a_lean_statement_needs_no_task(server, need_program):
    need_program("lean")
    row = {"header": "import Std", "statement": "theorem t (n : Nat) : n < n + 1"}
    checks = [row | {"proof": "omega"}, row | {"answer": "sorry"}, row, row | SMALL_CHECK]
    answer = server.ann.post("/v1/check-batch", json={"checks": checks}, timeout=600)
    proved, open_goal, *wrong = answer.json()["results"]
    assert proved["verdict"]["reward"] == 1
    goal = {"kind": "sorry", "line": 1, "column": 0, "text": "n : Nat\n⊢ n < n + 1"}
    assert open_goal["verdict"]["diagnostics"] == [goal]
    assert ["give either" in each["error"]["message"] for each in wrong] == [True, True]
