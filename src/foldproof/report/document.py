"""What a page says, apart from how any format shows it. Every string here is plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from foldproof.report.figures.charts import Chart

Tone = Literal["", "good", "warn", "bad", "quiet"]


@dataclass(frozen=True)
class Cell:
    text: str
    # A second, smaller line, such as an interval.
    detail: str = ""
    tone: Tone = ""
    # Ids of the tables, figures or sections to link to. Those that a document lacks are left out.
    see: tuple[str, ...] = ()
    # Estimate, low and high, unrounded, for the CSV.
    interval: tuple[float, float, float] | None = None
    # A bar across the cell: each segment's style and its share of the width.
    bar: tuple[tuple[str, float], ...] = ()


# A row's cells, or a heading for the rows below it.
Row = Sequence[Cell | str] | str


@dataclass
class Paragraph:
    text: str
    # Opening words, in bold.
    lead: str = ""
    see: tuple[str, ...] = ()
    # A paragraph with a tone is set apart.
    tone: Tone = ""
    # Labelled lines below the text.
    details: tuple[tuple[str, str], ...] = ()


@dataclass
class Code:
    text: str


@dataclass
class Table:
    id: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    # How many leading columns hold words. The rest hold numbers.
    words: int = 1
    # Relative column widths, for tables of prose.
    widths: tuple[int, ...] = ()
    supplementary: bool = False

    def __post_init__(self) -> None:
        # A heading with nothing under it is left out.
        self.rows = [
            row
            for row, after in pairwise([*self.rows, ""])
            if not (isinstance(row, str) and isinstance(after, str))
        ]

    @property
    def short(self) -> bool:
        """Short enough to keep on one page without leaving much of another blank."""
        return len(self.rows) <= 10 and not self.widths

    @property
    def wide(self) -> bool:
        return len(self.header) > 7

    def beside(self, cell: Cell) -> bool:
        """Whether there is room for the cell's interval on its estimate's line."""
        return len(self.header) <= 4 and bool(cell.interval and cell.detail)

    def body(self) -> list[list[Cell] | str]:
        return [
            row if isinstance(row, str) else [Cell(c) if isinstance(c, str) else c for c in row]
            for row in self.rows
        ]


@dataclass
class Figure:
    id: str
    caption: str
    chart: Chart
    note: str = ""
    supplementary: bool = False


@dataclass
class Heading:
    id: str
    title: str


Block = Paragraph | Code | Table | Figure | Heading


@dataclass
class Section:
    id: str
    title: str
    blocks: list[Block]
    appendix: bool = False


@dataclass
class Document:
    kind: str
    title: str
    byline: str
    stamp: str
    sections: list[Section]
    # Whether tables and figures are numbered, and the sections listed, as in a paper.
    paper: bool = False
    # What a link to each id reads as, such as "Table 3".
    labels: dict[str, str] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.sections = [section for section in self.sections if section.blocks]
        self.labels = {section.id: section.title for section in self.sections}
        counts: dict[str, int] = {}
        for block in self.blocks():
            if isinstance(block, Heading):
                self.labels[block.id] = block.title
            elif isinstance(block, Table | Figure) and self.paper:
                series = f"{type(block).__name__} {'S' if block.supplementary else ''}"
                counts[series] = counts.get(series, 0) + 1
                self.labels[block.id] = f"{series}{counts[series]}"

    def blocks(self) -> Iterator[Block]:
        for section in self.sections:
            yield from section.blocks

    def links(self, ids: Sequence[str]) -> list[tuple[str, str]]:
        return [(target, self.labels[target]) for target in ids if target in self.labels]
