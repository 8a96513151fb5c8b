"""Matches a spec's waivers to findings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from foldproof.audit.catalogue import RULES
from foldproof.errors import Problem, suggest
from foldproof.record.findings import Finding
from foldproof.record.record import Record
from foldproof.spec.reporting import Scope, Waiver
from foldproof.spec.study import Protocol, Spec
from foldproof.text import listed

UNUSED = "unused-waiver"


def _names(spec: Spec) -> dict[str, list[str]]:
    return {
        "models": list(spec.models),
        "samples": list(spec.splits),
        "predictor_sets": list(spec.predictors),
    }


def waiver_problems(protocol: Protocol) -> list[Problem]:
    return [
        protocol.problem(f"waivers.{i}.{key}", f"waivers.{i}.{key}: {message}", remedy)
        for i, waiver in enumerate(protocol.spec.waivers)
        for key, message, remedy in _faults(protocol.spec, waiver)
    ]


def _faults(spec: Spec, waiver: Waiver) -> Iterator[tuple[str, str, str]]:
    if waiver.rule not in RULES:
        yield "rule", f"there is no rule called {waiver.rule!r}", suggest(waiver.rule, RULES)
    if waiver.scope == "all":
        return
    if waiver.scope == Scope():
        remedy = "list models, samples, predictor_sets or columns, or write `scope: all`"
        yield "scope", "the scope is empty", remedy
    for key, known in _names(spec).items():
        for name in getattr(waiver.scope, key):
            if name not in known:
                yield f"scope.{key}", f"the spec has none called {name!r}", suggest(name, known)


def _waivers(record: Record) -> list[Waiver]:
    return record.protocol.spec.waivers if record.protocol else record.waivers


def _covering(record: Record, finding: Finding) -> list[int]:
    """The waivers that between them cover all that a finding concerns."""
    if finding.rule in RULES and not RULES[finding.rule].about.waivable:
        return []
    scopes = {i: w.scope for i, w in enumerate(_waivers(record)) if w.rule == finding.rule}
    # A finding that names no model, sample or set bears on them all.
    declared = _names(record.protocol.spec) if record.protocol else {}
    concerns = {k: finding.evidence.get(k) or declared.get(k, [""]) for k in Scope.model_fields}
    used: set[int] = set()
    for names in product(*concerns.values()):
        case = dict(zip(concerns, names, strict=True))
        matching = {i for i, scope in scopes.items() if scope == "all" or _lists(scope, case)}
        if not matching:
            return []
        used |= matching
    return sorted(used)


def _lists(scope: Scope, case: dict[str, str]) -> bool:
    limits = {key: names for key, names in scope if names}
    return bool(limits) and all(case[key] in names for key, names in limits.items())


def waive(record: Record, finding: Finding) -> Finding:
    if finding.severity == "note" or not (used := _covering(record, finding)):
        return finding
    reasons = dict.fromkeys(_waivers(record)[i].reason.strip() for i in used)
    return replace(finding, waived=True, waiver_reason=" ".join(reasons))


def unused_waivers(record: Record, findings: list[Finding], decided: set[str]) -> list[Finding]:
    """`decided` names the rules whose outcome could have called for a waiver."""
    used = {i for finding in findings if finding.waived for i in _covering(record, finding)}
    return [
        Finding(
            UNUSED,
            "warning",
            f"the waiver of {waiver.rule} covers no finding",
            _remedy(waiver, findings),
            record.locate(f"waivers.{i}"),
            {"waives": waiver.rule},
        )
        for i, waiver in enumerate(_waivers(record))
        if i not in used and (waiver.rule in decided or waiver.rule not in RULES)
    ]


def _remedy(waiver: Waiver, findings: list[Finding]) -> str:
    if waiver.rule not in RULES:
        return suggest(waiver.rule, RULES)
    if not RULES[waiver.rule].about.waivable:
        return f"remove the waiver: this rule takes none (see `foldproof rules {waiver.rule}`)"
    missed = [
        f for f in findings if f.rule == waiver.rule and f.severity != "note" and not f.waived
    ]
    if not missed:
        return "remove the waiver"
    evidence = missed[0].evidence
    concerns = [f"{key}: {listed(evidence[key])}" for key in Scope.model_fields if key in evidence]
    if not concerns:
        return "the finding concerns the whole study; write `scope: all`"
    return f"list all that the finding concerns ({'; '.join(concerns)}), or write `scope: all`"
