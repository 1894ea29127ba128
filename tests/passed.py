"""A plugin with which a second pass over the tests leaves out those that the first one passed.

That is sound because a test that lacks an extra, a program or the shared data skips as a whole.
No test may quietly do less without them.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--record-passed", metavar="FILE", help="write the tests that pass to FILE")
    parser.addoption("--omit-passed", metavar="FILE", help="leave out the tests in FILE")


def pytest_terminal_summary(terminalreporter, config):
    if path := config.getoption("--record-passed"):
        reports = terminalreporter.stats.get("passed", [])
        Path(path).write_text("".join(f"{report.nodeid}\n" for report in reports))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if path := config.getoption("--omit-passed"):
        passed = set(Path(path).read_text().split("\n"))
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in passed])
        items[:] = [item for item in items if item.nodeid not in passed]
