"""Searches for one to three predictors that all but define the outcome.

Strong honest predictors are accurate too. A hit must therefore be nearly perfect, or come from
columns that are far better together than any is alone, as the parts of a formula are.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from foldproof.probes.scans.columns import Column, Scanned, encoded
from foldproof.probes.scans.folds import Sample
from foldproof.probes.scans.formulas import best_formula, fitted_score
from foldproof.probes.scans.groups import is_cut, one_of_several
from foldproof.probes.scans.screening import shortlist
from foldproof.probes.scans.wide import wide_outcomes
from foldproof.record.observations import Determination

# A hit's held-out score; or else, by number of columns, how many times fewer errors it makes than
# its best column alone.
CLASS_HIT, NUMBER_HIT = (0.96, {2: 3.5, 3: 4.5}), (0.99, {2: 20.0, 3: 20.0})
# The same for one category that mirrors the classes.
COPY_HIT = 0.9
# Exact: the score on the fitted rows, and on held-out rows, some of which fall by the cut-offs.
CLASS_EXACT, NUMBER_EXACT = (0.99, 0.93), (0.999, 0.999)
# Independent rows in the second largest class, for a hit and for an exact one.
FEWEST_ROWS, FEWEST_FOR_EXACT = 8, 20
LEAST_COVERAGE = 0.25
MOST_HITS = 5


def determinations(data: Scanned, sample: Sample, others: pd.DataFrame) -> list[Determination]:
    """`others` holds the source rows' columns that are not predictors."""
    if sample.support < FEWEST_ROWS:
        return []
    columns = [_as_measured(column.take(sample.rows)) for column in data.columns]
    columns = usable = [column for column in columns if _usable(column)]
    hits: list[Determination] = []
    # One leak fills the shortlist, so its columns are taken out and the search runs again.
    while columns and len(hits) < MOST_HITS and (new := _search(columns, sample)):
        hits += new
        columns = [c for c in columns if not any(c.name in hit.columns for hit in new)]
    hits = [replace(hit, exact=False) if _clustered(hit, usable, sample) else hit for hit in hits]
    hits += _recodings(columns, sample)
    hits += wide_outcomes(
        columns, encoded(others.iloc[data.rows[sample.rows]], np.arange(len(sample.rows))), sample
    )
    return sorted(hits, key=lambda hit: (not hit.exact, -hit.score))


def _clustered(hit: Determination, columns: list[Column], sample: Sample) -> bool:
    if sample.continuous or not hit.exact or len(hit.columns) > 1:
        return False
    (column,) = (column for column in columns if column.name == hit.columns[0])
    return one_of_several(column, columns, sample.outcome)


def _as_measured(column: Column) -> Column:
    """Without an imputed mean or median, on which no formula holds. A floor or a ceiling stays."""
    filler = column.filler
    if column.labels or np.isnan(filler) or filler in column.levels[[0, -1]]:
        return column
    return Column(column.name, np.where(column.values == filler, np.nan, column.values))


def _usable(column: Column) -> bool:
    present = (~np.isnan(column.values)).sum()
    if column.labels and len(column.levels) > present / 5:
        return False
    return len(column.levels) > 1 and present >= LEAST_COVERAGE * len(column.values)


def _complete(columns: list[Column], sample: Sample) -> tuple[list[Column], Sample] | None:
    keep = ~np.any([np.isnan(column.values) for column in columns], axis=0)
    if not keep.all():
        columns, sample = [column.take(keep) for column in columns], sample.take(keep)
    enough = keep.mean() >= LEAST_COVERAGE and sample.support >= FEWEST_ROWS
    return (columns, sample) if enough and all(len(c.levels) > 1 for c in columns) else None


def _search(columns: list[Column], sample: Sample) -> list[Determination]:
    """The best hits that share no column; a larger subset must be exact to replace a smaller."""
    hits: list[Determination] = []
    subsets = shortlist(columns, sample)
    for size in (1, 2, 3):
        found = []
        for subset in (subset for subset in subsets if len(subset) == size):
            names = {columns[j].name for j in subset}
            rivals = [hit for hit in hits if names & set(hit.columns)]
            if not any(hit.exact or hit.score > 0.995 for hit in rivals):
                hit = _try([columns[j] for j in subset], sample, only_exact=bool(rivals))
                found += [hit] if hit else []
        smaller, hits = hits, []
        for hit in sorted([*found, *smaller], key=lambda hit: (not hit.exact, -hit.score)):
            if not any(set(hit.columns) & set(other.columns) for other in hits):
                hits.append(hit)
    return hits


def _try(columns: list[Column], whole: Sample, only_exact: bool) -> Determination | None:
    if not (complete := _complete(columns, whole)):
        return None
    columns, sample = complete
    needed, gain = NUMBER_HIT if sample.continuous else CLASS_HIT
    fitted, held_out = NUMBER_EXACT if sample.continuous else CLASS_EXACT
    alone = 0.0
    if len(columns) > 1:
        alone = max(fitted_score([column], sample) for column in columns)
        needed = min(needed, 1 - (1 - alone) / gain[len(columns)])
    elif not sample.continuous and len(columns[0].levels) <= sample.outcome.max() + 1:
        needed = COPY_HIT
    formula = best_formula(columns, sample, fitted if only_exact else needed)
    if formula is None:
        return None
    exact = formula.rigid and formula.fitted >= fitted and formula.score >= held_out
    # Where one column leaves only a few errors, some other column will mend them by luck.
    lucky = not sample.continuous and len(columns) > 1 and (1 - alone) * sample.support < 10
    exact = exact and sample.support >= FEWEST_FOR_EXACT and not lucky
    # The best of many subsets flatters itself on few rows.
    doubt = max(1 - formula.score, 0) + (len(columns) > 1) / sample.support
    error = 0 if sample.continuous else np.sqrt(doubt / sample.support)
    flawless = len(columns) == 2 and formula.fitted == 1 and formula.score >= COPY_HIT and not lucky
    likely = formula.score - error >= needed or (flawless and sample.support >= FEWEST_FOR_EXACT)
    if not exact and (only_exact or not likely):
        return None
    # A column that adds nothing is not named.
    for fewer in combinations(columns, len(columns) - 1) if len(columns) > 1 else ():
        if 1 - fitted_score(list(fewer), sample) <= 1.3 * (1 - formula.fitted):
            return _try(list(fewer), sample, only_exact)
    names = tuple(column.name for column in columns)
    metric = "r2" if sample.continuous else "kappa"
    return Determination(names, formula.text, metric, formula.score, bool(exact))


def _recodings(columns: list[Column], sample: Sample) -> Iterator[Determination]:
    """Categories made from the outcome, such as its quartiles, or its classes merged."""
    if not sample.continuous and sample.outcome.max() < 2:
        return
    for column in columns:
        if len(column.levels) > 10 or not (complete := _complete([column], sample)):
            continue
        (column,), known = complete
        outcome = Column("the outcome", known.outcome.astype(float))
        levels = np.searchsorted(column.levels, column.values)
        reverse = replace(known, outcome=levels, continuous=False)
        if reverse.support < FEWEST_FOR_EXACT:
            continue
        formula = best_formula([outcome], reverse, CLASS_EXACT[0])
        if formula and formula.score >= CLASS_EXACT[1]:
            exact = sample.continuous and is_cut(outcome.values, levels)
            text = f"{column.name} is the outcome, put into groups"
            yield Determination((column.name,), text, "kappa", formula.score, exact)
