"""The rows at hand against Riley's minimum, for development and for each validation sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from foldproof.data.cohort import Cohort
from foldproof.record.observations import Size
from foldproof.record.record import Target
from foldproof.spec.modelling import Step
from foldproof.spec.study import Spec
from foldproof.stats import sample_size as riley

CLASS_PRECISION = "95% intervals 0.2 wide for O/E and the slope, and 0.1 wide for the AUC"
NUMBER_PRECISION = "95% intervals 0.2 wide for the slope and 0.1 wide for R²"


@dataclass(frozen=True)
class _Design:
    classes: Sequence[str]
    expected: riley.Expectation
    grouped: bool


def sizes(cohort: Cohort, spec: Spec) -> list[Size]:
    """Generated rows add no information, so they are not counted."""

    def outcomes(rows: np.ndarray) -> np.ndarray:
        return cohort.outcome[rows if cohort.synthetic is None else rows[~cohort.synthetic[rows]]]

    development = outcomes(cohort.development)
    parameters = max(
        _parameters(cohort, columns, [*spec.preprocessing, *model.preprocessing])
        for columns in cohort.predictors.values()
        for model in spec.models.values()
    )
    expected = riley.Expectation(spec.sample_size.r2, spec.sample_size.auc)
    design = _Design(spec.outcome.classes, expected, spec.data.group is not None)
    found, shares_seen = [], set()
    for name, split in spec.splits.items():
        held = split.share if split.kind == "holdout" else 0
        if held not in shares_seen:
            shares_seen.add(held)
            found.append(_size(design, name, development, 1 - held, parameters))
        if held:
            found.append(_size(design, name, development, held, None))
        elif name in cohort.set_aside:
            found.append(_size(design, name, outcomes(cohort.set_aside[name]), 1, None))
    return found


def validation_size(
    sample: str, target: Target, outcome: np.ndarray, seen: Mapping[str, float], *, grouped: bool
) -> Size:
    """With no protocol to state an expectation, it is the performance that was seen."""
    auc, r2 = seen.get("macro_auc", np.nan), seen.get("r2", np.nan)
    expected = riley.Expectation(
        None if np.isnan(r2) else round(float(np.clip(r2, 0.05, 0.95)), 2),
        None if np.isnan(auc) else round(float(np.clip(auc, 0.6, 0.95)), 2),
    )
    return _size(_Design(target.classes, expected, grouped), sample, outcome, 1, None)


def _parameters(cohort: Cohort, columns: Sequence[str], steps: Sequence[Step]) -> int:
    """Candidate parameters: selection does not lower the count."""
    rows = cohort.development
    width = {
        name: max(cohort.table[name].iloc[rows].nunique() - 1, 0)
        if cohort.types[name] == "nominal"
        else 1
        for name in columns
    }
    added = 0
    for step in steps:
        if step.kind == "spline":
            knots = step.knots if isinstance(step.knots, int) else len(step.knots)
            added += (knots - 2) * sum(name in width for name in step.columns)
        elif step.kind == "interact":
            added += sum(width.get(first, 0) * width.get(second, 0) for first, second in step.pairs)
    return max(sum(width.values()) + added, 1)


def _size(
    design: _Design, sample: str, outcome: np.ndarray, share: float, parameters: int | None
) -> Size:
    """For development if `parameters` is given, else for validation."""
    events = None
    if design.classes:
        counts = np.bincount(outcome.astype(int), minlength=len(design.classes))
        events = round(counts.min() * share)
        needed, method = _for_classes(design.expected, counts[counts > 0], parameters)
    else:
        needed, method = _for_number(design.expected, outcome, parameters)
    if design.grouped:
        method += "; rows count as independent, so grouped rows need more"
    rows = round(len(outcome) * share)
    if parameters:
        return Size("development", sample, rows, needed, method, events, parameters)
    return Size("validation", sample, rows, needed, method, events)


def _for_classes(
    stated: riley.Expectation, counts: np.ndarray, parameters: int | None
) -> tuple[int | None, str]:
    if len(counts) < 2:
        return None, "no minimum can be computed for rows of one class"
    shares = counts / counts.sum()
    if stated.r2 is not None:
        if stated.r2 >= 0.9 * (most := riley.largest_r2(shares)):
            return None, (
                f"the expected Cox-Snell R² of {stated.r2:g} is out of reach: with these class"
                f" shares a perfect model has {most:.3f}"
            )
        basis = f"expecting a Cox-Snell R² of {stated.r2:g}"
    elif stated.auc is not None:
        basis = f"expecting an AUC of {stated.auc:g}"
    else:
        basis = "assuming, by convention, a Cox-Snell R² of 15% of its maximum"
    if parameters:
        model = "binary" if len(counts) == 2 else "multinomial"
        needed = riley.development_classes(shares, parameters, stated)
        return needed, f"Riley's criteria for a {model} model, {basis}"
    classes = "" if len(counts) == 2 else " of each class"
    needed = riley.validation_classes(shares, stated)
    return needed, f"Riley's criteria for {CLASS_PRECISION}{classes}, {basis}"


def _for_number(
    stated: riley.Expectation, outcome: np.ndarray, parameters: int | None
) -> tuple[int, str]:
    r2 = stated.r2 or riley.CONVENTIONAL_SHARE
    basis = f"{'expecting' if stated.r2 else 'assuming, by convention,'} an R² of {r2:g}"
    if not parameters:
        return riley.validation_continuous(r2), f"Riley's criteria for {NUMBER_PRECISION}, {basis}"
    # A margin of 10% in the mean has no sense for an outcome that can be negative.
    positive = len(outcome) > 1 and outcome.min() >= 0 and outcome.max() > 0
    variation = outcome.std(ddof=1) / outcome.mean() if positive else None
    needed = riley.development_continuous(parameters, r2, variation)
    return needed, f"Riley's criteria for a linear model, {basis}"
