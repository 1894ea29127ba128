"""What the server reads: its token file, and requests, from their bytes to those of the reply.

There is no socket. Jobs are stored and never started, and no task on offer takes a Lean file.
"""

import asyncio
import base64
import functools
import gzip
import json
import logging
import re

from uvicorn.server import ServerState

from tcsexam_fast._server import listening
from tcsexam_fast._server.access import JUDGE, Access
from tcsexam_fast._server.faults import STATUS_OF_CODE
from tcsexam_fast._server.job_store import JobStore
from tcsexam_fast._server.jobs import JobQueue
from tcsexam_fast._server.library import Library
from tcsexam_fast._server.routes import make_app
from tcsexam_fast._server.sessions import Sessions
from tcsexam_fast._server.settings import Settings
from tests.fuzz.scratch import scratch_folder, written
from tests.fuzz.target import BUDGET, Target, or_input_error

_OFFERED = ("bpp-bpplib", "vc-pace2019", "ramsey", "kissing", "capset-d7")
_JUDGES_TOKEN = b"token-of-the-judge"
_TOKENS = b"# Who may call\r\njudge %b\n\nann token-of-ann-0123\n" % _JUDGES_TOKEN
_SECRET = b"7654321"
_FILES = {
    "public/bpp-bpplib/a.txt": b"3 10  6 4 7",
    "public/vc-pace2019/a.gr": b"p td 2 1\n1 2\n",
    "hidden/bpp-bpplib/b.txt": b"1 %b %b" % (_SECRET, _SECRET),
}
_PACKED = {"base64": base64.b64encode(gzip.compress(b"2  1 1 2", mtime=0)).decode()}
_CHECKS = [
    {"task": "bpp-bpplib", "instance": "3 10  6 4 7", "answer": "2  1 1 2", "budget": 0.001},
    {"task": "bpp-bpplib", "instance": ["3 10  6 4 7"], "answer": [_PACKED]},
    {"task": "bpp-bpplib", "instance_name": "b.txt", "set": "hidden", "answer": "1 1"},
    {"task": "vc-pace2019", "instance_name": "a", "answer": "s vc 2 1\n1\n", "params": {"K": 1}},
    {"task": "ramsey", "answer": "Dhc", "params": {"s": 3, "t": "3"}, "count_violations": 5},
    {"task": "kissing", "answer": "1 0\n0 1"},
]
_REQUESTS = [
    (b"POST /v1/check", json.dumps(_CHECKS[0]).encode()),
    (b"POST /v1/jobs?task=bpp-bpplib&set=public&time_limit=0.5&language=python", b"print(1)"),
    (b"GET /v1/jobs?state=queued&limit=10&offset=0", b""),
    (b"GET /v1/jobs/0a", b""),
    (b"POST /v1/jobs/0a/cancel", b""),
    (b"DELETE /v1/jobs/0a", b""),
    (b"GET /v1/tasks/bpp-bpplib", b""),
    (b"GET /v1/tasks/bpp-bpplib/instances?set=hidden", b""),
    (b"GET /v1/tasks/bpp-bpplib/instances/b%2Etxt?set=hidden", b""),
    (b"GET /metrics", b""),
]
_LOCAL = b"Host: 127.0.0.1:8000\r\nSec-Fetch-Site: none"
_REPLY = re.compile(rb"HTTP/1\.1 (\d+) .*?\r\n\r\n(.*)", re.DOTALL)


class _Transport(asyncio.Transport):
    def __init__(self):
        super().__init__()
        self.writes = []
        self.closed = False

    def write(self, data):
        self.writes.append(data)

    def close(self):
        self.closed = True

    def is_closing(self):
        return self.closed

    def pause_reading(self):
        pass

    resume_reading = pause_reading


