"""Whether any confusion matrix gives some printed figures, within a time for the whole file."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from foldproof.claims.claim import Claim
from foldproof.claims.program import AVERAGED, ROW_MEANS, Program, Undecided, metric_of

# For one table, and for all tables of a file.
SECONDS, SECONDS_DECIDING = 10.0, 40.0
# For narrowing all of a file's conflicts down, and how far each of those searches goes.
SECONDS_NARROWING, BRIEF_NODES = 15.0, 20


@dataclass
class Budget:
    """Seconds left. Telling one conflict well must not leave another table undecided."""

    deciding: float = SECONDS_DECIDING
    narrowing: float = SECONDS_NARROWING


@dataclass(frozen=True)
class Matrices:
    classes: tuple[str, ...]
    equal_folds: int | None = None
    budget: Budget = field(default_factory=Budget)

    def covers(self, claim: Claim) -> bool:
        metric, quantity = metric_of(claim), claim.quantity
        if not quantity.pooled:
            return bool(self.equal_folds) and metric in ROW_MEANS
        if metric in (*AVERAGED, "specificity", "npv", "support"):
            return bool(quantity.of_class) or len(self.classes) == 2
        averages = metric.removeprefix("macro_").removeprefix("weighted_") in AVERAGED
        return averages or metric in (*ROW_MEANS, "n", "cell", "non_adjacent_errors")

    def feasible(self, claims: Sequence[Claim]) -> bool | None:
        """None if the solver gave up."""
        start = time.process_time()
        found = self._solve(claims, True, min(SECONDS, self.budget.deciding), None)
        self.budget.deciding -= time.process_time() - start
        return found

    def refuted(self, claims: Sequence[Claim], *, whole: bool) -> bool:
        """By a brief search. Without `whole`, counts may be fractions: only proportions matter."""
        start = time.process_time()
        found = self._solve(claims, whole, min(SECONDS, self.budget.narrowing), BRIEF_NODES)
        self.budget.narrowing -= time.process_time() - start
        return found is False

    def _solve(
        self, claims: Sequence[Claim], whole: bool, seconds: float, nodes: int | None
    ) -> bool | None:
        if seconds <= 0:
            return None
        try:
            return Program(self.classes, self.equal_folds, claims, seconds).solve(whole, nodes)
        except Undecided:
            return None
