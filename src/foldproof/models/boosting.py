"""XGBoost, for any column names, any subset of the classes, and balanced weights."""

from copy import copy
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils._param_validation import Interval
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from foldproof.models.regression import OutcomeModel


class BoostedTrees(OutcomeModel):
    """`settings` go to XGBoost's scikit-learn estimator, which is `engine_` once fitted."""

    _parameter_constraints = {"n_estimators": [Interval(Integral, 1, None, closed="left")]}

    def __init__(
        self,
        outcome_kind: str = "binary",
        *,
        n_estimators: int = 100,
        settings: dict[str, Any] | None = None,
        class_weight: str | None = None,
    ) -> None:
        self.outcome_kind = outcome_kind
        self.n_estimators = n_estimators
        self.settings = settings
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        from xgboost import XGBClassifier, XGBRegressor

        values, outcome = validate_data(self, X, y, ensure_all_finite="allow-nan")
        weights = compute_sample_weight(self.class_weight, outcome) if self.class_weight else None
        if self._classifies():
            self.classes_, outcome = np.unique(outcome, return_inverse=True)
        engine = XGBClassifier if self._classifies() else XGBRegressor
        self.engine_ = engine(n_estimators=self.n_estimators, n_jobs=1, **self.settings or {})
        self.engine_.fit(values, outcome, sample_weight=weights)
        return self

    def first_rounds(self, rounds: int) -> Self:
        """The model that fewer rounds would have given."""
        smaller = copy(self)
        smaller.n_estimators = rounds
        smaller.engine_ = copy(self.engine_)
        smaller.engine_.n_estimators = rounds
        smaller.engine_._Booster = self.engine_.get_booster()[:rounds]
        return smaller

    def predict(self, X: ArrayLike) -> np.ndarray:
        values = self._values(X)
        predicted = self.engine_.predict(values)
        return self.classes_[predicted] if self._classifies() else predicted.astype(np.float64)

    @available_if(OutcomeModel._classifies)
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        values = self._values(X)
        risks = self.engine_.predict_proba(values)[:, : len(self.classes_)].astype(np.float64)
        # XGBoost's single-precision rows do not quite sum to one.
        return risks / risks.sum(axis=1, keepdims=True)

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.engine_.feature_importances_.astype(np.float64)

    def _values(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
