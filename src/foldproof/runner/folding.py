"""Deals rows into folds, keeping each unit (a patient, or a record and its copies) whole."""

import warnings

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn import model_selection

Sides = tuple[np.ndarray, np.ndarray]


def units_of(count: int, *links: np.ndarray | None) -> np.ndarray:
    """One code for all rows that a chain of links joins. A link of -1 joins nothing."""
    starts, ends = [], []
    for codes in links:
        if codes is not None:
            rows = np.flatnonzero(codes >= 0)
            _, first, inverse = np.unique(codes[rows], return_index=True, return_inverse=True)
            starts.append(rows)
            ends.append(rows[first][inverse])
    if not starts:
        return np.arange(count)
    edges = (np.concatenate(starts), np.concatenate(ends))
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def make_folds(
    units: np.ndarray, classes: np.ndarray | None, folds: int, repeats: int, seed: int
) -> list[Sides]:
    """Training and held-out positions for each fold, repeat by repeat."""
    codes, strata, sizes = _strata(units, classes)
    if len(sizes) < folds:
        raise ValueError(f"{len(sizes)} independent rows or groups cannot fill {folds} folds")
    if sizes.max() == 1 and np.bincount(strata).max() >= folds:
        # scikit-learn's own folds, so that a stated seed gives the folds it gives there.
        kind = (
            model_selection.RepeatedKFold
            if classes is None
            else model_selection.RepeatedStratifiedKFold
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")
            splitter = kind(n_splits=folds, n_repeats=repeats, random_state=seed)
            return list(splitter.split(units, classes))
    rng = np.random.default_rng(seed)
    sides = []
    for _ in range(repeats):
        fold_of = np.empty(len(sizes), dtype=int)
        fold_of[_shuffled(strata, rng)] = np.arange(len(sizes)) % folds
        sides += [_sides(fold_of[codes] == fold) for fold in range(folds)]
    return sides


def make_holdout(units: np.ndarray, classes: np.ndarray | None, share: float, seed: int) -> Sides:
    codes, strata, sizes = _strata(units, classes)
    counts = np.bincount(strata)
    smaller_side = min(share, 1 - share) * len(sizes)
    if smaller_side < 1:
        raise ValueError(f"{len(sizes)} independent rows or groups are too few for that share")
    if sizes.max() == 1 and 1 not in counts and smaller_side > len(counts):
        train, held_out = model_selection.train_test_split(
            np.arange(len(units)), test_size=share, stratify=classes, random_state=seed
        )
        return train, held_out
    held = np.empty(len(sizes), dtype=bool)
    due = np.floor(np.arange(len(sizes) + 1) * share + 0.5)
    held[_shuffled(strata, np.random.default_rng(seed))] = np.diff(due) > 0
    return _sides(held[codes])


def draw_bootstrap(units: np.ndarray, seed: int) -> np.ndarray:
    """Positions of one resample of whole units."""
    _, codes = np.unique(units, return_inverse=True)
    count = codes.max() + 1
    drawn = np.bincount(np.random.default_rng(seed).integers(count, size=count), minlength=count)
    return np.repeat(np.arange(len(units)), drawn[codes])


def _strata(
    units: np.ndarray, classes: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's unit, each unit's stratum (its rarest class) and each unit's size."""
    _, codes, sizes = np.unique(units, return_inverse=True, return_counts=True)
    strata = np.zeros(len(sizes), dtype=int)
    if classes is not None:
        commonness = np.argsort(np.argsort(-np.bincount(classes), kind="stable"))
        np.maximum.at(strata, codes, commonness[classes])
    return codes, strata, sizes


def _shuffled(strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    order = rng.permutation(len(strata))
    return order[np.argsort(strata[order], kind="stable")]


def _sides(held_out: np.ndarray) -> Sides:
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)
