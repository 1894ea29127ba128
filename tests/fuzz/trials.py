"""What Harbor and the other harnesses hand over: task folders, an agent's witness, a reply."""

import functools
import hashlib
import json

from tcsexam_fast import harbor_reward
from tcsexam_fast._adapters.harbor.reward import find_setup
from tcsexam_fast._adapters.scorers import scorer_for
from tcsexam_fast._solver.instances import find_instances
from tests.fuzz.scratch import scratch_folder, written
from tests.fuzz.target import BUDGET, Target, accepted, or_input_error
from tests.harbor.kit import BEST_ANSWER, CONFIGURATION, INSTANCE

_UPSTREAM_TASK = "TCSExam/tasks/solver/offline/task"
_CAP = b"0 0 0 0 0 0 0\n0 0 0 0 0 0 1\n"


def _read_trial(folder, instances):
    """All that `harbor_reward` reads before it builds anything."""
    trial = find_setup(folder, instances, None)
    if trial.task.track == "solver":
        trial.task.limit_in_force_s(trial.time_limit)
        find_instances(trial.task, trial.instances, trial.anchors)


def _export_seeds():
    anchors = b'{"instances": {"one.txt": {"B": 3, "K": 2}}}'
    yield b'{"task":"bpp-bpplib","time_limit":10.0,"jobs":1}', anchors
    yield b'{"task":"insertion-sort","lean_project":"/project"}', anchors


@or_input_error
def read_export(settings, anchors):
    written("export/tests/instances/one.txt", INSTANCE.encode())
    written("export/tests/instances/reference.json", anchors)
    _read_trial(written("export/tests/grading.json", settings).parents[1], None)


def _upstream_seeds():
    listed = {"path": "instances/one.txt", "sha256": hashlib.sha256(INSTANCE.encode()).hexdigest()}
    yield (
        CONFIGURATION.format(name="bpp-bpplib").encode(),
        json.dumps({"files": [listed]}).encode(),
        b'{"instances": {"one.txt": {"B": 3, "K": 2}}}',
    )


@or_input_error
def read_upstream(configuration, manifest, anchors):
    hidden = written("hidden/bpp-bpplib/one.txt", INSTANCE.encode()).parents[1]
    written("TCSExam/assets/data/bpplib/judging-files.json", manifest)
    written("TCSExam/tasks/solver/offline/bpp-bpplib/tests/reference.json", anchors)
    _read_trial(written(f"{_UPSTREAM_TASK}/task.toml", configuration).parent, hidden)


def reward_witness(content):
    tests = written("trial/tests/grading.json", b'{"task":"capset-d7"}').parent
    app, logs = written("trial/app/witness.txt", content).parent, scratch_folder() / "trial/logs"
    result = harbor_reward(tests, app, out=logs, budget=BUDGET)
    assert json.loads((logs / "reward.json").read_text())["reward"] == result.reward >= 0
    return accepted(result.verdict)


@functools.cache
def _judges():
    answer = {"task": "bpp-bpplib", "instance_text": INSTANCE, "baseline": 3}
    witness = {"task": "capset-d7", "score": "baseline_score"}
    return [scorer_for(options | {"budget": BUDGET}) for options in (answer, witness)]


def score_reply(content):
    outcomes = [judge.of_reply(content.decode(errors="surrogateescape")) for judge in _judges()]
    for outcome in outcomes:
        assert 0 <= outcome.score <= (2 if outcome.status == "ok" else 0), outcome
        (outcome.feedback + outcome.submission).encode()
    return any(outcome.status == "ok" for outcome in outcomes)


TARGETS = [
    Target("harbor-export", _export_seeds, read_export),
    Target("harbor-upstream", _upstream_seeds, read_upstream),
    Target("harbor-witness", lambda: zip([_CAP, b"[[[0,0,0,0,0,0,1]], [[1]]]"]), reward_witness),
    Target("scored-reply", lambda: zip([b"```\n%b```" % _CAP, BEST_ANSWER.encode()]), score_reply),
]
