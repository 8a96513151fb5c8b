"""Imputation by chained equations, from one running matrix of cross-products."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from foldproof.preprocessing.layout import Layout
from foldproof.preprocessing.ridge import Equation, fit_equation


@dataclass(frozen=True)
class _Round:
    # The cross-products as the round began. They give the equations of the columns that were
    # complete in training, should a later row lack one.
    products: np.ndarray
    equations: dict[int, Equation]


class ChainedImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fills each column from the others by Bayesian ridge regression, round after round.

    With `tol=0` and numeric columns it gives the values of scikit-learn's `IterativeImputer`.
    It never reads `y`, and fills each row without regard to the others in its batch. A column
    with no observed value is kept and filled with 0.

    Parameters
    ----------
    max_iter : the most rounds.
    tol : stop once a round moves no value by this many of its column's standard deviations.
    categorical : names or positions of columns that hold numeric codes of unordered levels.
        They are modelled as indicators, and filled with the likeliest level seen in training.
    ordinal : the same for ordered levels: modelled as numbers, and given the nearest level.
    bounded : keep each value within one observed range of its column's observed range. Where
        columns are never seen together, chained equations can otherwise run away.
    sample_posterior : draw the parameters and the values, for multiple imputation. A row's draws
        follow from `random_state` and its index label, or its position in an array.
    random_state : seeds those draws.

    Attributes
    ----------
    n_iter_ : the rounds that were run.
    """

    _parameter_constraints = {
        "max_iter": [Interval(Integral, 0, None, closed="left")],
        "tol": [Interval(Real, 0, None, closed="left")],
        "categorical": ["array-like", None],
        "ordinal": ["array-like", None],
        "bounded": ["boolean"],
        "sample_posterior": ["boolean"],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        max_iter: int = 10,
        *,
        tol: float = 1e-3,
        categorical: Sequence[int | str] | None = None,
        ordinal: Sequence[int | str] | None = None,
        bounded: bool = False,
        sample_posterior: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.max_iter = max_iter
        self.tol = tol
        self.categorical = categorical
        self.ordinal = ordinal
        self.bounded = bounded
        self.sample_posterior = sample_posterior
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: ArrayLike, y: Any = None) -> np.ndarray:
        values, design = self._fit(X)
        return self._layout.decode(design, values)

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        values = self._values(X, reset=False)
        filled = values.copy()
        incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
        values, keys = values[incomplete], self._row_keys(X, len(filled))[incomplete]
        design, missing = self._layout.encode(values), np.isnan(values)
        gaps = {j: np.flatnonzero(missing[:, j]) for j in self._order if missing[:, j].any()}
        for number in range(self.max_iter):
            if number == self.n_iter_:
                # Training had settled, but it never lacked the columns that these rows lack.
                novel = missing[:, [j for j in self._order if j not in self._gappy]].any(axis=1)
                gaps = {j: rows[novel[rows]] for j, rows in gaps.items() if novel[rows].any()}
            for j, rows in gaps.items():
                equation = self._equation(min(number, self.n_iter_ - 1), j)
                imputed = self._impute(design[rows], equation, keys[rows], number, j)
                design[rows, self._layout.blocks[j]] = imputed
        filled[incomplete] = self._layout.decode(design, values)
        return filled

    def _fit(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        self._validate_params()
        values = self._values(X, reset=True)
        self._seed = 0
        if self.sample_posterior:
            self._seed = int(check_random_state(self.random_state).randint(2**31))
        # IterativeImputer penalises slopes in the columns' own units. Draws need not match it.
        self._layout = layout = Layout(
            values,
            nominal=self._positions(self.categorical, "categorical"),
            ordinal=self._positions(self.ordinal, "ordinal"),
            standardise=self.sample_posterior,
        )
        design, keys = layout.encode(values), self._row_keys(X, len(values))
        missing = np.isnan(values)
        self._order = sorted(layout.blocks, key=missing.sum(axis=0).__getitem__)
        gaps = {j: np.flatnonzero(missing[:, j]) for j in self._order if missing[:, j].any()}
        self._gappy = set(gaps)

        self._rounds: list[_Round] = []
        for number in range(self.max_iter):
            products = design.T @ design
            self._rounds.append(_Round(products.copy(), {}))
            change = 0.0
            for j, rows in gaps.items():
                block, lacking = layout.blocks[j], design.take(rows, axis=0)
                # The observed rows' products, from whichever side has fewer rows.
                if 2 * len(rows) < len(design):
                    observed = products - lacking.T @ lacking
                else:
                    having = design.compress(~missing[:, j], axis=0)
                    observed = having.T @ having
                equation = self._fit_equation(observed, products, number, j)
                self._rounds[-1].equations[j] = equation
                imputed = self._impute(lacking, equation, keys[rows], number, j)
                moved = np.abs(imputed - lacking[:, block]) / layout.spreads[block]
                change = max(change, moved.max())
                design[rows, block] = lacking[:, block] = imputed
                products[block] = observed[block] + imputed.T @ lacking
                products[:, block] = products[block].T
            if not self.sample_posterior and change < self.tol:
                break
        self.n_iter_ = len(self._rounds)
        return values, design

    def _fit_equation(
        self, observed: np.ndarray, products: np.ndarray, number: int, j: int
    ) -> Equation:
        random = np.random.default_rng([self._seed, number, j]) if self.sample_posterior else None
        return fit_equation(observed, 1e-12 * products.diagonal(), self._layout.blocks[j], random)

    def _equation(self, number: int, j: int) -> Equation:
        stage = self._rounds[number]
        if j in stage.equations:
            return stage.equations[j]
        return self._fit_equation(stage.products, stage.products, number, j)

    def _impute(
        self, rows: np.ndarray, equation: Equation, keys: np.ndarray, number: int, j: int
    ) -> np.ndarray:
        imputed = rows @ equation.weights
        if self.sample_posterior:
            imputed = self._draw(imputed, equation, keys, number, j)
        if self.bounded:
            imputed = imputed.clip(*self._layout.bounds[:, self._layout.blocks[j]])
        return imputed

    def _draw(
        self, expected: np.ndarray, equation: Equation, keys: np.ndarray, number: int, j: int
    ) -> np.ndarray:
        # Hashing the row's label, rather than reading a stream, keeps other rows out of its draw.
        salt = np.random.SeedSequence([self._seed, number, j, 1]).generate_state(1, np.uint64)
        uniform = ((pd.util.hash_array(keys ^ salt) >> np.uint64(12)) + 0.5) / 2**52
        if j in self._layout.nominal:
            return self._layout.draw_level(j, expected, uniform)
        return expected + equation.noise * ndtri(uniform)[:, None]

    def _values(self, X: ArrayLike, reset: bool) -> np.ndarray:
        return validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")

    def _row_keys(self, X: Any, rows: int) -> np.ndarray:
        labelled = self.sample_posterior and isinstance(X, pd.DataFrame)
        return pd.util.hash_pandas_object(X.index if labelled else pd.RangeIndex(rows)).to_numpy()

    def _positions(self, columns: Sequence[int | str] | None, parameter: str) -> list[int]:
        known: dict[int | str, int] = {j: j for j in range(self.n_features_in_)}
        known |= {name: j for j, name in enumerate(getattr(self, "feature_names_in_", []))}
        wanted = [] if columns is None else list(columns)
        if unknown := [c for c in wanted if c not in known or isinstance(c, bool | np.bool_)]:
            raise ValueError(f"{parameter} must hold names or positions of columns, not {unknown}")
        return [known[column] for column in wanted]
