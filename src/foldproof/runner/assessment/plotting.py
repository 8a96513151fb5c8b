"""Which curves a sample gets, and their points."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial

import numpy as np

from foldproof.stats import curves
from foldproof.stats.bootstrap import summarise
from foldproof.stats.metrics import Compute
from foldproof.stats.scored import Draws, Scored, one_vs_rest


class CurveSet:
    """The first repeat gives the ROC and precision-recall curves, and the others' grids.

    Those others are `statistics`: they are resampled and averaged beside the metrics.
    """

    def __init__(self, first: Scored, classes: Sequence[str]) -> None:
        self.statistics: dict[Hashable, Compute] = {}
        self._plain: list[tuple[str, str, np.ndarray]] = []
        self._grids: dict[tuple[str, str], np.ndarray | None] = {}
        self._of_risks = first.kind != "continuous"
        self._lowest_threshold = 0.0
        if first.kind == "continuous":
            self._add_calibration(first, None, "")
        elif first.probabilities is not None and first.kind == "binary":
            self._add_class(first, None, "")
            thresholds = curves.decision_thresholds(first.outcome)
            self._lowest_threshold = thresholds[0]
            for index, curve in enumerate(("decision", "treat_all")):
                self._grids["", curve] = np.array(thresholds)
                self.statistics["", curve] = partial(_decision, thresholds, index)
        elif first.probabilities is not None:
            for level in np.unique(first.outcome):
                self._add_class(one_vs_rest(first, level), level, classes[level])

    def _add_class(self, scored: Scored, level: int | None, label: str) -> None:
        for curve, (x, y) in curves.discrimination_curves(scored.outcome, scored.risk).items():
            self._plain.append((label, curve, np.array([x, y, x * np.nan, x * np.nan])))
        self._add_calibration(scored, level, label)

    def _add_calibration(self, scored: Scored, level: int | None, label: str) -> None:
        grid = curves.smooth_grid(scored.risk)
        self._grids[label, "calibration"] = None
        self.statistics[label, "calibration"] = partial(
            _groups, curves.group_edges(scored.risk), level
        )
        self._grids[label, "calibration_smooth"] = grid
        self.statistics[label, "calibration_smooth"] = partial(_smooth, grid, level)

    def points(self, values: Mapping[Hashable, np.ndarray]) -> list[tuple[str, str, np.ndarray]]:
        found = list(self._plain)
        for (label, curve), x in self._grids.items():
            heights = values[label, curve]
            if x is None:
                x, heights = heights[:, 0, :, 0].mean(axis=0), heights[:, 1]
            band = summarise(heights)
            points = np.array([x, band.estimate, band.low, band.high])
            # Rubin's symmetric limits can pass what a risk or a net benefit can be.
            if curve == "decision":
                points[3] = points[3].clip(max=self._most_benefit(values))
            elif curve.startswith("calibration") and self._of_risks:
                points[2:] = points[2:].clip(0, 1)
            found.append((label, curve, points[:, ~np.isnan(band.estimate)]))
        return found

    def _most_benefit(self, values: Mapping[Hashable, np.ndarray]) -> float:
        """The highest event rate of any resample, from the net benefit of treating everyone."""
        threshold = self._lowest_threshold
        return np.nanmax(values["", "treat_all"][:, 0]) * (1 - threshold) + threshold


def _groups(edges: tuple[float, ...], level: int | None, draws: Draws) -> np.ndarray:
    return np.stack(draws.against_rest(level).get(curves.calibration_groups, edges))


def _smooth(grid: np.ndarray, level: int | None, draws: Draws) -> np.ndarray:
    return curves.smooth_curve(draws.against_rest(level), grid)


def _decision(thresholds: tuple[float, ...], index: int, draws: Draws) -> np.ndarray:
    return draws.get(curves.decision_curves, thresholds)[index]
