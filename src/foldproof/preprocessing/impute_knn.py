"""Imputation from the nearest training rows."""

import numpy as np
from numba import njit

from foldproof.preprocessing.impute import COUNT, Imputer, some_rows
from foldproof.preprocessing.scale import centre_and_scale
from foldproof.preprocessing.terms import Types


class NeighbourImputer(Imputer):
    """The mean, or commonest level, among the nearest donors that have the value.

    Distance is that of scikit-learn's `KNNImputer` on standardised columns, except that any two
    levels of a nominal column are equally far apart. At most `max_donors` rows are kept, so
    time and memory grow in step with the rows.
    """

    _parameter_constraints = {"n_neighbors": COUNT, "max_donors": COUNT}

    def __init__(
        self, types: Types, *, n_neighbors: int = 5, max_donors: int = 10_000, random_state: int = 0
    ) -> None:
        self.types = types
        self.n_neighbors = n_neighbors
        self.max_donors = max_donors
        self.random_state = random_state

    def _train(self, values: np.ndarray) -> None:
        self._donors = np.array(some_rows(values, self.max_donors, self.random_state).T, order="C")
        self._fallback = self._typical(values)
        self._weights = centre_and_scale(values)[1] ** -2
        # The most that a column adds to a squared distance.
        self._ceilings = np.full(len(self._weights), np.inf)
        for j in np.flatnonzero(self._types == "nominal"):
            counts = np.unique(values[~np.isnan(values[:, j]), j], return_counts=True)[1]
            # As with a standardised number, two random rows are 2 apart on average.
            differ = 1 - np.square(counts / counts.sum()).sum()
            self._weights[j], self._ceilings[j] = 1e30, 2 / (differ or 1)

    def _fill(self, values: np.ndarray) -> None:
        rows = np.flatnonzero(np.isnan(values).any(axis=1))
        values[rows] = _fill_from_donors(
            np.ascontiguousarray(values[rows]),
            self._donors,
            self._weights,
            self._ceilings,
            self._categorical,
            self._fallback,
            int(self.n_neighbors),
        )


@njit(cache=True, nogil=True, error_model="numpy")
def _fill_from_donors(
    rows: np.ndarray,
    donors: np.ndarray,
    weights: np.ndarray,
    ceilings: np.ndarray,
    categorical: np.ndarray,
    fallback: np.ndarray,
    wanted: int,
) -> np.ndarray:
    """Distances are summed term by term: a matrix product would round, and so break ties,
    differently from one batch to the next."""
    size = donors.shape[1]
    distances, shared = np.empty(size), np.empty(size)
    nearest, given = np.empty(wanted + 1), np.empty(wanted + 1)
    for row in rows:
        for d in range(size):
            distances[d] = shared[d] = 0
        for j in range(len(row)):
            value, weight, ceiling, column = row[j], weights[j], ceilings[j], donors[j]
            if np.isnan(value):
                continue
            for d in range(size):
                square = (column[d] - value) * (column[d] - value) * weight
                known = square == square
                square = ceiling if square > ceiling else square
                distances[d] += square if known else 0.0
                shared[d] += 1.0 if known else 0.0
        for d in range(size):
            distances[d] /= shared[d]

        for j in range(len(row)):
            if not np.isnan(row[j]):
                continue
            column, found, bound = donors[j], 0, np.inf
            for d in range(size):
                if (distances[d] < bound) & (column[d] == column[d]):
                    at = found
                    while at > 0 and nearest[at - 1] > distances[d]:
                        nearest[at], given[at] = nearest[at - 1], given[at - 1]
                        at -= 1
                    nearest[at], given[at] = distances[d], column[d]
                    found = min(found + 1, wanted)
                    if found == wanted:
                        bound = nearest[wanted - 1]
            row[j] = _pool(given[:found], categorical[j]) if found else fallback[j]
    return rows


@njit(cache=True, nogil=True)
def _pool(given: np.ndarray, categorical: bool) -> float:
    """The mean, or the commonest level with ties going to the nearer donor's."""
    if not categorical:
        return given.sum() / len(given)
    best, most = given[0], 0
    for level in given:
        votes = 0
        for other in given:
            votes += other == level
        if votes > most:
            best, most = level, votes
    return best
