"""An audit as a notebook shows it."""

from foldproof.record.findings import Audit
from foldproof.report.output.page import templates
from foldproof.report.sections.verdict import SEVERITY_TONES, STATUS_TONES, outcome, where
from foldproof.report.view import stamp
from foldproof.report.wording import printable


def audit_html(audit: Audit) -> str:
    """A fragment with its styles inline, since notebooks drop or share style sheets."""
    page = (
        templates()
        .get_template("notebook.html")
        .render(
            audit=audit,
            outcome=outcome(audit),
            stamp=stamp(audit.quick, audit.simulated),
            tones=STATUS_TONES | SEVERITY_TONES,
            where=where,
        )
    )
    return printable(page)
