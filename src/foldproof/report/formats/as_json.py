"""The audit as JSON, which a run also saves as audit.json."""

import json
from dataclasses import asdict
from typing import Any

from pydantic_core import to_jsonable_python

from foldproof.record.findings import Audit, Finding

VERSION = 1


def dump(document: dict[str, Any]) -> str:
    """Strict JSON: NumPy's numbers become plain ones, and NaN becomes null."""
    plain = to_jsonable_python(document, inf_nan_mode="null", fallback=lambda value: value.tolist())
    return json.dumps(plain, indent=2)


def as_json(audit: Audit) -> str:
    return dump(
        {
            "version": VERSION,
            "subject": audit.subject,
            "passed": audit.passed,
            "exit_code": audit.exit_code,
            "fail_on": audit.fail_on,
            "quick": audit.quick,
            "simulated": audit.simulated,
            "rules": [asdict(rule) for rule in audit.rules],
            "findings": [_finding(finding) for finding in audit.findings],
            "notes": audit.notes,
        }
    )


def _finding(finding: Finding) -> dict[str, Any]:
    fields = asdict(finding)
    if finding.location.cell is None:
        del fields["location"]["cell"]
    if not finding.waived:
        del fields["waiver_reason"]
    return fields
