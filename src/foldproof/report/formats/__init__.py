"""An audit as text, or as a document for a machine."""

from foldproof.errors import InputError, Problem, suggest
from foldproof.record.findings import Audit
from foldproof.report.formats.as_json import as_json
from foldproof.report.formats.as_junit import as_junit
from foldproof.report.formats.as_markdown import as_markdown
from foldproof.report.formats.as_sarif import as_sarif
from foldproof.report.formats.as_text import as_text

FORMATS = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "junit": as_junit,
    "markdown": as_markdown,
}


def render(audit: Audit, format: str = "text") -> str:
    if format not in FORMATS:
        raise InputError(Problem(f"there is no format called {format!r}", suggest(format, FORMATS)))
    return FORMATS[format](audit)
