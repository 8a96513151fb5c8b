"""How well risks order events above non-events: AUC and average precision."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from foldproof.stats.scored import Draws, Scored, ratio

# Resamples of more rows than this rank the risks in bands, not one by one.
EXACT_ROWS = 20_000
BANDS = 1_000


class Ranking(NamedTuple):
    auc: np.ndarray
    average_precision: np.ndarray
    # Some event ranks below a non-event, and some event above one.
    overlap: np.ndarray


def ranking(scored: Scored, clip: float = 0) -> Callable[[Draws], Ranking]:
    events = scored.outcome == 1
    score = -np.clip(scored.risk, clip, 1 - clip)
    # Only the events' risks are steps: a non-event ties with one, or lies between two.
    steps = np.unique(score[events])
    if scored.units is not None and len(score) > EXACT_ROWS and len(steps) > BANDS:
        edges = steps[np.linspace(0, len(steps) - 1, BANDS).astype(int)]
        score = np.searchsorted(edges, score).astype(float)
        steps = np.unique(score[events])
    count = len(steps)
    step = np.searchsorted(steps, score)
    tied = np.append(steps, np.inf)[step] == score
    part = np.where(events, 0, np.where(tied, 1, 2))
    matrix = scored.tally(part * count + step, 3 * count + 1)

    def compute(draws: Draws) -> Ranking:
        totals = matrix @ draws.weights
        hits, ties, between = totals[:-1].reshape(3, count, totals.shape[1])
        false_alarms = np.cumsum(ties + between, axis=0)
        found = np.cumsum(hits, axis=0)
        positives = hits.sum(axis=0)
        pairs = positives * (totals[-1] + false_alarms[-1:].sum(axis=0))
        level = np.einsum("ij,ij->j", hits, ties)
        wrong = np.einsum("ij,ij->j", hits, false_alarms) - level
        precision = found / np.maximum(found + false_alarms, 1)
        return Ranking(
            ratio(pairs - wrong - level / 2, pairs),
            ratio(np.einsum("ij,ij->j", hits, precision), np.where(pairs > 0, positives, 0)),
            (wrong > 0) & (wrong + level < pairs),
        )

    return compute
