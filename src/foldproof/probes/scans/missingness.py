"""Whether the pattern of missing values alone predicts the outcome, and gaps left by design."""

import numpy as np
import pandas as pd

from foldproof.probes.scans.columns import Column, Scanned
from foldproof.probes.scans.folds import Sample
from foldproof.record.observations import Missingness

INFORMATIVE_AUC = 0.65
# Standard errors above an AUC of one half.
BEYOND_CHANCE = 4.0
FEWEST_ROWS = 10
MOST_ARMS, SIFTED = 20, 200
MOST_COLUMNS = 300
RIDGE = 5.0


def missingness(data: Scanned, sample: Sample) -> Missingness:
    gappy = [c for c in data.columns if 0 < np.isnan(c.values).sum() < len(c.values)]
    if not gappy:
        return Missingness("auc", 0.5, False)
    score, columns = _predictive(gappy, sample)
    return Missingness("auc", score, bool(columns), columns, _by_design(gappy, data))


def _predictive(gappy: list[Column], sample: Sample) -> tuple[float, tuple[str, ...]]:
    """The best held-out AUC for one class against the rest, and the columns behind a high one."""
    if sample.support < FEWEST_ROWS:
        return 0.5, ()
    gaps = np.column_stack([np.isnan(c.values[sample.rows]) for c in gappy]).astype(float)
    targets = _targets(sample)
    predicted = np.empty(targets.shape)
    for held in sample.held_out():
        predicted[held] = _ridge(gaps[~held], targets[~held], gaps[held])
    best, informative = 0.5, None
    for target, risk in zip(targets.T, predicted.T, strict=True):
        sizes = [len(np.unique(sample.units[side])) for side in (target, ~target)]
        if min(sizes) < FEWEST_ROWS:
            continue
        events = target.sum()
        auc = (pd.Series(risk).rank()[target].mean() - (events + 1) / 2) / (len(risk) - events)
        error = np.sqrt((1 / sizes[0] + 1 / sizes[1]) / 12)
        clear = auc >= max(INFORMATIVE_AUC, 0.5 + BEYOND_CHANCE * error)
        if (clear, auc) > (informative is not None, best):
            best, informative = float(auc), target if clear else None
    if informative is None:
        return best, ()
    contrast = np.abs(gaps[informative].mean(axis=0) - gaps[~informative].mean(axis=0))
    leading = [i for i in np.argsort(-contrast)[:5] if contrast[i] >= contrast.max() / 2]
    return best, tuple(gappy[i].name for i in leading)


def _targets(sample: Sample) -> np.ndarray:
    """Each class, or a continuous outcome's lower quarter, half and three quarters."""
    if sample.continuous:
        return sample.outcome[:, None] <= np.quantile(sample.outcome, [0.25, 0.5, 0.75])
    return sample.outcome[:, None] == np.unique(sample.outcome)


def _ridge(gaps: np.ndarray, targets: np.ndarray, new: np.ndarray) -> np.ndarray:
    centre = gaps.mean(axis=0)
    cross = (gaps - centre).T @ targets
    kept = np.argsort(-np.abs(cross).max(axis=1))[:MOST_COLUMNS]
    centred = (gaps - centre)[:, kept]
    slopes = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(len(kept)), cross[kept])
    # No intercept: it would differ between folds, and rank complete rows by their fold.
    return new[:, kept] @ slopes


def _by_design(gappy: list[Column], data: Scanned) -> dict[str, str]:
    """Columns that are missing in every row of some levels of another, and in no other row."""
    arms = [c for c in data.columns if 2 <= len(c.take(data.glance).levels) <= MOST_ARMS]
    found: dict[str, str] = {}
    if not arms:
        return found
    sifted = data.shuffled[:SIFTED]
    few = np.array([arm.values[sifted] for arm in arms])
    for column in gappy:
        gaps = np.isnan(column.values)
        if min(gaps.sum(), (~gaps).sum()) < FEWEST_ROWS:
            continue
        # In nearly every other column, a row with a gap shares its level with a filled row.
        possible, filled = np.arange(len(arms)), few[:, ~gaps[sifted]]
        for row in np.flatnonzero(gaps)[:FEWEST_ROWS]:
            at = np.array([arms[j].values[row] for j in possible])
            possible = possible[~np.isnan(at) & ~(filled[possible] == at[:, None]).any(axis=1)]
        for arm in (arms[j] for j in possible):
            levels = arm.take(gaps).levels
            if np.array_equal(np.isin(arm.values, levels), gaps):
                found[column.name] = f"{arm.name}={', '.join(map(arm.label, levels))}"
                break
    return found
