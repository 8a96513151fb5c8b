"""Formulas that reduce a few predictors to the outcome, or to an index cut into classes."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np
from scipy.special import expit

from foldproof.probes.scans.columns import Column
from foldproof.probes.scans.folds import Sample
from foldproof.text import listed

Shape = Literal["sum", "product", "curve", "log curve"]
MOST_LEVELS = 12
# A fit is dropped when, after a few steps, it still has this share of its first loss.
HOPELESS = 0.55


def shapes(columns: list[Column], continuous: bool) -> list[Shape]:
    """The simplest first."""
    numbers = [column for column in columns if _is_number(column)]
    if any(column.labels and len(column.levels) > MOST_LEVELS for column in columns):
        return []
    if not numbers or (len(columns) == 1 and not continuous):
        return ["sum"]
    if any(column.levels[0] > 0 for column in numbers):
        return ["sum", "product", "curve", "log curve"]
    return ["sum", "curve"]


def _is_number(column: Column) -> bool:
    return not column.labels and len(column.levels) > 2


def terms(columns: list[Column], shape: Shape, continuous: bool) -> np.ndarray:
    numbers, flags = [], []
    for column in columns:
        if _is_number(column):
            logged = shape in ("product", "log curve") and column.levels[0] > 0
            numbers.append(np.log(column.values) if logged else column.values)
        else:
            flags += [(column.values == level).astype(float) for level in column.levels[1:]]
    if shape in ("curve", "log curve"):
        numbers = [(values - values.mean()) / values.std() for values in numbers]
        flags += [flag * values for flag in flags for values in numbers]
        degrees = range(1, 4 if continuous else 3)
        powers = [p for d in degrees for p in combinations_with_replacement(numbers, d)]
        numbers = [np.prod(factors, axis=0) for factors in powers]
    return np.column_stack(numbers + flags)


@dataclass
class Index:
    slopes: np.ndarray
    offset: float = 0.0
    # The classes in the index's order, and the cuts between them. None for a continuous outcome.
    order: np.ndarray | None = None
    cuts: np.ndarray | None = None
    logged: bool = False

    def values(self, terms: np.ndarray) -> np.ndarray:
        return terms @ self.slopes + self.offset

    def predict(self, terms: np.ndarray) -> np.ndarray:
        values = self.values(terms)
        if self.order is None or self.cuts is None:
            return np.exp(np.minimum(values, 700)) if self.logged else values
        return self.order[np.searchsorted(self.cuts, values)]


def fit_index(terms: np.ndarray, sample: Sample, shape: Shape) -> Index | None:
    """None when it soon shows that no such index comes near the outcome."""
    centres, scales = terms.mean(axis=0), terms.std(axis=0)
    scales[scales == 0] = 1
    x, y = (terms - centres) / scales, sample.outcome
    gram = x.T @ x + 1e-9 * len(x) * np.eye(x.shape[1])
    if sample.continuous:
        logged = shape == "product" and y.min() > 0
        y = np.log(y) if logged else y
        slopes = np.linalg.solve(gram, x.T @ (y - y.mean())) / scales
        return Index(slopes, y.mean() - centres @ slopes, logged=logged)
    sizes = np.bincount(y)
    classes = np.flatnonzero(sizes)
    if len(classes) < 2:
        return None
    # The direction that best spreads the class means also puts the classes in order.
    means = (y == classes[:, None]) @ x / sizes[classes, None]
    between = np.linalg.solve(gram, means.T @ (means * sizes[classes, None]))
    roots, vectors = np.linalg.eig(between)
    direction = vectors[:, roots.real.argmax()].real
    order = classes[np.argsort(means @ direction)]
    ranks = np.zeros(len(sizes), dtype=int)
    ranks[order] = np.arange(len(order))
    if x.shape[1] > 1:
        sharpened = _sharpen(x, ranks[y], sample.weights)
        if sharpened is None:
            return None
        direction = sharpened
    slopes = direction / scales
    return Index(slopes, order=order, cuts=_cuts(terms @ slopes, ranks[y], sample.weights))


def _sharpen(x: np.ndarray, ranks: np.ndarray, weights: np.ndarray) -> np.ndarray | None:
    """Logistic regression of each class against the next, with shared slopes.

    Where the classes can be separated, Newton's steps run on towards the boundary that does it.
    """
    top = ranks.max()
    lower, upper = np.flatnonzero(ranks < top), np.flatnonzero(ranks > 0)
    rows, cut = np.concatenate([lower, upper]), np.concatenate([ranks[lower], ranks[upper] - 1])
    sign = np.repeat([-1.0, 1.0], [len(lower), len(upper)])
    design = np.column_stack([x[rows], cut[:, None] == np.arange(top)]) * sign[:, None]
    weights = weights[rows]
    beta = np.zeros(design.shape[1])
    beta[-top:] = np.log(np.bincount(cut, weights * (sign > 0)))
    beta[-top:] -= np.log(np.bincount(cut, weights * (sign < 0)))
    margin = design @ beta
    first = loss = weights @ np.logaddexp(0, -margin)
    for step in range(40):
        wrong = expit(-margin)
        curvature = (design.T * (weights * wrong * (1 - wrong))) @ design
        move = np.linalg.solve(curvature + 1e-9 * np.eye(len(beta)), design.T @ (weights * wrong))
        before = loss
        for length in (1, 0.3, 0.1, 0.01):
            margin = design @ (beta + length * move)
            loss = weights @ np.logaddexp(0, -margin)
            if loss <= before:
                beta += length * move
                break
        settled = loss > 0.99 * before
        if (settled or step >= 5) and loss > HOPELESS * first:
            return None
        if settled or loss < 0.1:
            break
    return beta[:-top]


def _cuts(values: np.ndarray, ranks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each cut where the fewest rows fall on the wrong side."""
    levels, position = np.unique(values, return_inverse=True)
    middles = np.concatenate([[-np.inf], (levels[1:] + levels[:-1]) / 2, [np.inf]])
    cuts = []
    for rank in range(ranks.max()):
        gain = np.bincount(position, np.where(ranks <= rank, weights, -weights))
        cuts.append(middles[np.concatenate([[0], gain.cumsum()]).argmax()])
    return np.sort(cuts)


