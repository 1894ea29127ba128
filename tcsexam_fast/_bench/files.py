"""Generated instances and circuits, written to files."""

from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._solver.generating import instance_maker
from tcsexam_fast._tasks.generating.circuit_families import FAMILIES
from tcsexam_fast._verify.answers.task import SolverTask

Paths = tuple[Path, ...]


def write_solved(task: SolverTask, folder: Path, size: int | None = None) -> tuple[Paths, Paths]:
    """The files of an instance, by default of the task's large size, and of a valid answer."""
    size = size or (task.generator and task.generator.large_size) or None
    made = instance_maker(task, 0, size, "easy")(0)
    if made.answer is None:
        raise InputError(f"the generator of {task.id} gives no answer to check")
    contents = made.files + made.answer
    paths = tuple(folder / f"{task.id}-{size}-{number}" for number in range(len(contents)))
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    return paths[: len(made.files)], paths[len(made.files) :]


def write_equivalent(design: str, num_gates: int, folder: Path) -> tuple[Path, Path]:
    """One design twice, with other forms of its XORs, choices and carries."""
    [family] = (family for family in FAMILIES if family.design.__name__ == design)
    paths = folder / f"wasteful-{num_gates}.aig", folder / f"lean-{num_gates}.aig"
    for path, wasteful in zip(paths, (True, False), strict=True):
        num_inputs = round(family.inputs_for(num_gates))
        builder, outputs = family.build(num_inputs, b"scaling", wasteful=wasteful)
        path.write_bytes(builder.aiger(outputs))
    return paths
