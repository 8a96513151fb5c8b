"""Predictor selection: univariate screening, the lasso, or backward elimination."""

import warnings

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, LogisticRegression
from sklearn.model_selection import KFold

from foldproof.models.regression import Regression
from foldproof.preprocessing.base import Transformer
from foldproof.preprocessing.scale import centre_and_scale
from foldproof.preprocessing.terms import (
    Types,
    by_predictor,
    indicators,
    levels_of,
    require_complete,
)

# A predictor or an interaction, by its source predictors, and the columns that model it.
Blocks = dict[tuple[str, ...], np.ndarray]

_FOLDS = 5
_SHORTLIST = 5


class Select(Transformer):
    """Keeps or drops each predictor's columns together. An interaction keeps its main effects.

    At least one predictor stays. `scores_` holds the evidence for each: a normal deviate, the
    size of its lasso coefficients, or the rise in AIC without it.
    """

    needs_outcome = True

    def __init__(self, method: str, keep: int, types: Types, outcome_kind: str, seed: int) -> None:
        self.method = method
        self.keep = keep
        self.types = types
        self.outcome_kind = outcome_kind
        self.seed = seed

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        groups = by_predictor(X.columns, self.types)
        blocks = {key: self._design(X, columns) for key, columns in groups.items()}
        if self.method == "univariate":
            targets = _targets(y, self.outcome_kind)
            self.scores_ = {key: _association(block, targets) for key, block in blocks.items()}
        else:
            require_complete(X, f"{self.method} selection")
            if self.method == "lasso":
                self.scores_ = _lasso(blocks, y, self.outcome_kind, self.seed)
            else:
                self.scores_ = _backward(blocks, y, self.outcome_kind)
        ranked = sorted(blocks, key=lambda key: -self.scores_[key])
        count = (
            self.keep if self.method == "univariate" else sum(self.scores_[k] > 0 for k in ranked)
        )
        kept = set(ranked[: max(count, 1)])
        kept |= {(name,) for key in kept for name in key}
        dropped = {column for key in groups.keys() - kept for column in groups[key]}
        self.sources_ = {column: (column,) for column in X.columns if column not in dropped}

    def _design(self, X: pd.DataFrame, columns: list[str]) -> np.ndarray:
        """Standardised columns; a nominal code, whose order means nothing, as its levels."""
        values = np.column_stack([X[column].to_numpy(np.float64) for column in columns])
        if self.types.get(columns[0]) == "nominal" and len(levels := levels_of(values[:, 0])) > 2:
            values = indicators(values[:, 0], levels)
        centres, scales = centre_and_scale(values)
        return (values - centres) / scales

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return self._outputs(X)


def _targets(y: np.ndarray, outcome_kind: str) -> np.ndarray:
    if outcome_kind == "multiclass":
        return indicators(y, np.unique(y))
    return (rankdata(y) if outcome_kind == "ordinal" else y.astype(np.float64))[:, None]


def _association(block: np.ndarray, targets: np.ndarray) -> float:
    """The score test of a predictor on its observed rows, as a normal deviate.

    A deviate ranks predictors of unlike degrees of freedom, as a p-value would, and cannot
    underflow (Wilson and Hilferty's cube root).
    """
    seen = ~np.isnan(block).any(axis=1)
    if seen.sum() < 3:
        return -np.inf
    overlap = _basis(block[seen]).T @ _basis(targets[seen])
    if not (df := overlap.size):
        return -np.inf
    chi_square = seen.sum() * np.square(overlap).sum()
    return float((np.cbrt(chi_square / df) - 1 + 2 / (9 * df)) / np.sqrt(2 / (9 * df)))


