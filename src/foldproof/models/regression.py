"""Unpenalised regression: linear, logistic, multinomial or proportional odds."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from foldproof.models.likelihoods import (
    Likelihood,
    Maximum,
    Multinomial,
    ProportionalOdds,
    maximise,
)

INTERCEPT = "(intercept)"
SHARED = -1
LINKS = {
    "continuous": "identity",
    "binary": "logit",
    "multiclass": "multinomial_logit",
    "ordinal": "cumulative_logit",
}
# A term is aliased when earlier terms leave less than this share of its variance unexplained.
_ALIASED = 1e-11


class OutcomeModel(BaseEstimator):
    """A classifier or a regressor, as its `outcome_kind` says."""

    outcome_kind: str

    def _classifies(self) -> bool:
        return self.outcome_kind != "continuous"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self._classifies():
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags


class Regression(OutcomeModel):
    """Maximum likelihood regression, with the link that suits the outcome.

    Attributes
    ----------
    terms_, aliased_ : the columns used, and those that are constant or that earlier ones determine.
    link_ : `identity`; `logit` or `multinomial_logit`, each class against the first; or
        `cumulative_logit`, the log odds of a class or any higher one.
    coefficients_ : `class`, `term` and `estimate`, in the columns' own units. `class` is -1 where
        a coefficient belongs to no one class: in a linear model, and for proportional odds slopes.
    covariance_ : of those estimates, in their order; the sandwich estimate under class weights.
    separated_ : whether some classes are told apart perfectly. The likelihood then has no
        maximum: predictions are at their limit, and some coefficients are arbitrarily large.
    log_likelihood_, aic_, residual_df_ : of the fit.
    """

    def __init__(self, outcome_kind: str = "binary", *, class_weight: str | None = None) -> None:
        self.outcome_kind = outcome_kind
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, outcome = validate_data(self, X, y, dtype=np.float64, ensure_min_features=0)
        self.link_ = LINKS[self.outcome_kind]
        Z, centres, scales = _standardise(values)
        self._used = independent_columns(Z.T @ Z / len(Z))[1:] - 1
        names = list(getattr(self, "feature_names_in_", (f"x{j}" for j in range(len(scales)))))
        self.terms_ = [names[j] for j in self._used]
        self.aliased_ = [names[j] for j in np.setdiff1d(np.arange(len(names)), self._used)]
        if len(self.terms_) + 1 >= len(Z):
            raise ValueError(
                f"an unpenalised regression cannot estimate {len(names):,} terms from {len(Z):,}"
                " rows; use `kind: penalised`, or select predictors first"
            )
        if self.aliased_:
            Z = Z[:, np.r_[0, self._used + 1]]
        best = self._fit_classes(Z, outcome) if self._classifies() else _least_squares(Z, outcome)
        self._report(best, centres[self._used], scales[self._used])
        self.residual_df_ = len(Z) - len(best.parameters)
        return self

    def allow_for_groups(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike) -> None:
        """Make `covariance_` cluster-robust, from the training rows and the group of each.

        `residual_df_` becomes one less than the groups, for Student's t.
        """
        values, outcome = validate_data(
            self, X, y, reset=False, dtype=np.float64, ensure_min_features=0
        )
        codes, names = pd.factorize(np.asarray(groups))
        Z = _standardise(values[:, self._used])[0]
        predictors, weights = self._predictors(X), np.ones(len(Z))
        if self._classifies():
            if self.class_weight:
                weights = compute_sample_weight(self.class_weight, outcome)
            model, levels = self._likelihood(), np.searchsorted(self.classes_, outcome)
            scores = model.scores(predictors, Z, levels)
            information = model.derivatives(predictors, Z, levels, weights)[1]
        else:
            scores, information = Z * (outcome[:, None] - predictors), Z.T @ Z
        totals = csr_array((weights, (codes, np.arange(len(Z))))) @ scores
        shifts = totals @ np.linalg.pinv(information, hermitian=True) @ self._back.T
        self.residual_df_ = len(names) - 1
        # One group says nothing of the variation between groups.
        self.covariance_ = shifts.T @ shifts * len(names) / (self.residual_df_ or np.nan)

    def predict(self, X: ArrayLike) -> np.ndarray:
        if self._classifies():
            probabilities = self.predict_proba(X)
            return self.classes_[probabilities.argmax(axis=1)]
        return self._predictors(X)[:, 0]

    @available_if(OutcomeModel._classifies)
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self._likelihood().probabilities(self._predictors(X))

    def _likelihood(self) -> Likelihood:
        return ProportionalOdds() if self.outcome_kind == "ordinal" else Multinomial()

    def _predictors(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, dtype=np.float64, ensure_min_features=0)
        return values @ self._slopes + self._intercepts

    def _fit_classes(self, Z: np.ndarray, y: np.ndarray) -> Maximum:
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("the training rows hold only one class; use fewer folds or more rows")
        weights = compute_sample_weight(self.class_weight, y) if self.class_weight else None
        return maximise(self._likelihood(), Z, codes, weights)

    def _report(self, best: Maximum, centres: np.ndarray, scales: np.ndarray) -> None:
        """Turn the standardised fit back into the columns' own units."""
        owners: list[Any] = self.classes_[1:].tolist() if self._classifies() else [SHARED]
        ordinal = self.outcome_kind == "ordinal"
        lead = len(owners) if ordinal else 1
        back = np.diag(np.r_[np.ones(lead), 1 / scales])
        back[:lead, lead:] = -centres / scales
        if ordinal:
            keys = [(k, INTERCEPT) for k in owners] + [(SHARED, term) for term in self.terms_]
        else:
            keys = [(k, term) for k in owners for term in (INTERCEPT, *self.terms_)]
            back = np.kron(np.eye(len(owners)), back)
        self._back, estimates = back, back @ best.parameters
        self.coefficients_ = pd.DataFrame(keys, columns=["class", "term"]).assign(
            estimate=estimates
        )
        self.covariance_ = back @ best.covariance @ back.T
        self.separated_, self.log_likelihood_ = best.separated, best.log_likelihood
        self.aic_ = 2 * len(estimates) - 2 * best.log_likelihood

        table = estimates.reshape(-1, len(back) if ordinal else len(scales) + 1).T
        self._intercepts = table[:lead].ravel()
        self._slopes = np.zeros((self.n_features_in_, table.shape[1]))
        self._slopes[self._used] = table[lead:]


