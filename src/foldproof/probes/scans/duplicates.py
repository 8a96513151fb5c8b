"""Rows that repeat more than coincidence explains.

Two estimates of coincidence guard each other. A dependence tree gives each row its chance of a
twin. Rows that differ in one column alone show how crowded the table really is, whatever the
dependence between its columns.
"""

import numpy as np
from scipy.special import pdtrc

from foldproof.probes.scans.columns import Column, Scanned, codes_of, matches, mix

# Rows are judged in bands of their expected number of chance twins, the rarest first.
BANDS = (1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 0.5)
# A band's repeats are copies when there are this many times more than chance gives.
EXCESS = 2.0
SIGNIFICANCE = 1e-3
# A detailed record has this many values, in a table with a few columns of many levels. A small
# table has too few repeats to test, so there a match on all of it counts whatever its chance.
SMALL_TABLE = 5_000
DETAILED_VALUES, DETAILED_COLUMNS, MANY_LEVELS, FEW_REPEATS = 15, 4, 10, 0.08
# Where every repeat is this unlikely, no further column need be looked at.
CERTAIN = 1e-12
TREE_ROWS = 1_000
TREE_COLUMNS = 60


def copy_codes(data: Scanned) -> np.ndarray:
    """For each scanned row, a code that its copies share, or -1."""
    codes = np.full(len(data.rows), -1)
    measured = [column for column in data.columns if not column.is_id]
    views = [data.columns] + ([measured] if len(measured) < len(data.columns) else [])
    for columns in views:
        keys = data.keys if columns is data.columns else _keys([*columns, data.outcome])
        sizes = matches(keys)
        if columns and sizes.max(initial=0) > 1:
            copied = _beyond_chance([*columns, data.outcome], keys, sizes, data.shuffled)
            codes[copied] = codes.max() + 1 + codes_of(keys[copied])
    return codes


def _part(column: Column, position: int) -> np.ndarray:
    return mix(mix(column.values.view(np.uint64)) + np.uint64(position))


def _keys(columns: list[Column]) -> np.ndarray:
    """A sum, so that one column can be taken out again."""
    keys = np.zeros(len(columns[0].values), dtype=np.uint64)
    for position, column in enumerate(columns):
        keys += _part(column, position)
    return keys


def _beyond_chance(
    columns: list[Column], keys: np.ndarray, sizes: np.ndarray, shuffled: np.ndarray
) -> np.ndarray:
    repeated = sizes > 1
    sample = shuffled[:TREE_ROWS]
    distinct = sample[np.unique(keys[sample], return_index=True)[1]]
    # A missing or an imputed value identifies nobody.
    blank = [np.isnan(c.values) | (c.values == c.take(distinct).filler) for c in columns]
    twins = _expected_twins(columns, blank, sizes, distinct)
    if twins[repeated].max() < CERTAIN:
        return repeated
    band = np.searchsorted(BANDS, twins)
    # Each distinct row counts once, so that one row repeated many times is one event.
    observed = np.bincount(band, repeated / sizes, len(BANDS) + 1)
    expected = np.bincount(band, np.minimum(twins, 1) / 2 / sizes, len(BANDS) + 1)
    expected = np.maximum(expected, _from_near_misses(columns, sizes, band))
    accepted = np.zeros(len(BANDS) + 1, dtype=bool)
    for last in range(len(BANDS)):
        seen, chance = observed[: last + 1].sum().round(), expected[: last + 1].sum()
        if seen > EXCESS * chance and pdtrc(seen - 1, chance) < SIGNIFICANCE:
            accepted[: last + 1] = (observed > EXCESS * expected)[: last + 1]
    return repeated & (accepted[band] | _detailed(columns, blank, repeated))


def _detailed(columns: list[Column], blank: list[np.ndarray], repeated: np.ndarray) -> np.ndarray:
    recorded = np.zeros(len(repeated), dtype=int)
    fine = sum(len(column.levels) >= MANY_LEVELS for column in columns)
    if len(repeated) <= SMALL_TABLE and fine >= DETAILED_COLUMNS and repeated.mean() <= FEW_REPEATS:
        for column, empty in zip(columns, blank, strict=True):
            recorded += ~empty & (len(column.levels) > 1)
    return recorded >= max(DETAILED_VALUES, len(columns) / 2)


def _expected_twins(
    columns: list[Column], blank: list[np.ndarray], sizes: np.ndarray, distinct: np.ndarray
) -> np.ndarray:
    """From each column's chance of matching, given the earlier column that tells most about it."""
    count, repeated = len(sizes), sizes > 1
    order = sorted(range(len(columns)), key=lambda j: -len(columns[j].levels))[:TREE_COLUMNS]
    parents = _parents([codes_of(columns[j].values[distinct]) for j in order])
    twins = np.full(count, float(count))
    for j, (parent, agreement) in zip(order, parents, strict=True):
        if twins[repeated].max() < CERTAIN:
            break
        column = columns[j]
        codes = codes_of(column.values)
        totals = np.bincount(codes)
        # A column that follows from another, as weight does from an unrounded BMI, adds nothing.
        if agreement >= 0.8 and totals.max() < count / 2:
            continue
        match = np.maximum(totals[codes] - 1, 1) / count
        if agreement:
            given = codes_of(columns[order[parent]].values)
            # A row's own copies are left out, or they would vouch for themselves.
            both, one = matches(given * len(totals) + codes), np.bincount(given)[given]
            match = np.maximum(match, (both - sizes + match) / (one - sizes + 1))
        twins *= np.where(blank[j], 1, match)
    return twins


def _parents(codes: list[np.ndarray]) -> list[tuple[int, float]]:
    """The earlier column on which pairs of different rows that agree most often agree here too."""
    table = np.array(codes)
    agreement = np.zeros((len(codes), len(codes)))
    for i, given in enumerate(codes):
        order = np.argsort(given, kind="stable")
        first, second = order[:-1], order[1:]
        pairs = given[first] == given[second]
        agree = table[:, first[pairs]] == table[:, second[pairs]]
        agreement[:, i] = agree.sum(axis=1) / (pairs.sum() + 1)
    return [(int(row.argmax()), float(row.max())) for row in np.tril(agreement, -1)]


def _from_near_misses(columns: list[Column], sizes: np.ndarray, band: np.ndarray) -> np.ndarray:
    """Per band, the exact repeats that rows differing in one column alone lead one to expect."""
    keys, bands = _keys(columns), len(BANDS) + 1
    expected = np.zeros(bands)
    for position, column in enumerate(columns):
        near = matches(keys - _part(column, position)) - sizes
        if not near.any():
            continue
        total = np.bincount(band, matches(column.values) / len(keys), bands)
        share = total / np.maximum(np.bincount(band, minlength=bands), 1)
        # A column that hardly varies has too few near misses to count on.
        odds = np.where(share < 0.8, share / np.maximum(1 - share, 0.2), 0)
        expected = np.maximum(expected, np.bincount(band, near / sizes, bands) * odds / 2)
    return expected
