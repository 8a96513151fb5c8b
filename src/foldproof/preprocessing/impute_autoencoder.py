"""Imputation by a denoising autoencoder."""

from numbers import Real

import numpy as np
from sklearn.utils._param_validation import Interval

from foldproof.models.network import Examples, train_network
from foldproof.preprocessing.impute import COUNT, Imputer, some_rows
from foldproof.preprocessing.layout import Layout
from foldproof.preprocessing.terms import Types

_MOST_ROWS = 40_000
_MOST_COPIES = 20


class AutoencoderImputer(Imputer):
    """A network that learns to restore values hidden at random, and then restores the gaps.

    It sees the standardised columns and which of them are missing, through layers of `width`,
    half that, and `width` units. A tenth of the rows decide when training stops.
    """

    _parameter_constraints = {
        "width": COUNT,
        "epochs": COUNT,
        "corruption": [Interval(Real, 0, 1, closed="neither")],
    }

    def __init__(
        self,
        types: Types,
        *,
        width: int = 128,
        corruption: float = 0.2,
        epochs: int = 30,
        random_state: int = 0,
    ) -> None:
        self.types = types
        self.width = width
        self.corruption = corruption
        self.epochs = epochs
        self.random_state = random_state

    def _train(self, values: np.ndarray) -> None:
        self._layout = Layout(
            values,
            nominal=np.flatnonzero(self._types == "nominal").tolist(),
            ordinal=np.flatnonzero(self._categorical).tolist(),
            standardise=True,
        )
        if len(values) < 2 or not self._layout.blocks:
            raise ValueError("the autoencoder has too few observed values to learn from")
        random = np.random.default_rng(self.random_state)
        rows = random.permutation(some_rows(values, _MOST_ROWS, self.random_state))
        held, copies = max(1, len(rows) // 10), min(_MOST_ROWS // len(rows), _MOST_COPIES)
        self.network_ = train_network(
            self._corrupt(np.tile(rows[held:], (copies, 1)), random),
            self._corrupt(np.tile(rows[:held], (copies, 1)), random),
            widths=[self.width, -(-self.width // 2), self.width, len(self._layout.spreads)],
            loss="squared_error",
            learning_rate=0.002,
            batch_size=128,
            epochs=self.epochs,
            patience=3,
            seed=self.random_state,
        )

    def _corrupt(self, rows: np.ndarray, random: np.random.Generator) -> Examples:
        """Rows with values hidden, and those values alone as targets."""
        hidden = (random.random(rows.shape) < self.corruption) & ~np.isnan(rows)
        targets = self._layout.encode(rows)[:, :-1]
        for j, block in self._layout.blocks.items():
            targets[~hidden[:, j], block] = np.nan
        return self._inputs(np.where(hidden, np.nan, rows)), targets, np.ones(len(rows))

    def _inputs(self, rows: np.ndarray) -> np.ndarray:
        missing = np.isnan(rows[:, list(self._layout.blocks)])
        return np.hstack([self._layout.encode(rows)[:, :-1], missing])

    def _fill(self, values: np.ndarray) -> None:
        for start in range(0, len(values), _MOST_ROWS):
            rows = values[start : start + _MOST_ROWS]
            rows[:] = self._layout.decode(self.network_(self._inputs(rows)), rows)
