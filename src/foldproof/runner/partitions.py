"""Turns a spec's splits into training and held-out rows."""

from dataclasses import dataclass

import numpy as np

from foldproof.data.cohort import Cohort
from foldproof.record.steps import Role
from foldproof.runner import folding
from foldproof.runner.frames import Frame
from foldproof.runner.seeds import derive_seed
from foldproof.spec.study import Spec


@dataclass(frozen=True, eq=False)
class Partition:
    train: np.ndarray
    held_out: np.ndarray
    repeat: int = 0
    fold: int = 0
    role: Role = "evaluation"


def split_seed(spec: Spec, sample: str) -> int:
    stated = getattr(spec.splits[sample], "seed", None)
    return derive_seed(spec.seed, "split", sample) if stated is None else stated


def tuning_seed(spec: Spec) -> int:
    return derive_seed(spec.seed, "tuning") if spec.tuning.seed is None else spec.tuning.seed


def sample_partitions(
    spec: Spec, cohort: Cohort, copies: np.ndarray | None, sample: str
) -> list[Partition]:
    """For a bootstrap, the first partition is the apparent one."""
    split, rows = spec.splits[sample], cohort.development.astype(np.int32)
    if split.kind == "later" or split.kind == "external":
        return [Partition(rows, cohort.set_aside[sample].astype(np.int32))]
    if split.kind == "apparent":
        return [Partition(rows, rows, role="apparent")]
    if split.kind == "centres":
        codes, centres = cohort.table[split.column].take(rows).factorize(sort=True)
        if len(centres) < 2 or (codes < 0).any():
            raise ValueError("every row needs a centre, and there must be two or more")
        return [Partition(rows[codes != c], rows[codes == c], 0, c) for c in range(len(centres))]

    units = folding.units_of(
        len(cohort.table),
        cohort.groups if split.groups_together else None,
        copies if split.duplicates_together else None,
    )[rows]
    seed = split_seed(spec, sample)
    if split.kind == "bootstrap":
        drawn = (
            rows[folding.draw_bootstrap(units, derive_seed(seed, resample))]
            for resample in range(split.resamples)
        )
        return [Partition(t, rows, 0, i, "optimism") for i, t in enumerate([rows, *drawn])]
    stratify = split.stratify and spec.outcome.kind != "continuous"
    classes = cohort.outcome[rows].astype(int) if stratify else None
    if split.kind == "holdout":
        train, held_out = folding.make_holdout(units, classes, split.share, seed)
        return [Partition(rows if split.fit_on == "all" else rows[train], rows[held_out])]
    sides = folding.make_folds(units, classes, split.folds, split.repeats, seed)
    return _numbered(rows, sides, split.folds, "evaluation")


def inner_partitions(spec: Spec, table: Frame, rows: np.ndarray) -> list[Partition]:
    """The folds inside one training set."""
    assert table.units is not None
    classes = None if spec.outcome.kind == "continuous" else table.outcomes[rows]
    folds, repeats = spec.tuning.folds, spec.tuning.repeats
    sides = folding.make_folds(table.units[rows], classes, folds, repeats, tuning_seed(spec))
    return _numbered(rows, sides, folds, "validation")


def _numbered(
    rows: np.ndarray, sides: list[folding.Sides], folds: int, role: Role
) -> list[Partition]:
    return [
        Partition(rows[train], rows[held_out], *divmod(i, folds), role)
        for i, (train, held_out) in enumerate(sides)
    ]
