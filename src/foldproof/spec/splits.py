"""The ways to set evaluation rows aside. Each split is one sample in the results."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from foldproof.spec.base import Folds, Label, Name, Repeats, Resamples, Section, Seed, Share


class _Split(Section):
    settings_from: Name | None = None
    """Freeze the settings tuned for another sample, which must have a single training set."""


class _RandomSplit(_Split):
    seed: Seed | None = None
    groups_together: bool = True
    """Keep the rows of one `data.group` on one side."""
    duplicates_together: bool = True
    """Keep copies of a record on one side."""


class CrossValidation(_RandomSplit):
    kind: Literal["folds"]
    folds: Folds = 5
    repeats: Repeats = 1
    stratify: bool = True


class Holdout(_RandomSplit):
    kind: Literal["holdout"]
    share: Share = 0.2
    stratify: bool = True
    fit_on: Literal["training", "all"] = "training"
    """`all` trains on the held-out rows too, which leaks."""


class Bootstrap(_RandomSplit):
    """Apparent performance less the optimism found by replaying the whole pipeline."""

    kind: Literal["bootstrap"]
    resamples: Resamples = 200


class Later(_Split):
    """Rows from a later time. No other sample uses them."""

    kind: Literal["later"]
    start: Label | None = None
    """The first value of `data.time` that is later."""
    values: list[Label] | None = None
    """The values of `data.time` that are later."""
    same_patients: bool = False
    """The model is meant for later visits of the patients it was trained on."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.start is None) == (self.values is None):
            raise ValueError("say which rows are later | give either `start` or `values`")
        return self


class External(_Split):
    """Rows from another file with the same columns."""

    kind: Literal["external"]
    file: str


class Centres(_Split):
    """Leave one centre out at a time."""

    kind: Literal["centres"]
    column: Label


class Apparent(_Split):
    """Score the training rows themselves."""

    kind: Literal["apparent"]


Split = Annotated[
    CrossValidation | Holdout | Bootstrap | Later | External | Centres | Apparent,
    Field(discriminator="kind"),
]
