"""Findings as a compiler prints them, then what each rule checked."""

import json
import tokenize
from functools import cache
from pathlib import Path

from foldproof.record.findings import Audit, Finding
from foldproof.record.steps import Location
from foldproof.report.formats.phrases import details, headline, one_line, stamps, tally, where

# A finding may point into a data file, whose lines must not be shown.
QUOTED = (".py", ".yaml", ".yml")
LONGEST_QUOTE = 160
STATUSES = ("passed", "not-applicable", "waived", "failed", "unverified")


def as_text(audit: Audit) -> str:
    read = cache(_source)
    blocks = ["\n".join(stamps(audit))]
    for finding in sorted(audit.findings, key=lambda finding: not finding.waived):
        lines = read(finding.location.file, finding.location.cell)
        blocks.append(_diagnostic(finding, lines))
    blocks.append("\n".join(f"note: {one_line(note)}" for note in audit.notes))
    width = max((len(rule.rule) for rule in audit.rules), default=0)
    rules = sorted(audit.rules, key=lambda rule: STATUSES.index(rule.status))
    blocks.append(
        "\n".join(f"{r.status:14}  {r.rule:{width}}  {one_line(r.reason)}" for r in rules)
    )
    blocks.append(f"{one_line(audit.subject)}: {headline(audit)}. {tally(audit)}.")
    return "\n\n".join(filter(None, blocks))


def _diagnostic(finding: Finding, source: list[str]) -> str:
    label = f"waived {finding.severity}" if finding.waived else finding.severity
    lines = [
        f"{label}[{finding.rule}]: {one_line(finding.message)}",
        f"  --> {one_line(where(finding.location))}",
    ]
    if quote := _quote(finding.location, source):
        lines.append(f"   |  {quote}")
    return "\n".join(lines + [f"   = {name}: {text}" for name, text in details(finding)])


def _quote(location: Location, source: list[str]) -> str:
    text = one_line(source[location.line - 1]) if 0 < location.line <= len(source) else ""
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."


def _source(file: str, cell: int | None) -> list[str]:
    """The lines of a script, a spec or a notebook's cell; none if it has since gone."""
    suffix = Path(file).suffix.lower()
    try:
        if suffix == ".ipynb" and cell:
            cells = json.loads(Path(file).read_bytes())["cells"]
            return "".join(cells[cell - 1]["source"]).split("\n")
        if suffix in QUOTED:
            with tokenize.open(file) as stream:
                return stream.readlines()
    except (OSError, ValueError, LookupError, SyntaxError):
        pass
    return []
