"""Draws docs/performance.svg from the ratios that the benchmarks saved, and prints their table.

Runs of single benchmark files add up: the last measurement of each case counts.
"""

import argparse
import json
import math
import statistics
from dataclasses import dataclass
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WIDTH, PLOT_LEFT, PLOT_RIGHT, MEAN_RIGHT = 860, 320, 770, 844
TOP, ROW_HEIGHT, FOOT = 70, 40, 56
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 16px; font-weight: 600 }
.note { font-size: 12px; fill: #59636e }
.figure { font-weight: 600; text-anchor: end }
.grid { stroke: #d8dee4 }
.level { stroke: #59636e }
.mean { stroke: #1f2328; stroke-width: 2.5 }
circle { fill: #0969da; fill-opacity: 0.45 }
"""


@dataclass(frozen=True)
class Ratio:
    job: str
    peer: str
    case: str
    speed_up: float
    of_ceiling: float | None
    host: str


Row = list[Ratio]


def read_rows(path: Path) -> list[Row]:
    """The cases of each job and peer, from the highest mean down."""
    rows: dict[tuple[str, str], dict[str, Ratio]] = {}
    for line in path.read_text().splitlines():
        ratio = Ratio(**json.loads(line))
        rows.setdefault((ratio.job, ratio.peer), {})[ratio.case] = ratio
    return sorted((list(cases.values()) for cases in rows.values()), key=mean, reverse=True)


def mean(row: Row) -> float:
    return statistics.geometric_mean(ratio.speed_up for ratio in row)


def figure(number: float) -> str:
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


def table(rows: list[Row]) -> str:
    lines = ["| Job | Peer | Cases | Speed-up | Lowest | Of the ceiling, median |"]
    lines.append("|---|---|--:|--:|---|--:|")
    for row in rows:
        lowest = min(row, key=lambda ratio: ratio.speed_up)
        shares = [ratio.of_ceiling for ratio in row if ratio.of_ceiling is not None]
        cells = [lowest.job, lowest.peer, str(len(row)), figure(mean(row))]
        cells.append(f"{figure(lowest.speed_up)} ({lowest.case})" if len(row) > 1 else "-")
        cells.append(f"{statistics.median(shares):.1%}" if shares else "-")
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def chart(rows: list[Row]) -> str:
    ratios = [ratio for row in rows for ratio in row]
    logs = [0.0, *(math.log10(ratio.speed_up) for ratio in ratios)]
    low, high = min(logs) - 0.1, max(logs) + 0.1
    bottom = TOP + ROW_HEIGHT * len(rows)

    def x_of(speed_up: float) -> float:
        share = (math.log10(speed_up) - low) / (high - low)
        return round(PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT), 1)

    def text(kind: str, x: float, y: float, words: str, more: str = "") -> str:
        return f'<text class="{kind}" x="{x}" y="{y}"{more}>{escape(words)}</text>'

    def upright(kind: str, x: float, start: float, end: float) -> str:
        return f'<path class="{kind}" d="M{x} {start}V{end}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + FOOT}" '
        f'width="{WIDTH}" role="img">',
        f"<title>Speed-up over each peer</title><style>{STYLE}</style>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        text("title", 16, 28, "Speed-up over each peer"),
        text("note", 16, 48, "A dot for each case; the bar and the figure are the geometric mean."),
    ]
    for power in range(math.ceil(low), math.floor(high) + 1):
        x = x_of(10**power)
        label = f"{10**power:,g}" if power else "1 (the peer)"
        parts.append(upright("grid" if power else "level", x, TOP, bottom))
        parts.append(text("note", x, bottom + 18, label, ' text-anchor="middle"'))
    for number, row in enumerate(rows):
        y = TOP + ROW_HEIGHT * number + ROW_HEIGHT // 2
        parts.append(text("job", 16, y - 3, row[0].job))
        parts.append(text("note", 16, y + 12, f"beside {row[0].peer}"))
        for ratio in sorted(row, key=lambda ratio: ratio.case):
            tip = f"<title>{escape(ratio.case)}: {figure(ratio.speed_up)}</title>"
            parts.append(f'<circle cx="{x_of(ratio.speed_up)}" cy="{y}" r="4.5">{tip}</circle>')
        parts.append(upright("mean", x_of(mean(row)), y - 11, y + 11))
        parts.append(text("figure", MEAN_RIGHT, y + 4, f"{figure(mean(row))}\u00d7"))
    parts.append(text("note", 16, bottom + 42, "; ".join(sorted({each.host for each in ratios}))))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratios", type=Path, default=ROOT / ".benchmarks" / "ratios.jsonl")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "performance.svg")
    arguments = parser.parse_args()
    if not arguments.ratios.is_file() or not (rows := read_rows(arguments.ratios)):
        parser.error(f"no ratios in {arguments.ratios}; `make bench` saves them")
    arguments.out.write_text(chart(rows), encoding="utf-8")
    print(table(rows))


if __name__ == "__main__":
    main()
