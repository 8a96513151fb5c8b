"""A paper's printed numbers, set beside the run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from foldproof.report.document import Block, Cell, Paragraph, Row, Table, Tone
from foldproof.report.view import View
from foldproof.report.wording import ABSENT, WITHHELD, capital, sentence

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult

TONES: dict[str, Tone] = {
    "consistent": "good",
    "reproduced": "good",
    "contradicted": "bad",
    "in a conflict": "warn",
    "not reproduced": "bad",
}


def claims_summary(view: View, claims: "ClaimsResult") -> Paragraph:
    text = view.text("".join(f"\n{sentence(line)}" for line in claims.summary))
    tone: Tone = "warn" if claims.audit.findings else "quiet"
    return Paragraph(text, "The published figures.", ("published",), tone)


def _observed(row: Any) -> Cell:
    if not row.shown:
        return Cell(ABSENT)
    if row.shown == WITHHELD:
        return Cell(WITHHELD)
    estimate, _, ends = row.shown.partition(" (")
    return Cell(estimate, ends.removesuffix(")"), interval=(row.observed, row.low, row.high))


def claim_results(view: View, claims: "ClaimsResult") -> Iterator[Block]:
    yield Paragraph(
        "Each printed number gets two verdicts: whether it can be true together with the others,"
        " and whether this run reproduces it.",
        see=("discrepancies", "claims"),
    )
    found: dict[str, list[Row]] = {"Numbers that cannot all hold": [], "Not reproduced": []}
    conflicts, failures = found.values()
    for finding in claims.audit.findings:
        own = failures if finding.rule == "reproduction" else conflicts
        own.append([str(len(own) + 1), sentence(capital(finding.message))])
    rows: list[Row] = [row for title, own in found.items() for row in (title, *own)]
    if conflicts or failures:
        caption = "Discrepancies. The tables and sections named here are the published paper's."
        yield Table("discrepancies", caption, ["No.", "Finding"], rows, "", 2, (6, 94))
    rows = []
    for place, part in claims.table.groupby("where", sort=False):
        rows.append(place or "Elsewhere")
        for row in part.itertuples():
            verdicts = [Cell(v, tone=TONES.get(v, "")) for v in (row.consistency, row.reproduction)]
            claim = Cell(capital(row.claim), row.note)
            rows.append([claim, *verdicts, row.printed, _observed(row)])
    header = ["Claim", "Consistency", "Reproduction", "Printed", "This run"]
    caption = "Each printed number beside this run's."
    yield Table(
        "claims",
        caption,
        header,
        rows,
        view.withheld_note,
        3,
        (42, 14, 16, 13, 15),
        supplementary=True,
    )