def independent_columns(products: np.ndarray) -> np.ndarray:
    """The columns that earlier ones do not determine, from standardised cross-products."""
    factor = np.zeros_like(products)
    kept: list[int] = []
    for j in range(len(products)):
        rank = len(kept)
        left = products[j:, j] - factor[j:, :rank] @ factor[j, :rank]
        if left[0] > _ALIASED:
            factor[j:, rank] = left / np.sqrt(left[0])
            kept.append(j)
    return np.array(kept, dtype=int)


def _standardise(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A column of ones and then unit-variance columns, with their centres and scales."""
    centres = X.mean(axis=0)
    Z = np.ones((len(X), X.shape[1] + 1), order="F")
    terms = np.subtract(X, centres, out=Z[:, 1:])
    scales = np.sqrt(np.einsum("ij,ij->j", terms, terms) / len(X))
    # A constant column's spread is rounding error, which must not be scaled up.
    scales[scales <= 1e-13 * np.abs(centres)] = np.inf
    terms /= scales
    return Z, centres, scales


def _least_squares(Z: np.ndarray, y: np.ndarray) -> Maximum:
    rows, width = Z.shape
    root = solve_triangular(np.linalg.cholesky(Z.T @ Z), np.eye(width), lower=True)
    inverse = root.T @ root
    parameters = inverse @ (y @ Z)
    # A second pass on the residuals wins back the digits that the normal equations lose.
    parameters += inverse @ ((y - Z @ parameters) @ Z)
    squares = max(float(np.square(y - Z @ parameters).sum()), np.finfo(float).tiny)
    height = -rows / 2 * (np.log(2 * np.pi * squares / rows) + 1)
    return Maximum(parameters, inverse * squares / (rows - width), height, separated=False)
