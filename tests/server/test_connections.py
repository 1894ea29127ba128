"""Clients that hold connections and send nothing, or next to nothing."""

import resource
import socket
import time
from contextlib import ExitStack

import pytest

from tests.server.kit import ECHO, PATIENCE_S, Client, until


def connect(client):
    return socket.create_connection((client.base_url.host, client.base_url.port), PATIENCE_S)


def test_more_idle_connections_than_files_fail_no_job(site):
    def with_few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (512, 512))

    with (
        site.process(preexec_fn=with_few_files) as (_, url),
        Client(url) as client,
        ExitStack() as idle,
    ):
        with site.holding(10):
            jobs = [client.submit(ECHO) for _ in range(3)]
            until(lambda: site.seen(10))
            for number in range(600):
                idle.enter_context(connect(client)).sendall(b"POST /v1" * (number % 2))
            with Client(url) as newcomer:
                assert newcomer.get("/health").status_code == 200
        with Client(url) as newcomer:
            assert [newcomer.ended(job)["result"]["reward"] for job in jobs] == [1, 1, 1]
    assert "open files" not in (site.root / "log").read_text()


@pytest.mark.parametrize("start", [b"GET /", b"POST /v1/check HTTP/1.1\r\nHost: localhost\r\n"])
def test_a_request_that_trickles_in_is_dropped(site, monkeypatch, start):
    monkeypatch.setattr("tcsexam_fast._server.listening._MAX_STALL_S", 0.5)
    with site.in_thread() as client, connect(client) as slow, pytest.raises(ConnectionError):
        slow.sendall(start + b"Content-Length: 9999\r\n\r\n" * start.endswith(b"\n"))
        for _ in range(20 * PATIENCE_S):
            slow.sendall(b"1")
            time.sleep(0.05)


def test_a_client_that_takes_in_no_reply_is_dropped(site, monkeypatch):
    monkeypatch.setattr("tcsexam_fast._server.listening._MAX_STALL_S", 0.5)
    (site.root / "public/toy/a.in").write_text("10" + " " * (32 << 20))
    with site.in_thread() as client, connect(client) as deaf:
        deaf.sendall(b"GET /v1/tasks/toy/instances/a HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert deaf.recv(12) == b"HTTP/1.1 200"

        def is_dropped():
            try:
                deaf.sendall(b"\n")
            except ConnectionError:
                return True

        until(is_dropped)
