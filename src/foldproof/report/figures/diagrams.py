"""Draws the participant flow and the splits."""

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from foldproof.report.figures.canvas import (
    CHARACTER,
    COLOURS,
    GREY,
    INK,
    LINE,
    PALE,
    WIDTH,
    clip,
    grid,
    margin,
    name_rows,
    wrap,
)
from foldproof.report.figures.charts import Flow, Splits

ROLES = {"Training": "#bcd9ec", "Evaluation": COLOURS[1]}


def flow(chart: Flow) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1), frame_on=False, xticks=[], yticks=[])

    def box(text: str, centre: float, top: float, width: float, fill: str) -> float:
        text = wrap(text, int(width / CHARACTER) - 3, lines=8)
        height = 0.14 + LINE * (text.count("\n") + 1)
        corner = (centre - width / 2, top)
        axes.add_patch(Rectangle(corner, width, height, fc=fill, ec=GREY, lw=0.6))
        axes.text(centre, top + height / 2, text, ha="center", va="center", linespacing=1.3)
        return top + height

    def arrow(x: list[float], y: list[float], head: str) -> None:
        axes.plot(x, y, color=GREY, lw=0.7, marker=head, markevery=[-1], markersize=3.5)

    spine = 1.9 if chart.exclusions else WIDTH / 2
    y = box(chart.stages[0], spine, 0.22, 2.6, "#eaf3f9")
    for exclusion, stage in zip(chart.exclusions, chart.stages[1:], strict=True):
        end = box(exclusion, 4.95, y + 0.02, 3.0, "white")
        arrow([spine, 3.42], [(y + end) / 2] * 2, ">")
        arrow([spine, spine], [y, end], "v")
        y = box(stage, spine, end + 0.03, 2.6, "#eaf3f9")
    bottom = y
    for index, branch in enumerate(chart.branches):
        width = (WIDTH - 0.4) / len(chart.branches)
        centre = 0.2 + width * (index + 0.5)
        arrow([spine, spine, centre, centre], [y, y + 0.15, y + 0.15, y + 0.3], "v")
        bottom = max(bottom, box(branch, centre, y + 0.33, min(width - 0.15, 2.6), "#eaf3f9"))
    axes.set(xlim=(0, WIDTH), ylim=(bottom + 0.08, 0))
    figure.set_size_inches(WIDTH, bottom + 0.08)
    return figure


def splits(chart: Splits) -> Figure:
    labels = [clip(label, 36) for label, _ in chart.bars]
    used = {role for _, segments in chart.bars for role, *_ in segments}
    legend: list[tuple[str, Artist]] = [
        (role, Patch(fc=fill, ec=PALE, lw=0.5)) for role, fill in ROLES.items() if role in used
    ]
    figure, (axes,) = grid(
        [""], 1, left=margin(labels) + 0.1, bottom=0.08, height=0.25 * len(labels), legend=legend
    )
    for row, (_, segments) in enumerate(chart.bars):
        for role, start, width, text in segments:
            axes.add_patch(Rectangle((start, row - 0.38), width, 0.76, fc=ROLES[role], lw=0))
            if width > 0.016 * len(text):
                colour = "white" if role == "Evaluation" else INK
                axes.text(start + width / 2, row, text, ha="center", va="center", color=colour)
    name_rows(axes, labels, len(labels))
    axes.set(xlim=(0, 1), xticks=[], frame_on=False)
    return figure
