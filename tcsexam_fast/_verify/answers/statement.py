"""The part of a statement that follows from task.toml, so that the two cannot disagree."""

from pathlib import PurePath

from .invocation import TIME_LIMIT_VARIABLE, answers_on_stdout, deadlines, invocation
from .task import SOURCES, SolverTask


def running_section(task: SolverTask, limit_s: float) -> str:
    points = {
        "Instance": _instance(task),
        "Build": _build(task),
        "Command": _command(task, limit_s),
        "Time": _time(task, limit_s),
        "Ending": _ending(task),
        "Limits": (
            f"{task.run.cores} core(s), {task.run.memory_mb} MB of memory, "
            f"{task.run.output_mb} MB of output, {task.run.processes} processes, no network."
        ),
    }
    if task.build.promises:
        tools = ", ".join(f"`{tool}`" for tool in task.build.promises)
        points["Tools"] = f"A build and a solver may use {tools}."
    if task.generator:
        rules = task.generator
        sizes = ", ".join(map(str, sorted(set(rules.sizes_for("hard")))))
        points["Generator"] = f"`--size` is {rules.size_means} (default {sizes})."
    return "## Running\n\n" + "".join(f"- **{name}.** {text}\n" for name, text in points.items())


def _instance(task: SolverTask) -> str:
    first, *others = (f"`{pattern.format(name='NAME')}`" for pattern in task.instance.files)
    beside = f", which names it, with {' and '.join(others)} beside it" if others else ""
    return f"{first}{beside}. Its key in references is `{task.instance.key.format(name='NAME')}`."


def _build(task: SolverTask) -> str:
    line = {
        "build.sh": "bash build.sh",
        "make": "make -j4",
        "command": " ".join(task.build.command).replace(SOURCES, "*.cpp *.cc"),
    }[task.build.method]
    return (
        f"`{line}` runs in the submitted folder, at `/app`, and must leave an executable "
        f"`solver` there within {task.build.limit_s:g} s."
    )


def _command(task: SolverTask, limit_s: float) -> str:
    first = task.time.passes[0]
    call = invocation(task, "NAME", first, limit_s * first.scale, PurePath("IN"), PurePath("OUT"))
    words = [f"{name}={value}" for name, value in call.environment.items()]
    words += ["./solver", *call.arguments]
    if task.run.stdin:
        words += ["<", f"IN/{task.instance.files[0].format(name='NAME')}"]
    place = "standard output" if answers_on_stdout(task) else f"`OUT/{call.answer_files[0]}`"
    return f"`{' '.join(words)}`. The answer is read from {place}."


def _time(task: SolverTask, limit_s: float) -> str:
    rules = task.time
    if rules.pool:
        return (
            f"One pool of {limit_s:g} s times the number of instances, spent in key order. "
            f"`{TIME_LIMIT_VARIABLE}` holds all that is left of it; the run that empties it is "
            "killed, and later instances fail."
        )
    if len(rules.passes) > 1:
        runs = (f"{limit_s * each.scale:g} s (weight {each.weight})" for each in rules.passes)
        return (
            f"Each instance is run for {', then for '.join(runs)}, and the values are averaged by "
            "weight. The baseline's value stands in for a failed run, unless all fail."
        )
    term_s, kill_s = deadlines(task, limit_s)
    if term_s is None:
        return f"{limit_s:g} s of wall clock an instance, then SIGKILL."
    return (
        f"{limit_s:g} s of wall clock an instance. "
        f"SIGTERM comes at {term_s:g} s and SIGKILL at {kill_s:g} s."
    )


def _ending(task: SolverTask) -> str:
    late = "still counts" if task.time.counts_after_kill else "does not count"
    codes = task.run.exit_codes
    exit_rule = "is ignored" if codes == "any" else f"must be {' or '.join(map(str, codes))}"
    return f"An answer {late} if the run was stopped for time. The exit code {exit_rule}."
