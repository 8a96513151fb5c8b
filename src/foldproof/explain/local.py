"""LIME explanations of single rows, repeated over seeds to show how stable they are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context

from foldproof.explain.permutation import Predict


@dataclass(frozen=True)
class LimeCase:
    # The mean overlap between two repetitions' top predictors; NaN with only one repetition.
    jaccard: float
    # The local surrogate's mean weighted R squared.
    fidelity: float
    # The mean of `sign_concordance` over the predictors that were ever among the top.
    sign_concordance: float
    # For each of those, largest weight first: `predictor`; `term`, the case's own bin; its mean
    # `weight` when in the surrogate; `inclusion`, the share of repetitions that had it among
    # the top; and `sign_concordance`, the share of those that agree with the commoner sign.
    predictors: pd.DataFrame


def repeated_lime_cases(
    predict: Predict,
    reference: pd.DataFrame,
    cases: ArrayLike,
    categorical: Mapping[str, Sequence[str]],
    seeds: Sequence[int],
    samples: int,
    terms: int,
    top: int,
    outputs: Sequence[int] | None,
) -> list[LimeCase]:
    """Explain column `outputs[i]` of the prediction for case i, or the only one if None.

    Each seed gives lime's explanation with `terms` terms, chosen by their weights. The model sees
    `samples` rows for each seed, however many cases there are.
    """
    from foldproof.explain.neighbourhood import Neighbourhood

    def predicted(rows: np.ndarray) -> np.ndarray:
        return np.asarray(predict(rows), dtype=np.float64).reshape(len(rows), -1)

    rows = np.asarray(cases, dtype=np.float64)
    around = Neighbourhood(reference, categorical)
    own_bins, own_outputs = [around.bins(row) for row in rows], predicted(rows)
    weights = np.full((len(rows), len(seeds), rows.shape[1]), np.nan)
    fidelity = np.empty((len(rows), len(seeds)))
    matches = np.ones((samples, rows.shape[1]), order="F")
    for s, seed in enumerate(seeds):
        drawn, bins = around.draw(seed, samples)
        labels, bins = np.vstack([own_outputs[0], predicted(drawn)]), np.asfortranarray(bins)
        for i in range(len(rows)):
            matches[1:], labels[0] = bins == own_bins[i], own_outputs[i]
            distances = np.sqrt(rows.shape[1] - matches.sum(axis=1))
            label = 0 if outputs is None else outputs[i]
            with config_context(assume_finite=True, skip_parameter_validation=True):
                _, found, fidelity[i, s], _ = around.explainer.base.explain_instance_with_data(
                    matches, labels, distances, label, terms, "highest_weights"
                )
            for j, weight in found:
                weights[i, s, j] = weight

    named = ([around.term(j, int(bin_)) for j, bin_ in enumerate(bins)] for bins in own_bins)
    return [
        _summarise(weights[i], fidelity[i], top, around.names, case_terms)
        for i, case_terms in enumerate(named)
    ]


def _summarise(
    weights: np.ndarray, fidelity: np.ndarray, top: int, names: list[str], terms: list[str]
) -> LimeCase:
    """`weights` is repetitions by predictors, NaN where the surrogate left one out."""
    places = np.argsort(np.argsort(-np.abs(weights), axis=1, kind="stable"), axis=1)
    among = (places < top) & ~np.isnan(weights)
    shared = (among.astype(int) @ among.T)[np.triu_indices(len(among), 1)]
    jaccard = (shared / (2 * among[0].sum() - shared)).mean() if len(shared) else np.nan

    ever = np.flatnonzero(among.any(axis=0))
    among, weights = among[:, ever], weights[:, ever]
    positive = (among & (weights > 0)).sum(axis=0) / among.sum(axis=0)
    predictors = pd.DataFrame(
        {
            "predictor": [names[j] for j in ever],
            "term": [terms[j] for j in ever],
            "weight": np.nanmean(weights, axis=0),
            "inclusion": among.mean(axis=0),
            "sign_concordance": np.maximum(positive, 1 - positive),
        }
    ).sort_values("weight", key=np.abs, ascending=False, kind="stable", ignore_index=True)
    concordance = predictors["sign_concordance"].mean()
    return LimeCase(float(jaccard), float(fidelity.mean()), float(concordance), predictors)
