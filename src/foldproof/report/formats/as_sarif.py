"""SARIF 2.1.0, for code scanning."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from foldproof import __version__
from foldproof.audit.catalogue import RULES
from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.record.steps import Location
from foldproof.report.formats.as_json import dump
from foldproof.report.formats.phrases import details, one_line, stamps

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def as_sarif(audit: Audit) -> str:
    names = list(dict.fromkeys([r.rule for r in audit.rules] + [f.rule for f in audit.findings]))
    results = [_result(finding) for finding in audit.findings]
    results += [_unverified(audit, rule) for rule in audit.rules if rule.status == "unverified"]
    for result in results:
        result["ruleIndex"] = names.index(result["ruleId"])
    invocation = {
        "executionSuccessful": True,
        "exitCode": audit.exit_code,
        "toolExecutionNotifications": [
            {"level": "note", "message": _message(text)} for text in stamps(audit) + audit.notes
        ],
    }
    driver = {"name": "foldproof", "version": __version__, "rules": list(map(_descriptor, names))}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": results,
        "properties": {"quick": audit.quick, "simulated": audit.simulated, "rules": audit.rules},
    }
    return dump({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


def _descriptor(name: str) -> dict[str, Any]:
    if name not in RULES:
        return {"id": name, "shortDescription": {"text": name.replace("-", " ")}}
    rule = RULES[name]
    return {
        "id": name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": one_line(rule.manual.partition("\n\n")[0])},
        "help": {"text": rule.manual, "markdown": rule.manual},
    }


def _message(*lines: str) -> dict[str, str]:
    # In SARIF's plain text, [text](target) is a link and {0} is a placeholder.
    text = "\n".join(map(one_line, lines))
    text = re.sub(r"\{\d+\}", r"{\g<0>}", text)
    return {"text": re.sub(r"[\[\]]", r"\\\g<0>", text)}


def _location(location: Location) -> dict[str, Any]:
    path = Path(location.file)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    # A line within a cell is no line of the notebook's file.
    line = max(location.line, 1) if location.cell is None else 1
    place: dict[str, Any] = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
    }
    if location.cell is not None:
        place["logicalLocations"] = [{"name": f"cell {location.cell}, line {location.line}"}]
    return place


def _result(finding: Finding) -> dict[str, Any]:
    location = finding.location
    cell = f" (cell {location.cell}, line {location.line})" if location.cell is not None else ""
    lines = (f"{label}: {text}" for label, text in details(finding))
    result = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(finding.message + cell, *lines),
        "locations": [_location(location)],
        "properties": {"evidence": finding.evidence},
    }
    if finding.waived:
        result["suppressions"] = [
            {"kind": "inSource", "justification": finding.waiver_reason or ""}
        ]
    return result


def _unverified(audit: Audit, rule: RuleResult) -> dict[str, Any]:
    """A result, so that a viewer that shows only results does not show a clean run."""
    return {
        "ruleId": rule.rule,
        "level": "warning",
        "message": _message(f"unverified: {rule.reason}"),
        "locations": [_location(Location(audit.subject, 1))],
    }
