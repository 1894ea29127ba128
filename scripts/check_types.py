"""Runs mypy, strictly, on all Python that is shipped and on a program that uses it.

The scripts of different tasks share their file names, which mypy takes for one module. So they are
checked as copies, each under a name of its own. What they share is copied too, as a top-level
package, since mypy cannot follow `tcsexam_fast/_tasks.py` to it.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT_FOLDERS = ("tasks", "graders", "examples")
SHARED = Path("tasks/generating")


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(SHARED, Path(folder, SHARED.name))
        for script in (each for top in SCRIPT_FOLDERS for each in Path(top).rglob("*.py")):
            if script.parent != SHARED:
                copy = Path(folder, "__".join(script.parts).replace("-", "_"))
                copy.write_text(script.read_text().replace("tcsexam_fast._tasks.", ""))
        sources = ["setup.py", "scripts", "tcsexam_fast", "tests/core/typed_program.py", folder]
        return subprocess.call([sys.executable, "-m", "mypy", *sources])


if __name__ == "__main__":
    sys.exit(main())
