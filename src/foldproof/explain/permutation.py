"""Permutation SHAP values of any model."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

# Takes rows as a 2-D array, and gives one value or one row of values for each.
Predict = Callable[[np.ndarray], np.ndarray]

_EVALUATIONS = 500


def permutation_shap(
    predict: Predict, background: ArrayLike, X: ArrayLike, seed: int
) -> np.ndarray:
    """Rows by columns by outputs. A row's values sum to its prediction less the background's mean.

    These are the values of shap's `PermutationExplainer` at its default 500 evaluations, raised
    where one permutation needs more.
    """
    import shap

    class Masker(shap.maskers.Independent):
        def invariants(self, x: np.ndarray) -> np.ndarray:
            # shap skips values that are merely close, which silences a column in tiny units.
            return (x == self.data) | (np.isnan(x) & np.isnan(self.data))

    rows, reference = (np.array(part, dtype=np.float64, order="C") for part in (X, background))

    def outputs(batch: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(predict(batch), dtype=np.float64).reshape(len(batch), -1)

    # shap seeds and draws from NumPy's global generator.
    state = np.random.get_state()
    try:
        masker = Masker(reference, max_samples=len(reference))
        explainer = shap.PermutationExplainer(outputs, masker, seed=seed)
        evaluations = max(_EVALUATIONS, 2 * rows.shape[1] + 1)
        return explainer(rows, max_evals=evaluations, silent=True).values.reshape(*rows.shape, -1)
    finally:
        np.random.set_state(state)
