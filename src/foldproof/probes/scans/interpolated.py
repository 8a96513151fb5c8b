"""Rows that lie on the line between two rows of their class, as SMOTE and its kin make them.

Each row's neighbours are searched for the pair that it lies most nearly between. Rounding lets
real rows do that too, but then more of them just miss the line than hit it: a class is reported
only when hits far outnumber near misses.
"""

from dataclasses import dataclass

import numpy as np

from foldproof.probes.scans.columns import Column, Scanned
from foldproof.probes.scans.precision import resolution

# One end of the line is sought among the nearest rows, and the other further out.
NEAREST, FURTHEST = 8, 192
# Rows of a class that are tried before all of them are, and the rows compared for each.
TRIAL_ROWS, TRIAL_PAIRS = 400, 20_000_000
# Comparing every pair is quadratic, so the count stops here and is reported as a lower bound.
MOST_PAIRS = 2_000_000_000
MOST_COLUMNS = 60
# Columns with fewer levels may be categories, which SMOTE-NC does not interpolate.
FEWEST_LEVELS = 8
# A precise column's standard deviation spans this many steps of its resolution.
PRECISE = 300
NEAR_MISS = 3
# For each strength of evidence (the log of the odds against chance), the hits needed.
BARS = ((2, 25), (4, 15), (7, 8), (12, 5))
FEWEST_DIRECTIONS = 4


@dataclass(frozen=True)
class Space:
    """Columns measured in steps of their resolution."""

    columns: list[Column]
    steps: np.ndarray
    centres: np.ndarray
    spreads: np.ndarray
    # The spread that is left once the more precise columns are known.
    freedom: np.ndarray
    # Columns in which two people seldom tie.
    personal: np.ndarray

    def points(self, rows: np.ndarray, dtype: type = np.float64) -> np.ndarray:
        points: np.ndarray = np.empty((len(rows), len(self.columns)), dtype=dtype, order="F")
        for j, column in enumerate(self.columns):
            points[:, j] = np.nan_to_num((column.values[rows] - self.centres[j]) / self.steps[j])
        return points


