"""Whether any confusion matrix gives some printed figures, by integer programming.

A bound on a ratio of counts is linear in the counts, so those are exact. An average of ratios is
not, and is held only to the figures of its classes. So "no" is a proof, and "yes" may be lenient.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from foldproof.claims.claim import Claim
from foldproof.claims.printed import Printed

SECONDS = 10.0
# How far to search when a conflict is already proved, and is only being narrowed down.
BRIEF_NODES = 20
AVERAGED = ("precision", "recall", "f1", "auc", "ap")
# Means over rows. With folds of one size, their mean over folds is all but the pooled figure.
ROW_MEANS = ("accuracy", "weighted_recall", "ordinal_mae")
_SYNONYMS = {"sensitivity": "recall", "ppv": "precision", "balanced_accuracy": "macro_recall"}
_RATIOS = ("precision", "recall", "f1", "specificity", "npv", *ROW_MEANS)
_INFEASIBLE = 2


class Undecided(Exception):
    """The solver ran out of time."""


def metric_of(claim: Claim) -> str:
    return _SYNONYMS.get(claim.quantity.metric, claim.quantity.metric)


@dataclass(frozen=True)
class Matrices:
    classes: tuple[str, ...]
    equal_folds: int | None = None

    def covers(self, claim: Claim) -> bool:
        metric, quantity = metric_of(claim), claim.quantity
        if not quantity.pooled:
            return bool(self.equal_folds) and metric in ROW_MEANS
        if metric in (*AVERAGED, "specificity", "npv", "support"):
            return bool(quantity.of_class) or len(self.classes) == 2
        averages = metric.removeprefix("macro_").removeprefix("weighted_") in AVERAGED
        return averages or metric in (*ROW_MEANS, "n", "cell", "non_adjacent_errors")

    def class_of(self, claim: Claim) -> int:
        return self.classes.index(claim.quantity.of_class or self.classes[-1])

    def feasible(self, claims: Sequence[Claim]) -> bool:
        return _Program(self, claims).solve(whole=True)

    def refuted(self, claims: Sequence[Claim], *, whole: bool) -> bool:
        """By a brief search. Without `whole`, counts may be fractions: only proportions matter."""
        try:
            return not _Program(self, claims).solve(whole=whole, node_limit=BRIEF_NODES)
        except Undecided:
            return False


class _Program:
    """The unknowns are the cells, then each averaged figure of each class."""

    def __init__(self, matrices: Matrices, claims: Sequence[Claim]) -> None:
        self.matrices, self.k = matrices, len(matrices.classes)
        self.size = self.k * self.k + len(AVERAGED) * self.k
        self.rows: list[tuple[np.ndarray, float, float]] = []
        counts = [(metric_of(claim), claim) for claim in claims]
        self.supports = {matrices.class_of(c): c.printed.value for m, c in counts if m == "support"}
        stated = [c.printed.value for m, c in counts if m == "n"]
        self.total = stated[0] if stated else None
        if len(self.supports) == self.k:
            self.total = sum(self.supports.values())
        self.rows.append((self._cells(1), 1, np.inf))
        for i in range(self.k):
            precision, recall, f1 = (self._figure(name, i) for name in AVERAGED[:3])
            self.rows.append((2 * f1 - precision - recall, -np.inf, 0))
            if self.supports.get(i):
                self.rows.append((self._ratio("recall", i)[0] - self.supports[i] * recall, 0, 0))
        for claim in claims:
            self._add(claim)

    def solve(self, *, whole: bool, **limits: int) -> bool:
        cells = np.arange(self.size) < self.k * self.k
        # With no count in sight, some large enough matrix has any proportions at all.
        whole = whole and bool(self.total or self.supports)
        constraints = LinearConstraint(*map(np.array, zip(*self.rows, strict=True)))
        # The solver's presolve can err at its tolerances, so a refusal is confirmed without it.
        for presolve in (True, False):
            result = milp(
                np.zeros(self.size),
                constraints=constraints,
                integrality=cells & whole,
                bounds=Bounds(0, np.where(cells, np.inf, 1)),
                options={"time_limit": SECONDS, "presolve": presolve, **limits},
            )
            if result.success:
                return True
            if result.status != _INFEASIBLE:
                raise Undecided
        return False

    def _add(self, claim: Claim) -> None:
        metric, printed = metric_of(claim), claim.printed
        i, (observed, predicted) = self.matrices.class_of(claim), np.indices((self.k, self.k))
        if metric == "cell":
            j = self.matrices.classes.index(claim.quantity.detail)
            self._within(self._cells((observed == i) & (predicted == j)), printed)
        elif metric in ("n", "support", "non_adjacent_errors"):
            chosen = {"n": 1, "support": observed == i}.get(metric, abs(observed - predicted) > 1)
            self._within(self._cells(chosen), printed)
        elif metric in _RATIOS:
            self._bound_ratio(claim, *self._ratio(metric, i))
        if metric in AVERAGED:
            self._within(self._figure(metric, i), printed)
        elif claim.quantity.pooled and metric.startswith(("macro_", "weighted_")):
            self._average(metric, printed)

    def _bound_ratio(self, claim: Claim, top: np.ndarray, bottom: np.ndarray) -> None:
        slack = 0.0
        if not claim.quantity.pooled:
            folds = self.matrices.equal_folds
            if not (folds and self.total):
                return
            larger = self.total % folds
            slack = top.max() * larger * (folds - larger) / folds / self.total
        low, high = claim.printed.low - slack, claim.printed.high + slack
        if low > 0:  # A ratio with nothing below the line is printed as 0, or by some as 1.
            self.rows.append((top - low * bottom, 0, np.inf))
            if high < 1:
                self.rows.append((bottom, 1, np.inf))
        if np.isfinite(high):
            self.rows.append((top - high * bottom, -np.inf, 0))

    def _average(self, metric: str, printed: Printed) -> None:
        how, _, name = metric.partition("_")
        weights = np.full(self.k, 1 / self.k)
        if how == "weighted":
            if len(self.supports) < self.k or not self.total:
                return
            weights = np.array([self.supports[i] for i in range(self.k)]) / self.total
        elif 0 in self.supports.values():  # Tools differ on whether an empty class counts.
            return
        figures = [self._figure(name, i) for i in range(self.k)]
        self._within(weights @ np.array(figures), printed)

    def _ratio(self, metric: str, i: int) -> tuple[np.ndarray, np.ndarray]:
        observed, predicted = np.indices((self.k, self.k))
        row, column = 1 * (observed == i), 1 * (predicted == i)
        top, bottom = {
            "precision": (row * column, column),
            "recall": (row * column, row),
            "f1": (2 * row * column, row + column),
            "specificity": ((1 - row) * (1 - column), 1 - row),
            "npv": ((1 - row) * (1 - column), 1 - column),
            "ordinal_mae": (abs(observed - predicted), 1),
        }.get(metric, (observed == predicted, 1))
        return self._cells(top), self._cells(bottom)

    def _cells(self, weights: object) -> np.ndarray:
        row = np.zeros(self.size)
        row[: self.k * self.k] = np.ravel(np.asarray(weights))
        return row

    def _figure(self, name: str, i: int) -> np.ndarray:
        row = np.zeros(self.size)
        row[self.k * (self.k + AVERAGED.index(name)) + i] = 1
        return row

    def _within(self, row: np.ndarray, printed: Printed) -> None:
        self.rows.append((row, printed.low, printed.high))
