"""Tries each kind of formula on a few predictors, and scores the best on held-out rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from foldproof.probes.scans.columns import Column, codes_of
from foldproof.probes.scans.folds import Sample
from foldproof.probes.scans.freeform import Curve, Tree, fit_curve, fit_lookup, fit_tree
from foldproof.probes.scans.groups import FEW_LEVELS, is_copy, is_cut, touch
from foldproof.probes.scans.indices import Index, describe_index, fit_index, shapes, terms
from foldproof.text import listed

ROWS_PER_CELL = 10
ROWS_PER_TERM = 5
# Rows of the rarer class for each term, below which a perfect fit could be luck.
SUPPORT_PER_TERM = 12


@dataclass(frozen=True)
class Formula:
    text: str
    # Kappa, or R² for a continuous outcome: on the rows it was fitted to, and on held-out rows.
    fitted: float
    score: float
    # False where the classes merely lie apart, as species do, or where the formula is so free
    # that it could have learned the rows.
    rigid: bool


@dataclass(frozen=True)
class _Trial:
    inputs: np.ndarray
    fit: Callable[[np.ndarray, Sample], Any]
    describe: Callable[[Any], str]


def fitted_score(columns: list[Column], sample: Sample) -> float:
    """How near the best formula comes, on the rows that it was fitted to."""
    return max([0.0, *(score for score, _, _ in _fits(columns, sample))])


def best_formula(columns: list[Column], sample: Sample, at_least: float) -> Formula | None:
    """The columns hold the sample's rows, none missing. A later formula must be clearly better."""
    best = None
    for fitted, trial, model in _fits(columns, sample):
        needed = at_least if best is None else max(at_least, 1 - 0.6 * (1 - best.fitted))
        if fitted >= needed:
            score = _held_out(trial, sample)
            if best is None or score > best.score:
                rigid = bool(_rigid(trial, model, columns, sample))
                best = Formula(trial.describe(model), fitted, score, rigid)
            if best.fitted > 0.9999 and best.score > 0.95:
                break
    return best


def agreement(sample: Sample, predicted: np.ndarray) -> float:
    y, weights = sample.outcome, sample.weights / sample.weights.sum()
    if sample.continuous:
        return float(1 - np.mean((y - predicted) ** 2) / y.var())
    width = max(y.max(), predicted.max()) + 1
    chance = np.bincount(y, weights, width) @ np.bincount(predicted, weights, width)
    return float(1 - weights[y != predicted].sum() / (1 - chance))


def _fits(columns: list[Column], sample: Sample) -> Iterator[tuple[float, _Trial, Any]]:
    for trial in _trials(columns, sample):
        if model := trial.fit(trial.inputs, sample):
            yield agreement(sample, model.predict(trial.inputs)), trial, model


def _trials(columns: list[Column], sample: Sample) -> Iterator[_Trial]:
    names, units = listed([column.name for column in columns]), len(np.unique(sample.units))
    cells = np.zeros(len(sample.rows), dtype=int)
    for column in columns:
        cells = codes_of(cells * len(column.levels) + np.searchsorted(column.levels, column.values))
    count = cells.max() + 1
    table = _Trial(cells, lambda x, s: fit_lookup(x, s, count), lambda _: f"the levels of {names}")
    coded = len(columns) == 1 and (columns[0].labels or count <= 2)
    if not coded:
        for shape in shapes(columns, sample.continuous):
            inputs = terms(columns, shape, sample.continuous)
            if inputs.shape[1] * ROWS_PER_TERM <= units:
                fit = partial(fit_index, shape=shape)
                yield _Trial(inputs, fit, partial(describe_index, columns, shape))
    if count * ROWS_PER_CELL <= units:
        yield table
    values = np.column_stack([column.values for column in columns])
    if sample.continuous and len(columns) == 1 and not coded:
        yield _Trial(values[:, 0], fit_curve, lambda _: f"a function of {names}")
    if not sample.continuous and not coded:
        yield _Trial(values, fit_tree, lambda _: f"a rule of cut-offs on {names}")


def _held_out(trial: _Trial, sample: Sample) -> float:
    predicted = np.empty_like(sample.outcome)
    for held in sample.held_out():
        rest = replace(sample, outcome=sample.outcome[~held], weights=sample.weights[~held])
        model = trial.fit(trial.inputs[~held], rest)
        if not model:
            return 0.0
        predicted[held] = model.predict(trial.inputs[held])
    return agreement(sample, predicted)


def _rigid(trial: _Trial, model: Any, columns: list[Column], sample: Sample) -> bool:
    if isinstance(model, Index):
        if sample.continuous:
            return True
        supported = sample.support >= SUPPORT_PER_TERM * len(model.slopes)
        return supported and _cuts_through(model, trial.inputs, columns, sample.outcome)
    if isinstance(model, Curve):
        return True
    classes = 0 if sample.continuous else sample.outcome.max() + 1
    if isinstance(model, Tree):
        # One cut between each two classes is an index, and is judged as one.
        supported = len(model.cuts) >= classes and sample.support >= 3 * SUPPORT_PER_TERM
        return supported and all(is_cut(*cut) for cut in islice(model.sides(trial.inputs), 2))
    # Many small cells could be patients whom nobody declared.
    return len(model.answers) <= max(2 * classes, FEW_LEVELS, len(sample.rows) / 50)


def _cuts_through(
    model: Index, inputs: np.ndarray, columns: list[Column], classes: np.ndarray
) -> bool:
    if all(len(np.unique(term)) <= FEW_LEVELS for term in inputs.T):
        return True
    index = model.values(inputs)
    if len(model.slopes) == 1:
        return is_copy(index, classes) or is_cut(index, classes)
    # A free formula can bend a valley between natural groups shut, so the rows are asked too.
    return is_cut(index, classes) and touch(columns, classes)
