"""What every test may need, and the rule that in CI a skip is a failure."""

import json
import os
import shutil
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.toy import Toy

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("TCSEXAM_TEST_EXAMPLES", "50")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and every child would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps tests away from the user's own cache and runs, and out of the host's line for cores."""
    with pytest.MonkeyPatch.context() as patch:
        cache = tmp_path_factory.mktemp("cache")
        if os.environ.get("PYTEST_XDIST_WORKER"):
            # The workers of one session build the Lean judge only once between them.
            shared = tmp_path_factory.getbasetemp().parent / "lean"
            shared.mkdir(exist_ok=True)
            (cache / "lean").symlink_to(shared)
        patch.setenv("TCSEXAM_CACHE", str(cache))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("TCSEXAM_RUNS", str(tmp_path_factory.mktemp("runs")))
        patch.setenv("TCSEXAM_CORE_LOCKS", str(tmp_path_factory.mktemp("cores")))
        patch.setenv("TCSEXAM_MAX_LOST_SHARE", "1")  # The workers of a session share cores.
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public instances and published values beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the public data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def need_program():
    """A function from an optional program's name to its path."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"needs {name} on PATH")

    return find


@pytest.fixture(params=["native", "portable"])
def kernel(request, monkeypatch):
    """Runs a test with the processor's best kernels, and again with the portable ones."""
    monkeypatch.setenv("TCSEXAM_KERNEL", request.param)
    return request.param


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A tiny solver task with two instances, and a cache of its own."""
    monkeypatch.setenv("TCSEXAM_CACHE", str(tmp_path / "cache"))
    return Toy(tmp_path)


@pytest.fixture
def mock_model(monkeypatch):
    """A service on loopback. It keeps the requests, and sends the replies in turn."""
    pytest.importorskip("openai")
    requests, replies = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            message = {"role": "assistant", "content": replies.pop(0)}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"index": 0, "message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "mock")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "*")
        yield requests, replies
        server.shutdown()
