"""A regression's equation, in the data's own units, so that anyone can apply it."""

import re
from collections.abc import Iterator

import pandas as pd

from foldproof.report.document import Block, Cell, Code, Paragraph, Row, Table
from foldproof.report.view import View
from foldproof.report.wording import absent, joined, measure
from foldproof.text import listed

LINKS = {
    "identity": "The predicted value is lp.",
    "logit": "The risk is 1 / (1 + exp(-lp)).",
    "cumulative_logit": (
        "The probability of a class or any higher one is 1 / (1 + exp(-lp)), with that class's lp."
    ),
    "multinomial_logit": (
        "A class's probability is exp(lp) over the sum of exp(lp) for all classes; a class with"
        " no equation has lp = 0."
    ),
}
MOST_MAIN_TERMS = 40
_CUBE = r"np\.maximum\(`([^`]*)` ([-+]) ([^,]+), 0\) \*\* 3"


def equation_text(terms: pd.DataFrame) -> str:
    """The linear predictor in NumPy notation, to ten significant digits."""
    several = terms["class"].nunique() > 1
    # Proportional-odds slopes belong to no one class.
    shared = several and (terms["class"] == "").any()
    lines = ["lp = {}"] * several
    for name, rows in sorted(terms.groupby("class", sort=False), key=lambda item: item[0] != ""):
        target = "lp" if not several else f"lp[{name!r}]" if name else "shared"
        lines.append(f"{target} = (" + "\n    shared" * bool(shared and name))
        for row in rows.dropna(subset="estimate").itertuples():
            factor = "" if row.formula in ("", "1") else f" * {_bracketed(row.formula)}"
            lines.append(f"    {row.estimate:+.10g}{factor}")
        lines.append(")")
    return "\n".join(lines)


def _bracketed(formula: str) -> str:
    return formula if re.fullmatch("`[^`]*`", formula) else f"({formula})"


def equations(view: View, long: bool) -> Iterator[Block]:
    """The equations for the main text or, if `long`, those for an appendix."""
    groups = view.table("coefficients").groupby(["predictor_set", "model"], sort=False)
    for (chosen, model), terms in groups:
        if long != (len(terms) > MOST_MAIN_TERMS or chosen != view.primary):
            continue
        title = view.model(model) + f" ({chosen})" * (len(view.sets) > 1)
        name = f"coefficients-{chosen}-{model}"
        text = joined(
            "Fitted on all development rows"
            + f", and pooled over {view.imputations} imputations by Rubin's rules"
            * (view.imputations > 1),
            "A name in backticks is that column in its own units, and a comparison counts as 1"
            " when true",
            LINKS[terms["link"].iloc[0]],
        )
        yield Paragraph(text, f"{title}.", (name,))
        yield Code(equation_text(terms))
        rows: list[Row] = []
        intervals = terms["low"].notna().any()
        for label, part in terms.groupby("class", sort=False):
            rows += [label or "All classes"] * (terms["class"].nunique() > 1)
            for row in part.itertuples():
                ends = "" if absent(row.low) else f"{measure(row.low, 4)} to {measure(row.high, 4)}"
                values = (row.estimate, row.low, row.high)
                estimate = Cell(measure(row.estimate, 4), interval=values)
                rows.append([_term(row.term, row.formula), estimate, *[ends] * int(intervals)])
        header = ["Term", "Coefficient", *["95% interval"] * int(intervals)]
        note = joined(_knots(terms), _about_intervals(view, model, intervals))
        yield Table(name, f"{title}: coefficients.", header, rows, note, supplementary=long)


def _term(term: str, formula: str) -> str:
    """A two-level predictor's term, with the level whose effect it is."""
    level = formula.removeprefix(f"`{term}` == ")
    return term if level == formula else f"{term}={level[1:-1]}"


def _knots(terms: pd.DataFrame) -> str:
    knots: dict[str, set[float]] = {}
    for formula in terms["formula"]:
        for column, sign, size in re.findall(_CUBE, formula):
            knots.setdefault(column, set()).add(float(size) * (1 if sign == "-" else -1))
    places = "; ".join(
        f"{column} at {listed(f'{knot:g}' for knot in sorted(found))}"
        for column, found in knots.items()
    )
    return joined(
        "A name that ends in ' is a spline's nonlinear term"
        * ("** 3" in "".join(terms["formula"])),
        places and f"Knots: {places}",
    )


def _about_intervals(view: View, model: str, intervals: bool) -> str:
    assert view.spec is not None
    declared = view.spec.models[model]
    if declared.kind == "penalised":
        return "Penalised coefficients are shrunk, and have no valid interval"
    if not intervals:
        return "The predictors separate the classes, so the coefficients have no valid interval"
    steps = {step.kind for step in (*view.spec.preprocessing, *declared.preprocessing)}
    return joined(
        "Intervals are Wald's"
        + ", with cluster-robust standard errors" * bool(view.groups and "resample" not in steps),
        "They ignore that terms were selected, so are too narrow" * ("select" in steps),
        "They treat resampled rows as independent, observed ones" * ("resample" in steps),
    )
