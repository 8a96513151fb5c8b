"""What the audit decided: the opening of every page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from foldproof.record.findings import Audit, Finding
from foldproof.record.steps import Location
from foldproof.report.document import Block, Cell, Paragraph, Row, Table, Tone
from foldproof.report.formats import phrases
from foldproof.report.view import View
from foldproof.report.wording import capital, counted, joined, sentence
from foldproof.text import listed

STATUS_TONES: dict[str, Tone] = {
    "failed": "bad",
    "unverified": "warn",
    "waived": "warn",
    "passed": "good",
    "not-applicable": "quiet",
}
SEVERITY_TONES: dict[str, Tone] = {"error": "bad", "warning": "warn", "note": "quiet"}
FLOW_NOT_CHECKED = (
    "The predictions were made elsewhere, so the rules on the flow of information were not"
    " checked. Nothing here shows that these rows were kept out of the model's development."
)


def where(location: Location) -> str:
    return phrases.where(replace(location, file=PurePath(location.file).name))


def outcome(audit: Audit) -> Paragraph:
    standing = Counter(f.severity for f in audit.findings if not f.waived)
    waived = sum(finding.waived for finding in audit.findings)
    remarks = [
        counted(amount, noun)
        for amount, noun in (
            (standing["error"], "error"),
            (waived, "waived finding"),
            (standing["warning"], "warning"),
        )
        if amount
    ]
    words = {0: "passed", 1: "failed", 3: "is incomplete"}[audit.exit_code]
    tone: Tone = "good" if audit.passed and not remarks else "warn"
    return Paragraph(
        sentence(capital(phrases.tally(audit))),
        f"The audit {words}{', with ' + listed(remarks) if remarks else ''}.",
        see=("rules",),
        tone="bad" if audit.exit_code == 1 else tone,
    )


def finding_paragraph(finding: Finding, full: bool) -> Paragraph:
    details = []
    evidence = phrases.evidence_lines(finding)
    # The other lines hold more than a paper's reader needs.
    if not full:
        rows = finding.evidence.get("row_count")
        amount = counted(rows, "row") if rows and f"{rows:,}" not in finding.message else ""
        evidence = [finding.evidence.get("witness") or amount]
    if said := [line for line in evidence if line and line not in finding.message]:
        details.append(("Evidence", sentence("; ".join(said))))
    if finding.waived:
        details.append(("Reason for the waiver", sentence(finding.waiver_reason or "")))
    if full:
        details += [("Where", where(finding.location)), ("Fix", sentence(finding.fix))]
    return Paragraph(
        sentence(finding.message),
        f"{'Waived' if finding.waived else capital(finding.severity)} ({finding.rule}):",
        tone="warn" if finding.waived else SEVERITY_TONES[finding.severity],
        details=tuple(details),
    )


def verdict(view: View, audit: Audit, full: bool) -> Iterator[Block]:
    """`full` adds each finding's place and fix, and the findings that are only notes."""
    opening = outcome(audit)
    if view.record.producer == "evaluate":
        # Green would vouch for rules that could not run.
        yield replace(opening, tone="quiet") if opening.tone == "good" else opening
        yield Paragraph(FLOW_NOT_CHECKED, "Leakage was not assessed.", tone="warn")
    else:
        yield opening
    if audit.simulated:
        text = "These rows were generated to test the pipeline. They say nothing of the real data."
        yield Paragraph(text, "Simulated data.", tone="bad")
    if audit.quick:
        text = "Repeats, trees and resamples were reduced, so the figures are not the study's."
        yield Paragraph(text, "Quick run.", tone="bad")
    order = {"error": 0, "warning": 2, "note": 3}
    findings = sorted(audit.findings, key=lambda f: 1 if f.waived else order[f.severity])
    warnings: dict[str, list[str]] = {}
    for finding in findings:
        if full or finding.waived or finding.severity == "error":
            yield finding_paragraph(finding, full)
        elif finding.severity == "warning":
            warnings.setdefault(finding.rule, []).append(finding.message)
    for name, messages in warnings.items():
        start = "\n" * (len(messages) > 1)
        lead = f"Warning{'s' * bool(start)} ({name}):"
        yield Paragraph(start + "\n".join(map(sentence, messages)), lead, tone="warn")
    for rule in audit.rules:
        if rule.status == "unverified":
            reason = sentence(rule.reason)
            yield Paragraph(reason, f"Unverified ({rule.rule}):", tone="warn")
    for deviation in view.spec.deviations if view.spec else ():
        lead = f"Deviation from the protocol ({deviation.key}):"
        yield Paragraph(sentence(deviation.reason), lead, tone="warn")


def notes(view: View, audit: Audit) -> Iterator[Block]:
    reading = view.text(view.record.provenance.reading)
    for note in dict.fromkeys([*map(view.text, view.record.notes), *audit.notes]):
        if not reading or reading not in note:
            yield Paragraph(sentence(note), "Note:", tone="quiet")


def rules_table(view: View, audit: Audit) -> Table:
    order = list(STATUS_TONES)
    rows: list[Row] = [
        [r.rule, Cell(r.status, tone=STATUS_TONES[r.status]), sentence(r.reason)]
        for r in sorted(audit.rules, key=lambda rule: order.index(rule.status))
    ]
    note = joined(
        "A rule that passed found nothing in what it looked at",
        "A warning also counts as failed",
        view.withheld_note,
    )
    caption = "Each rule, how it ended, and why."
    header = ["Rule", "Status", "Reason"]
    return Table("rules", caption, header, rows, note, 3, (27, 15, 58), supplementary=True)


def replays_table(view: View) -> Iterator[Block]:
    changed = {
        "held-out-predictors": "Held-out predictors",
        "held-out-outcomes": "Held-out outcomes",
        "any-outcomes": "Any outcomes",
        "other-rows": "Other held-out rows",
        "dropped-columns": "Dropped or forbidden columns",
    }
    tones: dict[str, Tone] = {**STATUS_TONES, "held": "good", "violated": "bad"}
    rows: list[Row] = [
        [
            changed[replay.property],
            Cell(replay.status, tone=tones[replay.status]),
            view.text(
                joined(
                    counted(replay.examples, "change") + " tried" if replay.examples else "",
                    *map(
                        capital,
                        dict.fromkeys(
                            [replay.reason, *(c.witness for c in replay.counterexamples)]
                        ),
                    ),
                )
            ),
        ]
        for replay in view.record.replays
    ]
    if rows:
        caption = "Replays: the analysis was run again after a change that should move nothing."
        header = ["What was changed", "Result", "Detail"]
        yield Table("replays", caption, header, rows, "", 3, (27, 15, 58), supplementary=True)