class _Server:
    def __init__(self, has_tokens):
        for name, content in _FILES.items():
            written(f"site/{name}", content)
        site = scratch_folder() / "site"
        settings = Settings(
            state=site / f"state-{has_tokens}",
            public=site / "public",
            hidden=site / "hidden",
            budget=BUDGET,
            max_body_bytes=1 << 14,
            max_queue=8,
            check_cores=(0, 1),
            grading_cores=(0,),
        )
        library = Library(settings)
        library.offers = {name: library.offers[name] for name in _OFFERED}
        store = JobStore(settings.state).__enter__()
        self.jobs = JobQueue(settings, library, store)
        access = Access(written("site/tokens", _TOKENS) if has_tokens else None)
        app = make_app(
            settings, access, library, self.jobs, Sessions(settings, library, store, self.jobs)
        )
        self._config = listening.configuration(app)
        self._loop = asyncio.new_event_loop()
        self._lifespan = app.router.lifespan_context(app)
        self._loop.run_until_complete(self._lifespan.__aenter__())

    def reply_to(self, request):
        logging.disable(logging.WARNING)  # uvicorn's, on each request that is no HTTP.
        try:
            return self._loop.run_until_complete(self._exchange(request))
        finally:
            logging.disable(logging.NOTSET)

    async def _exchange(self, request):
        state, transport = ServerState(), _Transport()
        connection = self._config.http(self._config, state, {})
        connection.connection_made(transport)
        connection.data_received(request)
        # The rest of a request never comes, so its client leaves.
        while state.tasks and not (transport.closed or connection.is_in_request):
            await asyncio.wait(set(state.tasks))
        connection.connection_lost(None)
        while state.tasks:
            await asyncio.wait(set(state.tasks))
        return b"".join(each for each in transport.writes if b" 100 Continue\r\n" not in each)


_server = functools.cache(_Server)


def answer(has_tokens, head, body):
    server = _server(has_tokens)
    if b"content-length" not in head.lower() and b"chunked" not in head.lower():
        head += b"\r\nContent-Length: %d" % len(body)
    request = head + b"\r\n\r\n" + body
    reply = server.reply_to(request)
    for job in server.jobs.newest(JUDGE, None, 100, 0).jobs:
        server.jobs.delete(JUDGE, job.id)

    assert b'"code":"judge_failed"' not in reply and b"HTTP/1.1 500 Internal" not in reply, reply
    assert bytes(scratch_folder()) not in reply, reply
    if has_tokens and _JUDGES_TOKEN not in request:
        assert _SECRET not in reply or _SECRET in request, reply
    if reply.count(b"HTTP/1.1 ") != 1 or not (parts := _REPLY.fullmatch(reply)):
        return False
    status = int(parts[1])
    if status > 400 and parts[2]:  # 400 is uvicorn's own, and the reply to HEAD has no body.
        assert STATUS_OF_CODE[json.loads(parts[2])["error"]["code"]] == status, reply
    return status < 400


def _request_seeds(*headers):
    for header in headers:
        for line, body in _REQUESTS:
            yield line + b" HTTP/1.1\r\n" + header, body
        start, body = b"POST /v1/check HTTP/1.1\r\n" + header, _REQUESTS[0][1]
        yield start + b"\r\nExpect: 100-continue\r\nContent-Length: 0%d" % len(body), body
        yield (
            start + b"\r\nTransfer-Encoding: chunked",
            b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body),
        )


def _token_request_seeds():
    tokens = (_JUDGES_TOKEN, b"token-of-ann-0123")
    return _request_seeds(*(b"Authorization: Bearer " + token for token in tokens))


def _post(route, body):
    return answer(False, b"POST /v1/%b HTTP/1.1\r\n%b" % (route, _LOCAL), body)


def _bodies(*documents):
    return lambda: [(json.dumps(each).encode(),) for each in documents]


@or_input_error
def read_tokens(content):
    assert Access(written("tokens", content)).needs_token


TARGETS = [
    Target("request", _token_request_seeds, functools.partial(answer, True)),
    Target(
        "local-request",
        lambda: _request_seeds(_LOCAL, b"Host: [::1]"),
        functools.partial(answer, False),
    ),
    Target("check-body", _bodies(*_CHECKS), functools.partial(_post, b"check")),
    Target("batch-body", _bodies({"checks": _CHECKS}), functools.partial(_post, b"check-batch")),
    Target("tokens", lambda: [(_TOKENS,)], read_tokens),
]
