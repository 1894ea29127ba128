"""Benchmarks find their data and peers as the tests do."""

from tests.conftest import need_program, private_cache, shared_data

__all__ = ["need_program", "private_cache", "shared_data"]
