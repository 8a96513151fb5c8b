"""Gives each of a paper's claims two verdicts: can it be true, and does it reproduce?"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from foldproof.claims import descriptive, performance, sentences, significance, tallies
from foldproof.claims.claim import Check, Claim, Claims, Consistency
from foldproof.claims.paper import Source
from foldproof.claims.reading import read_claims
from foldproof.claims.reproduction import SECTIONS, Run, reproduce
from foldproof.data.fingerprint import fingerprint
from foldproof.data.table import Table
from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.record.record import Record
from foldproof.text import counted

CHECKS = (
    *(performance.printed_twice, performance.ranges, performance.rankings, performance.matrices),
    *(tallies.counts, tallies.importances, tallies.summaries),
    *(significance.contingency, significance.paired),
)
# What each rule needs before it applies.
RULES = {
    "confusion-matrix": "no model has two pooled figures, or `classes` is not given",
    "identities": "no means over folds are tied by an identity",
    "printed-twice": "no quantity is printed twice",
    "ranges": "no figure has a range to keep to",
    "rankings": "no ranking is claimed for printed figures",
    "counts": "no counts or shares are given",
    "p-values": "no p-value comes with the numbers behind it",
    "data": "no descriptive claim was set beside its data; pass --data or --run",
}
FIX = "check these against the paper; if they are typed as printed, at least one is wrong"
MOST_TOLD = 3
WITHHELD = "*"


@dataclass
class ClaimsResult:
    audit: Audit
    # `observed`, `low` and `high` are in the printed number's units; `shown` is them as text.
    table: pd.DataFrame
    summary: list[str]

    @property
    def exit_code(self) -> int:
        return self.audit.exit_code

    @property
    def findings(self) -> list[Finding]:
        return self.audit.findings


@dataclass
class Examined:
    """Claims with the checks that need neither a run nor data. These take the time."""

    claims: Claims
    checks: list[Check]


def examine(claims: Claims) -> Examined:
    return Examined(claims, [found for check in CHECKS for found in check(claims)])


def judge_claims(
    paper: str | Path | Examined,
    record: Record | None = None,
    *,
    data: Table | None = None,
    fail_on: Literal["error", "warning"] = "error",
) -> ClaimsResult:
    paper = paper if isinstance(paper, Examined) else examine(read_claims(Path(paper)))
    claims, checks = paper.claims, paper.checks
    source, run = claims.paper.data, Run(record) if record else None
    unlike_run = _unlike_run(source, record) if record else ""
    unlike_data = _unlike(source, fingerprint(data.frame), len(data.frame)) if data else ""
    if data:
        facts = descriptive.facts_of_table(data, claims)
        checks += descriptive.against_data(claims, facts, not unlike_data)
    elif record:
        outcome = source.outcome or (record.target.column if record.target else "")
        facts = descriptive.facts_of_run(record.tables, outcome)
        checks += descriptive.against_data(claims, facts, not unlike_run)
    if unlike_data:
        checks.append(Check("data", (), undecided=f"not comparable: the file has {unlike_data}"))
    elif data and claims.of(*descriptive.SECTIONS) and not any(c.rule == "data" for c in checks):
        checks.append(Check("data", (), undecided="the file has none of the claims' columns"))
    _mark(checks)
    summary = list(sentences.on_consistency(claims, checks))
    findings = [_finding(check) for check in checks if check.conflict]
    rules = [_result(rule, [c for c in checks if c.rule == rule]) for rule in RULES]
    if run:
        reproduce(claims, run, not unlike_run)
        findings += _not_reproduced(claims, run)
        if unlike_run:
            summary.append(
                f"This run is not comparable with the paper, as it has {unlike_run}. Its figures"
                " are shown beside the printed ones, and neither confirm nor refute them."
            )
        else:
            summary += sentences.on_reproduction(claims, run)
    rules.append(_reproduction(claims, run, unlike_run))
    table = pd.DataFrame(map(_row, claims.of()))
    # Any of the run's values could be a count, a share or an extreme that its tables withhold.
    if record and record.protocol and record.protocol.spec.report.min_count > 1:
        table, findings = _without_observed(table), list(map(_without_values, findings))
    audit = Audit(claims.file, rules, findings, notes=summary, fail_on=fail_on)
    if record:
        audit.quick, audit.simulated = record.provenance.quick, record.provenance.simulated
    return ClaimsResult(audit, table, summary)


def _unlike(source: Source, found: str, rows: int | None) -> str:
    if source.fingerprint and found != source.fingerprint:
        return "other data than the claims' fingerprint names"
    if source.rows and rows != source.rows:
        ours = "an unknown number of" if rows is None else f"{rows:,}"
        return f"{ours} rows, where the paper has {source.rows:,}"
    return ""


def _unlike_run(source: Source, record: Record) -> str:
    provenance, flow = record.provenance, record.tables.get("flow")
    if provenance.simulated:
        return "simulated data"
    rows = record.rows.count if flow is None else int(flow["remaining"].iloc[-1])
    if unlike := _unlike(source, provenance.data_fingerprint, rows or None):
        return unlike
    if not (source.fingerprint or source.rows):
        return "data that the claims do not identify by `data.fingerprint` or `data.rows`"
    return "fewer trees and repeats than its protocol, under --quick" if provenance.quick else ""


def _mark(checks: list[Check]) -> None:
    """A long conflict is laid at its subject's door: the other numbers only take part in it."""
    ranks = get_args(Consistency)
    for check in checks:
        few = check.rule == "data" or len(check.claims) <= MOST_TOLD
        for claim in check.claims:
            verdict: Consistency = "unverified" if check.undecided else "consistent"
            if check.conflict:
                subject = claim is check.claims[0] or (
                    few and claim.quantity.metric not in ("n", "support")
                )
                verdict = "contradicted" if subject else "in a conflict"
            claim.consistency = max(verdict, claim.consistency, key=ranks.index)
        if check.conflict and check.rule != "data":
            check.claims[0].notes.append(check.conflict)


