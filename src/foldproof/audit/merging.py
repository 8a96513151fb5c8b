"""Turns a rule's hits into one finding for each place, and puts findings in order."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from foldproof.audit.verdict import Hit
from foldproof.record.findings import Finding, Severity
from foldproof.record.record import Record
from foldproof.record.steps import Location

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
LABELS = {"models": "model", "samples": "sample", "predictor_sets": "predictor_set"}
MOST_MESSAGES = 3


def merge(record: Record, rule: str, hits: Sequence[Hit]) -> list[Finding]:
    # A counterexample that knows no place backs up the first sighting that does.
    fallback = next((hit.place for hit in hits if hit.place), None)
    groups: dict[tuple[Location, str], list[Hit]] = {}
    locate = cache(lambda place: _tidy(record.locate(place)))
    for hit in hits:
        location = locate(hit.place or fallback)
        groups.setdefault((location, hit.message if hit.separate else ""), []).append(hit)
    return [_finding(rule, location, group) for (location, _), group in groups.items()]


def _tidy(location: Location) -> Location:
    """`extends: ../base.yaml` leaves a path that code scanning cannot match to a file."""
    if ".." not in Path(location.file).parts:
        return location
    return replace(location, file=os.path.normpath(location.file))


def _finding(rule: str, location: Location, hits: list[Hit]) -> Finding:
    severity = min((hit.severity for hit in hits), key=SEVERITIES.index)
    gravest = [hit for hit in hits if hit.severity == severity]
    # The record names the step; a counterexample only knows that something moved.
    named = [hit for hit in gravest if "witness" not in hit.evidence] or gravest
    messages = list(dict.fromkeys(hit.message for hit in named))
    if len(messages) > MOST_MESSAGES:
        messages[MOST_MESSAGES:] = [f"and {len(messages) - MOST_MESSAGES:,} more"]
    evidence = _evidence(gravest + [hit for hit in hits if hit.severity != severity])
    return Finding(rule, severity, "; ".join(messages), named[0].fix, location, evidence)


def _evidence(hits: list[Hit]) -> dict[str, Any]:
    evidence: dict[str, Any] = {}
    for hit in reversed(hits):
        evidence |= hit.evidence
    bits = 0
    for rows in {hit.rows for hit in hits if hit.rows}:
        bits |= rows.bits
    if bits:
        evidence["row_count"] = bits.bit_count()
    scores = dict.fromkeys(score for hit in hits for score in hit.scores)
    for key, attribute in LABELS.items():
        names = [getattr(score, attribute) for score in scores]
        names += [name for hit in hits for name in hit.evidence.get(key, ())]
        if any(names):
            evidence[key] = list(dict.fromkeys(filter(None, names)))
    if columns := [
        name for names in dict.fromkeys(tuple(h.columns) for h in hits) for name in names
    ]:
        evidence["columns"] = list(dict.fromkeys(columns))
    return evidence | {"outcomes_involved": any(hit.outcomes for hit in hits)}


def in_order(findings: list[Finding]) -> list[Finding]:
    """Gravest first, then rules that involve outcomes; within a rule, what a replay located."""
    with_outcomes = {f.rule for f in findings if f.evidence.get("outcomes_involved")}

    def key(finding: Finding) -> tuple[Any, ...]:
        evidence, location = finding.evidence, finding.location
        return (
            *(finding.waived, SEVERITIES.index(finding.severity)),
            *(finding.rule not in with_outcomes, finding.rule),
            *("witness" not in evidence, not evidence.get("outcomes_involved")),
            *(location.file, location.cell or 0, location.line),
        )

    return sorted(findings, key=key)
