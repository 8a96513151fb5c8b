"""The bootstrap of fixed predictions. Units, which are rows or groups, are drawn unstratified."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

import numpy as np
from scipy.special import stdtrit

from foldproof.stats.pooling import Scale, rubin_moments
from foldproof.stats.scored import Draws, Scored

Key = TypeVar("Key", bound=Hashable)

# More units than this are dealt at random into bundles, and the bundles are resampled. That moves
# a standard error by about 1%, less than the Monte Carlo error of 1,000 resamples.
MOST_UNITS = 20_000
BUNDLES = 5_000
FEW_GROUPS = 20
# Weights are handled in blocks of about this many, which stay in the processor's cache.
BLOCK = 500_000


@dataclass(frozen=True)
class Resampling:
    """Equal plans draw the same resamples, which pairs models, repeats and imputations."""

    units: int
    resamples: int
    seed: int

    @property
    def bundled(self) -> bool:
        return self.units > MOST_UNITS


@lru_cache(maxsize=2)
def _counts(units: int, resamples: int, seed: int) -> np.ndarray:
    """How often each resample draws each unit. The first row is the observed sample."""
    generator = np.random.default_rng(seed)
    counts = np.ones((resamples + 1, units), dtype=np.uint8)
    for rows in np.array_split(counts[1:], -(-resamples // max(BLOCK // 10 // units, 1))):
        drawn = generator.integers(units, size=rows.shape) + units * np.arange(len(rows))[:, None]
        rows[:] = np.bincount(drawn.ravel(), minlength=rows.size).reshape(rows.shape)
    return counts


def resample(
    scored: Scored,
    units: np.ndarray,
    plan: Resampling,
    statistics: Mapping[Key, Callable[[Draws], np.ndarray]],
) -> dict[Key, np.ndarray]:
    """Each statistic along its last axis: the estimate, then its value in each resample."""
    observed = Draws(replace(scored))
    estimates = {key: compute(observed) for key, compute in statistics.items()}
    del observed
    count = plan.units
    if plan.bundled:
        units = np.random.default_rng(plan.seed).permutation(count)[units] % BUNDLES
        count = BUNDLES
    scored = replace(scored, units=units, unit_count=count)
    counts = _counts(count, plan.resamples, plan.seed)
    blocks: dict[Key, list[np.ndarray]] = {key: [] for key in statistics}
    for block in np.array_split(counts, -(-len(counts) // max(BLOCK // count, 32))):
        draws = Draws(scored, block.T.astype(float, order="C"))
        for key, compute in statistics.items():
            blocks[key].append(compute(draws))
    results = {}
    for key, estimate in estimates.items():
        values = np.concatenate(blocks[key], axis=-1)
        # Where resamples use a coarser form of a statistic, they are centred on the exact one.
        offset = estimate - values[..., :1]
        values += np.where(np.abs(offset) > 1e-9, offset, 0)
        values[..., :1] = estimate
        results[key] = values
    return results


def widened(values: np.ndarray, groups: int) -> np.ndarray:
    """Resamples of few groups spread too little; this gives them the spread of Student's t."""
    if not 1 < groups < FEW_GROUPS:
        return values
    factor = np.sqrt(groups / (groups - 1)) * stdtrit(groups - 1, 0.975) / stdtrit(np.inf, 0.975)
    return values[..., :1] + factor * (values - values[..., :1])


@dataclass
class Interval:
    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    error: np.ndarray
    # Resamples that could not give the statistic.
    lost: np.ndarray


def summarise(values: np.ndarray, scale: str = "identity") -> Interval:
    """95% intervals from the output of `resample`, stacked over imputations on the first axis.

    One imputation gives the percentile interval, and several give Rubin's. There is no interval
    where under half of the resamples gave the statistic.
    """
    estimates, draws = values[..., 0], values[..., 1:]
    valid = ~np.isnan(draws)
    counts = valid.sum(axis=-1)
    means = np.where(valid, draws, 0).sum(axis=-1) / np.maximum(counts, 1)
    scatter = (np.where(valid, draws - means[..., None], 0) ** 2).sum(axis=-1)
    errors = np.sqrt(scatter / np.maximum(counts - 1, 1))
    if len(values) == 1:
        estimate, error = estimates[0], errors[0]
        low, high = _percentiles(draws[0], counts[0])
    else:
        error = rubin_moments(estimates, errors**2)[1]
        estimate, low, high = _rubin(estimates, errors, Scale(scale))
    fewest = counts.min(axis=0)
    usable = (2 * fewest >= draws.shape[-1]) & ~np.isnan(estimate)
    # A distance such as the ICI can be larger in nearly every resample than in the sample.
    low, high = np.minimum(low, estimate), np.maximum(high, estimate)
    low, high = np.clip([low, high], *Scale(scale).limits)
    low, high, error = np.where(usable, [low, high, error], np.nan)
    return Interval(estimate, low, high, error, draws.shape[-1] - fewest)


def _percentiles(draws: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """np.nanpercentile's values, without its loop in Python."""
    ordered = np.sort(draws, axis=-1)
    position = np.maximum(counts - 1, 0)[..., None] * np.array([0.025, 0.975])
    below = np.take_along_axis(ordered, np.floor(position).astype(int), axis=-1)
    above = np.take_along_axis(ordered, np.ceil(position).astype(int), axis=-1)
    return np.moveaxis(below + (above - below) * (position % 1), -1, 0)


def _rubin(estimates: np.ndarray, errors: np.ndarray, scale: Scale) -> np.ndarray:
    # An estimate of exactly 0 or 1 has no logit, so such a figure is pooled as it stands.
    if not np.isfinite(scale.forward(estimates, errors)[0]).all():
        scale = Scale("identity")
    estimates, errors = scale.forward(estimates, errors)
    estimate, error, freedom = rubin_moments(estimates, errors**2)
    half = stdtrit(freedom, 0.975) * error
    return scale.back(np.array([estimate, estimate - half, estimate + half]))
