import pytest

from tests.exam.kit import SmallExam


@pytest.fixture
def small(tmp_path, monkeypatch):
    monkeypatch.setenv("TCSEXAM_CACHE", str(tmp_path / "cache"))
    return SmallExam(tmp_path / "small")
