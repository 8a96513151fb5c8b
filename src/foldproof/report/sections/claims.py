"""A paper's printed numbers, set beside the run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from foldproof.report.document import Block, Cell, Paragraph, Row, Table, Tone
from foldproof.report.view import View
from foldproof.report.wording import ABSENT, WITHHELD, absent, capital, sentence

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult

TONES: dict[str, Tone] = {
    "consistent": "good",
    "reproduced": "good",
    "contradicted": "bad",
    "not reproduced": "bad",
}


def claims_summary(view: View, claims: "ClaimsResult") -> Paragraph:
    text = view.text("".join(f"\n{sentence(line)}" for line in claims.summary))
    tone: Tone = "warn" if claims.audit.findings else "quiet"
    return Paragraph(text, "The published figures.", ("published",), tone)


def _observed(view: View, row: Any) -> Cell:
    if not row.shown:
        return Cell(ABSENT)
    # A figure with no interval may be a count or a share of one, which the tables would withhold.
    if view.minimum > 1 and absent(row.low):
        return Cell(WITHHELD)
    estimate, _, ends = row.shown.partition(" (")
    return Cell(estimate, ends.removesuffix(")"), interval=(row.observed, row.low, row.high))


def claim_results(view: View, claims: "ClaimsResult") -> Iterator[Block]:
    yield Paragraph(
        "Each printed number gets two verdicts: whether it can be true together with the others,"
        " and whether this run reproduces it.",
        see=("claims",),
    )
    for finding in claims.audit.findings:
        lead = "Not reproduced:" if finding.rule == "reproduction" else "Contradiction:"
        yield Paragraph(sentence(view.text(finding.message)), lead)
    rows: list[Row] = []
    for place, part in claims.table.groupby("where", sort=False):
        rows.append(place or "Elsewhere")
        for row in part.itertuples():
            verdicts = [Cell(v, tone=TONES.get(v, "")) for v in (row.consistency, row.reproduction)]
            claim = Cell(capital(row.claim), view.text(row.note))
            rows.append([claim, *verdicts, row.printed, _observed(view, row)])
    header = ["Claim", "Consistency", "Reproduction", "Printed", "This run"]
    caption = "Each printed number beside this run's."
    yield Table("claims", caption, header, rows, view.withheld_note, words=3, supplementary=True)
