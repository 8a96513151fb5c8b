"""The audit page, written whatever the verdict and whatever made the record."""

from pathlib import PurePath

from foldproof.record.findings import Audit
from foldproof.report.document import Document, Section
from foldproof.report.sections import verdict
from foldproof.report.sections.provenance import byline, provenance
from foldproof.report.sections.row_use import row_use
from foldproof.report.view import View, stamp

KINDS = {
    "run": "Audit of a study",
    "check": "Check of a protocol",
    "trace": "Audit of a traced script",
    "pipeline": "Audit of a pipeline",
    "evaluate": "Audit of predictions made elsewhere",
}


def audit_document(view: View, audit: Audit) -> Document:
    record, audit = view.record, view.mask.audit(audit)
    titled = view.spec and record.producer in ("run", "check")
    title = view.spec.title if view.spec and titled else PurePath(record.subject).name
    opening = [*verdict.verdict(view, audit, full=True), *verdict.notes(view, audit)]
    checked = [verdict.rules_table(view, audit), *verdict.replays_table(view)]
    sections = [
        Section("verdict", "Verdict", opening),
        Section("rows", "Which rows went to which step", list(row_use(view))),
        Section("checked", "What was checked", checked),
        Section("provenance", "Provenance", list(provenance(view))),
    ]
    marks = view.stamp or stamp(audit.quick, audit.simulated)
    return Document(KINDS[record.producer], title, byline(view), marks, sections)
