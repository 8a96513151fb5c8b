"""Rows that lie on the line between two rows of their class, as SMOTE and its kin make them.

Rounding lets real rows do that too, but then as many just miss a line, or hit one when nudged
aside: a class is reported only when its hits far outnumber both.
"""

from dataclasses import dataclass

import numpy as np

from foldproof.probes.scans.columns import Scanned
from foldproof.probes.scans.lines import Lines, Pool
from foldproof.probes.scans.space import Space, spaces

FEWEST_ROWS = 8
# Rows of a class that are tried before all of them are: fewer in a very large class.
TRIAL_ROWS, TRIAL_PAIRS = (100, 400), 20_000_000
# Comparing every pair is quadratic, so the search of a class stops here and the rest is estimated.
MOST_PAIRS = 2_500_000_000
# In steps of a column's resolution.
NEAR_MISS = 3
EXCESS = 5
# For each strength of evidence, the hits needed.
BARS = {2: 25, 4: 15, 7: 8, 12: 5}
FEWEST_DIRECTIONS = 4
PARALLEL = 0.9999
# Among so few columns, one that was added later or left uninterpolated is looked for.
FEW_COLUMNS = 20
SHARED_IN_EVERY_CLASS, SHARED_IN_ONE_CLASS = 0.1, 0.01


@dataclass(frozen=True)
class Trial:
    pool: Pool
    # The evidence that a hit needs, and the ends of the lines that were hit.
    bar: float
    ends: np.ndarray


def interpolated_rows(data: Scanned) -> tuple[np.ndarray, int]:
    """A mask of such rows, and about how many more there are among rows left untried."""
    found = np.zeros(len(data.rows), dtype=bool)
    further: dict[int, int] = {}
    for space in spaces(data.columns, data.glance):
        classes = {
            k: rows[~found[rows]] for k, rows in enumerate(data.classes) if not further.get(k)
        }
        trials = {k: _trial(space, rows) for k, rows in classes.items() if len(rows) >= FEWEST_ROWS}
        # Rows that change steadily between a patient's visits share something else, in any class.
        # SMOTE's neighbours may tie in one column too, but it leaves some class alone.
        rare = SHARED_IN_EVERY_CLASS if all(trials.values()) else SHARED_IN_ONE_CLASS
        for k, trial in trials.items():
            if trial and _chance_of_sharing(trial.ends, data) > rare:
                hits, further[k] = _count(trial.pool, trial.bar)
                found[trial.pool.rows[hits]] = True
    return found, sum(further.values())


def _chance_of_sharing(ends: np.ndarray, data: Scanned) -> float:
    """That two people have in common the rarest value that the two ends of most lines do."""
    return min(
        (
            column.take(data.glance).ties
            for column in data.columns
            if (column.values[ends[:, 0]] == column.values[ends[:, 1]]).mean() > 0.8
        ),
        default=1.0,
    )


def _trial(space: Space, rows: np.ndarray) -> Trial | None:
    """Tries some rows of a class. None when they show no lines."""
    pool = Pool(space, rows)
    tried = np.arange(min(len(rows), np.clip(TRIAL_PAIRS // len(rows), *TRIAL_ROWS)))
    lines = pool.lines(tried)
    if 2 < len(space.axes) <= FEW_COLUMNS:
        weakest, enough = min(BARS), min(BARS.values())
        others = space.narrower
        hits = [lines.without(j, other).hits(weakest).sum() for j, other in enumerate(others)]
        stands_out = max(hits) >= enough + 1.5 * np.median([*hits, lines.hits(weakest).sum()])
        if stands_out and (narrower := _trial(others[np.argmax(hits)], rows)):
            return narrower
    bar = _bar(pool, tried, lines)
    return None if bar is None else Trial(pool, bar, lines.ends[lines.hits(bar)])


def _bar(pool: Pool, tried: np.ndarray, lines: Lines) -> float | None:
    """The evidence at which hits cannot be chance."""
    counts = {bar: lines.hits(bar).sum() for bar in BARS}
    spare = {bar: (counts[bar] - needed) / EXCESS for bar, needed in BARS.items()}
    bars = [bar for bar in BARS if lines.hits(bar, NEAR_MISS).sum() - counts[bar] <= spare[bar]]
    if not bars:
        return None
    nudged = pool.lines(tried, nudge=NEAR_MISS)
    # A nudge along a row's own line leaves it there.
    elsewhere = np.abs((nudged.directions * lines.directions).sum(axis=1)) < PARALLEL
    chance = {bar: (nudged.hits(bar) & elsewhere).sum() for bar in bars}
    bars = [bar for bar in bars if chance[bar] <= spare[bar] / 2]
    if not bars or not _varied(lines.directions[lines.hits(bars[0])]):
        return None
    # A higher bar spares the real rows that lie near a line by chance, if it costs few others.
    lost = {bar: counts[bars[0]] - counts[bar] for bar in bars}
    return max(bar for bar in bars if lost[bar] <= 0.02 * counts[bar] + 5 * chance[bars[0]])


def _varied(directions: np.ndarray) -> bool:
    """Columns that follow a formula, as regression imputes them, give parallel lines."""
    parallel = np.abs(directions @ directions.T) > PARALLEL
    return (1 / parallel.sum(axis=1)).sum() >= max(FEWEST_DIRECTIONS, len(directions) / 50)


def _count(pool: Pool, bar: float) -> tuple[np.ndarray, int]:
    """The rows found leave the pool, which brings the far parents of the rest into reach."""
    found, untried = np.zeros(len(pool.rows), dtype=bool), np.ones(len(pool.rows), dtype=bool)
    budget = MOST_PAIRS
    for _ in range(4):
        waiting = np.flatnonzero(~found)
        for batch in np.array_split(waiting, max(4, len(waiting) // 2_000)):
            if budget < 0:
                return found, round(found[~untried].mean() * untried.sum())
            pool.keep(~found)
            budget -= len(batch) * len(pool.members)
            if len(batch):
                found[batch], untried[batch] = pool.lines(batch).hits(bar), False
        if found[waiting].sum() <= 0.02 * found.sum():
            break
    return found, 0
