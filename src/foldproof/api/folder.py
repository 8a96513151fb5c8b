"""A run's folder: one writer at a time, no stale output, and no user's file lost.

Outputs are written under private/staging and moved into place when complete. A manifest of their
hashes tells our files from those that a user added or edited.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from filelock import FileLock, Timeout

from foldproof.api.result import Result
from foldproof.audit.judge import judge
from foldproof.errors import InputError, Problem
from foldproof.record.findings import Audit, Finding
from foldproof.record.record import Record
from foldproof.record.storage import load_record, save_record
from foldproof.report import formats

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult

MARKER = ".foldproof"
CLAIMS_COPY = "private/claims.yaml"
AUDIT_FILES = ("audit.json", "audit.html")


@contextmanager
def claimed(out: Path, keep_record: bool = False) -> Iterator[None]:
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not (out / MARKER).exists()):
        remedy = "give --out a new or empty folder"
        raise InputError(Problem("this holds files that no run wrote", remedy, str(out)))
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).touch()
    (out / "private").mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(out / "private" / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        remedy = "wait for it to end, or give --out another folder"
        raise InputError(Problem("another run is using this folder", remedy, str(out))) from None
    try:
        (out / "private" / ".gitignore").write_text("*\n")
        _withdraw(out)
        if not keep_record:
            # If this run fails, the last one's record and models must not pass for its own.
            for index in ("record/record.json", "models/index.json"):
                (out / "private" / index).unlink(missing_ok=True)
        yield
    except OSError as error:
        # A write that finds the disk full names no file.
        if error.errno and not error.filename:
            error.filename = str(out)
        raise
    finally:
        lock.release()


def publish(
    record: Record,
    audit: Audit,
    out: Path,
    claims: "ClaimsResult | None" = None,
    map: Callable[..., Any] = map,
) -> None:
    record.fail_on = audit.fail_on
    if record.claims:
        (out / CLAIMS_COPY).write_bytes(Path(record.claims).read_bytes())
    save_record(record, out / "private" / "record")
    _write_outputs(record, audit, out, claims, map)


def verdict(record: Record, fail_on: Literal["error", "warning"] = "error") -> Audit:
    """The rules' audit, and a failure if the spec requires checklist items that are incomplete."""
    audit = judge(record, fail_on=fail_on)
    if record.producer != "run" or not record.protocol or not record.protocol.spec.report.require:
        return audit
    from foldproof.report.checklists.tripod import unmet

    if "metrics" not in record.tables or not (items := unmet(record)):
        return audit
    finding = Finding(
        "checklist-incomplete",
        "error",
        "required TRIPOD+AI items are not complete: " + ", ".join(items),
        "answer each under `report.answers`",
        record.locate("report.require"),
        {"items": items},
    )
    return replace(audit, findings=[*audit.findings, finding])


def render(folder: str | Path) -> Result:
    """Judge a run's record again and rewrite its outputs. Nothing is fitted."""
    out = Path(folder)
    record = load_record(out / "private" / "record")
    # Before the outputs are withdrawn, so that a faulty claims file leaves them in place.
    claims = _claims_again(record, out)
    audit = verdict(record, record.fail_on)
    (out / MARKER).touch()
    with claimed(out, keep_record=True):
        _write_outputs(record, audit, out, claims, map)
    return Result(audit, record, out)


def _write_outputs(
    record: Record, audit: Audit, out: Path, claims: "ClaimsResult | None", map: Callable[..., Any]
) -> None:
    from foldproof.report import writing

    staging = out / "private" / "staging"
    staging.mkdir(exist_ok=True)
    (out / "private" / "audit.json").write_text(formats.render(audit, "json"), encoding="utf-8")
    writing.write_audit(record, audit, staging)
    names = list(AUDIT_FILES)
    if "metrics" in record.tables:
        writing.write_metrics(record, staging)
        names.append("metrics.csv")
        if audit.passed:
            names += writing.write_report(record, audit, staging, claims, map=map)
            if "profiles" in record.tables:
                writing.write_profiles(record, out / "private")
    manifest = {name: _hash(staging / name) for name in names}
    (staging / "manifest").write_text(json.dumps(manifest))
    (staging / "manifest").replace(out / "private" / "published.json")
    for name in names:
        (out / name).parent.mkdir(exist_ok=True)
        _keep_aside(out / name)
        (staging / name).replace(out / name)


def _claims_again(record: Record, out: Path) -> "ClaimsResult | None":
    """From the claims file as it now is, or the run's copy if the folder has moved away from it."""
    if not record.claims:
        return None
    from foldproof.claims.judge import judge_claims

    for file in (Path(record.claims), out / CLAIMS_COPY):
        if file.is_file():
            return judge_claims(file, record)
    name = Path(record.claims).name
    record.notes.append(f"The paper's claims are left out, as their file, {name}, was not found.")
    return None


def _withdraw(out: Path) -> None:
    """Take the last run's outputs out of sight. Staging keeps them, to spare redrawing."""
    published: dict[str, str] = {}
    with suppress(OSError, ValueError):
        published = json.loads((out / "private" / "published.json").read_text())
    for name in ("profiles.html", "audit.json"):
        (out / "private" / name).unlink(missing_ok=True)
    reports = ("report.html", "report.docx", "checklist.json", "metrics.csv", *AUDIT_FILES)
    for name in dict.fromkeys([*reports, *published]):
        path = out / name
        if not path.is_file() or not path.resolve().is_relative_to(out.resolve()):
            continue
        if _hash(path) == published.get(name):
            target = out / "private" / "staging" / name
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
        else:
            _keep_aside(path)
    for kind in ("figures", "tables"):
        with suppress(OSError):
            (out / kind).rmdir()


def _keep_aside(path: Path) -> None:
    """An edited report is the user's work: rename it, never overwrite it."""
    if path.is_file():
        path.replace(path.with_name(f"{path.stem}.edited-{_hash(path)[:8]}{path.suffix}"))


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
