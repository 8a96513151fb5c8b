"""Applies every rule to a record."""

from dataclasses import replace
from typing import Literal

from foldproof.audit.catalogue import RULES, Rule
from foldproof.audit.flow import Flow
from foldproof.audit.interim import as_final, bears_on_hold_outs, with_warnings
from foldproof.audit.merging import in_order, merge
from foldproof.audit.replays import replay_hits, with_replays
from foldproof.audit.verdict import Verdict, not_applicable
from foldproof.audit.waivers import unused_waivers, waive
from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.record.record import Record

SIMULATED = "simulated rows say nothing of the real data; run without --simulate"


def judge(record: Record, *, fail_on: Literal["error", "warning"] = "error") -> Audit:
    flow = Flow(record)
    earlier = Flow(as_final(record)) if record.interim_scores else None
    results: list[RuleResult] = []
    findings: list[Finding] = []
    decided: set[str] = set()
    for rule in RULES.values():
        verdict = _verdict(rule, record, flow)
        if earlier and bears_on_hold_outs(rule):
            verdict = with_warnings(verdict, _verdict(rule, earlier.record, earlier))
        found = [waive(record, finding) for finding in merge(record, rule.name, verdict.hits)]
        result = _result(rule, verdict, in_order(found))
        only_noted = found and all(finding.severity == "note" for finding in found)
        if verdict.applies and not only_noted and result.status != "unverified":
            decided.add(rule.name)
        results.append(result)
        findings += found
    findings += unused_waivers(record, findings, decided)
    return Audit(
        record.subject,
        results,
        in_order(findings),
        quick=record.provenance.quick,
        simulated=record.provenance.simulated,
        notes=list(record.notes),
        fail_on=fail_on,
    )


def _verdict(rule: Rule, record: Record, flow: Flow) -> Verdict:
    about = rule.about
    if about.on_flow and record.producer == "evaluate":
        return not_applicable("predictions do not show how a model was made; use `run` or `trace`")
    try:
        verdict = rule.check(record, flow)
    except Exception as error:
        # The error's text could quote a cell, so only its type is told.
        verdict = Verdict("", undecided=f"the rule crashed with {type(error).__name__}")
    verdict = _with_counterexamples(rule, record, verdict)
    if about.on_real_data and record.provenance.simulated:
        return replace(verdict, reason=SIMULATED, applies=False)
    doubt = record.undecided.get(rule.name, "")
    if about.on_flow and (verdict.applies or verdict.needs_held_out_rows):
        doubt = doubt or record.undecided.get("*") or _nothing_scored(record)
    if verdict.applies:
        verdict = with_replays(record, about, verdict)
    return replace(verdict, undecided=doubt or verdict.undecided)


def _with_counterexamples(rule: Rule, record: Record, verdict: Verdict) -> Verdict:
    """A rule words the counterexamples that it expects. Any other is still a fault."""
    if rule.about.replays and (verdict.hits or (verdict.reason and verdict.applies)):
        return verdict
    message = rule.summary[0].lower() + rule.summary[1:].rstrip(".")
    fix = f"see `foldproof rules {rule.name}`"
    return replace(verdict, hits=[*verdict.hits, *replay_hits(record, rule.name, message, fix)])


def _nothing_scored(record: Record) -> str:
    kinds = {step.kind for step in record.steps.values()}
    if not kinds and record.contract and record.contract.breaches:
        return "the data broke its contract, so no model was trained"
    if "fit" not in kinds:
        return "no fit was observed"
    return "" if "score" in kinds else "no score was observed"


def _result(rule: Rule, verdict: Verdict, findings: list[Finding]) -> RuleResult:
    faults = [finding for finding in findings if finding.severity != "note"]
    open_faults = [finding for finding in faults if not finding.waived]
    # Only an error settles a rule that was not checked in full: a lesser fault may hide one.
    if verdict.undecided and not any(finding.severity == "error" for finding in open_faults):
        return RuleResult(rule.name, "unverified", verdict.undecided)
    if open_faults:
        first = open_faults[0]
        mild = "warning: " if first.severity == "warning" else ""
        return RuleResult(rule.name, "failed", mild + first.message)
    if faults:
        return RuleResult(rule.name, "waived", faults[0].waiver_reason or "")
    return RuleResult(rule.name, "passed" if verdict.applies else "not-applicable", verdict.reason)
