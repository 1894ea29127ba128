"""Small checks over HTTP, beside the empty route of the same server, and a long load.

The server has its default flags and a token. The client is bare sockets on another core, so that
the server is what limits the rate; its CPU time for each request is printed to show that.
"""

import itertools
import json
import os
import re
import select
import socket
import statistics
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.cli import start_command

pytest.importorskip("fastapi")

CLIENTS = 64
ROUND = 4_000
ROUNDS = 5
LONG_LOAD = 100_000
TOKEN = "a-token-for-the-benchmark"
LENGTH = re.compile(rb"content-length: (\d+)")


def request(line, body=""):
    head = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {len(body)}"
    return f"{line} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode()


def small_check(bins):
    """A request of 20 items, and how its reply must begin."""
    answer = [bins, *(item % bins + 1 for item in range(20))]
    fields = {"instance": "20 100" + " 5" * 20, "answer": " ".join(map(str, answer))}
    body = json.dumps({"task": "bpp-bpplib"} | fields)
    return request("POST /v1/check", body), b'{"status":"ok","value":%d,' % bins


CHECKS = [small_check(bins) for bins in range(1, 20)]
EMPTY = [(request("GET /health"), b'{"status":"ok"}')]


class Load:
    """Clients that each send their next request when the last is answered."""

    def __init__(self, url, process_id):
        self._status = Path(f"/proc/{process_id}")
        self._address = (urlsplit(url).hostname, urlsplit(url).port)
        clients = [socket.create_connection(self._address) for _ in range(CLIENTS)]
        self.clients = {client.fileno(): client for client in clients}
        self.poll = select.epoll()
        for client in clients:
            self.poll.register(client, select.EPOLLIN)

    def rate(self, exchanges, count):
        """Requests a second. Each must get its own reply."""
        unsent = itertools.islice(itertools.cycle(exchanges), count)
        wanted, received = {}, dict.fromkeys(self.clients, b"")

        def send(number):
            if exchange := next(unsent, None):
                self.clients[number].sendall(exchange[0])
                wanted[number] = exchange[1]

        start = time.perf_counter()
        for number in self.clients:
            send(number)
        while wanted:
            events = self.poll.poll(60)
            assert events, f"{len(wanted)} request(s) were never answered"
            for number, _ in events:
                chunk = self.clients[number].recv(4096)
                assert chunk, "the server closed a connection"
                received[number] += chunk
                head, ended, body = received[number].partition(b"\r\n\r\n")
                if ended and len(body) == int(LENGTH.search(head)[1]):
                    assert head.startswith(b"HTTP/1.1 200") and body.startswith(wanted.pop(number))
                    received[number] = b""
                    send(number)
        return count / (time.perf_counter() - start)

    def server_cpu_s(self):
        fields = (self._status / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def server_mb(self):
        return int(re.search(r"VmRSS:\s*(\d+)", (self._status / "status").read_text())[1]) / 1024

    def checks_counted(self):
        with socket.create_connection(self._address) as client, client.makefile("rb") as reply:
            client.sendall(request("GET /metrics").replace(b"HTTP/1.1", b"HTTP/1.0"))
            counts = re.findall(rb"^tcsexam_checks_total\S* (\S+)", reply.read(), re.M)
        return sum(map(float, counts))


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("TCSEXAM_TOKEN", TOKEN)
    cores = os.sched_getaffinity(0)
    with start_command("serve", "--port=0", "--json", "--state", tmp_path, stderr=None) as server:
        try:
            os.sched_setaffinity(0, {max(cores)})
            load = Load(json.loads(server.stdout.readline())["url"], server.pid)
            load.rate(CHECKS + EMPTY, ROUND)
            yield load
            for client in [*load.clients.values(), load.poll]:
                client.close()
        finally:
            os.sched_setaffinity(0, cores)
            server.terminate()


def test_small_checks_beside_an_empty_route(benchmark, load, capsys):
    rates = {"empty": [], "checks": []}
    cpu_s = dict.fromkeys(rates, 0)

    def measure(name, exchanges):
        before_s = load.server_cpu_s()
        rates[name].append(load.rate(exchanges, ROUND))
        cpu_s[name] += load.server_cpu_s() - before_s

    benchmark.pedantic(
        lambda: measure("checks", CHECKS), setup=lambda: measure("empty", EMPTY), rounds=ROUNDS
    )
    empty, checks = map(statistics.median, rates.values())
    empty_us, check_us = (cpu_s[name] / len(rates[name]) / ROUND * 1e6 for name in rates)
    with capsys.disabled():
        print(
            f"\n{checks:.0f} checks and {empty:.0f} empty requests a second: {checks / empty:.2f}; "
            f"the server's CPU for each: {check_us:.0f} and {empty_us:.0f} microseconds"
        )
    assert checks >= empty / 2


def test_a_long_load_loses_nothing_and_memory_stays_flat(benchmark, load, capsys):
    counted, sizes_mb = load.checks_counted(), [load.server_mb()]

    def send_all():
        rates = []
        for _ in range(10):
            rates.append(load.rate(CHECKS, LONG_LOAD // 10))
            sizes_mb.append(load.server_mb())
        return statistics.harmonic_mean(rates)

    rate = benchmark.pedantic(send_all, rounds=1)
    with capsys.disabled():
        print(
            f"\n{LONG_LOAD} checks from {CLIENTS} clients, {rate:.0f} a second; "
            f"the server held {sizes_mb[0]:.1f} MB before and at most {max(sizes_mb):.1f} MB"
        )
    assert load.checks_counted() - counted == LONG_LOAD
    assert max(sizes_mb) - sizes_mb[0] < 2
