"""The text files of an exported task.

A user's own task folder may hold anything, so the agent gets no copy of one to check against.
"""

import re
import shlex
from dataclasses import dataclass

from tcsexam_fast import __version__
from tcsexam_fast._base.json import compact
from tcsexam_fast._catalogue.task import Task
from tcsexam_fast._verify.answers.task import SolverTask
from tcsexam_fast._verify.constructions.task import ConstructionTask
from tcsexam_fast._verify.lean.task import LeanTask

from . import layout

AGENT_HOURS = 12
_OPEN_TRACKS = ("construction", "open")
CPUS = 4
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

_SCORES: dict[layout.SolverScore, str] = {
    "reward": (
        "The reward is the mean share of the gap from the baseline to the best known result that "
        "you close: 0 for matching the baseline, and 1 for matching the best known. A failure, or "
        "a result worse than the baseline, counts 0."
    ),
    "baseline_score": (
        "The reward is the mean, over the instances, of a score from 0 to 2: 0 for a failure, 1 "
        "for matching the baseline, and more or less by the relative difference from it."
    ),
}


@dataclass(frozen=True, slots=True)
class Brief:
    """What differs between the tracks."""

    statement: str
    handing_in: list[str]
    """Paragraphs."""
    memory_mb: int
    verifier_s: float
    cpus: int = CPUS


def solver_paragraphs(
    task: SolverTask,
    num_public: int,
    num_hidden: int,
    score: layout.SolverScore,
    time_limit: float | None,
) -> list[str]:
    paragraphs = [
        "Leave your solver in `/app`, which starts with the baseline. The folder is built as "
        "described above; if it holds nothing but one C++ or Python file, that file is the solver.",
        f"It is graded once, on {num_hidden} hidden instance(s). {_SCORES[score]}",
        f"`/public` has {num_public} public instance(s).",
    ]
    if task.is_bundled:
        limit = f" --time-limit {time_limit:g}" if time_limit else ""
        command = f"tcsexam-fast grade {task.id} /app --instances /public --relocate{limit}"
        paragraphs[-1] += (
            " This tries the folder on them. It also takes one file in place of `/app`, "
            "and any `--time-limit`."
        )
        paragraphs[-1] += _shell(command)
    return paragraphs


def witness_paragraphs(task: ConstructionTask, has_baseline: bool) -> list[str]:
    path = f"/app/{layout.WITNESS_FILE}"
    start = ", which starts with the baseline" if has_baseline else ""
    text = f"Leave your witness in `{path}`{start}. Of several in that file, the best counts."
    command = f"tcsexam-fast check {task.id} {path}"
    return [f"{text} To check it:{_shell(command)}" if task.is_bundled else text]


def lean_paragraphs(task: LeanTask, lean_project: str | None) -> list[str]:
    path = f"/app/{layout.LEAN_FILE}"
    command = f"lean {path}"
    if lean_project:
        command = f"cd {shlex.quote(lean_project)} && lake env {command}"
    text = f"Complete `{path}`. No other file counts. To compile it:{_shell(command)}"
    if not task.is_bundled:
        return [text]
    return [text, f"To judge it:{_shell(f'tcsexam-fast check {task.id} {path}')}"]


def instruction(task: Task, brief: Brief) -> str:
    network = "the internet" if task.track in _OPEN_TRACKS else "no network"
    conditions = f"You have {AGENT_HOURS} hours, and {network}."
    parts = [brief.statement.rstrip(), "## Handing in", conditions, *brief.handing_in]
    return "\n\n".join(parts) + "\n"


def configuration(task: Task, brief: Brief) -> str:
    """The verifier has a container of its own, so that the agent's never holds tests/."""
    resources = f"cpus = {brief.cpus}\nmemory_mb = {brief.memory_mb}\nstorage_mb = {_STORAGE_MB}"
    network = "public" if task.track in _OPEN_TRACKS else "no-network"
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


def agent_dockerfile(task: Task, image: str) -> str:
    lines = [f"FROM {image}"]
    if isinstance(task, LeanTask):
        lines += [
            "# The package comes with solutions to its Lean tasks.",
            "RUN find / -xdev -type d -path '*tasks/*/solution' -prune -exec rm -r {} +",
        ]
    if isinstance(task, SolverTask):
        lines.append("COPY public /public")
    return "\n".join([*lines, "COPY app /app", "WORKDIR /app", ""])


def verifier_dockerfile(image: str) -> str:
    return f"FROM {image}\nCOPY . /tests\nWORKDIR /\n"


def _shell(command: str) -> str:
    return f"\n\n```sh\n{command}\n```"


def _toml_string(text: str) -> str:
    return compact(text).replace("\x7f", r"\u007f")