def interpolated_rows(data: Scanned) -> tuple[np.ndarray, bool]:
    """A mask of such rows, and whether every suspect row was tried."""
    found, complete = np.zeros(len(data.rows), dtype=bool), True
    classes = [rows for rows in data.by_class() if len(rows) >= 8]
    glance = np.concatenate([rows[: 3_000 // len(classes)] for rows in classes] or [[]])
    for space in _spaces(data.columns, glance.astype(int)):
        for rows in classes:
            hits, finished = _search_class(space, rows[~found[rows]], MOST_PAIRS // len(classes))
            found[hits] = True
            complete &= finished
    return found, complete


def _spaces(columns: list[Column], glance: np.ndarray) -> list[Space]:
    """The precise columns alone and, where those are few, all that could be measurements."""
    usable = []
    for column in columns:
        few = column.take(glance)
        if column.labels or len(few.levels) < FEWEST_LEVELS or few.is_id:
            continue
        if np.isnan(few.values).mean() < 0.1:
            step = resolution(few.levels)
            usable.append((float(np.nanstd(few.values)) / step, step, column))
    usable = sorted(usable, key=lambda entry: -entry[0])[:MOST_COLUMNS]
    precise = sum(span >= PRECISE for span, _, _ in usable)
    widths = {precise} if precise >= 4 else {precise, len(usable)}
    return [_space(usable[:width], glance) for width in sorted(widths) if width >= 2]


def _space(usable: list[tuple[float, float, Column]], glance: np.ndarray) -> Space:
    columns = [column for _, _, column in usable]
    # Sums of squares must stay exact to well under one step.
    steps = np.array([step * max(1, span / 3e5) for span, step, _ in usable])
    values = np.column_stack([column.values[glance] for column in columns])
    centres = np.nanmean(values, axis=0)
    points = np.nan_to_num((values - centres) / steps)
    freedom = spreads = points.std(axis=0)
    if len(points) > 2 * len(columns):
        freedom = np.abs(np.diag(np.linalg.qr(points, mode="r"))) / np.sqrt(len(points))
    ties = (values[1:] == values[:-1]).mean(axis=0)
    return Space(columns, steps, centres, spreads, freedom, ties < 0.05)


@dataclass
class Lines:
    """For each row tried, its best line."""

    evidence: np.ndarray
    # The largest distance from the line in any column, in steps.
    miss: np.ndarray
    directions: np.ndarray


def _search_class(space: Space, rows: np.ndarray, budget: int) -> tuple[np.ndarray, bool]:
    """The rows found leave the pool, which brings the far parents of the rest into reach."""
    if len(rows) < 8:
        return rows[:0], True
    pool = _Pool(space, rows)
    trial = np.arange(min(len(rows), TRIAL_ROWS, max(TRIAL_PAIRS // len(rows), 100)))
    lines = pool.lines(trial)
    bar = _bar(lines)
    if bar is None:
        return rows[:0], True
    found = np.zeros(len(rows), dtype=bool)
    found[trial] = (lines.evidence >= bar) & (lines.miss <= 1)
    for _ in range(3):
        before = found.sum()
        waiting = np.flatnonzero(~found)
        for batch in np.array_split(waiting, max(4, len(waiting) // 2_000)):
            pool.keep(~found)
            budget -= len(batch) * len(pool.members)
            if budget < 0:
                return rows[found], False
            if len(batch) and len(pool.members) > 2:
                lines = pool.lines(batch)
                found[batch] = (lines.evidence >= bar) & (lines.miss <= 1)
        if found.sum() - before < 0.02 * found.sum():
            break
    return rows[found], True


def _bar(lines: Lines) -> float | None:
    """The weakest evidence at which hits cannot be chance."""
    for bar, needed in BARS:
        strong = lines.evidence >= bar
        hits = strong & (lines.miss <= 1)
        misses = (strong & ~hits & (lines.miss <= NEAR_MISS)).sum()
        if hits.sum() >= needed + 5 * misses and _varied(lines.directions[hits]):
            return bar
    return None


def _varied(directions: np.ndarray) -> bool:
    """Columns that follow a formula, as regression imputes them, give parallel lines."""
    parallel = np.abs(directions @ directions.T) > 0.9999
    return (1 / parallel.sum(axis=1)).sum() >= max(FEWEST_DIRECTIONS, len(directions) / 50)


class _Pool:
    """The rows of one class that may be the ends of a line."""

    def __init__(self, space: Space, rows: np.ndarray) -> None:
        self.space, self.rows = space, rows
        self.scaled = space.points(rows, np.float32)
        self.scaled /= space.spreads.astype(np.float32)
        self.members, self.held = np.arange(len(rows)), self.scaled
        # Gathering neighbours by row is the costly step; a trial of a huge class needs few.
        self.exact = np.ascontiguousarray(space.points(rows)) if len(rows) <= 200_000 else None

    def keep(self, members: np.ndarray) -> None:
        self.members, self.held = np.flatnonzero(members), self.scaled[members]

    def _points(self, members: np.ndarray) -> np.ndarray:
        if self.exact is not None:
            return self.exact[members]
        return self.space.points(self.rows[members.ravel()]).reshape(*members.shape, -1)

    def lines(self, tried: np.ndarray) -> Lines:
        halves = np.einsum("ij,ij->i", self.held, self.held) / 2
        size = int(np.clip(8_000_000 // len(self.members), 8, 64))
        parts = [self._best(tried[i : i + size], halves) for i in range(0, len(tried), size)]
        return _judge(self.space, *map(np.concatenate, zip(*parts, strict=True)))

    def _best(self, tried: np.ndarray, halves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The offsets from each row to the two rows that it lies most nearly between."""
        far = -self.scaled[tried] @ self.held.T
        far += halves
        reach = min(FURTHEST, len(self.members))
        near = np.argpartition(far, reach - 1, axis=1)[:, :reach]
        each = np.arange(len(tried))
        near = near[each[:, None], np.argsort(far[each[:, None], near], axis=1)]
        offsets = self._points(self.members[near])
        offsets -= self._points(tried)[:, None]
        lengths = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
        # A row's own copies point nowhere.
        lengths[lengths < 1] = np.inf
        cosines = offsets[:, : NEAREST + 1] @ offsets.transpose(0, 2, 1)
        cosines /= lengths[:, : NEAREST + 1, None]
        cosines /= lengths[:, None, :]
        first, second = np.divmod(cosines.reshape(len(tried), -1).argmin(axis=1), reach)
        return offsets[each, first], offsets[each, second]


def _judge(space: Space, first: np.ndarray, second: np.ndarray) -> Lines:
    span = second - first
    gap = -(first * span).sum(axis=1) / np.maximum((span**2).sum(axis=1), 1e-12)
    miss = np.abs(first + gap[:, None] * span).max(axis=1)
    shorter = np.minimum(gap, 1 - gap)[:, None] * np.abs(span)
    odds = np.log(np.maximum(np.minimum(shorter, space.freedom), 1))
    # One column fixes the position along the line; only the others test it.
    evidence = odds.sum(axis=1) - odds.max(axis=1)
    # Visits of one patient share most measurements, and even spacing gives halves and thirds.
    moved = (span[:, space.personal] != 0).sum(axis=1) >= 2 / 3 * space.personal.sum()
    blur = np.minimum(1 / np.maximum(np.abs(span).max(axis=1), 1), 1e-3)
    even = np.any([np.abs(gap * n - np.rint(gap * n)) < n * blur for n in range(2, 7)], axis=0)
    evidence[~moved | even] = 0
    directions = span / space.spreads
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-12)
    return Lines(evidence, miss, directions)
