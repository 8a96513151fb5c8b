"""Draws the statistical charts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from foldproof.report.figures.canvas import (
    COLOURS,
    GREY,
    INK,
    PALE,
    clip,
    grid,
    look,
    margin,
    name_rows,
)
from foldproof.report.figures.charts import Bars, Curves, Intervals, Matrices, Series, Swarms

LOW_TO_HIGH = LinearSegmentedColormap.from_list("", [COLOURS[0], "#c9c9c9", COLOURS[1]])
# Above this many classes, a count no longer fits in a cell.
MOST_NUMBERED_CLASSES = 16


def _columns(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def curves(chart: Curves) -> Figure:
    everything = [series for panel in chart.panels for series in panel.series]
    marked = any(series.style in ("marked", "points") for series in everything)
    looks: dict[str, Any] = {name: look(index) for index, name in enumerate(chart.legend)}
    guides = dict.fromkeys(series.name for series in everything if series.style == "guide")
    for index, name in enumerate(guides):
        looks[name] = look(index) | {"color": GREY, "marker": "", "linewidth": 0.8}
    handles: list[tuple[str, Artist]] = [
        (name, Line2D([], [], **style | ({} if marked else {"marker": ""})))
        for name, style in looks.items()
    ]
    figure, panels = grid(
        [panel.title for panel in chart.panels],
        _columns(len(chart.panels)),
        left=0.52,
        bottom=0.44,
        height=None if chart.panels[0].x_range else 2.1,
        legend=handles if len(handles) > 1 else (),
    )
    for axes, panel in zip(panels, chart.panels, strict=True):
        for series in panel.series:
            _series(axes, series, looks[series.name], alone=len(chart.legend) == 1)
        if panel.x_ticks:
            axes.set_xticks(range(len(panel.x_ticks)), [clip(t, 10) for t in panel.x_ticks])
        for limits, apply in ((panel.x_range, axes.set_xlim), (panel.y_range, axes.set_ylim)):
            if limits and limits[1] > limits[0]:
                room = 0.02 * (limits[1] - limits[0])
                apply(limits[0] - room, limits[1] + room)
        if panel.diagonal:
            axes.plot([0, 1], [0, 1], color=PALE, lw=0.9, zorder=0, transform=axes.transAxes)
        axes.set_xlabel(clip(panel.x_label, 40))
        axes.set_ylabel(clip(panel.y_label, 40))
    return figure


def _series(axes: Axes, series: Series, style: Any, alone: bool) -> None:
    colour = style["color"]
    if series.style == "points":
        axes.plot(series.x, series.y, **style | {"linestyle": "", "markersize": 2.6})
        if series.low and alone:
            axes.vlines(series.x, series.low, series.high, color=colour, lw=0.6)
        return
    axes.plot(series.x, series.y, **style | ({} if series.style == "marked" else {"marker": ""}))
    if series.low:
        axes.fill_between(series.x, series.low, series.high, color=colour, alpha=0.13, lw=0)


def matrices(chart: Matrices) -> Figure:
    size = len(chart.classes)
    names = keys = [clip(name, 22) for name in chart.classes]
    if size * max(map(len, names)) > 21:
        keys = [str(index) for index in range(1, size + 1)]
        names = [f"{name}  {key}" for name, key in zip(names, keys, strict=True)]
    columns = min(len(chart.panels), 3 if size <= 7 else 2 if size <= 10 else 1)
    figure, panels = grid(
        list(chart.panels),
        columns,
        left=margin(names),
        bottom=0.4,
        gap=0.16,
        largest=max(1.6, 0.35 * size),
    )
    edges = np.arange(size + 1) - 0.5
    for index, (axes, values) in enumerate(zip(panels, chart.panels.values(), strict=True)):
        counts = np.array(values, dtype=float)
        # Shaded by the counts on show alone, so that a shade gives no withheld count away.
        shares = np.nan_to_num(counts / np.maximum(np.nansum(counts, axis=1, keepdims=True), 1))
        axes.pcolormesh(edges, edges, shares, cmap=colormaps["Blues"], vmin=0, vmax=1.15)
        name_rows(axes, names if index % columns == 0 else [], size)
        axes.set(xticks=[], xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5), frame_on=False)
        below = axes.get_xaxis_transform()
        for column, key in enumerate(keys):
            axes.text(column, -0.03, key, transform=below, ha="center", va="top", size=7)
        axes.set_xlabel("Predicted class")
        if size > MOST_NUMBERED_CLASSES:
            continue
        room = 72 * axes.get_position().width * figure.get_figwidth() / size
        font = min(8, 1.45 * room / len(f"{np.nanmax(counts, initial=1):.0f}"))
        for (row, column), value in np.ndenumerate(counts):
            if value != 0:
                text = "*" if np.isnan(value) else f"{value:.0f}"
                colour = "white" if shares[row, column] > 0.65 else INK
                axes.text(column, row, text, ha="center", va="center", size=font, color=colour)
    return figure


def intervals(chart: Intervals) -> Figure:
    names = list(dict.fromkeys(name for panel in chart.panels.values() for name in panel))
    looks: dict[str, Any] = {
        name: look(index) | {"linestyle": ""} for index, name in enumerate(names)
    }
    labels = [clip(row, 30) for row in chart.rows]
    columns = min(len(chart.panels), 4)
    figure, panels = grid(
        list(chart.panels),
        columns,
        left=margin(labels),
        bottom=0.3,
        height=max(0.7, len(labels) * (0.13 + 0.075 * len(names))),
        gap=0.3,
        legend=[(n, Line2D([], [], **looks[n])) for n in names] if len(names) > 1 else (),
    )
    for index, (axes, panel) in enumerate(zip(panels, chart.panels.values(), strict=True)):
        for name, values in panel.items():
            estimate, low, high = np.array(values, dtype=float).T
            y = np.arange(len(labels)) + 0.7 * ((names.index(name) + 0.5) / len(names) - 0.5)
            axes.hlines(y, low, high, color=looks[name]["color"], lw=1)
            axes.plot(estimate, y, **looks[name])
            if chart.pooled:
                axes.axvline(estimate[-1], color=GREY, lw=0.6, ls=":")
                corners = [low[-1], estimate[-1], high[-1], estimate[-1]]
                axes.fill(corners, y[-1] + np.array([0, 0.3, 0, -0.3]), color=INK, zorder=3)
        axes.grid(axis="x", color=PALE, lw=0.5)
        axes.set_axisbelow(True)
        axes.spines["left"].set_visible(False)
        name_rows(axes, labels if index % columns == 0 else [], len(labels))
    return figure


def _ranked(
    panels: dict[str, Sequence[str]], x_label: str, row: float
) -> tuple[Figure, list[Axes]]:
    """Panels that each name their own rows."""
    columns = min(len(panels), 2)
    labels = [[clip(name, 50 // columns) for name in names] for names in panels.values()]
    most = max(map(len, labels))
    left = margin([label for names in labels for label in names])
    figure, all_axes = grid(list(panels), columns, left=left, bottom=0.44, height=row * most + 0.1)
    for axes, names in zip(all_axes, labels, strict=True):
        name_rows(axes, names, most)
        axes.set_xlabel(x_label)
    return figure, all_axes


def bars(chart: Bars) -> Figure:
    labels = {title: [label for label, _ in rows] for title, rows in chart.panels.items()}
    figure, panels = _ranked(dict(labels), chart.x_label, 0.155)
    for axes, rows in zip(panels, chart.panels.values(), strict=True):
        axes.barh(range(len(rows)), [value for _, value in rows], height=0.68, color=COLOURS[0])
    return figure


def swarms(chart: Swarms) -> Figure:
    labels = {title: [row[0] for row in rows] for title, rows in chart.panels.items()}
    figure, panels = _ranked(dict(labels), "SHAP value", 0.2)
    for axes, rows in zip(panels, chart.panels.values(), strict=True):
        x = np.concatenate([values for _, values, _ in rows])
        y = np.concatenate([i + _heap(np.array(r[1]), np.ptp(x)) for i, r in enumerate(rows)])
        colours = LOW_TO_HIGH(np.nan_to_num(np.concatenate([row[2] for row in rows]), nan=0.5))
        axes.axvline(0, color=PALE, lw=0.7, zorder=0)
        # As pixels, the points hold no participant's values.
        axes.scatter(x, y, c=colours, s=3.5, lw=0, rasterized=True)
        axes.spines["left"].set_visible(False)
    return figure


def _heap(values: np.ndarray, extent: float) -> np.ndarray:
    """Heights that pile near-equal values alternately above and below their row."""
    bins = np.round(80 * values / (extent or 1))
    order = np.argsort(bins, kind="stable")
    depth = np.empty(len(values))
    depth[order] = np.arange(len(values)) - np.searchsorted(bins[order], bins[order])
    return 0.38 * np.ceil(depth / 2) * (-1) ** depth / max(depth.max() / 2, 4)
