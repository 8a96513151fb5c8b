"""The wording that every format shares."""

import re
from collections import Counter
from typing import get_args

from foldproof.audit.catalogue import RULES
from foldproof.record.findings import Audit, Finding, Severity, Status
from foldproof.record.steps import Location
from foldproof.text import counted, listed

# Control characters could drive a terminal, reorder a line or break XML.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LEAKS = {name for name, rule in RULES.items() if rule.about.leakage_type}
_LISTS = ("columns", "models", "samples", "predictor_sets")


def one_line(text: str) -> str:
    text = re.sub(r"\s*[\t\r\n]\s*", " ", text.strip())
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def where(location: Location) -> str:
    cell = f":cell {location.cell}" if location.cell is not None else ""
    return f"{location.file}{cell}:{location.line}"


def stamps(audit: Audit) -> list[str]:
    known = (
        (audit.simulated, "SIMULATED: the rows are generated, and no rule on real data can pass"),
        (audit.quick, "QUICK: fewer repeats, trees and resamples than the protocol states"),
    )
    return [stamp for applies, stamp in known if applies]


def evidence_lines(finding: Finding) -> list[str]:
    evidence = finding.evidence
    facts = []
    if evidence.get("row_count"):
        facts.append(counted(evidence["row_count"], "row"))
    for key in _LISTS:
        if evidence.get(key):
            facts.append(f"{key.replace('_', ' ')}: {listed(evidence[key], 6)}")
    for key in ("methods", "classes"):
        if isinstance(counts := evidence.get(key), dict) and counts:
            facts.append(f"{key}: {listed(f'{k} ({n:,})' for k, n in counts.items())}")
    if evidence.get("method"):
        facts.append(str(evidence["method"]))
    if evidence.get("outcomes_involved"):
        facts.append("outcomes involved")
    elif finding.severity != "note" and finding.rule in _LEAKS:
        facts.append("no outcomes involved")
    return [line for line in (evidence.get("witness"), "; ".join(facts)) if line]


def details(finding: Finding) -> list[tuple[str, str]]:
    lines = [("evidence", line) for line in evidence_lines(finding)]
    if finding.waived:
        lines.append(("waived", finding.waiver_reason or ""))
    elif finding.fix:
        lines.append(("fix", finding.fix))
    return [(label, one_line(text)) for label, text in lines]


def headline(audit: Audit) -> str:
    verdict = {0: "gate passed", 1: "gate failed", 3: "gate undecided"}[audit.exit_code]
    found = Counter(finding.severity for finding in audit.findings if not finding.waived)
    parts = [counted(found[name], name) for name in get_args(Severity) if found[name]]
    if waived := sum(finding.waived for finding in audit.findings):
        parts.append(f"{waived:,} waived")
    if audit.fail_on == "warning" and found["warning"]:
        parts.append("warnings fail the gate")
    return f"{verdict} ({', '.join(parts)})" if parts else verdict


def tally(audit: Audit) -> str:
    statuses = Counter(rule.status for rule in audit.rules)
    words = {"not-applicable": "not applicable"}
    if audit.exit_code != 1:
        words["failed"] = "failed with only a warning"
    parts = [f"{statuses[s]:,} {words.get(s, s)}" for s in get_args(Status) if statuses[s]]
    return f"{counted(len(audit.rules), 'rule')}: {', '.join(parts)}" if parts else "no rules"
