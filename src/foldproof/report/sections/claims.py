"""A paper's printed numbers, set beside the run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from foldproof.report.document import Block, Cell, Paragraph, Row, Table, Tone
from foldproof.report.sections.verdict import finding_paragraph
from foldproof.report.view import View
from foldproof.report.wording import ABSENT, WITHHELD, joined, number, span

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult

TONES: dict[str, Tone] = {
    "consistent": "good",
    "reproduced": "good",
    "contradicted": "bad",
    "not reproduced": "bad",
}


def _text(value: Any) -> str:
    return "" if pd.isna(value) else str(value)


def claims_summary(view: View, claims: "ClaimsResult") -> Paragraph:
    text = view.text(joined(*claims.summary))
    return Paragraph(text, "The published figures.", ("published",), tone="quiet")


def _observed(view: View, row: Any) -> Cell:
    if pd.isna(row.observed):
        return Cell(ABSENT)
    whole = float(row.observed).is_integer() and pd.isna(row.low)
    if whole and view.minimum > 1:
        return Cell(WITHHELD)
    shown = number(row.observed, 0 if whole else 3)
    return Cell(shown, span(row.low, row.high), interval=(row.observed, row.low, row.high))


def claim_results(view: View, claims: "ClaimsResult") -> Iterator[Block]:
    yield Paragraph(
        "Each printed number gets two verdicts: whether it can be true together with the others,"
        " and whether this run reproduces it.",
        see=("claims",),
    )
    for finding in claims.audit.findings:
        yield finding_paragraph(view, finding, full=False)
    rows: list[Row] = []
    for place, part in claims.table.groupby("where", sort=False, dropna=False):
        rows.append(_text(place) or "Elsewhere")
        for row in part.itertuples():
            verdicts = [
                Cell(v, tone=TONES.get(v, ""))
                for v in map(_text, (row.consistency, row.reproduction))
            ]
            claim = Cell(row.claim, view.text(_text(row.note)))
            rows.append([claim, *verdicts, _text(row.printed), _observed(view, row)])
    header = ["Claim", "Consistency", "Reproduction", "Printed", "This run"]
    caption = "Each printed number beside this run's."
    yield Table("claims", caption, header, rows, view.withheld_note, words=3, supplementary=True)
