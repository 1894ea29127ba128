"""Tasks in upstream's layout, for Harbor."""

import hashlib
import json

CONFIGURATION = """
schema_version = "1.4"
artifacts = ["/app"]
[task]
name = "tcsexam/{name}"
[verifier.environment]
network_mode = "no-network"
"""
# First fit needs 3 bins for these, and 2 will do.
INSTANCE = "6\n10\n4\n4\n3\n3\n3\n3\n"
BEST_ANSWER = "2 1 2 1 1 2 2"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def manifest(status):
    return json.dumps([{"source": "/app", "destination": "artifacts/app", "status": status}])


def build_script(answer):
    return f"printf '#!/bin/sh\\necho {answer}\\n' > /app/solver; chmod +x /app/solver\n"


def harbor_files(name, app):
    """The task's own test.sh gives a reward that no test expects."""
    return {
        "task.toml": CONFIGURATION.format(name=name),
        "instruction.md": "Do it.",
        "environment/Dockerfile": "FROM base\nCOPY app /app",
        "tests/Dockerfile": "FROM base\nCOPY . /tests",
        "tests/test.sh": "echo 7 > /logs/verifier/reward.txt",
    } | {f"environment/app/{path}": text for path, text in app.items()}


def upstream_solver(root):
    """Bin packing in root/TCSExam, with an optimal solver in /app and the set in root/hidden."""
    listed = {"path": "instances/one.txt", "sha256": hashlib.sha256(INSTANCE.encode()).hexdigest()}
    write(root, {"hidden/bpp-bpplib/one.txt": INSTANCE})
    write(root, {"TCSExam/assets/data/bpplib/judging-files.json": json.dumps({"files": [listed]})})
    files = harbor_files("bpp-bpplib", {"build.sh": build_script(BEST_ANSWER)})
    files["tests/reference.json"] = json.dumps({"instances": {"one.txt": {"B": 3, "K": 2}}})
    return write(root / "TCSExam/tasks/solver/offline/bpp-bpplib", files)
