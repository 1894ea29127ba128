"""Many solvers in one request, and waiting without polling."""

import base64
import io
import tarfile
from concurrent.futures import ThreadPoolExecutor

from tcsexam_fast import grade_many
from tests.server.kit import ECHO, SECRET, SLEEPER, error, until

ADDING = "import os\nprint(int(input()) + int(os.environ['TCSEXAM_SEED']))"
WASTEFUL = "n = int(open(0).read().split()[0]); print(n, *range(1, n + 1))"


def many(client, *submissions, wait=None, **fields):
    body = {"task": "toy", "submissions": submissions} | fields
    return client.post("/v1/grade-many", json=body, params={} if wait is None else {"wait": wait})


def binary(content):
    return {"base64": base64.b64encode(content).decode()}


def test_a_request_gives_what_grade_many_gives(server):
    keywords = {"count": 2, "seed": "s", "size": 30, "feedback_instances": 1, "time_limit": 9}
    sources = [WASTEFUL, "int main() { return bins; }", ""]
    response = many(server.judge, *sources, task="bpp-bpplib", **keywords)
    job = response.json()
    assert (response.status_code, job["state"], job["graded"], job["result"]) == (
        200,
        "done",
        3,
        None,
    )
    local = grade_many("bpp-bpplib", map(str.encode, sources), **keywords)
    for ours, theirs in zip(job["results"], local, strict=True):
        assert (ours["baseline_score"], ours["reward"]) == (theirs.baseline_score, theirs.reward)
        assert ours["feedback"][:30] == theirs.feedback[:30] != ""
    assert "g0001" not in job["results"][0]["feedback"]
    assert server.judge.get(response.headers["Location"]).json() == job


def test_programs_archives_and_repeats_on_the_servers_sets(server):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in {"build.sh": b"install echo solver", "echo": ECHO}.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    solvers = (ADDING, binary(ECHO), binary(packed.getvalue()), "print('break the judge')")
    results = many(server.judge, *solvers, set="hidden", repeats=2).json()["results"]
    values = [[record["value"] for record in each["records"]] for each in results[:3]]
    assert values == [[SECRET + 1, SECRET + 2], [SECRET] * 2, [SECRET] * 2]
    assert results[0]["spread"]["reward"]["deviation"] > 0
    assert [each["feedback"] for each in results] == [""] * 4
    assert results[3]["baseline_score"] is None


def test_a_contestant_has_limits(server):
    assert "2 of 2 public" in many(server.ann, ADDING).json()["results"][0]["feedback"]
    for fields in (
        {"set": "hidden"},
        {"time_limit": [1, 301]},
        {"repeats": 2},
        {"build_limit": 601},
    ):
        error(many(server.ann, ADDING, **fields), 403, "forbidden")
    error(many(server.ann, WASTEFUL, task="bpp-bpplib", count=1, size=10**7), 403, "forbidden")
    for fields in ({"count": 1}, {"language": "cobol"}, {"instances": "/tmp"}, {"repeats": 0}):
        error(many(server.judge, ADDING, **fields), 422, "bad_request")
    assert "submissions[1]" in error(many(server.judge, ADDING, binary(b"\0")), 422, "bad_request")


def test_a_wait_ends_with_the_job_or_with_its_time(server):
    with ThreadPoolExecutor(1) as pool:
        with server.site.holding(10):
            response = many(server.ann, ADDING, wait=0.05)
            path = response.headers["Location"]
            assert (response.status_code, response.json()["results"]) == (202, None)
            waiting = pool.submit(server.ann.get, path, params={"wait": 100})
            until(lambda: server.judge.metric("tcsexam_requests_in_progress") == 1)
            error(server.bob.get(path, params={"wait": 100}), 404, "not_found")
            assert not waiting.done()
        assert waiting.result().json()["state"] == "done"
        path = server.ann.submit(SLEEPER)
        waiting = pool.submit(server.ann.get, path, params={"wait": 100})
        until(lambda: server.judge.metric("tcsexam_requests_in_progress") == 1)
        server.ann.post(f"{path}/cancel")
        assert waiting.result(30).json()["state"] == "cancelled"
    response = server.ann.offer(ECHO, wait=100)
    assert (response.status_code, response.json()["result"]["reward"]) == (200, 1)


def test_a_batch_survives_a_restart(site):
    with site.holding(10), site.in_thread() as client:
        path = many(client, ADDING, wait=0).headers["Location"]
    with site.in_thread() as client:
        assert (
            client.get(path, params={"wait": 100}).json()["results"][0]["records"][0]["value"] == 11
        )
