"""One server with tokens, which most tests share."""

from types import SimpleNamespace

import pytest

from tests.server.kit import MAX_BODY_BYTES, MAX_QUEUED, TOKENS, Client, Site, need_extra


@pytest.fixture(scope="session", autouse=True)
def serve_extra():
    need_extra()
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TCSEXAM_TOKEN", raising=False)
        yield


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(scope="package")
def server(tmp_path_factory, serve_extra, private_cache):
    """Has `site`, `url`, and a client for each token and for `nobody`."""
    site = Site(tmp_path_factory.mktemp("a sërver"))
    limits = (f"--max-body-mb={MAX_BODY_BYTES / 2**20}", f"--max-queue={MAX_QUEUED}")
    with site.process(f"--tokens={site.tokens}", "--relocate", *limits) as (process, url):
        clients = {name: Client(url, name) for name in TOKENS} | {"nobody": Client(url)}
        yield SimpleNamespace(site=site, url=url, **clients)
        for client in clients.values():
            client.close()
    assert process.returncode == 0
    assert "Traceback" not in (site.root / "log").read_text()
