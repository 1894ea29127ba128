"""Who may do what, and what stops a server from starting."""

import sys

import pytest

from tcsexam_fast import InputError, serve
from tcsexam_fast._server.access import Access
from tests.server.kit import SECRET, SMALL_CHECK, TOKENS, Client, error

TELLTALE = b'#!/bin/sh\nread n\necho "saw $n" >&2\nexit 1\n'


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", f"Basic {TOKENS['judge']}"])
def test_all_but_health_and_the_schema_needs_a_token(server, header):
    for path, methods in server.nobody.get("/openapi.json").json()["paths"].items():
        for method in methods:
            response = server.nobody.request(method, path, headers={"Authorization": header})
            if path != "/health":
                error(response, 401, "unauthorized")
                assert response.headers["WWW-Authenticate"] == "Bearer"


def test_a_refusal_is_the_same_whatever_is_hidden(server):
    ann, hidden = server.ann, {"set": "hidden"}
    refusals = set()
    for task in ("toy", "bpp-bpplib", "unknown"):
        replies = [
            ann.get(f"/v1/tasks/{task}/instances", params=hidden),
            ann.offer(TELLTALE, task=task, **hidden),
        ]
        for name in ("covert", "absent"):
            replies.append(ann.get(f"/v1/tasks/{task}/instances/{name}", params=hidden))
            replies.append(ann.check("1", task=task, instance_name=name, **hidden))
        refusals |= {error(reply, 403, "forbidden") for reply in replies}
    assert len(refusals) == 1
    assert ann.get("/v1/tasks/toy/instances").json() == {"instances": ["a", "b"]}
    error(ann.check("1", instance_name="covert"), 404, "not_found")
    error(ann.get("/metrics"), 403, "forbidden")
    reason = server.judge.check("1", instance_name="covert", **hidden).json()["reason"]
    assert str(SECRET) in reason


def test_a_contestant_sees_only_its_own_jobs(server):
    own, hidden = server.ann.submit(TELLTALE), server.judge.submit(TELLTALE, set="hidden")
    assert "saw 10" in server.ann.ended(own)["result"]["feedback"]
    result = server.judge.ended(hidden)["result"]
    assert (result["records"][0]["stderr"], result["feedback"]) == (f"saw {SECRET}\n", "")

    absent = error(server.bob.get(f"/v1/jobs/{'0' * 32}"), 404, "not_found")
    for client, path in ((server.ann, hidden), (server.bob, own)):
        assert error(client.get(path), 404, "not_found") == absent
        assert error(client.post(f"{path}/cancel"), 404, "not_found") == absent
        error(client.delete(path), 403, "forbidden")
    assert {job["owner"] for job in server.ann.get("/v1/jobs").json()["jobs"]} == {"ann"}
    newest = server.judge.get("/v1/jobs", params={"limit": 2}).json()["jobs"]
    assert [f"/v1/jobs/{job['id']}" for job in newest] == [hidden, own]


def test_a_contestants_solver_cannot_read_the_servers_files(server):
    site = server.site
    files = (site.root / "hidden/toy/covert.in", site.tokens, site.state / "jobs.sqlite")
    assert all(path.is_file() for path in files)
    words = " ".join(f"'{path}'" for path in files)
    solver = f'#!/bin/sh\nfor f in {words}; do head -c1 "$f" 2>&- || echo closed; done >&2\n'
    assert server.ann.graded(solver.encode())["records"][0]["stderr"] == "closed\n" * 3


def test_only_the_judge_may_raise_a_limit(server):
    error(server.ann.check("1", instance="1", budget=2), 403, "forbidden")
    error(server.ann.offer(TELLTALE, time_limit=301), 403, "forbidden")
    assert server.ann.check("1", instance="1", budget=0.5).json()["status"] == "ok"
    assert server.judge.check("1", instance="1", budget=2).json()["status"] == "ok"


def test_without_tokens_it_is_on_loopback_and_closed_to_web_pages(site):
    with site.in_thread(time_limit=7) as client:
        assert client.base_url.host == "127.0.0.1"
        assert client.check(str(SECRET), instance_name="covert", set="hidden").json()["value"]
        assert "7 s of wall clock" in client.get("/v1/tasks/toy").json()["statement"]
        for headers in ({"Origin": "null"}, {"Host": "a.invalid"}, {"Sec-Fetch-Site": "same-site"}):
            error(client.post("/v1/check", json=SMALL_CHECK, headers=headers), 403, "forbidden")
        with pytest.raises(InputError, match="another server uses"):
            serve(port=0, state=site.state)
        with pytest.raises(InputError, match="cannot listen"):
            serve(port=client.base_url.port)


def test_the_judges_token_may_come_from_the_environment(site, monkeypatch):
    monkeypatch.setenv("TCSEXAM_TOKEN", TOKENS["judge"])
    with site.in_thread() as nobody, Client(nobody.base_url, "judge") as judge:
        error(nobody.get("/metrics"), 401, "unauthorized")
        assert judge.metric('tcsexam_request_seconds_count{operation="other",status="401"}') == 1


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
def test_any_other_address_needs_a_token(monkeypatch, host):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it would listen"))
    with pytest.raises(InputError, match="a token is needed"):
        serve(host=host, port=0)


def test_what_stops_the_start(site, monkeypatch):
    def refusal(**options):
        with pytest.raises(InputError) as caught, site.in_thread(**options):
            pass
        return str(caught.value)

    assert "without the sandbox" in refusal(tokens=site.tokens, no_sandbox=True)
    assert "both the public and the hidden" in refusal(public=site.root / "hidden")
    assert "holds no hidden set" in refusal(hidden=site.root / "hidden/toy")
    assert "is not empty" in refusal(state=site.root / "public")
    assert "no checkout" in refusal(upstream=site.root)
    assert "max_queue" in refusal(max_queue=0)
    for role, shown in (("hidden instances", "hidden"), ("tokens", "tokens"), ("jobs", "state")):
        (site.root / "state").mkdir(exist_ok=True)
        runtime = (sys.executable, (str(site.root / shown),))
        monkeypatch.setattr(
            "tcsexam_fast._server.serve.python_runtime", lambda found=runtime: found
        )
        assert f"a solver could read the {role}" in refusal(tokens=site.tokens)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[serve]"' in refusal()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_file_as_people_save_it(tmp_path, encoding):
    text = f"judge\t{TOKENS['judge']} \r\n\r\n# teams\r\n  Zoë   {TOKENS['ann']}"
    (tmp_path / "tokens").write_bytes(text.encode(encoding))
    access = Access(tmp_path / "tokens")
    callers = [access.caller({b"authorization": f"bearer {t}".encode()}) for t in TOKENS.values()]
    assert callers == ["judge", "Zoë", None]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("# none\n", "holds no token"),
        ("ann sesame", "line 1: a token must be 16"),
        ("\nann,sesame-0123456789", "line 2: wanted a name and then a token"),
        ("ann sesame-0123456789\njudge sesame-0123456789", "line 2: this token already has"),
    ],
)
def test_a_wrong_token_file_is_refused_without_being_quoted(tmp_path, text, named):
    (tmp_path / "tokens").write_text(text)
    with pytest.raises(InputError, match=named) as caught:
        Access(tmp_path / "tokens")
    assert "sesame" not in str(caught.value).replace(str(tmp_path), "")
