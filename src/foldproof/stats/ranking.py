"""How well risks order events above non-events: AUC and average precision."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foldproof.stats.scored import Draws, Scored, ratio

# Resamples of more rows than this rank the risks in bands, not one by one.
EXACT_ROWS = 20_000
BANDS = 1_000
STRIDE = 16


class Ranking(NamedTuple):
    auc: np.ndarray
    average_precision: np.ndarray


def ranking(scored: Scored) -> Callable[[Draws], Ranking]:
    events = scored.outcome == 1
    score = -scored.risk
    # Only the events' risks are steps: a non-event ties with one, or lies between two.
    steps = np.unique(score[events])
    if scored.units is not None and len(score) > EXACT_ROWS and len(steps) > BANDS:
        edges = steps[np.linspace(0, len(steps) - 1, BANDS).astype(int)]
        score = np.searchsorted(edges, score).astype(float)
        steps = np.unique(score[events])
    step = np.searchsorted(steps, score)
    size = (len(steps) // STRIDE + 1) * STRIDE
    matrix = scored.tally(np.where(events, step, size + step), 2 * size)
    tied = ~events & (np.append(steps, np.inf)[step] == score)
    ties = scored.tally(step, size, tied) if tied.any() else None

    def compute(draws: Draws) -> Ranking:
        hits, others = (matrix @ draws.weights).reshape(2, size, -1)
        found, false_alarms = _running_total(hits), _running_total(others)
        pairs = found[-1] * false_alarms[-1]
        wrong = np.einsum("ij,ij->j", hits, false_alarms)
        if ties is not None:
            wrong -= np.einsum("ij,ij->j", hits, ties @ draws.weights) / 2
        positives = np.where(pairs > 0, found[-1], 0)
        # In place, for speed; the smallest float keeps 0 / 0 at 0.
        called = np.add(false_alarms, found, out=false_alarms)
        called += np.finfo(float).tiny
        precision = np.divide(found, called, out=found)
        return Ranking(
            ratio(pairs - wrong, pairs), ratio(np.einsum("ij,ij->j", hits, precision), positives)
        )

    return compute


def _running_total(counts: np.ndarray) -> np.ndarray:
    """np.cumsum down the rows, several times faster as a matrix product."""
    blocks = np.tri(STRIDE) @ counts.reshape(-1, STRIDE, counts.shape[1])
    blocks[1:] += np.cumsum(blocks[:-1, -1:], axis=0)
    return blocks.reshape(counts.shape)
