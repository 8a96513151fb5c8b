"""Turns a chart into an SVG and a PNG."""

import re
import warnings
from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

from foldproof.report.figures import charts, diagrams, plots
from foldproof.report.figures.canvas import STYLE

DPI = 300
DRAWERS: dict[type, Callable[[Any], Figure]] = {
    charts.Curves: plots.curves,
    charts.Matrices: plots.matrices,
    charts.Intervals: plots.intervals,
    charts.Bars: plots.bars,
    charts.Swarms: plots.swarms,
    charts.Flow: diagrams.flow,
    charts.Splits: diagrams.splits,
}
# For the scripts that matplotlib's own font lacks.
WIDE_FONTS = ("Noto Sans CJK JP", "Droid Sans Fallback", "Arial Unicode MS", "Microsoft YaHei")
FIRST_WIDE_CHARACTER = "\u2e80"


def draw(chart: charts.Chart, stamp: str) -> tuple[bytes, bytes]:
    # A user's own matplotlib settings must not reach the figures.
    style: list[Any] = ["default", STYLE]
    if max(repr(chart)) >= FIRST_WIDE_CHARACTER:
        installed = {font.name for font in fontManager.ttflist}
        fonts = ["sans-serif", *(name for name in WIDE_FONTS if name in installed)]
        style.append({"font.family": fonts, "axes.titleweight": "normal"})
    with matplotlib.style.context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure = DRAWERS[type(chart)](chart)
        if stamp:
            top = 1 - 0.02 / figure.get_figheight()
            figure.text(0.995, top, stamp, ha="right", va="top", size=6.5, color="#a32014")
        return _svg(figure), _png(figure)


def _svg(figure: Figure) -> bytes:
    file = BytesIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(file, format="svg", dpi=150, metadata=metadata)
    # Two decimals of a point are finer than any printer, and halve the size of a curve.
    return re.sub(
        rb' d="M [^"]*"',
        lambda path: re.sub(rb"(\.\d\d)\d+", rb"\1", path[0]).replace(b"\n", b""),
        file.getvalue(),
    )


def _png(figure: Figure) -> bytes:
    figure.set_dpi(DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    file = BytesIO()
    image.convert("RGB").save(file, "PNG", dpi=(DPI, DPI), compress_level=3)
    return file.getvalue()
