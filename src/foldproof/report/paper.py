"""The report's order: the verdict, a paper, and then its appendices."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from foldproof.record.findings import Audit
from foldproof.report.checklists import probast, tripod
from foldproof.report.checklists.items import items
from foldproof.report.document import Block, Document, Heading, Paragraph, Section
from foldproof.report.sections import (
    curves,
    methods,
    performance,
    subsets,
    summary,
    validation,
    variation,
    verdict,
)
from foldproof.report.sections.choices import choices
from foldproof.report.sections.claims import claim_results, claims_summary
from foldproof.report.sections.definitions import definitions
from foldproof.report.sections.equation import equations
from foldproof.report.sections.explanations import explanations
from foldproof.report.sections.participants import numbers, participants
from foldproof.report.sections.provenance import byline, provenance
from foldproof.report.view import View
from foldproof.report.wording import counted, joined
from foldproof.text import listed

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult


def paper(
    view: View, audit: Audit, checklist: list[tripod.Entry], claims: "ClaimsResult | None"
) -> Document:
    audit = view.mask.audit(audit)
    opening = [
        *verdict.verdict(view, audit, full=False),
        *([claims_summary(view, claims)] if claims else []),
        *summary.headline(view),
        Paragraph(tripod.tally(checklist), "Reporting.", ("tripod",)),
    ]
    body = [
        Section("verdict", "Verdict", opening),
        Section("abstract", "Abstract", list(_abstract(view))),
        Section("introduction", "Introduction", _answers(view, "Introduction")),
        Section("participants", "Participants", list(participants(view))),
        Section("methods", "Methods", list(_methods(view, audit))),
        Section("results", "Results", list(_results(view))),
        Section("calibration", "Calibration", list(curves.calibration(view))),
        Section("equations", "Model equation", list(equations(view, long=False))),
        Section("explanations", "Explanations", list(explanations(view))),
        Section("published", "Published figures", [*claim_results(view, claims)] if claims else []),
        Section("discussion", "Discussion", _answers(view, "Discussion")),
        Section(
            "declarations",
            "Declarations",
            _answers(view, "Open science", "Patient and public involvement"),
        ),
        Section("provenance", "Provenance", list(provenance(view))),
    ]
    supplement: list[Block] = []
    for section in body:
        supplement += [b for b in section.blocks if getattr(b, "supplementary", False)]
        section.blocks = [b for b in section.blocks if not getattr(b, "supplementary", False)]
    remarks = [f for f in audit.findings if f.severity == "note" and not f.waived]
    checked: list[Block] = [verdict.finding_paragraph(f, full=False) for f in remarks]
    checked += [verdict.rules_table(view, audit), *verdict.replays_table(view)]
    appendices = [
        Section("supplement", "Supplementary tables and figures", supplement, True),
        Section("long-equations", "Supplementary equations", [*equations(view, long=True)], True),
        Section("audit", "Audit", checked, True),
        Section("tripod", "TRIPOD+AI checklist", list(tripod.blocks(view, checklist)), True),
        Section("probast", "PROBAST+AI questions", list(probast.blocks(view, audit)), True),
    ]
    title = view.spec.title if view.spec else f"Evaluation of {PurePath(view.record.subject).name}"
    sections = body + appendices
    return Document("Prediction model report", title, byline(view), view.stamp, sections, True)


def _answers(view: View, *sections: str) -> list[Block]:
    """The authors' own text, where a paper would have it."""
    answers = view.spec.report.answers if view.spec else {}
    return [
        Paragraph(answers[item.id].strip(), f"{item.topic}.")
        for item in items("tripod_ai")
        if item.section in sections and item.id in answers
    ]


def _abstract(view: View) -> Iterator[Block]:
    spec = view.spec
    if not spec:
        return
    answers = spec.report.answers
    design = joined(
        answers.get("A4") or (spec.data.source and f"Data source: {spec.data.source}"),
        answers.get("A5"),
        answers.get("A6") or f"The outcome was {spec.outcome.label or spec.outcome.column}",
        answers.get("A7")
        or f"It was predicted from {counted(len(view.predictors(view.primary)), 'predictor')} by"
        f" {listed(map(view.the_model, view.models))}. {validation.design(view, spec)}",
        answers.get("A8"),
    )
    results = (summary.main_result(view), summary.real_rows(view), summary.ablation(view))
    parts = {
        "Background": answers.get("A2"),
        "Objective": answers.get("A3") or spec.objective,
        "Methods": design,
        "Results": joined(numbers(view), *results, *map(answers.get, ("A9", "A10", "A11"))),
        "Conclusions": answers.get("A12"),
        "Registration": answers.get("A13"),
    }
    yield from (Paragraph(text.strip(), f"{lead}.") for lead, text in parts.items() if text)


def _methods(view: View, audit: Audit) -> Iterator[Block]:
    yield from methods.methods(view)
    yield from verdict.notes(view, audit)
    if added := _answers(view, "Methods"):
        yield Heading("further-methods", "Further details from the authors")
        yield from added


def _results(view: View) -> Iterator[Block]:
    yield from summary.overall(view)
    yield from performance.by_class(view)
    yield from curves.confusion(view)
    yield from curves.discrimination(view)
    yield from performance.at_thresholds(view)
    yield from curves.decisions(view)
    yield from subsets.generated_rows(view)
    yield from subsets.predictor_sets(view)
    yield from subsets.subgroups(view)
    yield from variation.centres(view)
    yield from variation.comparisons(view)
    yield from choices(view)
    yield from definitions(view)
    yield from _answers(view, "Results")
