"""Writes the pages of a run's folder."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from foldproof.record.findings import Audit
from foldproof.record.record import Record
from foldproof.record.tables import INTERVAL, SHARED
from foldproof.report.audit_page import audit_document
from foldproof.report.document import Figure, Table
from foldproof.report.figures.cache import pictures
from foldproof.report.formats import render
from foldproof.report.output.files import write_file
from foldproof.report.output.page import to_html
from foldproof.report.output.spreadsheet import inert, to_csv
from foldproof.report.profiles import profiles_document
from foldproof.report.view import View

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult

DRAWN = Path("private", "report", "figures")


def write_audit(record: Record, audit: Audit, folder: Path) -> None:
    view = View(record)
    write_file(folder / "audit.json", render(view.mask.audit(audit), "json"))
    write_file(folder / "audit.html", to_html(audit_document(view, audit), {}))


def write_metrics(record: Record, folder: Path) -> None:
    metrics = View(record).table("metrics")[list(SHARED["metrics"])]
    names = metrics.columns.difference([*INTERVAL, "n"])
    safe = metrics.assign(**{name: metrics[name].map(inert) for name in names})
    write_file(folder / "metrics.csv", safe.to_csv(index=False, lineterminator="\n"))


def write_profiles(record: Record, folder: Path) -> None:
    """Individual explanations. They describe participants, so `folder` must be private."""
    if len(record.tables.get("profiles", ())):
        write_file(folder / "profiles.html", to_html(profiles_document(View(record)), {}))
    else:
        (folder / "profiles.html").unlink(missing_ok=True)


def write_report(
    record: Record,
    audit: Audit,
    folder: Path,
    claims: "ClaimsResult | None" = None,
    *,
    map: Callable[..., Iterable] = map,
) -> list[str]:
    """Writes the figures, tables, checklist and report, and names them in that order.

    `map` draws the figures.
    """
    from foldproof.report.checklists import tripod
    from foldproof.report.output.word import to_docx
    from foldproof.report.paper import paper

    view = View(record)
    entries = tripod.entries(view)
    document = paper(view, audit, entries, claims)
    figures = [block for block in document.blocks() if isinstance(block, Figure)]
    drawn = pictures(figures, document.stamp, folder / DRAWN, map)
    extras: dict[str, bytes] = {}
    for block in document.blocks():
        if isinstance(block, Table):
            extras[f"tables/{block.id}.csv"] = to_csv(block, document.stamp)
        elif isinstance(block, Figure):
            extras[f"figures/{block.id}.svg"] = drawn[block.id].svg
            extras[f"figures/{block.id}.png"] = drawn[block.id].png
    pages: dict[str, str | bytes] = {
        "checklist.json": json.dumps(tripod.as_json(view, entries, document), indent=1) + "\n",
        "report.docx": to_docx(document, drawn),
        "report.html": to_html(document, drawn),
    }
    files = extras | pages
    for name, content in files.items():
        write_file(folder / name, content)
    return list(files)
