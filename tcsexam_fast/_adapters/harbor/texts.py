"""The text files of an exported task.

A user's own task folder may hold anything, so the agent gets no copy of one to check against.
"""

import re

from tcsexam_fast import __version__
from tcsexam_fast._base.json import compact
from tcsexam_fast._catalogue.harness import Brief
from tcsexam_fast._catalogue.task import Task

AGENT_HOURS = 12
_STORAGE_MB = 20480
_COLLECT_S = 1800

# Harbor goes on when it fails to carry /app, and the verifier's container cannot see the manifest
# that says so. So a copy travels too, with a digest by which the verifier knows that it is whole.
# /app itself can have no digest, since a program of the agent's may still be writing there.
_COPY = "/logs/artifacts/handed-in"
_DIGEST = "find app -type f -print0 | LC_ALL=C sort -z | xargs -0r sha256sum | sha256sum"
_COLLECT_SCRIPT = f"""\
# Pipes, sockets and a missing folder would make the transfer fail.
[ -d /app ] && [ ! -L /app ] || {{ rm -f /app; mkdir /app; }}
find /app ! -type d ! -type f ! -type l -delete
for attempt in 1 2 3; do
    rm -rf {_COPY} {_COPY}.part
    mkdir -p {_COPY}.part && cd {_COPY}.part && cp -a /app app &&
        chmod -R a+rX . && {_DIGEST} > digest &&
        mv {_COPY}.part {_COPY} && break
done
"""
TEST_SCRIPT = f"""\
#!/bin/bash
# Harbor ignores the exit status. If the judge fails, there is no reward file and the trial errs.
rm -rf /logs/verifier/reward.json /logs/verifier/reward.txt
lost() {{ echo "no reward: Harbor did not bring all of the agent's /app" >&2; exit 3; }}
if [ -e {_COPY} ]; then
    app={_COPY}/app
    (cd {_COPY} && {_DIGEST} | cmp -s - digest) || lost
else
    app=/app
    [ -n "$(ls -A /app)" ] || lost
fi
exec tcsexam-fast harbor-reward /tests "$app" --out /logs/verifier
"""
SOLVE_SCRIPT = "#!/bin/bash\ncp -R /solution/app/. /app\n"


def instruction(task: Task, brief: Brief) -> str:
    network = "the internet" if brief.has_network else "no network"
    conditions = f"You have {AGENT_HOURS} hours, and {network}."
    parts = [brief.statement.rstrip(), "## Handing in", conditions, *brief.handing_in]
    return "\n\n".join(parts) + "\n"


def configuration(task: Task, brief: Brief) -> str:
    """The verifier has a container of its own, so that the agent's never holds tests/."""
    resources = f"cpus = {brief.cpus}\nmemory_mb = {brief.memory_mb}\nstorage_mb = {_STORAGE_MB}"
    network = "public" if brief.has_network else "no-network"
    name = re.sub(r"[^\w.-]+", "-", task.id, flags=re.ASCII).strip("._-") or "task"
    return f"""\
schema_version = "1.4"
artifacts = ["/app"]

[task]
name = "tcsexam-fast/{name}"
version = "{__version__}"
description = {_toml_string(task.title)}
keywords = ["{task.track}"]

[agent]
timeout_sec = {AGENT_HOURS * 3600}.0

[environment]
network_mode = "{network}"
{resources}

[verifier]
environment_mode = "separate"
timeout_sec = {brief.verifier_s:.0f}.0

[[verifier.collect]]
user = "root"
timeout_sec = {_COLLECT_S}.0
command = '''
{_COLLECT_SCRIPT}'''

[verifier.environment]
network_mode = "no-network"
{resources}
"""


def agent_dockerfile(brief: Brief, image: str) -> str:
    lines = [f"FROM {image}", *brief.dockerfile_lines, "COPY app /app", "WORKDIR /app", ""]
    return "\n".join(lines)


def verifier_dockerfile(image: str) -> str:
    return f"FROM {image}\nCOPY . /tests\nWORKDIR /\n"


def _toml_string(text: str) -> str:
    return compact(text).replace("\x7f", r"\u007f")
