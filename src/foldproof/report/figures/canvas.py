"""The look that all figures share, and a layout in inches that needs no measuring pass."""

from collections.abc import Sequence
from math import ceil
from textwrap import fill
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from foldproof.report.wording import printable

WIDTH = 6.7
INK, GREY, PALE = "#1d232a", "#6b7480", "#d9dde2"
# Okabe and Ito's colours, with wine for their yellow, which is lost on white paper.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#882255")
DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2)), (0, (8, 1.5)))
MARKERS = "osD^vP<"
# Inches for a character, and for a line, of ordinary labels.
CHARACTER, LINE = 0.062, 0.135
STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.labelcolor": INK,
    "text.color": INK,
    "text.parse_math": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.2,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "foldproof",
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}


def look(index: int) -> dict[str, Any]:
    """Colour, dash and marker all differ, so that colour is never the only cue."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "linestyle": DASHES[index % len(DASHES)],
        "marker": MARKERS[index % len(MARKERS)],
    }


def clip(label: str, most: int) -> str:
    """One line, cut in the middle: long names tend to differ at their ends."""
    label = " ".join(printable(label).split())
    if len(label) <= most:
        return label
    return label[: most - most // 3 - 1] + "…" + label[-(most // 3) :]


def wrap(text: str, width: int, lines: int = 4) -> str:
    return "\n".join(
        fill(part, width, max_lines=lines) for part in printable(text).split("\n")[:lines]
    )


def margin(labels: Sequence[str]) -> float:
    return 0.16 + CHARACTER * max(map(len, labels), default=0)


def grid(
    titles: Sequence[str],
    columns: int,
    *,
    left: float,
    bottom: float,
    height: float | None = None,
    gap: float | None = None,
    largest: float | None = None,
    legend: Sequence[tuple[str, Artist]] = (),
) -> tuple[Figure, list[Axes]]:
    """Titled panels, square and at most `largest` unless `height` is given.

    `gap` parts columns that share their row labels.
    """
    rows, gap = ceil(len(titles) / columns), left + 0.1 if gap is None else gap
    width = (WIDTH - left - 0.18 - gap * (columns - 1)) / columns
    if height is None:
        width = height = min(width, largest or (2.9 if rows == 1 else 2.2))
    start = (WIDTH + left - 0.18 - columns * width - gap * (columns - 1)) / 2
    names = [clip(name, 40) for name, _ in legend]
    across = max(1, min(len(names), int(WIDTH / (margin(names) + 0.45))))
    above = 0.14 + 0.17 * ceil(len(names) / across)
    room = int((width + 0.2) / 0.072)
    titles = [wrap(clip(title, 2 * room), room, lines=3) for title in titles]
    headroom = 0.08 + 0.05 * any(titles) + LINE * max(len(title.splitlines()) for title in titles)
    total = above + rows * (headroom + height + bottom)
    figure = Figure(figsize=(WIDTH, total))
    panels = []
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        x = start + column * (width + gap)
        y = (rows - 1 - row) * (headroom + height + bottom) + bottom
        axes = figure.add_axes((x / WIDTH, y / total, width / WIDTH, height / total))
        axes.set_title(title)
        axes.xaxis.set_major_locator(MaxNLocator(6 if width > 1.6 else 3, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        # Left to itself, an axis measures every tick to place its label, at each drawing.
        axes.xaxis.set_label_coords(0.5, -0.22 / height)
        axes.yaxis.set_label_coords(-0.36 / width, 0.5)
        panels.append(axes)
    if legend:
        figure.legend(
            [handle for _, handle in legend],
            names,
            loc="upper center",
            bbox_to_anchor=(0.5, 1 - 0.1 / total),
            ncols=across,
            handlelength=2.8,
            columnspacing=1.4,
        )
    return figure, panels


def name_rows(axes: Axes, labels: Sequence[str], rows: int) -> None:
    """Labels rows 0, 1, ... from the top. Plain text is far cheaper than ticks."""
    axes.set_yticks([])
    axes.set_ylim(rows - 0.4, -0.6)
    place = axes.get_yaxis_transform()
    for row, label in enumerate(labels):
        axes.text(-0.025, row, label, transform=place, ha="right", va="center", size=7)
