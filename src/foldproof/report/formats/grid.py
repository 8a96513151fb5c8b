"""Rows of text as a table, for a terminal or in Markdown."""

from collections.abc import Sequence

from foldproof.report.formats.as_markdown import escape
from foldproof.report.formats.phrases import one_line


def escaped(text: str, markdown: bool) -> str:
    return escape(text) if markdown else one_line(text)


def grid(rows: Sequence[Sequence[str]], markdown: bool = False, *, indent: int = 0) -> str:
    """The first row is the header."""
    cells = [[escaped(cell, markdown) for cell in row] for row in rows]
    for row in cells[1:]:
        row[0] = " " * indent + row[0]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = [[cell.ljust(width) for cell, width in zip(row, widths, strict=True)] for row in cells]
    if not markdown:
        return "\n".join("  ".join(row).rstrip() for row in padded)
    padded.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
