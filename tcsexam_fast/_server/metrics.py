"""Prometheus metrics. Every label has a fixed set of values, and none comes from a request."""

import functools
from collections.abc import Mapping
from typing import get_args

import prometheus_client as prometheus

from .messages import State

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BUCKETS_S = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        requests = prometheus.Histogram(
            "tcsexam_request_seconds",
            "Time to answer a request.",
            ["operation", "status"],
            registry=registry,
            buckets=_BUCKETS_S,
        )
        verdicts = prometheus.Counter(
            "tcsexam_checks", "Verdicts of checks.", ["track", "status"], registry=registry
        )
        self._requests = functools.cache(requests.labels)
        self._verdicts = functools.cache(verdicts.labels)
        self._jobs = prometheus.Gauge("tcsexam_jobs", "Stored jobs.", ["state"], registry=registry)
        self._in_progress = prometheus.Gauge(
            "tcsexam_requests_in_progress",
            "Checks, batches and uploads that hold a place in a queue.",
            registry=registry,
        )

    def count_request(self, operation: str, status: int, seconds: float) -> None:
        self._requests(operation, status).observe(seconds)

    def count_verdict(self, track: str, status: str) -> None:
        self._verdicts(track, status).inc()

    def text(self, jobs: Mapping[State, int], in_progress: int) -> bytes:
        self._in_progress.set(in_progress)
        for state in get_args(State):
            self._jobs.labels(state).set(jobs.get(state, 0))
        return prometheus.generate_latest(self._registry)
