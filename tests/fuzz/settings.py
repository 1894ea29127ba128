"""The caller's own files, whose every fault is an InputError."""

import bz2
import contextlib
import functools
import gzip
import json
import lzma

from tcsexam_fast import check, check_batch, score, solver_score, tasks
from tcsexam_fast._base import files
from tcsexam_fast._base.json import compact, indented
from tcsexam_fast._catalogue.find import find_task
from tcsexam_fast._catalogue.task import BUNDLED
from tcsexam_fast._solver.anchors import anchors_of, read_entries
from tcsexam_fast._verify.answers.task import find_solver_task
from tests.fuzz.scratch import scratch_folder, written
from tests.fuzz.target import BUDGET, Target, accepted, or_input_error


def _as_json(*documents):
    return tuple(json.dumps(each, indent=1).encode() for each in documents)


def _anchor_seeds():
    yield _as_json({"instances": {"a": {"B": 1, "K": "1.0"}, "b": {"B": None, "exclude": True}}})
    yield _as_json({"B": {"a": 0, "b": 1.0}, "K": {"a": 1}})


@or_input_error
def read_anchors(content):
    path = written("reference.json", content)
    for task in map(find_solver_task, ("bpp-bpplib", "qbf-qbfeval")):
        for key, entry in read_entries(task, path).items():
            anchors_of(task, entry, repr(key))


def _record_seeds():
    floors = {"reference_id": "r", "sigma_floor_relative": 0.02, "sigma_floor_absolute": 1e-9}
    for kind in ("objective", "solve"):
        entry = {"direction": "min", "kind": kind, "reference_values": {"a": [0, 1], "b": [1, 1]}}
        records = [
            {"instance": "a", "status": "ok", "A": 1, "solved": True},
            {"instance": "b", "status": "timeout"},
        ]
        yield _as_json(floors | {"tasks": {"t": entry}}, records)


@or_input_error
def score_records(reference, records):
    solver_score(
        task="t",
        reference=written("fixed.json", reference),
        records=written("records.json", records),
        out=scratch_folder() / "out.json",
    )


def _attempt_seeds():
    tracks = ("theorem", "solver", "construction", "open")
    suite = {"suite": "s", "tasks": [{"id": f"a-{each}", "track": each} for each in tracks]}
    suite["tasks"][0]["folder"] = "a-theorem"
    cohort = {"suite": "s", "solver_reference_id": "r", "models": {"m": {"attempts_per_task": 2}}}
    rows = [
        "model,track,item,attempt,Adoption Status,score_status,score,score_type,solver_protocol"
    ]
    rows += [
        f'm,{each},a-{each},{attempt},selected,valid,"1",fixed_reference_relative,offline'
        for each in tracks
        for attempt in (1, 2)
    ]
    for delimiter in ",;\t":
        yield (
            *_as_json(suite, cohort),
            "\r\n".join(["title", *rows]).replace(",", delimiter).encode(),
        )


@or_input_error
def score_attempts(suite, cohort, attempts):
    result = score(
        suite=written("suite.json", suite),
        cohort=written("cohort.json", cohort),
        attempts=written("attempts.csv", attempts),
        out=scratch_folder() / "out.json",
    )
    assert "Infinity" not in indented(result.models) and "NaN" not in indented(result.models)


def _task_seeds():
    for name in ("glasscut-roadef2018", "qbf-qbfeval", "vc-pace2019", "tsp-tsplib", "tw-heuristic"):
        yield (BUNDLED / name / "task.toml").read_bytes(), b""
    for name in ("tsp-gap", "ramsey-r46", "mols-n10", "spherical-code-d3-n50", "cage-girth"):
        witness = b"Dhc" if name == "cage-girth" else (BUNDLED / name / "baseline.txt").read_bytes()
        yield (BUNDLED / name / "task.toml").read_bytes(), witness


@or_input_error
def read_task(content, witness):
    folder = written("task/task.toml", content).parent
    tasks(folder)
    if find_task(folder).track == "construction":
        # A wrong bound is the task's fault, so `judge_failed` is in order here.
        check(folder, witness, budget=BUDGET)


def _batch_seeds():
    yield _as_json({"task": "bpp-bpplib", "instance": "instance", "answer": "answer", "id": [1]})
    yield _as_json(
        {"task": "glasscut-roadef2018", "instance": ["instance"] * 3, "answer": ["answer"]}
    )
    yield _as_json(
        {"task": "vc-pace2019", "instance": "graph", "answer": "cover", "params": {"K": 1}}
    )
    yield _as_json({"task": "ramsey", "answer": [[0, 1], [1, 2]], "params": {"s": 3, "t": "3"}})
    yield _as_json({"task": "kissing", "answer": {"points": [[1, 0], [0.0, "1"]]}, "id": "a"})


@functools.cache
def _batch_folder():
    files = {"instance": b"1 5 5", "answer": b"1 1", "graph": b"p td 2 1\n1 2\n"}
    for name, content in (files | {"cover": b"s vc 2 1\n1\n"}).items():
        path = written(f"batch/{name}", content)
    return path.parent


def answer_request(line):
    """A line that could name a file outside the scratch folder is not run."""
    if b"/" in line or b"\\u002" in line:
        return False
    with contextlib.chdir(_batch_folder()):
        replies = list(check_batch([line], budget=BUDGET, threads=1))
    compact(replies)
    for _, verdict in replies:
        if verdict.status == "judge_failed":
            assert verdict.reason.startswith(("bad request", "broken instance")), verdict
        else:
            return accepted(verdict)
    return False


def _packed_seeds():
    content = "1 2 3\r" * 30
    packers = (functools.partial(gzip.compress, mtime=0), bz2.compress, bytes)
    for pack in (*packers, functools.partial(lzma.compress, preset=0)):
        yield from ((pack(content.encode(each)),) for each in ("utf-8-sig", "utf-16"))


@or_input_error
def unpack(content):
    files.read_string(content, "file", max_bytes=1 << 16)


TARGETS = [
    Target("anchors", _anchor_seeds, read_anchors),
    Target("records", _record_seeds, score_records),
    Target("attempts", _attempt_seeds, score_attempts),
    Target("task", _task_seeds, read_task),
    Target("batch", _batch_seeds, answer_request),
    Target("compression", _packed_seeds, unpack),
]
