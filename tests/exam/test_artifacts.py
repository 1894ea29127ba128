"""Harbor's folder of artifacts, with manifests in the form that Harbor 0.22 and 0.26 write."""

import json

import pytest

from tcsexam_fast import JudgeError
from tcsexam_fast._exam.artifacts import collected_app

LOGS = {"source": "/logs/artifacts", "destination": "artifacts/logs/artifacts", "status": "failed"}
APP = {"source": "/app", "destination": "artifacts/app", "type": "directory", "status": "ok"}


def artifacts(folder, *entries):
    (folder / "app").mkdir()
    (folder / "manifest.json").write_text(json.dumps([LOGS, *entries]))
    return folder


def test_only_the_transfer_of_app_counts(tmp_path):
    others = [APP | {"status": "skipped"}, APP | {"status": "failed", "service": "database"}]
    assert collected_app(artifacts(tmp_path, APP, *others)) == tmp_path / "app"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"status": "failed"}, "transfer of /app failed"),
        ({"source": "/work"}, "did not collect /app"),
        ({"destination": "artifacts/gone"}, "nothing lies there"),
        ({"destination": "artifacts/.."}, "outside"),
        ({"status": None}, "damaged"),
    ],
)
def test_what_did_not_arrive_is_no_submission(tmp_path, change, words):
    with pytest.raises(JudgeError, match=words):
        collected_app(artifacts(tmp_path, APP | change))


def test_a_solvers_own_manifest_is_not_harbors(tmp_path):
    assert collected_app(tmp_path) is None
    (tmp_path / "manifest.json").write_text('{"name": "mine"}')
    assert collected_app(tmp_path) is None
