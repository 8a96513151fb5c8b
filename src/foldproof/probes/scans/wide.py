"""Outcomes in wide form: a column for each visit, kept beside a row for each visit.

Each such column equals the outcome in the rows of one level of another column, which need not be
a predictor. No formula of three predictors shows that.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import pdtr

from foldproof.probes.scans.columns import Column
from foldproof.probes.scans.folds import Sample
from foldproof.record.observations import Determination
from foldproof.text import listed

MOST_LEVELS, MOST_COPIES = 50, 150
# Mistyped rows of a level, as a share of those outside its commonest outcome.
MOST_WRONG = 0.05
# The chance of so few differences in one level, at the column's rate in the other levels.
BY_CHANCE = 1e-6
# Independent rows of a level, outside its commonest outcome.
FEWEST_ROWS = 8


def wide_outcomes(
    predictors: list[Column], others: Iterable[Column], sample: Sample
) -> Iterator[Determination]:
    """The predictors that copy the outcome level by level, for the column that shows the most."""
    compared = [(c, wrong) for c in predictors if (wrong := _wrong(c, sample)) is not None]
    compared = sorted(compared, key=lambda pair: np.nanmean(pair[1]))[:MOST_COPIES]
    if not compared:
        return
    copies, wrong = [c for c, _ in compared], np.column_stack([w for _, w in compared])
    counts = np.hstack([wrong == 1, ~np.isnan(wrong)]).astype(np.float32)
    keys = (key for key in (*predictors, *others) if 2 <= len(key.levels) <= MOST_LEVELS)
    found = [(key, pairs) for key in keys if (pairs := _copied(key, copies, counts, sample))]
    if not found:
        return
    key, pairs = max(found, key=lambda each: len(each[1]))
    names = tuple(dict.fromkeys(column.name for column in pairs.values()))
    share = float(np.isin(key.values, list(pairs)).mean())
    where = f"where {key.name} is {listed([key.label(level) for level in pairs])}"
    text = f"it equals {listed(names)} {where}" + (", in turn" if len(names) > 1 else "")
    # One column may be a test that is flawless at one site. Two, each in its own rows, are not.
    yield Determination(names, text, "share of rows", share, exact=len(names) > 1)


def _wrong(column: Column, sample: Sample) -> np.ndarray | None:
    """1 where the column differs from the outcome, 0 where not. None if it is on another scale."""
    known, y = ~np.isnan(column.values), sample.outcome
    if sample.continuous:
        wrong = ~np.isclose(column.values, y, rtol=1e-6, atol=0)
    elif len(column.levels) <= (classes := y.max() + 1):
        # Each value stands for the class that has it most often.
        codes = np.searchsorted(column.levels, column.values)
        table = np.bincount(codes * classes + y, minlength=(classes + 1) * classes)
        table = table.reshape(-1, classes)
        wrong = (table / np.maximum(table[: len(column.levels)].sum(axis=0), 1)).argmax(1)[
            codes
        ] != y
    else:
        return None
    return np.where(known, wrong, np.nan) if (known & ~wrong).sum() >= 2 * FEWEST_ROWS else None


def _copied(
    key: Column, copies: list[Column], counts: np.ndarray, sample: Sample
) -> dict[float, Column]:
    """For each of the key's levels that has one, the column that equals the outcome there."""
    inside = key.values == key.levels[:, None]
    wrong, known = np.hsplit(inside.astype(np.float32) @ counts, 2)
    found = {}
    for level, j in np.argwhere((wrong <= MOST_WRONG * known) & (known >= 2 * FEWEST_ROWS)):
        differs, present = counts[:, j] > 0, counts[:, len(copies) + j] > 0
        if copies[j] is not key and _telling(differs, present, inside[level], sample):
            found[float(key.levels[level])] = copies[j]
    return found


def _telling(differs: np.ndarray, present: np.ndarray, inside: np.ndarray, sample: Sample) -> bool:
    here, elsewhere = present & inside, present & ~inside
    level = sample.take(here)
    if level.support < FEWEST_ROWS or differs[here].sum() > MOST_WRONG * level.support:
        return False
    # Class by class: where events are rare, a column that is mostly 0 is mostly right.
    strata = np.zeros(len(here), dtype=int) if sample.continuous else sample.outcome
    sizes, misses, rows = (
        np.bincount(strata[part], minlength=strata.max() + 1)
        for part in (elsewhere, elsewhere & differs, here)
    )
    independent = len(np.unique(level.units)) / here.sum()
    expected = rows @ (misses / (sizes + 1)) * independent
    return bool(pdtr(differs[here].sum(), expected) < BY_CHANCE)
