"""Puts a leaderboard's models beside upstream's, and says whether each row is comparable."""

from collections.abc import Iterator
from pathlib import Path

from tcsexam_fast._base.printable import some
from tcsexam_fast._exam.results import REPLACED
from tcsexam_fast._solver.upstream import PUBLISHED_SUITES

from .boards import Board, Entrant
from .published import Table, published_table
from .results import Leaderboard, Publication, Row, Standing


def publication_of(
    board: Board, leaderboard: Leaderboard, upstream: Path | None, seed: int
) -> Publication | None:
    """None without a suite and a checkout of upstream's. `upstream` replaces the exam's own."""
    if (plan := board.plan) is None or plan.suite not in PUBLISHED_SUITES:
        return None
    checkout = upstream or next((run.checkout for run in board.runs if run.checkout), None)
    if checkout is None:
        return None
    table = published_table(checkout, plan.suite, plan.solver_reference_id, seed)
    entrants = {entrant.name: entrant for entrant in board.entrants}
    rows = (
        _row(entrants[each.name], each, leaderboard.metric == "index", table)
        for each in leaderboard.standings
    )
    return Publication(
        board.title, table.source if table else None, table.models if table else (), tuple(rows)
    )


def _row(entrant: Entrant, standing: Standing, is_index: bool, table: Table | None) -> Row:
    plan = entrant.run.plan
    assert plan is not None
    adopted = [graded for graded in entrant.gradings if graded.is_adopted]
    trials = [graded.trial for graded in adopted if graded.trial]
    images = ((graded.task, graded.stored.setup.image) for graded in adopted)
    reasons = tuple(dict.fromkeys(_reasons(entrant, standing, table)))
    return Row(
        name=standing.name,
        run=standing.run,
        index=standing.score if is_index else None,
        interval=standing.interval if is_index else None,
        is_comparable=not reasons,
        reasons=reasons,
        upstream_commit=plan.upstream_commit,
        images={task: image.digest for task, image in images if image},
        reference_id=plan.solver_reference_id,
        protocol=plan.solver_protocol,
        models=tuple(sorted({trial.model for trial in trials if trial.model})),
        agents=tuple(sorted({f"{t.agent} {t.agent_version}".strip() for t in trials})),
    )


def _reasons(entrant: Entrant, standing: Standing, table: Table | None) -> Iterator[str]:
    plan, exam, review = entrant.run.plan, entrant.run.exam, entrant.run.review
    assert plan and exam and review
    if standing.status != "complete":
        tasks = {issue.partition(":")[0] for issue in standing.issues}
        yield f"the result is {standing.status}, at {len(tasks)} task(s)"
    yield from standing.unofficial
    adopted = {str(graded.stored.label): graded for graded in entrant.gradings if graded.is_adopted}
    yield from {REPLACED} & exam.unofficial.keys()
    setups = {g.task: g.stored.setup for g in adopted.values() if g.stored.setup.track == "solver"}
    if on_host := sorted(task for task, setup in setups.items() if setup.image is None):
        yield f"solvers did not run in their task's image: {some(on_host)}"
    if mounted := sorted(task for task, setup in setups.items() if setup.mounts):
        yield f"solvers had mounted folders: {some(mounted)}"
    if others := sorted(task for task, setup in setups.items() if setup.solver_python):
        yield f"solvers ran on a Python that was chosen for them: {some(others)}"
    waiting = [case for case in review.awaiting if case.attempt in adopted]
    if count := sum(any(flag.kind != "near_limit" for flag in case.flags) for case in waiting):
        yield f"{count} flagged attempt(s) await review"
    if plan.upstream_commit is None:
        yield "upstream's commit is unknown: the exam had no checkout made with git"
    elif plan.upstream_commit.endswith("-dirty"):
        yield "files of upstream's checkout were changed"
    if table is None:
        yield "there is no published table to compare with; pass --upstream with a checkout"
        return
    if table.protocols - {plan.solver_protocol}:
        theirs = some(sorted(table.protocols))
        yield f"the protocol is {plan.solver_protocol}, and that of the table {theirs}"
    if table.reference_ids - {plan.solver_reference_id}:
        yield (
            f"the fixed reference is {plan.solver_reference_id}, "
            f"and that of the table {some(sorted(table.reference_ids))}"
        )
