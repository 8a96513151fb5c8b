"""Ranks all pairs of predictors, and the best pairs' triples, so that few need a closer look."""

import numpy as np

from foldproof.probes.scans.columns import Column
from foldproof.probes.scans.folds import Sample

MOST_COLUMNS = 150
BINS = 6
# Kept by each screen, for each size of subset.
SHORTLIST = 3
PAIRS_EXTENDED = 40

Subset = tuple[int, ...]


def shortlist(columns: list[Column], sample: Sample) -> list[Subset]:
    """Positions in `columns`, which hold the sample's rows. Smaller subsets come first."""
    classes = _bins(sample.outcome) if sample.continuous else sample.outcome
    bins = np.array([_cells(column, classes) for column in columns])
    alone = np.array([_purity(cells, classes) for cells in bins])
    kept = np.argsort(-alone, kind="stable")[:MOST_COLUMNS]
    targets = _targets(sample, classes)
    # A category's levels have no order of their own, so the outcome lends them one.
    raw = [
        _means(cells, targets[:, 0]) if columns[j].labels else columns[j].values
        for j, cells in zip(kept, bins[kept], strict=True)
    ]
    logs = [np.log(values) if np.nanmin(values) > 0 else values for values in raw]
    found: list[Subset] = [(j,) for j in range(min(len(kept), 2 * SHORTLIST))]
    found += _by_cells(bins[kept], classes)
    for values in (raw, logs):
        found += _by_regression(np.column_stack(values), targets)
    subsets = dict.fromkeys(tuple(sorted(int(kept[j]) for j in subset)) for subset in found)
    return sorted(subsets, key=len)


def _bins(values: np.ndarray) -> np.ndarray:
    cuts = np.unique(np.nanquantile(values, np.arange(1, BINS) / BINS))
    return np.searchsorted(cuts, values)


def _cells(column: Column, classes: np.ndarray) -> np.ndarray:
    """At most BINS codes for the values, and one more for missing."""
    values = column.values
    if len(column.levels) <= BINS or column.labels:
        cells = np.searchsorted(column.levels, values)
        if len(column.levels) > BINS:
            cells = _bins(_means(cells, classes))
    else:
        cells = _bins(values)
    return np.where(np.isnan(values), BINS, cells)


def _means(cells: np.ndarray, target: np.ndarray) -> np.ndarray:
    return (np.bincount(cells, target) / np.maximum(np.bincount(cells), 1))[cells]


def _purity(cells: np.ndarray, classes: np.ndarray) -> float:
    width = classes.max() + 1
    counts = np.bincount(cells * width + classes, minlength=(cells.max() + 1) * width)
    return float(_agreeing(counts.reshape(-1, width).T).sum())


def _agreeing(counts: np.ndarray) -> np.ndarray:
    """From counts by class (first axis): rows that share the class of another in their cell."""
    return (counts * (counts - 1)).sum(axis=0) / np.maximum(counts.sum(axis=0) - 1, 1)


def _by_cells(bins: np.ndarray, classes: np.ndarray) -> list[Subset]:
    """Finds rules of any shape, such as "this or that" and "one but not both"."""
    count, width = len(bins), BINS + 1
    hot = (bins.T[:, :, None] == np.arange(width)).reshape(len(classes), -1).astype(np.float32)
    same, total = np.zeros((2, count * width, count * width), dtype=np.float32)
    for k in np.unique(classes):
        part = hot[classes == k]
        both = part.T @ part
        same += both * (both - 1)
        total += both
    purity = (same / np.maximum(total - 1, 1)).reshape(count, width, count, width).sum(axis=(1, 3))
    pairs = _top_pairs(purity, SHORTLIST)
    triples = {
        tuple(sorted((i, j, k))): _purity((bins[i] * width + bins[j]) * width + bins[k], classes)
        for i, j in pairs[:2]
        for k in range(count)
        if k not in (i, j)
    }
    return [*pairs, *sorted(triples, key=lambda triple: -triples[triple])[:SHORTLIST]]


def _targets(sample: Sample, classes: np.ndarray) -> np.ndarray:
    if not sample.continuous:
        hot = classes[:, None] == np.unique(classes)
        return _standard(np.column_stack([classes, hot]).astype(float))
    outcome = sample.outcome
    return _standard(np.column_stack([outcome, np.log(outcome) if outcome.min() > 0 else outcome]))


def _standard(values: np.ndarray) -> np.ndarray:
    centred = np.nan_to_num(values - np.nanmean(values, axis=0))
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)


def _by_regression(values: np.ndarray, targets: np.ndarray) -> list[Subset]:
    """Finds sums and, among logarithms, ratios and powers, even of columns useless alone."""
    values = _standard(values)
    gram, cross = values.T @ values, values.T @ targets
    fits = np.array([_given(gram, cross, (i,)) for i in range(len(gram))])
    pairs = _top_pairs(fits, PAIRS_EXTENDED)
    triples: dict[Subset, float] = {}
    for pair in pairs:
        fit = _given(gram, cross, pair)
        for k in np.argsort(-fit)[: SHORTLIST + 2]:
            if k not in pair:
                triples[tuple(sorted((*pair, int(k))))] = fit[k]
    return [*pairs[:SHORTLIST], *sorted(triples, key=lambda t: -triples[t])[:SHORTLIST]]


def _given(gram: np.ndarray, cross: np.ndarray, chosen: Subset) -> np.ndarray:
    """The variance explained by the chosen columns together with each other one."""
    rows = list(chosen)
    slopes = np.linalg.solve(gram[np.ix_(rows, rows)] + 1e-9 * np.eye(len(rows)), gram[rows])
    left = np.maximum(np.diag(gram) - (slopes * gram[rows]).sum(axis=0), 1e-6)
    base = np.linalg.solve(gram[np.ix_(rows, rows)] + 1e-9 * np.eye(len(rows)), cross[rows])
    return (base * cross[rows]).sum() + ((cross - slopes.T @ cross[rows]) ** 2).sum(axis=1) / left


def _top_pairs(scores: np.ndarray, count: int) -> list[Subset]:
    first, second = np.triu_indices(len(scores), 1)
    best = np.argsort(-scores[first, second], kind="stable")[:count]
    return [(int(first[i]), int(second[i])) for i in best]
