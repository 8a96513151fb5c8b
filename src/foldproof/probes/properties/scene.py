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

from foldproof.probes.properties.pins import Pins
from foldproof.record.steps import Place, StepKind

Channel = Literal[
    "training",  # training rows, as a step left them or a model got them
    "choice",  # settings, a threshold, or the scores behind them or behind a selection
    "held-out",  # held-out rows, likewise, or the predictions for them
    "imputed",  # the cells that a step filled in, and NaN elsewhere
]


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
