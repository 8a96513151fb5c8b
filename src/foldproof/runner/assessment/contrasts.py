"""Each model against the reference, and each model across centres."""

from collections.abc import Iterator, Mapping

import numpy as np

from foldproof.runner.assessment.jobs import Job
from foldproof.runner.assessment.measuring import Measures
from foldproof.stats.differences import Test, bootstrap_test, delong_test, paired_t
from foldproof.stats.metrics import describe
from foldproof.stats.pooling import Scale, random_effects

# A count grows with the centre, so there is no common value to estimate.
NOT_POOLED = ("non_adjacent_errors",)


def compared(
    model: tuple[Job, Measures], reference: tuple[Job, Measures]
) -> Iterator[tuple[str, str, Test]]:
    """The metric, the test's name and its result, for the model less the reference."""
    (job, ours), (other, theirs) = model, reference
    for name in ours.resamples:
        if name not in theirs.resamples:
            continue
        first, second = ours.resamples[name], theirs.resamples[name]
        # A model without imputed inputs has one set of predictions, which serves every imputation.
        if len(first) == len(second) or 1 in (len(first), len(second)):
            yield name, "bootstrap", bootstrap_test(first - second)
        if name == "auc" and ours.single and theirs.single:
            yield from _delong(job, other)
        if name in ours.folds and name in theirs.folds:
            yield from _over_folds(name, ours.folds[name], theirs.folds[name])


def _delong(job: Job, other: Job) -> Iterator[tuple[str, str, Test]]:
    ours, theirs = job.predictions, other.predictions
    first, second = np.argsort(ours.row), np.argsort(theirs.row)
    if np.array_equal(ours.row[first], theirs.row[second]):
        risks = ours.probabilities[first, 1], theirs.probabilities[second, 1]
        yield "auc", "delong", delong_test(ours.outcome[first], *risks)


def _over_folds(
    name: str, ours: Mapping[tuple[int, ...], float], theirs: Mapping[tuple[int, ...], float]
) -> Iterator[tuple[str, str, Test]]:
    differences = np.array([value - theirs.get(fold, np.nan) for fold, value in ours.items()])
    differences = differences[~np.isnan(differences)]
    folds = len({fold for _, fold in ours})
    if len(differences) > 1:
        yield name, "paired_t", paired_t(differences)
        yield name, "corrected_t", paired_t(differences, 1 / (folds - 1))


def pooled(centres: list[Measures]) -> Iterator[tuple]:
    """Each metric's random-effects summary, over the centres that give it a standard error."""
    found: dict[str, list[tuple[float, float]]] = {}
    for measures in centres:
        for figure in measures.figures:
            if figure.metric not in NOT_POOLED:
                found.setdefault(figure.metric, []).append((figure.estimate, figure.error))
    for name, pairs in found.items():
        scale = Scale(describe(name).scale)
        values, errors = scale.forward(*np.array(pairs).T)
        usable = np.isfinite(values) & np.isfinite(errors) & (errors > 1e-12)
        if usable.sum() > 1:
            summary = random_effects(values[usable], errors[usable], scale)
            yield (name, *vars(summary).values(), int(usable.sum()))
