"""Why the model gave each explained participant their prediction. For `private/` alone."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from foldproof.report.document import Block, Cell, Document, Paragraph, Row, Section, Table
from foldproof.report.sections.provenance import byline
from foldproof.report.view import View
from foldproof.report.wording import absent, joined, measure, number, percent

GUIDE = (
    "Each profile is a simple local model (LIME), fitted around one participant and averaged over"
    " several seeds. A bar to the right raises the prediction and a bar to the left lowers it."
    " Fidelity is the local model's R²; stability is the overlap of the leading terms between"
    " seeds. Where either is low, the profile is a poor account of the prediction. A profile"
    " describes the model, not a cause."
)


def profiles_document(view: View) -> Document:
    warning = "This page describes individual participants. Do not share it with the report."
    guide: list[Block] = [Paragraph(warning, "Private.", tone="bad"), Paragraph(GUIDE)]
    sections = [Section("guide", "How to read a profile", guide)]
    cases = view.record.tables["profiles"].groupby(["model", "row"], sort=False)
    for index, (_, terms) in enumerate(cases):
        title = f"Row {terms['row'].iloc[0] + 1}"
        sections.append(Section(f"case-{index}", title, list(_profile(view, terms, index))))
    title = view.spec.title if view.spec else view.record.subject
    return Document("Individual profiles", title, byline(view), view.stamp, sections)


def _value(value: Any) -> str:
    return measure(value) if isinstance(value, float) else str(value)


def _profile(view: View, terms: pd.DataFrame, index: int) -> Iterator[Block]:
    case = terms.iloc[0]
    said = [] if pd.isna(case["predicted"]) else [_value(case["predicted"])]
    if not absent(case["probability"]):
        said.append(f"probability {number(case['probability'])}")
    known = not pd.isna(case["observed"]) and case["observed"] != ""
    yield Paragraph(
        joined(
            f"Prediction of {view.the_model(case['model'])}: {', '.join(said)}",
            f"Observed: {_value(case['observed'])}" if known else "",
            f"Fidelity {number(case['fidelity'], 2)}, stability {number(case['jaccard'], 2)}",
        )
    )
    terms = terms.sort_values("weight", key=abs, ascending=False, kind="stable")
    largest = terms["weight"].abs().max() or 1
    rows: list[Row] = []
    for term in terms.itertuples():
        length = 0.5 * abs(term.weight) / largest
        bar = (("gap", 0.5), ("towards", length))
        if term.weight < 0:
            bar = (("gap", 0.5 - length), ("away", length))
        shares = [percent(term.inclusion), percent(term.sign_concordance)]
        rows.append([str(term.term), Cell("", bar=bar), measure(term.weight), *shares])
    header = ["Finding", "Lowers | raises", "Weight", "Seeds that list it", "Same sign"]
    yield Table(f"terms-{index}", "", header, rows, words=2, widths=(38, 26, 12, 12, 12))
