"""Printed figures as an integer program over a confusion matrix.

A bound on a ratio of counts is linear in the counts, so those are exact. An average of ratios is
not: each class's ratio is held to its printed value, or else to the range that the counts allow.
So "no" is a proof, and "yes" may be lenient.
"""

import time
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp

from foldproof.claims.claim import Claim
from foldproof.claims.printed import Printed

AVERAGED = ("precision", "recall", "f1", "auc", "ap")
# Means over rows. With folds of one size, their mean over folds is all but the pooled figure.
ROW_MEANS = ("accuracy", "weighted_recall", "ordinal_mae")
_SYNONYMS = {"sensitivity": "recall", "ppv": "precision", "balanced_accuracy": "macro_recall"}
_RATIOS = ("precision", "recall", "f1", "specificity", "npv", *ROW_MEANS)
_BY_DISTANCE = {"ordinal_mae", "non_adjacent_errors"}
_INFEASIBLE = 2
_TOLERANCE = 1e-6


class Undecided(Exception):
    """The solver ran out of time."""


def metric_of(claim: Claim) -> str:
    return _SYNONYMS.get(claim.quantity.metric, claim.quantity.metric)


class Program:
    """The unknowns are each class's right, missed and wrongly called rows, then its figures.

    Single errors follow only if a claim is about them. Whole margins always have whole cells, so
    the solver need not branch on those, unless their distance from the diagonal counts.
    """

    def __init__(
        self, classes: Sequence[str], folds: int | None, claims: Sequence[Claim], seconds: float
    ) -> None:
        self.deadline = time.process_time() + seconds
        self.k = k = len(classes)
        self.position, self.folds = {name: i for i, name in enumerate(classes)}, folds
        self.metrics = {metric_of(claim) for claim in claims}
        self.first_error = (3 + len(AVERAGED)) * k
        self.size = self.first_error + k * k * bool(self.metrics & {"cell", *_BY_DISTANCE})
        self.right, self.missed, self.wrong, *figures = np.eye(self.first_error, self.size).reshape(
            -1, k, self.size
        )
        self.figures = dict(zip(AVERAGED, figures, strict=True))
        self.everyone = (self.right + self.missed).sum(axis=0)
        self.low, self.high = np.zeros(self.size), np.full(self.size, np.inf)
        self.high[3 * k : self.first_error] = 1
        self.rows: list[tuple[np.ndarray, float, float]] = [(self.everyone, 1, np.inf)]
        self.averages: list[tuple[str, np.ndarray, Printed]] = []
        self.supports, self.total = self._sizes(claims)
        # Each class's figures that are known without looking at the counts.
        self.settled = {("recall", i) for i, rows in self.supports.items() if rows}
        # The classes whose predictions some claim is about. One of two is the other's too.
        self.described = {0, 1} if k == 2 else set()
        self._add_structure()
        for claim in claims:
            self._add(claim)

    def solve(self, whole: bool, nodes: int | None) -> bool:
        counts = self._search(False, nodes)
        if counts is not None and not self._gives_averages(counts) and self._bound_figures():
            counts = self._search(False, nodes)
        # With no count in sight, some large enough matrix has any proportions at all.
        if counts is not None and whole and self.metrics & {"n", "support", "cell"}:
            counts = self._search(True, nodes)
        return counts is not None

    def _class_of(self, claim: Claim) -> int:
        return self.position.get(claim.quantity.of_class, self.k - 1)

    def _sizes(self, claims: Sequence[Claim]) -> tuple[dict[int, float], float | None]:
        """The classes' rows and all rows, where they are printed or follow from what is."""
        cells: dict[int, dict[str, float]] = defaultdict(dict)
        supports, total = {}, None
        for claim in claims:
            if claim.quantity.metric == "cell":
                cells[self._class_of(claim)][claim.quantity.detail] = claim.printed.value
            elif claim.quantity.metric == "support":
                supports[self._class_of(claim)] = claim.printed.value
            elif claim.quantity.metric == "n":
                total = claim.printed.value
        added = {i: sum(row.values()) for i, row in cells.items() if len(row) == self.k}
        supports = added | supports
        return supports, sum(supports.values()) if len(supports) == self.k else total

    def _add_structure(self) -> None:
        errors = self.missed.sum(axis=0)
        self.rows.append((errors - self.wrong.sum(axis=0), 0, 0))
        observed, predicted = np.indices((self.k, self.k))
        self.high[self.first_error :: self.k + 1] = 0
        for i in range(self.k):
            if self.size > self.first_error:
                self.rows.append((self._errors(observed == i) - self.missed[i], 0, 0))
                self.rows.append((self._errors(predicted == i) - self.wrong[i], 0, 0))
            else:  # Some errors have these margins, provided that none must be on the diagonal.
                self.rows.append((self.missed[i] + self.wrong[i] - errors, -np.inf, 0))
            precision, recall, f1 = (self.figures[name][i] for name in AVERAGED[:3])
            self.rows.append((2 * f1 - precision - recall, -np.inf, 0))
            if self.supports.get(i):
                self.rows.append((self.right[i] - self.supports[i] * recall, 0, 0))

    def _add(self, claim: Claim) -> None:
        metric, printed, i = metric_of(claim), claim.printed, self._class_of(claim)
        if metric == "cell":
            j = self.position[claim.quantity.detail]
            self._limit(
                i if i == j else self.first_error + i * self.k + j, printed.low, printed.high
            )
            self.described |= {i, j}
        elif metric == "non_adjacent_errors":
            self.rows.append((self._errors(self._distances() > 1), printed.low, printed.high))
        elif metric in ("n", "support"):
            rows = self.everyone if metric == "n" else self.right[i] + self.missed[i]
            self.rows.append((rows, printed.low, printed.high))
        elif metric in _RATIOS:
            self._bound_ratio(claim, *self._ratio(metric, i))
            self.described |= set() if metric in ROW_MEANS else {i}
        if metric in AVERAGED:
            self._limit(self.figures[metric][i].argmax(), printed.low, printed.high)
            self.settled.add((metric, i))
        elif claim.quantity.pooled and metric.startswith(("macro_", "weighted_")):
            self._average(metric, printed)

    def _limit(self, unknown: int, low: float, high: float) -> None:
        self.low[unknown] = max(self.low[unknown], low)
        self.high[unknown] = min(self.high[unknown], high)

    def _bound_ratio(self, claim: Claim, top: np.ndarray, bottom: np.ndarray) -> None:
        slack = 0.0
        if not claim.quantity.pooled:
            if not (self.folds and self.total):
                return
            larger = self.total % self.folds
            slack = top.max() * larger * (self.folds - larger) / self.folds / self.total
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
        self.rows.append((weights @ self.figures[name], printed.low, printed.high))
        if name in _RATIOS:
            self.averages.append((name, weights, printed))

    def _ratio(self, metric: str, i: int) -> tuple[np.ndarray, np.ndarray]:
        if metric == "ordinal_mae":
            return self._errors(self._distances()), self.everyone
        right, missed, wrong = self.right[i], self.missed[i], self.wrong[i]
        neither = self.everyone - right - missed - wrong
        return {
            "precision": (right, right + wrong),
            "recall": (right, right + missed),
            "f1": (2 * right, 2 * right + missed + wrong),
            "specificity": (neither, neither + wrong),
            "npv": (neither, neither + missed),
        }.get(metric) or (self.right.sum(axis=0), self.everyone)

    def _distances(self) -> np.ndarray:
        return abs(np.subtract(*np.indices((self.k, self.k))))

    def _errors(self, weights: np.ndarray) -> np.ndarray:
        return np.append(np.zeros(self.first_error), weights)

    def _gives_averages(self, counts: np.ndarray) -> bool:
        for name, weights, printed in self.averages:
            tops, bottoms = (np.array([self._ratio(name, i) for i in range(self.k)]) @ counts).T
            mean = weights @ (tops / np.maximum(bottoms, _TOLERANCE))
            if not printed.meets(mean, mean):
                return False
        return True

    def _bound_figures(self) -> bool:
        """Holds each averaged figure that is not printed to the range that the counts allow.

        Charnes and Cooper's way: scale the counts, by one more unknown, until the ratio's
        denominator is 1. If no scale is the largest, the denominator can be 0.
        """
        loose = {(name, i) for name, _, _ in self.averages for i in self.described} - self.settled
        if not loose:
            return False
        matrix, low, high = self._system()
        matrix = sparse.vstack([matrix, sparse.eye_array(self.size)], "csr")
        low, high = np.append(low, self.low), np.append(high, self.high)
        above, below = np.isfinite(low), np.isfinite(high)
        scaled = sparse.block_array(
            [[matrix[above], -low[above, None]], [-matrix[below], high[below, None]]], format="csr"
        )
        for name, i in sorted(loose):
            top, bottom = (np.append(row, 0) for row in self._ratio(name, i))
            rows = [LinearConstraint(scaled, 0), LinearConstraint(bottom, 1, 1)]
            if self._run(np.append(np.zeros(self.size), -1), constraints=rows).success:
                least, most = (self._run(sign * top, constraints=rows) for sign in (1, -1))
                if least.success and most.success:
                    figure = self.figures[name][i].argmax()
                    self._limit(figure, least.fun - _TOLERANCE, _TOLERANCE - most.fun)
        return True

    def _system(self) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        rows, low, high = map(np.array, zip(*self.rows, strict=True))
        return sparse.csr_array(rows), low, high

    def _search(self, whole: bool, nodes: int | None) -> np.ndarray | None:
        if (self.low > self.high).any():
            return None
        integral = np.zeros(self.size, dtype=bool)
        integral[: 3 * self.k] = whole
        integral[self.first_error :] = whole and bool(self.metrics & _BY_DISTANCE)
        problem = {
            "constraints": LinearConstraint(*self._system()),
            "integrality": integral,
            "bounds": Bounds(self.low, self.high),
        }
        # The solver's presolve can err at its tolerances, so only its solutions are trusted.
        for presolve in (True, False):
            options = {"presolve": presolve, "node_limit": nodes}
            result = self._run(np.zeros(self.size), options, **problem)
            if result.success:
                return result.x
        if result.status != _INFEASIBLE:
            raise Undecided
        return None

    def _run(
        self, cost: np.ndarray, options: dict | None = None, **problem: object
    ) -> OptimizeResult:
        if (left := self.deadline - time.process_time()) <= 0:
            raise Undecided
        return milp(cost, options={"time_limit": left, **(options or {})}, **problem)
