"""What is needed to repeat the work."""

from collections.abc import Iterator

from foldproof.report.document import Block, Code, Paragraph, Row, Table
from foldproof.report.view import View
from foldproof.text import listed


def byline(view: View) -> str:
    provenance = view.record.provenance
    version = provenance.versions.get("foldproof", "")
    return " · ".join(filter(None, (provenance.started[:10], f"foldproof {version}".strip())))


def provenance(view: View) -> Iterator[Block]:
    record, known = view.record, view.record.provenance
    if known.command:
        yield Paragraph("This command repeats the work:")
        yield Code(known.command)
    lock = "none" if record.producer == "run" else ""
    if record.lock:
        changed = record.lock.changed
        lock = f"{record.lock.file}: {'changed in ' + listed(changed) if changed else 'unchanged'}"
    facts = {
        "Protocol" if record.producer in ("run", "check") else "Subject": record.subject,
        "Protocol fingerprint": known.spec_fingerprint,
        "Lock": lock,
        "Data": known.data_file,
        "Read as": view.text(known.reading),
        "Data fingerprint": known.data_fingerprint,
        "Started": known.started,
        "Seeds": ", ".join(f"{name} {seed}" for name, seed in known.seeds.items()),
        "Software": ", ".join(f"{name} {version}" for name, version in known.versions.items()),
    }
    rows: list[Row] = [[name, value] for name, value in facts.items() if value]
    yield Table("run", "Inputs, seeds and software.", ["Item", "Value"], rows, "", 2, (1, 4))
