"""Scores traces with the tasks of verifiers. `kit.drive` runs this."""

import asyncio
import json
import sys
from pathlib import Path

import verifiers.v1 as vf
from verifiers.v1.errors import TaskError
from verifiers.v1.utils.loaders import taskset_class

sys.path.insert(0, "")
from cliques_v1 import Row


async def scored(task, reply):
    trace = vf.Trace(
        task=vf.TraceTask(type=type(task).__name__, data=task.data),
        agent=vf.AgentInfo(config=vf.AgentConfig()),
        nodes=[vf.MessageNode(message=vf.AssistantMessage(content=reply), sampled=True)],
    )
    error = None
    try:
        await task.score(trace)
    except TaskError as raised:
        error = str(raised)
    return trace.model_dump(mode="json", include={"rewards", "metrics", "info"}) | {"error": error}


async def main(given):
    config = vf.TaskConfig(rewards={"ours": {"fn": "tcsexam_fast.verifiers:reward"}})
    traces = await asyncio.gather(
        *(
            scored(vf.Task(Row(tcsexam=case["options"]), config), case["reply"])
            for case in given["cases"].values()
        )
    )
    first = next(iter(taskset_class("cliques-v1")(vf.TasksetConfig())))
    return {
        "cases": dict(zip(given["cases"], traces, strict=True)),
        "example": await scored(first, given["clique_reply"]),
    }


found = asyncio.run(main(json.loads(Path("given.json").read_text())))
Path("found.json").write_text(json.dumps(found))