def _basis(values: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the centred ones."""
    centred = values - values[0]
    centred -= centred.mean(axis=0)
    sizes, directions = np.linalg.eigh(centred.T @ centred)
    real = sizes > 1e-10 * sizes.max()
    return centred @ (directions[:, real] / np.sqrt(sizes[real]))


def _lasso(
    blocks: Blocks, y: np.ndarray, outcome_kind: str, seed: int
) -> dict[tuple[str, ...], float]:
    """Each predictor's total absolute coefficient, at the penalty of least cross-validated loss."""
    Z = np.hstack(list(blocks.values()))
    # Paths need not converge at the weak penalties that cross-validation then rejects.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if outcome_kind == "continuous":
            folds = KFold(min(_FOLDS, len(y)), shuffle=True, random_state=seed)
            sizes = np.abs(LassoCV(cv=folds, alphas=40).fit(Z, y).coef_)
        else:
            sizes = np.abs(_logistic_lasso(Z, y, seed)).sum(axis=0)
    ends = np.cumsum([block.shape[1] for block in blocks.values()])
    parts = np.split(sizes, ends[:-1])
    return {key: float(part.sum()) for key, part in zip(blocks, parts, strict=True)}


def _logistic_lasso(Z: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    # Rows are dealt class by class. A class's only row is never held out.
    order = np.lexsort((np.random.default_rng(seed).random(len(y)), codes))
    fold = np.where(counts[codes] > 1, np.argsort(order) % _FOLDS, -1)
    held = [fold == k for k in np.unique(fold[fold >= 0])]

    def model() -> LogisticRegression:
        return LogisticRegression(
            l1_ratio=1, solver="saga", tol=1e-3, max_iter=300, warm_start=True, random_state=seed
        )

    # From just under the penalty that lets no predictor in, until the loss has turned upwards.
    steepest = max(np.abs(Z.T @ (codes[:, None] == np.arange(len(counts)))).max(), 1e-9)
    strengths = np.geomspace(1.1, 1000, 25) / steepest
    models, losses = [model() for _ in held], []
    for C in strengths:
        loss = 0.0
        for fitted, out in zip(models, held, strict=True):
            fitted.set_params(C=C / (1 - out.mean())).fit(Z[~out], codes[~out])
            own = fitted.predict_proba(Z[out])[np.arange(out.sum()), codes[out]]
            loss -= np.log(np.maximum(own, 1e-15)).sum()
        losses.append(loss)
        if len(losses) - np.argmin(losses) > 3:
            break
    return model().set_params(C=strengths[np.argmin(losses)]).fit(Z, codes).coef_


def _backward(blocks: Blocks, y: np.ndarray, outcome_kind: str) -> dict[tuple[str, ...], float]:
    """Drop predictors while AIC falls. Gives the rise in AIC without each, as last measured."""

    def fit(keys: list[tuple[str, ...]]) -> Regression:
        design = np.hstack([np.empty((len(y), 0)), *(blocks[key] for key in keys)])
        return Regression(outcome_kind).fit(design, y)

    kept = list(blocks)
    current = fit(kept)
    rises = dict.fromkeys(kept, np.inf)
    while kept:
        needed = {(name,) for key in kept if len(key) > 1 for name in key}
        wald = _wald_rises(current, {key: blocks[key].shape[1] for key in kept})
        free = sorted((key for key in kept if key not in needed), key=wald.__getitem__)
        # Refit without the likeliest few. Only if none of them helps are all the others tried.
        for batch in (free[:_SHORTLIST], free[_SHORTLIST:]):
            trials = {key: fit([other for other in kept if other != key]) for key in batch}
            rises |= {key: round(trial.aic_ - current.aic_, 8) for key, trial in trials.items()}
            if trials and rises[weakest := min(trials, key=rises.__getitem__)] <= 0:
                kept.remove(weakest)
                current = trials[weakest]
                break
        else:
            break
    return rises


def _wald_rises(model: Regression, widths: dict[tuple[str, ...], int]) -> dict[tuple, float]:
    """A quick estimate of the rise in AIC without each block of columns."""
    estimates, rises, start = model.coefficients_["estimate"].to_numpy(), {}, 0
    for key, width in widths.items():
        own = model.coefficients_["term"].isin([f"x{start + j}" for j in range(width)]).to_numpy()
        precision = np.linalg.pinv(model.covariance_[np.ix_(own, own)], hermitian=True)
        rises[key] = estimates[own] @ precision @ estimates[own] - 2 * own.sum()
        start += width
    return rises
