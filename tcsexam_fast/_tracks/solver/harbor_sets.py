"""The hidden and the public instances of an exported solver task."""

import secrets
import shutil
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._catalogue.find import task_address
from tcsexam_fast._catalogue.harness import ExportOptions
from tcsexam_fast._solver.generate import generate
from tcsexam_fast._solver.instances import InstanceSet, copy_set, find_instances
from tcsexam_fast._solver.plan import PUBLIC_SEED
from tcsexam_fast._verify.answers.task import SolverTask

HIDDEN_COUNT = 20


def write_hidden(task: SolverTask, target: Path, options: ExportOptions) -> InstanceSet:
    instances, anchors, count, seed = (
        options.instances,
        options.anchors,
        options.count,
        options.seed,
    )
    if instances is not None:
        if count is not None or seed is not None:
            raise InputError("count and seed make instances, and do not go with a folder of them")
        given = find_instances(task, instances, anchors)
        copy_set(task, given, given.members, target)
    elif anchors is not None:
        raise InputError("anchors belong to a folder of instances; name that too")
    elif seed == PUBLIC_SEED:
        raise InputError(f"the seed {PUBLIC_SEED!r} makes the public instances; choose another")
    else:
        generate(
            task_address(task),
            count=HIDDEN_COUNT if count is None else count,
            seed=secrets.token_hex(16) if seed is None else seed,
            size=options.size,
            out=target,
        )
    return find_instances(task, target, None)


def write_public(
    task: SolverTask, target: Path, hidden: InstanceSet, options: ExportOptions
) -> int:
    """Returns their number. None of them is also a hidden one."""
    generated, public, size = target.with_name("generated"), options.public, options.size
    if public is None:
        if task.generator is None:
            raise InputError(f"{task.id} has no generator; name a folder of public instances")
        count = task.generator.count
        generate(task_address(task), count=count, seed=PUBLIC_SEED, size=size, out=generated)
    found = find_instances(task, generated if public is None else public, None)
    taken = {member.digest for member in hidden.members}
    # At a small size, two seeds can give the same instance.
    members = [member for member in found.members if member.digest not in taken]
    if not members or (public is not None and len(members) < len(found.members)):
        shared = next(member.key for member in found.members if member.digest in taken)
        raise InputError(f"the public instance {shared} is also a hidden one")
    copy_set(task, found, members, target)
    if public is None:
        shutil.rmtree(generated)
    return len(members)
