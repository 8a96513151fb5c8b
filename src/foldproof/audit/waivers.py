"""Matches a spec's waivers to findings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from foldproof.audit.catalogue import RULES
from foldproof.audit.wording import listed
from foldproof.errors import Problem, suggest
from foldproof.record.findings import Finding
from foldproof.record.steps import Location
from foldproof.spec.reporting import Scope, Waiver
from foldproof.spec.study import Protocol, Spec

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


def _covering(spec: Spec, finding: Finding) -> list[int]:
    """The waivers that between them cover all that a finding concerns."""
    waivers = {i: w.scope for i, w in enumerate(spec.waivers) if w.rule == finding.rule}
    # A finding that names no model, sample or set bears on them all.
    everything: dict[str, list[str]] = _names(spec) | {"columns": [""]}
    concerns = {key: finding.evidence.get(key) or names for key, names in everything.items()}
    used: set[int] = set()
    for names in product(*concerns.values()):
        case = dict(zip(concerns, names, strict=True))
        matching = {i for i, scope in waivers.items() if scope == "all" or _lists(scope, case)}
        if not matching:
            return []
        used |= matching
    return sorted(used)


def _lists(scope: Scope, case: dict[str, str]) -> bool:
    limits = {key: names for key, names in scope if names}
    return bool(limits) and all(case[key] in names for key, names in limits.items())


def waive(spec: Spec, finding: Finding) -> Finding:
    if finding.severity == "note" or not (used := _covering(spec, finding)):
        return finding
    reasons = dict.fromkeys(spec.waivers[i].reason.strip() for i in used)
    return replace(finding, waived=True, waiver_reason=" ".join(reasons))


def unused_waivers(protocol: Protocol, findings: list[Finding], decided: set[str]) -> list[Finding]:
    """`decided` names the rules whose outcome could have called for a waiver."""
    spec = protocol.spec
    used = {i for finding in findings if finding.waived for i in _covering(spec, finding)}
    unused = []
    for i, waiver in enumerate(spec.waivers):
        if i in used or (waiver.rule in RULES and waiver.rule not in decided):
            continue
        message, fix = f"the waiver of {waiver.rule} covers no finding", "remove the waiver"
        if missed := [f for f in findings if f.rule == waiver.rule and not f.waived]:
            concerns = (
                f"{key}: {listed(names)}"
                for key in Scope.model_fields
                if (names := missed[0].evidence.get(key))
            )
            fix = "its scope must list all that the finding concerns: "
            fix += "; ".join(concerns) or "write `scope: all`"
        location = Location(*protocol.place(f"waivers.{i}"))
        unused.append(Finding(UNUSED, "warning", message, fix, location, {"waives": waiver.rule}))
    return unused
