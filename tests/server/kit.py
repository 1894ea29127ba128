"""Starts real servers on loopback, with a toy task whose grader each test can hold up."""

import json
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec

import httpx
import pytest

import tcsexam_fast
from tests.cli import start_command
from tests.toy import Toy

HAS_EXTRA = all(map(find_spec, ("fastapi", "httptools", "prometheus_client", "uvicorn")))
TOKENS = {name: f"token-of-{name}-0123456789" for name in ("judge", "ann", "bob")}
SMALL_CHECK = {"task": "bpp-bpplib", "instance": "3 10  6 4 7", "answer": "2  1 1 2"}
ECHO = b"#!/bin/sh\ncat\n"
SLEEPER = b"#!/bin/sh\nexec sleep 300\n"
SECRET = 7654321
PATIENCE_S = 120
MAX_BODY_BYTES = 1 << 18
MAX_QUEUED = 3

GRADER = """
import os, time

def load(instance):
    return int(instance)

def check(least, answer):
    with open(ROOT + "/seen", "a") as seen:
        print(least, file=seen)
    deadline = time.monotonic() + 120
    while os.path.exists(f"{ROOT}/hold-{least}") and time.monotonic() < deadline:
        time.sleep(0.02)
    if answer.strip() == b"explode":
        raise ZeroDivisionError
    if answer.strip() == b"break the judge":
        return None
    if int(answer) < least:
        raise ValueError(f"below {least}")
    return int(answer)
"""


def need_extra():
    if not HAS_EXTRA:
        pytest.skip("needs the extra `serve`")


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def error(response, status, code):
    """The message of a reply that must be this error and nothing else."""
    assert (response.status_code, list(response.json())) == (status, ["error"]), response.text
    assert response.json()["error"]["code"] == code
    return response.json()["error"]["message"]


class Site:
    """The public instances `a` and `b` hold 10 and 20, and the hidden one holds SECRET."""

    def __init__(self, root):
        self.root = root
        self.state = root / "state"
        toy = Toy(root / "own")
        toy.rules(time={"limit_s": 300})
        toy.write("toy/grader.py", f"ROOT = {str(root)!r}\n{GRADER}")
        self.task = toy.task
        self.stock("public", a=10, b=20)
        self.stock("hidden", covert=SECRET)
        self.tokens = root / "tokens"
        self.tokens.write_text("".join(f"{name} {token}\n" for name, token in TOKENS.items()))
        (root / "seen").touch()

    def stock(self, set_name, **numbers):
        folder = self.root / set_name / "toy"
        folder.mkdir(parents=True, exist_ok=True)
        for name, number in numbers.items():
            (folder / f"{name}.in").write_text(f"{number}\n")
        anchors = {name: {"B": 2 * number, "K": number} for name, number in numbers.items()}
        (folder / "reference.json").write_text(json.dumps({"instances": anchors}))

    def seen(self, number):
        """How often the grader has begun on the instance that holds this number."""
        return (self.root / "seen").read_text().split().count(str(number))

    @contextmanager
    def holding(self, number):
        hold = self.root / f"hold-{number}"
        hold.touch()
        try:
            yield
        finally:
            hold.unlink()

    @contextmanager
    def process(self, *flags, **options):
        """The command, and its URL."""
        places = [f"--{name}={self.root / name}" for name in ("state", "public", "hidden")]
        with (self.root / "log").open("a") as log:
            words = ("serve", "--port=0", "--json", f"--task={self.task}", *places, *flags)
            server = start_command(*words, stderr=log, **options)
        with server:
            try:
                line = server.stdout.readline()
                assert line, (self.root / "log").read_text()
                yield server, json.loads(line)["url"]
            finally:
                server.terminate()
                try:
                    server.wait(PATIENCE_S)
                finally:
                    server.kill()

    @contextmanager
    def in_thread(self, **options):
        """The function, and a client of it."""
        places = {name: self.root / name for name in ("state", "public", "hidden")}
        options = places | {"tasks": [self.task], "port": 0} | options
        url, stop = Future(), tcsexam_fast.Cancellation()
        with ThreadPoolExecutor(1) as pool:
            serving = pool.submit(tcsexam_fast.serve, ready=url.set_result, cancel=stop, **options)
            try:
                until(lambda: url.done() or serving.done())
                if serving.done():
                    serving.result()
                with Client(url.result()) as client:
                    yield client
            finally:
                stop.cancel()
            serving.result()


class Client(httpx.Client):
    def __init__(self, url, name=None):
        headers = {"Authorization": f"Bearer {TOKENS[name]}"} if name else {}
        # Plain HTTP has no use for certificates, which are slow to load.
        super().__init__(
            base_url=url, headers=headers, timeout=PATIENCE_S, trust_env=False, verify=False
        )

    def check(self, answer, **fields):
        return self.post("/v1/check", json={"task": "toy", "answer": answer} | fields)

    def offer(self, body, **query):
        return self.post("/v1/jobs", content=body, params={"task": "toy"} | query)

    def submit(self, body, **query):
        """The path of the new job."""
        response = self.offer(body, **query)
        assert response.status_code == 202, response.text
        return response.headers["Location"]

    def state(self, path):
        return self.get(path).json()["state"]

    def ended(self, path):
        until(lambda: self.state(path) not in ("queued", "running"))
        return self.get(path).json()

    def graded(self, body, **query):
        job = self.ended(self.submit(body, **query))
        assert (job["state"], job["error"]) == ("done", None)
        return job["result"]

    def metric(self, name):
        lines = (line.rpartition(" ") for line in self.get("/metrics").text.splitlines())
        return sum(float(value) for key, _, value in lines if key == name)
