"""The neural meta-learner of a stack."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.utils._param_validation import Interval
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from foldproof.models.network import train_network
from foldproof.models.regression import OutcomeModel


class NeuralNetwork(OutcomeModel):
    """A rectified feed-forward network that stops early on a stratified share of its rows.

    Class weights apply to the validation loss too, so that stopping serves the same aim as
    training. Only `fit` needs TensorFlow. `validation_rows_` are the positions held back.
    """

    _parameter_constraints = {
        "hidden": [list, tuple],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "batch_size": [Interval(Integral, 1, None, closed="left")],
        "epochs": [Interval(Integral, 1, None, closed="left")],
        "patience": [Interval(Integral, 0, None, closed="left")],
        "validation_share": [Interval(Real, 0, 0.5, closed="right")],
        "random_state": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        outcome_kind: str = "multiclass",
        *,
        hidden: Sequence[int] = (64, 32, 16),
        learning_rate: float = 0.001,
        batch_size: int = 32,
        epochs: int = 60,
        patience: int = 7,
        validation_share: float = 0.2,
        class_weight: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.outcome_kind = outcome_kind
        self.hidden = hidden
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.epochs = epochs
        self.patience = patience
        self.validation_share = validation_share
        self.class_weight = class_weight
        self.random_state = random_state

    def _validate_params(self) -> None:
        super()._validate_params()
        if not all(isinstance(width, Integral) and width > 0 for width in self.hidden):
            raise ValueError("'hidden' must list each layer's number of units, as in [64, 32, 16]")

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        inputs, outcome = validate_data(self, X, y, dtype=np.float64)
        weights = compute_sample_weight(self.class_weight, outcome)
        strata: np.ndarray
        if self._classifies():
            self.classes_, targets = np.unique(outcome, return_inverse=True)
            strata, self._centre, self._scale = targets, 0.0, 1.0
        else:
            # The inputs are the members' predictions, so they share the outcome's scale.
            self._centre, self._scale = outcome.mean(), outcome.std() or 1.0
            strata, targets = np.zeros(len(outcome)), self._standardised(outcome)[:, None]
        held = self._hold_back(strata)
        self.validation_rows_ = np.flatnonzero(held)
        inputs = self._standardised(inputs)
        self.network_ = train_network(
            (inputs[~held], targets[~held], weights[~held]),
            (inputs[held], targets[held], weights[held]),
            widths=[*self.hidden, len(self.classes_) if self._classifies() else 1],
            loss="cross_entropy" if self._classifies() else "squared_error",
            learning_rate=self.learning_rate,
            batch_size=self.batch_size,
            epochs=self.epochs,
            patience=self.patience,
            seed=self.random_state,
        )
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        outputs = self._outputs(X)
        if self._classifies():
            return self.classes_[outputs.argmax(axis=1)]
        return outputs[:, 0] * self._scale + self._centre

    @available_if(OutcomeModel._classifies)
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return softmax(np.asfortranarray(self._outputs(X)), axis=1)

    def _standardised(self, values: np.ndarray) -> np.ndarray:
        return (values - self._centre) / self._scale

    def _outputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        inputs = validate_data(self, X, reset=False, dtype=np.float64)
        return self.network_(self._standardised(inputs))

    def _hold_back(self, strata: np.ndarray) -> np.ndarray:
        """The same share of each stratum. A stratum's only row stays in training."""
        random = np.random.default_rng(self.random_state)
        held = np.zeros(len(strata), dtype=bool)
        for stratum in np.unique(strata):
            if len(rows := np.flatnonzero(strata == stratum)) > 1:
                count = max(1, round(self.validation_share * len(rows)))
                held[random.permutation(rows)[:count]] = True
        if not held.any():
            raise ValueError("there are too few rows to hold any back for early stopping")
        return held
