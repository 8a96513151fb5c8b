"""Generated rows, found from their values alone."""

from collections.abc import Sequence

import numpy as np

from foldproof.probes.scans.columns import Scanned, codes_of
from foldproof.probes.scans.interpolated import interpolated_rows
from foldproof.probes.scans.off_grid import off_grid_rows
from foldproof.record.observations import Generated

# Oversampling copies several rows of some classes, and leaves the largest class alone.
FEWEST_COPIES, SMALLEST_SHARE, CONTRAST = 10, 0.1, 10


def generated(data: Scanned, classes: Sequence[str], copies: np.ndarray) -> Generated:
    """`copies` holds the codes of rows that repeat beyond coincidence."""
    found = np.zeros(len(data.rows), dtype=bool)
    if not len(found):
        return Generated(data.rows)
    lines, further = interpolated_rows(data)
    masks = {
        "interpolated": lines,
        "off-grid": off_grid_rows(data, lines),
        "copied": _oversampled(data, copies),
    }
    methods: dict[str, int] = {}
    for method, mask in masks.items():
        new = mask & ~found
        # Interpolated rows are off the grid too; so are the few whose line was not found.
        if method == "off-grid" and lines.sum() + further > new.sum():
            further = max(further - int(new.sum()), 0)
            methods["interpolated"] += int(new.sum())
        elif new.any():
            methods[method] = int(new.sum())
        found |= mask
    counts = _by_class(data, classes, found)
    return Generated(np.sort(data.rows[found]), methods, counts, further)


def _oversampled(data: Scanned, copies: np.ndarray) -> np.ndarray:
    """Every copy but the first, in the classes that were filled up with them."""
    classes = data.classes
    filled = len(classes) > 1 and len({len(rows) for rows in classes}) == 1
    if filled:
        # Classes of exactly one size need no other proof that their repeats are not chance.
        copies = np.where(copies >= 0, copies, copies.max() + 1 + codes_of(data.keys))
    extra = copies >= 0
    extra[np.unique(copies, return_index=True)[1]] = False
    found = np.zeros(len(extra), dtype=bool)
    # One is added so that a class too small to show copies cannot pass for one left alone.
    floor = min((extra[rows].sum() + 1) / len(rows) for rows in classes)
    for rows in classes:
        made = rows[extra[rows]]
        share = len(made) / len(rows)
        stands_out = share >= CONTRAST * floor and (filled or share >= SMALLEST_SHARE)
        if stands_out and len(made) >= FEWEST_COPIES:
            # Copies drawn at random spread over the class; rows made alike by imputation do not.
            originals = len(rows) - len(made)
            drawn = originals * -np.expm1(-len(made) / originals)
            found[made] = len(np.unique(copies[made])) >= 0.7 * drawn
    return found


def _by_class(data: Scanned, classes: Sequence[str], found: np.ndarray) -> dict[str, int]:
    if len(data.classes) < 2:
        return {}
    outcome = data.outcome
    coded = outcome.labels is None and np.isin(outcome.levels, range(len(classes))).all()
    counts = {level: int((outcome.values[found] == level).sum()) for level in outcome.levels}
    return {
        classes[int(level)] if coded else outcome.label(level): count
        for level, count in counts.items()
        if count
    }
