"""Draws only the figures that have changed since the last report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from foldproof.report.document import Figure
from foldproof.report.figures.charts import Chart
from foldproof.report.output.files import write_file


@dataclass(frozen=True)
class Picture:
    svg: bytes
    png: bytes


def pictures(
    figures: list[Figure], stamp: str, folder: Path, map: Callable[..., Iterable] = map
) -> dict[str, Picture]:
    """Each figure's picture by its id. `folder` is left holding these pictures alone."""
    code = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    drawer = blake2b(code + version("matplotlib").encode()).digest()
    files = {}
    for figure in figures:
        key = blake2b(ascii((figure.chart, stamp)).encode(), key=drawer, digest_size=16).hexdigest()
        files[figure.id] = (folder / f"{key}.svg", folder / f"{key}.png")
    due = [figure for figure in figures if not all(file.exists() for file in files[figure.id])]
    drawn = map(_draw, [(figure.chart, stamp) for figure in due]) if due else ()
    for figure, contents in zip(due, drawn, strict=True):
        for file, content in zip(files[figure.id], contents, strict=True):
            write_file(file, content)
    for stale in set(folder.glob("*")).difference(*files.values()):
        stale.unlink()
    return {name: Picture(svg.read_bytes(), png.read_bytes()) for name, (svg, png) in files.items()}


def _draw(job: tuple[Chart, str]) -> tuple[bytes, bytes]:
    from foldproof.report.figures.drawing import draw

    return draw(*job)
