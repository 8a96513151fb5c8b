"""A regression's equation, in the data's own units, so that anyone can apply it."""

import re
from collections.abc import Iterator

import pandas as pd

from foldproof.report.document import Block, Cell, Code, Paragraph, Row, Table
from foldproof.report.view import View
from foldproof.report.wording import absent, measure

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
        text = (
            "Fitted on all development rows. A name in backticks is that column in its own units,"
            f" and a comparison counts as 1 when true. {LINKS[terms['link'].iloc[0]]}"
        )
        yield Paragraph(text, f"{title}.", (name,))
        yield Code(equation_text(terms))
        rows: list[Row] = []
        for label, part in terms.groupby("class", sort=False):
            rows += [label or "All classes"] * (terms["class"].nunique() > 1)
            for row in part.itertuples():
                ends = "" if absent(row.low) else f"{measure(row.low, 4)} to {measure(row.high, 4)}"
                values = (row.estimate, row.low, row.high)
                rows.append([row.term, Cell(measure(row.estimate, 4), interval=values), ends])
        header = ["Term", "Coefficient", "95% interval"]
        yield Table(name, f"Coefficients of {title}.", header, rows, supplementary=long)
