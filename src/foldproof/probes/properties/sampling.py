"""Picks the few hundred rows on which a pipeline is replayed."""

import numpy as np
import pandas as pd

ROWS = 500
HELD_OUT_SHARE = 0.3
# Enough of a rare class for inner folds and for a sampler's neighbours.
CLASS_ROWS = 15
MISSING_ROWS = 4
# Rare rows are looked for among this many, so that the cost does not grow with the table.
SEARCHED = 20_000


def small_fold(
    table: pd.DataFrame,
    classes: np.ndarray | None,
    training: np.ndarray,
    held_out: np.ndarray,
    seed: int,
    size: int = ROWS,
) -> tuple[np.ndarray, np.ndarray]:
    """About `size` of a fold's rows, in their order, with each class and each column's gaps.

    A leak through an imputer shows only in a row with a missing value, so those are sought out.
    """
    random = np.random.default_rng(seed)
    held_count = max(int(size * HELD_OUT_SHARE), size - len(training))
    held = _drawn(table, classes, held_out, held_count, random)
    trained = _drawn(table, classes, training, size - min(len(held), held_count), random)
    trained = np.union1d(trained, _with_levels(table, training, trained, held))
    return training[np.isin(training, trained)], held_out[np.isin(held_out, held)]


def _drawn(
    table: pd.DataFrame,
    classes: np.ndarray | None,
    rows: np.ndarray,
    count: int,
    random: np.random.Generator,
) -> np.ndarray:
    if len(rows) <= count:
        return rows
    rows = random.permutation(rows)
    wanted = np.zeros(len(rows), dtype=bool)
    if classes is not None:
        labels = pd.Series(classes[rows])
        wanted |= (labels.groupby(labels).cumcount() < CLASS_ROWS).to_numpy()
    searched = wanted[:SEARCHED]
    for missing in table.iloc[rows[:SEARCHED]].isna().to_numpy().T:
        for cells in (missing, ~missing):
            lacking = MISSING_ROWS - np.count_nonzero(cells & searched)
            searched[np.flatnonzero(cells & ~searched)[: max(lacking, 0)]] = True
    wanted[np.flatnonzero(~wanted)[: max(count - int(wanted.sum()), 0)]] = True
    return rows[wanted]


def _with_levels(
    table: pd.DataFrame, training: np.ndarray, trained: np.ndarray, held: np.ndarray
) -> np.ndarray:
    """Training rows for the held-out levels that the draw left out, which an encoder may need."""
    extra = [np.empty(0, dtype=int)]
    for _, column in table.items():
        levels = column.iloc[held].dropna().drop_duplicates()
        if len(levels) > len(held) / 2:
            continue
        unseen = levels[~levels.isin(column.iloc[trained])]
        if len(unseen):
            pool = column.iloc[training]
            extra.append(training[(pool.isin(unseen) & ~pool.duplicated()).to_numpy()])
    return np.concatenate(extra)
