"""Markdown, for a pull request or a job summary."""

import re

from foldproof.record.findings import Audit, Finding
from foldproof.report.formats.phrases import details, headline, one_line, stamps, tally, where


def escape(text: str) -> str:
    """Users' text makes no markup, link, mention or table cell."""
    text = re.sub(r"[\\`*_\[\]|~#$!]", r"\\\g<0>", one_line(text))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # Renderers find addresses and mentions after unescaping, so a comment has to break them up.
    return re.sub(r"@|:(?=//)|(?<=www)\.", r"<!-- -->\g<0><!-- -->", text)


def as_markdown(audit: Audit) -> str:
    blocks = [f"## foldproof: {headline(audit)}", f"Audit of {escape(audit.subject)}."]
    blocks += [f"> **{stamp}**" for stamp in stamps(audit)]
    for title, waived in (("Waived", True), ("Findings", False)):
        if findings := [finding for finding in audit.findings if finding.waived == waived]:
            blocks += [f"### {title}", "\n".join(map(_item, findings))]
    if audit.notes:
        blocks += [
            "### How the work went",
            "\n".join(f"- note: {escape(note)}" for note in audit.notes),
        ]
    rows = [f"| {escape(r.rule)} | {r.status} | {escape(r.reason)} |" for r in audit.rules]
    table = "\n".join(["| Rule | Status | Reason |", "|---|---|---|", *rows])
    return "\n\n".join([*blocks, "### What was checked", f"{tally(audit)}.", table])


def _item(finding: Finding) -> str:
    lines = [
        f"- **{finding.severity}** {escape(finding.rule)}: {escape(finding.message)}",
        f"  - at {escape(where(finding.location))}",
    ]
    return "\n".join(lines + [f"  - {name}: {escape(text)}" for name, text in details(finding)])
