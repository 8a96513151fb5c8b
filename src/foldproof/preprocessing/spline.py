"""Restricted cubic splines, as in Harrell's Regression Modeling Strategies, section 2.4."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldproof.preprocessing.base import Transformer, minus
from foldproof.preprocessing.terms import SPLINE

# The outer knots' quantile, for each number of knots; the others are evenly spaced between.
_OUTER = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}


class Spline(Transformer):
    """Keeps `x` and adds `x'`, `x''`, ...: cubic between the knots and linear beyond them.

    `knots` is a count or the knots themselves. Quantiles that coincide count once, and a column
    left with fewer than three knots stays linear. `knots_` holds those used.
    """

    def __init__(self, columns: Sequence[str], knots: int | Sequence[float] = 4) -> None:
        self.columns = columns
        self.knots = knots

    @property
    def learns(self) -> bool:
        return isinstance(self.knots, int)

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        placed = {c: self._place(X[c]) for c in X.columns.intersection(list(self.columns))}
        self.knots_ = {column: knots for column, knots in placed.items() if len(knots) >= 3}
        self._expand(
            {c: [c + SPLINE * i for i in range(len(knots) - 1)] for c, knots in self.knots_.items()}
        )
        for column, knots in self.knots_.items():
            for name, cubes in _terms(column, knots).items():
                parts = (f"{w!r} * np.maximum({minus(knot)}, 0) ** 3" for w, knot in cubes)
                self.formulas_[name] = " + ".join(parts).replace("+ -", "- ")

    def _place(self, values: pd.Series) -> list[float]:
        knots = self.knots
        if isinstance(knots, int):
            outer = _OUTER[knots]
            found = values.quantile(np.linspace(outer, 1 - outer, knots)).dropna()
            # The equation should print 75.4, not 75.39999999999998.
            knots = [float(f"{knot:.13g}") for knot in found]
        return sorted(set(map(float, knots)))

    def _compute(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        made = {}
        for column, knots in self.knots_.items():
            cubed = {knot: np.maximum(X[column].to_numpy() - knot, 0) ** 3 for knot in knots}
            for name, cubes in _terms(column, knots).items():
                made[name] = np.sum([weight * cubed[knot] for weight, knot in cubes], axis=0)
        return made


def _terms(column: str, knots: list[float]) -> dict[str, list[tuple[float, float]]]:
    """Each nonlinear term, as the weight and knot of its three truncated cubes."""
    *inner, penultimate, last = knots
    # Dividing by the squared range keeps the terms in the column's own units, as R's rms does.
    unit = 1 / (last - knots[0]) ** 2
    return {
        column + SPLINE * i: [
            (unit, knot),
            (-unit * (last - knot) / (last - penultimate), penultimate),
            (unit * (penultimate - knot) / (last - penultimate), last),
        ]
        for i, knot in enumerate(inner, start=1)
    }
