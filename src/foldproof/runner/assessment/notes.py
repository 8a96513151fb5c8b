"""Says why a figure has no estimate or no interval, or must be read with care."""

from collections.abc import Sequence

import numpy as np

from foldproof.runner.assessment.jobs import Job
from foldproof.stats.bootstrap import BUNDLES, FEW_GROUPS, MOST_UNITS
from foldproof.stats.calibration import CLIP
from foldproof.stats.ranking import BANDS, EXACT_ROWS
from foldproof.stats.scored import Scored

CALIBRATION = ("calibration_intercept", "calibration_slope")


def on_method(job: Job, imputations: int, rows: int) -> str:
    """What holds for every figure of a subset."""
    units, unit, said = job.plan.units, "row" if job.independent else "group", []
    if units < 2:
        said.append(f"there is one {unit}, so there are no intervals")
    elif units < FEW_GROUPS and not job.independent:
        said.append(
            f"with only {units} groups, intervals are widened by Student's t, and are rough"
        )
    if job.plan.bundled:
        said.append(
            f"with over {MOST_UNITS:,} {unit}s, the bootstrap resamples {BUNDLES:,} random"
            f" bundles of {unit}s"
        )
    if rows > EXACT_ROWS and job.target.classes:
        said.append(f"resamples rank risks in up to {BANDS:,} bands; estimates are exact")
    if imputations > 1:
        said.append(f"pooled over {imputations} imputations by Rubin's rules")
    return "; ".join(said)


class Explainer:
    def __init__(self, scored: Scored, classes: Sequence[str], resamples: int) -> None:
        self.scored, self.classes, self.resamples = scored, classes, resamples
        self.counts = np.bincount(scored.outcome, minlength=len(classes)) if classes else None

    def figure(
        self, name: str, level: int | None, estimate: float, low: float, high: float, lost: int
    ) -> str:
        if level is None and self.scored.kind == "binary":
            level = 1
        if np.isnan(estimate):
            return f"not estimable: {self._why_not(name, level)}"
        said = self._cautions(name, level)
        if lost:
            effect = "so there is no interval" if np.isnan(low) else "and are left out"
            cause = self._why_lost(name)
            said.append(f"{lost:,} of {self.resamples:,} resamples {cause}, {effect}")
        elif np.isnan(low):
            said.append("too few rows or groups for an interval")
        if high - low < 1e-12:
            said.append("the rows show no variation, so the interval understates the uncertainty")
        return "; ".join(said)

    def _why_not(self, name: str, level: int | None) -> str:
        if self.counts is None:
            return "the predictions do not vary" if "slope" in name else "the outcome does not vary"
        if name.startswith(("ppv", "npv")):
            return f"no row is called {'an event' if name.startswith('ppv') else 'a non-event'}"
        if level is not None and not self.counts[level]:
            return f"no row is of class {self.classes[level]}"
        if np.count_nonzero(self.counts) < 2:
            return f"every row is of class {self.classes[int(self.counts.argmax())]}"
        if name == "calibration_slope" and level is not None:
            if not np.ptp(self._risk(level)):
                return "the risks do not vary"
            return "separation (the risks of events and non-events do not overlap)"
        return "a repeat or an imputation could not give it"

    def _why_lost(self, name: str) -> str:
        if self.counts is None:
            return "do not vary"
        if name.startswith(("ppv", "npv")):
            return "have no row on that side of the threshold"
        return "lack a class or show separation" if "slope" in name else "lack a class"

    def _cautions(self, name: str, level: int | None) -> list[str]:
        if self.counts is None:
            return []
        said, predicted = [], self.scored.predicted
        if name.startswith(("macro_", "balanced_")) and not self.counts.all():
            absent = self._names(self.counts == 0)
            said.append(f"averaged over the classes present; no row is of class {absent}")
        if name.endswith("precision") and predicted is not None:
            never = (np.bincount(predicted, minlength=len(self.counts)) == 0) & (self.counts > 0)
            if name == "precision":
                never &= np.arange(len(never)) == level
            if never.any():
                said.append(f"no row is predicted as {self._names(never)}: precision counts as 0")
        if name in CALIBRATION and level is not None:
            risk = self._risk(level)
            chance = np.where(self.scored.outcome == level, risk, 1 - risk)
            if count := np.count_nonzero(chance < CLIP):
                said.append(
                    f"it depends on the clipping: {count:,} of the rows had an outcome that was"
                    f" given a probability under {CLIP:g}"
                )
        return said

    def _risk(self, level: int) -> np.ndarray:
        assert self.scored.probabilities is not None
        return self.scored.probabilities[:, level]

    def _names(self, chosen: np.ndarray) -> str:
        return ", ".join(self.classes[level] for level in np.flatnonzero(chosen).tolist())
