"""What a producer hands to the property tests, and what it reports back from each replay."""

import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from foldproof.probes.properties.pins import Pins
from foldproof.record.steps import Place, StepKind

Channel = Literal[
    "training",  # training rows, as a step left them or a model got them
    "choice",  # settings, a threshold, or the scores behind them or behind a selection
    "held-out",  # held-out rows, likewise, or the predictions for them
    "imputed",  # the cells that a step filled in, and NaN elsewhere
]

# Wider sparse output is folded to this many columns, by a fixed random projection.
MOST_COLUMNS = 2_000


@dataclass(frozen=True)
class Seen:
    """Values that crossed one step's boundary."""

    # The same call has the same key in every replay.
    key: str
    channel: Channel
    # The step that made the values.
    kind: StepKind
    values: np.ndarray
    # Positions in the scene's table, one for each row of `values`.
    rows: np.ndarray | None = None
    place: Place | None = None
    # The models that the step serves.
    models: tuple[str, ...] = ("",)
    # A model got or gave these. Other values only show where a difference began.
    decisive: bool = False
    # What an imputer was handed, so that a change further up is not laid at its door.
    given: np.ndarray | None = None


@dataclass(frozen=True)
class Scene:
    """One fold of a few hundred rows, and a way to run the pipeline on a changed copy of it."""

    table: pd.DataFrame
    outcome: pd.Series
    # For each row of the table, its position in the source table.
    source_rows: np.ndarray
    training: np.ndarray
    held_out: np.ndarray
    predictors: tuple[Any, ...]
    dropped: tuple[Any, ...]
    # Takes a table and its outcomes; gives what was seen, in the order of the calls.
    replay: Callable[[pd.DataFrame, pd.Series], list[Seen]]
    predictor_set: str = ""
    # The replay hands on what these give for a pinned step's output.
    pins: Pins = field(default_factory=Pins)

    @cached_property
    def columns(self) -> dict[Any, pd.Series]:
        return dict(self.table.items())


@dataclass(frozen=True)
class Source:
    """All the rows, of which a scene is a few."""

    table: pd.DataFrame
    # Class codes or values.
    outcome: np.ndarray
    has_classes: bool


def as_numbers(values: Any) -> np.ndarray:
    """Any step's output as a matrix of floats, with text hashed and NaN for missing."""
    if sparse.issparse(values):
        if values.shape[1] > MOST_COLUMNS:
            return values @ np.random.default_rng(0).standard_normal((values.shape[1], 8))
        values = values.toarray()
    if not isinstance(values, pd.DataFrame | pd.Series):
        array = np.asarray(values, dtype=object if isinstance(values, list) else None)
        array = np.atleast_1d(array)
        values = array.reshape(len(array), int(np.prod(array.shape[1:])))
        if values.dtype.kind in "iubf":
            return values.astype(np.float32 if values.dtype == np.float32 else float)
    frame = values if isinstance(values, pd.DataFrame) else pd.DataFrame(values)
    if set(frame.dtypes) <= {np.dtype(float)}:
        return frame.to_numpy(dtype=float, copy=True)
    matrix = np.column_stack([_column_as_numbers(column) for _, column in frame.items()])
    return matrix.astype(np.float32) if (frame.dtypes == np.float32).any() else matrix


def _column_as_numbers(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
        column = column.astype(object).infer_objects()
    if column.dtype.kind in "iubf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    # 24 bits, which a float32 holds exactly.
    hashes = pd.util.hash_pandas_object(column.astype(str), index=False).to_numpy() >> 40
    return np.where(column.isna(), np.nan, hashes)


def moved(before: Seen, after: Seen | None) -> np.ndarray:
    """Which cells differ by more than rounding. All do, if the call or its shape is gone."""
    if after is None or after.values.shape != before.values.shape:
        return np.ones(before.values.shape, dtype=bool)
    return differ(before.values, after.values)


def differ(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    if before.tobytes() == after.tobytes():
        return np.zeros(before.shape, dtype=bool)
    tolerance = 1e-5 if np.float32 in (before.dtype, after.dtype) else 1e-9
    size = np.abs(np.nan_to_num(before, posinf=0, neginf=0))
    # A centred value may be tiny, while its rounding error is that of its column.
    allowed = tolerance * (size + size.sum(axis=0) / max(len(size), 1)) + 1e-13
    with np.errstate(invalid="ignore"):
        close = (np.abs(before - after) <= allowed) | (before == after)
    return ~(close | (np.isnan(before) & np.isnan(after)))


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """Gives unseeded code the same random numbers each time, and the caller's state back."""
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        # Changed rows draw warnings that say nothing of the real ones.
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
