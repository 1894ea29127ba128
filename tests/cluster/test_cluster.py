"""Grading on Ray. What needs a cluster is in on_two_nodes.py, which runs offline from here."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tcsexam_fast import InputError, grade
from tests.cli import ROOT
from tests.cluster import nodes


@pytest.mark.skipif(not find_spec("ray"), reason="needs the extra `ray`")
def test_on_two_nodes(tmp_path, need_program):
    need_program("lean")
    # The Lean judge is built once for all tests.
    lean_cache = Path(os.environ["TCSEXAM_CACHE"], "lean")
    lean_cache.mkdir(exist_ok=True)
    cases = Path(__file__).with_name("on_two_nodes.py")
    words = ("-m", "pytest", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner", cases)
    kept = {k: v for k, v in nodes.environment().items() if not k.startswith("PYTEST_")}
    done = subprocess.run(
        nodes.offline_command(sys.executable, *words, "-v"),
        env=kept | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "LEAN_CACHE": str(lean_cache)},
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_without_ray_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "tcsexam_fast._cluster", raising=False)
    with pytest.raises(InputError, match=r'pip install "\.\[ray\]"'):
        grade("bpp-bpplib", "baseline", ray="127.0.0.1:1")