def describe_index(columns: list[Column], shape: Shape, index: Index) -> str:
    names = [column.name for column in columns]
    if shape in ("curve", "log curve"):
        text = f"a smooth function of {listed(names)}"
    elif len(columns) == 1 and index.order is not None:
        text = names[0]
    elif len(index.slopes) > len(columns):
        text = f"a score from {listed(names)}"
    else:
        text = _written(columns, shape, index)
    return text if index.order is None else f"cut-offs on {text}"


def _written(columns: list[Column], shape: Shape, index: Index) -> str:
    """Such as "weight / height^2", or "a - 0.5 * b". A constant is left out."""
    columns = sorted(columns, key=lambda column: not _is_number(column))
    logs = [shape == "product" and _is_number(c) and c.levels[0] > 0 for c in columns]
    product = all(logs) and (index.logged or index.order is not None)
    slopes = index.slopes
    if index.order is not None:
        # An index has no scale of its own.
        slopes = slopes / (min(slopes, key=abs) if product else slopes[0])
    parts = []
    for slope, column, log in sorted(
        zip(slopes, columns, logs, strict=True), key=lambda t: t[0] < 0
    ):
        size = f"{abs(slope):.2g}"
        if product:
            parts += ["/" if slope < 0 else "*", column.name + ("" if size == "1" else f"^{size}")]
        else:
            term = f"log({column.name})" if log else column.name
            parts += ["-" if slope < 0 else "+", term if size == "1" else f"{size} * {term}"]
    start = {"/": "1 / ", "-": "-"}.get(parts[0], "")
    text = start + " ".join(parts[1:])
    return f"exp({text})" if index.logged and not product else text
