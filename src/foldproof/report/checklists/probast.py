"""PROBAST+AI: suggested answers where the run gives evidence. The judgement is the assessor's."""

from collections.abc import Iterator

from foldproof.record.findings import Audit
from foldproof.report.checklists.items import items
from foldproof.report.document import Block, Cell, Paragraph, Row, Table, Tone
from foldproof.report.sections import methods, modelling, validation
from foldproof.report.view import View
from foldproof.report.wording import capital, joined
from foldproof.spec.references import all_steps
from foldproof.spec.study import Spec
from foldproof.text import listed

# An answer, or "" for the assessor's, and its evidence.
Suggestion = tuple[str, str]

TONES: dict[str, Tone] = {"Yes": "good", "Probably yes": "good", "Probably no": "warn", "No": "bad"}
NESTING = (
    *("preprocessing-not-nested", "selection-not-nested", "resampling-not-nested"),
    *("tuning-on-evaluation", "stacking-in-sample"),
)
LEAKAGE = (
    *NESTING,
    *("row-overlap", "duplicate-rows", "group-overlap", "temporal-order"),
    *("preprocessing-refitted", "outcome-in-imputation", "outcome-in-predictors"),
)


def _by_rules(audit: Audit, *rules: str) -> Suggestion:
    """A waiver explains a fault; it does not remove it."""
    faults = [f for f in audit.findings if f.rule in rules and f.severity != "note"]
    if faults:
        answer = "No" if any(fault.severity == "error" for fault in faults) else "Probably no"
        return answer, joined(*dict.fromkeys(f"{f.rule}: {f.message}" for f in faults))
    statuses = {rule.rule: rule.status for rule in audit.rules if rule.rule in rules}
    if undecided := [rule for rule, status in statuses.items() if status == "unverified"]:
        return "", f"Unverified: {listed(undecided)}."
    passed = [rule for rule, status in statuses.items() if status == "passed"]
    return ("Probably yes", f"Passed: {listed(passed)}.") if passed else ("", "")


def _size(view: View, purpose: str) -> Suggestion:
    sizes = [s for s in view.record.sizes or () if s.purpose == purpose and s.needed is not None]
    if not sizes:
        return "", ""
    short = any(size.rows < (size.needed or 0) for size in sizes)
    text = joined(*(f"{size.rows:,} rows against a minimum of {size.needed:,}" for size in sizes))
    return "Probably no" if short else "Probably yes", view.text(text)


def _missing(view: View, spec: Spec) -> Suggestion:
    table, text = view.table("missingness"), methods.missing_data(view, spec)
    if any(criterion.complete_cases for criterion in spec.eligibility):
        return "", text
    complete = len(table) and (table["missing"] == 0).all()
    step = spec.imputation
    sound = step and step.imputations > 1 and step.fit_on == "training" and step.outcome != "all"
    return "Probably yes" if complete or sound else "", text


def _of_protocol(view: View, audit: Audit, spec: Spec) -> dict[str, Suggestion]:
    steps = modelling.preprocessing(view, spec)
    apart = any(step.fit_on == "each_sample" for _, step in all_steps(spec))
    sources = listed(map(view.column, spec.outcome.defined_by))
    used = {name for chosen in view.sets for name in view.predictors(chosen)}
    determined = _by_rules(audit, "outcome-determined")
    independence = determined if determined[0] != "Probably yes" else ("", determined[1])
    if used.intersection(spec.outcome.defined_by):
        independence = ("No", f"The outcome is defined by {sources}, and predictors include them.")
    late = _by_rules(audit, "forbidden-predictor")
    both = {
        "2.2": ("No" if apart else "Probably yes", steps),
        "2.4": late if late[0] == "No" else ("", late[1]),
        "3.3": independence,
        "4.3": _missing(view, spec),
    }
    weights = (
        "" if "synthetic" in view.subsets else "Not applicable",
        modelling.imbalance(view, spec),
    )
    if modelling.rebalanced(spec):
        weights = _by_rules(audit, "imbalance-uncalibrated")
    resampled = any(s.kind in ("folds", "bootstrap", "centres") for s in spec.splits.values())
    return {part + number: found for number, found in both.items() for part in "DE"} | {
        "D4.1": _size(view, "development"),
        "D4.2": ("", steps),
        "D4.4": weights,
        "D4.5": ("", joined(modelling.tuning(view, spec), validation.design(view, spec))),
        "E4.1": _by_rules(audit, "no-held-out-data"),
        "E4.4": _by_rules(audit, "resampling-not-nested", "synthetic-in-evaluation"),
        "E4.5": _by_rules(audit, *LEAKAGE),
        "E4.6": _by_rules(audit, *NESTING)
        if resampled
        else ("Not applicable", "Performance was not estimated by resampling."),
    }


def suggestions(view: View, audit: Audit) -> dict[str, Suggestion]:
    curves = set(view.table("curves")["curve"])
    kinds = {"roc": "discrimination", "calibration": "calibration", "decision": "net benefit"}
    given = [name for curve, name in kinds.items() if curve in curves]
    complete = len(given) == len(kinds) or (view.kind == "continuous" and given)
    measures = f"{capital(listed(given))} assessed." * bool(given)
    found = {"E4.2": _size(view, "validation"), "E4.7": ("Probably yes" * bool(complete), measures)}
    return found | (_of_protocol(view, audit, view.spec) if view.spec else {})


def blocks(view: View, audit: Audit) -> Iterator[Block]:
    yield Paragraph(
        "The signalling questions are paraphrased from PROBAST+AI."
        " An answer is suggested only where the run gives evidence for one. The other answers,"
        " and every judgement of quality, risk of bias or applicability, are the assessor's."
    )
    found = suggestions(view, audit)
    rows: list[Row] = []
    for item in items("probast_ai"):
        heading = f"{'Development' if item.applies_to == 'D' else 'Evaluation'}: {item.section}"
        rows += [heading] * (heading not in rows)
        answer, evidence = found.get(item.id, ("", ""))
        cell = (
            Cell(answer, tone=TONES.get(answer, "quiet"))
            if answer
            else Cell("", "For the assessor")
        )
        rows.append([item.id, Cell(item.topic, item.paraphrase), cell, evidence])
    header = ["Item", "Question", "Suggestion", "Evidence"]
    yield Table("probast-items", "PROBAST+AI.", header, rows, "", 4, (8, 29, 15, 48), True)
