"""Rows that the script picks by their outcome: one class alone, or the classes in new shares."""

import numpy as np

from foldproof.record.steps import Location
from foldproof.tracing.events import Cut, ancestry
from foldproof.tracing.outcomes import Outcome
from foldproof.tracing.table import SourceTable

# A change in a class's share that no split makes by design.
LEAST_REBALANCING = 0.04


class Classes:
    def __init__(self, table: SourceTable, outcome: Outcome | None) -> None:
        self.table, self.columns, self.codes = table, frozenset[str](), np.empty(0, dtype=int)
        if outcome and outcome.target.kind != "continuous":
            self.columns, self.codes = frozenset(outcome.columns), outcome.codes

    def is_one_class(self, cut: Cut | None) -> bool:
        return cut is not None and self._is_by_outcome(cut) and self._shares(cut).max() == 1

    def rebalanced(self, cut: Cut | None) -> tuple[Cut, Location] | None:
        """Over- or undersampling by hand: classes drawn apart, then joined in other shares."""
        if cut is None or not self._is_by_outcome(cut):
            return None
        for one in filter(self._is_by_outcome, _history(cut)):
            behind = _history(one)
            pool = self._shares([c for c in behind if not self._is_by_outcome(c)][-1])
            shares = self._shares(one)
            drawn = [c["random"] for c in behind if c["random"] and self._is_by_outcome(c)]
            repeated = len(one.distinct) < len(one.rows) and not one["sampler"]
            joined = ((shares > 0) == (pool > 0)).all()
            if (drawn or repeated) and joined and np.abs(shares - pool).max() >= LEAST_REBALANCING:
                return one, drawn[0] if drawn else one.place
        return None

    def _is_by_outcome(self, cut: Cut) -> bool:
        return any(not self.columns.isdisjoint(one["sieve"] or ()) for one in ancestry([cut]))

    def _shares(self, cut: Cut) -> np.ndarray:
        codes = self.codes[self.table.positions(cut.rows)]
        counts = np.bincount(codes[codes >= 0], minlength=self.codes.max() + 1)
        return counts / max(counts.sum(), 1)


def _history(cut: Cut) -> list[Cut]:
    return sorted(ancestry([cut]), key=lambda one: one.id)
