"""The part of a statement that follows from task.toml, so that the two cannot disagree."""

from .task import Anchors, Cell, Scoring


def scoring_section(scoring: Scoring) -> str:
    better = "Larger" if scoring.direction == "max" else "Smaller"
    reward = "t" if scoring.curve == "linear" else "t^3"
    floor = f", rounded down to {scoring.decimals} decimals" if scoring.decimals is not None else ""
    lines = [
        "## Reward",
        "",
        f"{better} values are better. With t = max(0, (value - baseline) / (record - baseline)),",
        f"the reward is {reward}{floor}. It has no cap.",
    ]
    lines += [f"Above {name} = {most} the reward is 0." for name, most in scoring.at_most.items()]
    if scoring.cells and scoring.baseline is not None:
        lines.append("The first row gives the reward, and the others only the milestone.")
    elif scoring.cells:
        lines.append("The best row that the object fits counts.")
    lines += ["", "| For | Baseline | Record | Proven bound | Source |", "|---|--:|--:|--:|---|"]
    if scoring.baseline is not None:
        lines.append(_row("all", scoring))
    lines += [_row(cell_label(cell), cell) for cell in scoring.cells]
    return "\n".join(lines) + "\n"


def cell_label(cell: Cell) -> str:
    parts = [f"{name} = {number}" for name, number in cell.where.items()]
    parts += [f"{name} >= {number}" for name, number in cell.at_least.items()]
    return ", ".join(parts)


def _row(label: str, anchors: Anchors) -> str:
    numbers = (anchors.baseline, anchors.record, anchors.bound)
    cells = [label, *("" if number is None else str(number) for number in numbers), anchors.source]
    return f"| {' | '.join(cells)} |"