def _finding(check: Check) -> Finding:
    numbers = [
        {"claim": c.label, "where": c.where, "printed": c.printed.text, "line": c.location.line}
        for c in check.claims
    ]
    evidence: dict[str, object] = {"numbers": numbers}
    if len(numbers) > MOST_TOLD + 1 and check.rule != "data":
        lines = ", ".join(map(str, sorted({claim.location.line for claim in check.claims})))
        evidence["witness"] = f"{len(numbers)} numbers conflict, on lines {lines}"
    return Finding(check.rule, "error", check.conflict, FIX, check.claims[0].location, evidence)


def _result(rule: str, checks: list[Check]) -> RuleResult:
    if conflicts := sum(bool(check.conflict) for check in checks):
        return RuleResult(rule, "failed", counted(conflicts, "contradiction"))
    if undecided := next((check.undecided for check in checks if check.undecided), ""):
        return RuleResult(rule, "unverified", undecided)
    if tested := {claim for check in checks for claim in check.claims}:
        return RuleResult(rule, "passed", f"checked {counted(len(tested), 'claim')}")
    return RuleResult(rule, "not-applicable", RULES[rule])


def _reproduction(claims: Claims, run: Run | None, unlike: str) -> RuleResult:
    verdicts = [claim.reproduction for claim in claims.of(*SECTIONS)]
    if run is None or not verdicts:
        return RuleResult(
            "reproduction", "not-applicable", "no performance was set beside a run; pass --run"
        )
    if unlike:
        return RuleResult("reproduction", "unverified", f"not comparable: the run has {unlike}")
    tally = ", ".join(f"{verdicts.count(v):,} {v}" for v in dict.fromkeys(verdicts))
    if "not reproduced" in verdicts:
        return RuleResult("reproduction", "failed", tally)
    return RuleResult("reproduction", "passed" if "reproduced" in verdicts else "unverified", tally)


def _not_reproduced(claims: Claims, run: Run) -> Iterator[Finding]:
    """One finding for each curve and ranking, and one for the figures of each table."""
    told = {g.claims[0]: sentences.curve(g, run) for g in claims.sections["curves"]}
    told |= {g.claims[0]: sentences.ranking(g, claims, run) for g in claims.sections["rankings"]}
    messages = {
        claim: text for claim, text in told.items() if claim.reproduction == "not reproduced"
    }
    by_place: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims.of("performance", "curves", "paired_tests"):
        if claim.reproduction == "not reproduced" and claim not in told:
            by_place[claim.where].append(claim)
    for where, own in by_place.items():
        some = "; ".join(f"{c.label} {c.printed.text} against {_shown(c)}" for c in own[:MOST_TOLD])
        count = counted(len(own), "figure")
        messages[own[0]] = f"the run does not reproduce {count} of {where}, such as {some}"
    fix = "compare the spec with the paper's methods; a choice that it leaves open may explain this"
    for claim, message in messages.items():
        yield Finding("reproduction", "warning", message.rstrip("."), fix, claim.location)


def _shown(claim: Claim) -> str:
    if math.isnan(claim.observed):
        return ""
    shown = claim.printed.shown
    interval = "" if math.isnan(claim.low) else f" ({shown(claim.low)} to {shown(claim.high)})"
    return shown(claim.observed) + interval


def _without_observed(table: pd.DataFrame) -> pd.DataFrame:
    shown = table["shown"].where(table["shown"] == "", WITHHELD)
    return table.assign(observed=math.nan, low=math.nan, high=math.nan, shown=shown, note="")


def _without_values(finding: Finding) -> Finding:
    if finding.rule not in ("data", "reproduction"):
        return finding
    message = re.sub(r"(?<= against )-?\d[^;]*", WITHHELD, finding.message)
    return replace(finding, message=message)


def _row(claim: Claim) -> dict[str, object]:
    scale = 100 if claim.printed.percent else 1
    return {
        "claim": claim.label,
        "where": claim.where,
        "printed": claim.printed.text,
        "consistency": claim.consistency,
        **{name: getattr(claim, name) * scale for name in ("observed", "low", "high")},
        "shown": _shown(claim),
        "reproduction": claim.reproduction,
        "note": "; ".join(claim.notes),
        "line": claim.location.line,
    }
