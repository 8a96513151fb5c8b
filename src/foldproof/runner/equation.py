"""A regression's equation, in the columns' own units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from foldproof.models.regression import INTERCEPT, LINKS, SHARED
from foldproof.runner.chain import Link
from foldproof.runner.fitting import Fit
from foldproof.runner.frames import Schema
from foldproof.runner.members import Member
from foldproof.stats.pooling import rubin


@dataclass(frozen=True)
class _Term:
    """A column as the estimator saw it: (formula - centre) / scale."""

    formula: str
    centre: float = 0.0
    scale: float = 1.0

    def __str__(self) -> str:
        plain = self.formula.count("`") == 2 and self.formula[0] == self.formula[-1] == "`"
        value = self.formula if plain else f"({self.formula})"
        if (self.centre, self.scale) == (0, 1):
            return value
        return f"(({value} - {self.centre:.12g}) / {self.scale:.12g})"


def has_equation(fit: Fit) -> bool:
    if not isinstance(fit.model, Member):
        return False
    model = fit.model.recipe.model
    foreign = any(link.step and link.step.kind == "import" for link in fit.shared + fit.own)
    return model.kind in ("regression", "penalised") and not model.calibrate and not foreign


def equation(fits: list[Fit]) -> pd.DataFrame:
    """One fit for each imputation. Penalised or separated fits have no honest interval."""
    members = [fit.model for fit in fits if isinstance(fit.model, Member)]
    schema, first = members[0].builder.schema, members[0].parts[0].estimator
    terms = _terms(fits[0].shared + fits[0].own, schema)
    tables = [_coefficients(member.parts[0].estimator) for member in members]
    # A term that is aliased in one imputation has no estimate to pool.
    table = tables[0][["class", "term"]]
    if any(not other[["class", "term"]].equals(table) for other in tables):
        raise ValueError("imputations differ in which terms are aliased; drop the rarest predictor")
    back = _unscaling(table, terms)
    estimates = np.array([back @ other.estimate.to_numpy() for other in tables])
    estimate, (low, high) = estimates.mean(axis=0), np.full((2, len(table)), np.nan)
    estimators = [member.parts[0].estimator for member in members]
    if hasattr(first, "covariance_") and not any(e.separated_ for e in estimators):
        covariances = np.array([back @ e.covariance_ @ back.T for e in estimators])
        students = members[0].builder.grouped or not schema.target.classes
        df = first.residual_df_ if students else None
        estimate, low, high = rubin(estimates, covariances, df)
    kind = "multiclass" if schema.target.kind == "ordinal" else schema.target.kind
    return pd.DataFrame(
        {
            "link": getattr(first, "link_", LINKS[kind]),
            "class": ["" if k == SHARED else schema.target.classes[k] for k in table["class"]],
            "term": table.term,
            "formula": ["1" if t == INTERCEPT else terms[t].formula for t in table.term],
            "estimate": estimate,
            "low": low,
            "high": high,
        }
    )


def _coefficients(estimator: object) -> pd.DataFrame:
    if (own := getattr(estimator, "coefficients_", None)) is not None:
        return own
    fitted = vars(estimator)
    values = np.column_stack([np.ravel(fitted["intercept_"]), np.atleast_2d(fitted["coef_"])])
    if len(values) > 1:
        values = values[1:] - values[0]
    owners = fitted["classes_"][1:] if "classes_" in fitted else [SHARED]
    keys = [(k, term) for k in owners for term in (INTERCEPT, *fitted["feature_names_in_"])]
    return pd.DataFrame(keys, columns=["class", "term"]).assign(estimate=values.ravel())


def _unscaling(table: pd.DataFrame, terms: dict[str, _Term]) -> np.ndarray:
    """The matrix that moves centring into the intercepts and scaling into the slopes."""
    back = np.eye(len(table))
    intercepts = (table.term == INTERCEPT).to_numpy()
    for j, (owner, name) in enumerate(zip(table["class"], table.term, strict=True)):
        if name != INTERCEPT:
            back[j, j] = 1 / terms[name].scale
            takers = intercepts & ((table["class"] == owner).to_numpy() | (owner == SHARED))
            back[takers, j] = -terms[name].centre / terms[name].scale
    return back


def _terms(links: list[Link], schema: Schema) -> dict[str, _Term]:
    terms = {}
    for name, kind in schema.types.items():
        levels = schema.levels.get(name, [])
        if kind == "binary" and len(levels) == 2:
            terms[name] = _Term(f"`{name}` == {levels[1]!r}")
        else:
            terms[name] = _Term(f"{levels!r}.index(`{name}`)" if levels else f"`{name}`")
    for link in links:
        fitted = link.transformer
        if link.step is None:
            for name, levels in fitted.levels.items():
                terms |= {f"{name}={v}": _Term(f"`{name}` == {v!r}") for v in levels}
        elif link.step.kind == "scale":
            for name, scale in fitted.scales_.items():
                old = terms[name]
                centre = old.centre + fitted.centres_[name] * old.scale
                terms[name] = _Term(old.formula, centre, old.scale * scale)
        elif link.step.kind != "impute":
            terms |= {
                name: _Term(formula.format(*(terms[source] for source in fitted.sources_[name])))
                for name, formula in fitted.formulas_.items()
            }
    return terms
