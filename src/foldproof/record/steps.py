"""What each call was really handed, and which calls fed it."""

from dataclasses import dataclass
from typing import Literal

from foldproof.record.arrays import Array

StepKind = Literal[
    "split",  # rows: the held-out side
    "impute",  # an imputer learned from the rows
    "preprocess",  # any other transformer learned from them
    "select",  # predictors were chosen on them
    "resample",  # they were over- or undersampled
    "transform",  # something was applied to them, and nothing learned
    "fit",  # a model was trained on them
    "calibrate",  # a calibrator was
    "predict",  # a model's predictions for them feed a later step
    "score",  # predictions for them were compared with their outcomes
    "choose",  # settings, a stopping round, an imputer or a threshold were picked on them
]
Role = Literal[
    "evaluation",  # a model's final score
    "validation",  # it steers a choice
    "apparent",  # a training score, shown as one
    "optimism",  # it feeds an optimism or .632 correction
]


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    cell: int | None = None


# A script's line, or a spec's dotted key.
Place = Location | str


@dataclass(frozen=True, eq=False)
class Step:
    """One observed call. Steps form a graph: all that a score depends on is among its ancestors.

    A stack's fit has `predict` inputs, each with the base fit as its input. A tuned fit has a
    `choose` input, whose rows are all the rows scored in making the choice.
    """

    id: str
    kind: StepKind
    name: str
    # Positions in the source table, from 0, repeats kept. None when row identity was lost.
    rows: Array | None
    # Source columns behind what the call was handed as X, before any encoding.
    columns: tuple[str, ...] = ()
    # The call was handed outcomes as y.
    outcomes: bool = False
    inputs: tuple[str, ...] = ()
    place: Place | None = None
    # Rows handed over that a sampler made, and so are not in `rows`.
    generated: int = 0
    # A fit with class weights.
    weighted: bool = False
    # Scores only: how the score is used, and what it is a score of.
    role: Role | None = None
    predictor_set: str = ""
    model: str = ""
    sample: str = ""
