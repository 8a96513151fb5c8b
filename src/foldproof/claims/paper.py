"""The claims file. Every number is kept as text, since its digits are its precision."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from foldproof.claims.printed import Rounding
from foldproof.spec.base import Label, Section, Text

MOST_CLASSES = 50

# A table's row. One number needs no brackets, and ~ leaves a cell out.
Row = list[str | None] | str


class Source(Section):
    fingerprint: str | None = Field(default=None, pattern=r"^sha256:[0-9a-f]{64}$")
    rows: PositiveInt | None = None
    """How many rows were analysed."""
    outcome: Label | None = None


class Block(Section):
    where: Text
    rounding: Rounding | None = None


class Scored(Block):
    """Keys left out are taken from the top of the file."""

    sample: Label | None = None
    predictor_set: Label | None = None
    figures: Literal["pooled", "fold_means"] | None = None
    percent: bool = False
    """Proportions are percentages, though they have no sign."""


class Performance(Scored):
    model: Label | None = None
    columns: list[str] = []
    models: dict[Label, Row] = {}
    classes: dict[Label, Row] = {}
    values: dict[str, str] = {}
    confusion: dict[Label, dict[Label, str] | list[str | None]] = {}
    """Observed class, then predicted class."""
    lowest: dict[str, str] = {}
    highest: dict[str, str] = {}

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.models or self.classes) and not self.columns:
            raise ValueError("the rows have no headings | list the metrics under `columns`")
        if self.models and self.model:
            raise ValueError("`model` and `models` are both given | use two blocks")
        return self


class Ranking(Scored):
    metric: str
    order: list[Label] = []
    """Best first."""
    best: Label | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (len(set(self.order)) > 1) == bool(self.best):
            raise ValueError("no ranking is stated | give `best`, or two or more models in `order`")
        return self


class Curve(Scored):
    model: Label
    setting: Label
    metric: str
    values: dict[Label, str] = Field(min_length=2)


class PairedTests(Scored):
    """Paired t-tests over folds."""

    metric: str
    reference: Label
    folds: int = Field(ge=2)
    p: dict[Label, str]


class Counts(Block):
    column: Label
    groups: list[Label] = []
    totals: Row = []
    levels: dict[Label, Row] = Field(min_length=1, max_length=200)
    complete: bool = True
    """The levels leave nobody out, and nobody is in two."""
    p: str | None = None
    test: Literal["any", "chi-square", "monte-carlo", "fisher"] = "any"


class Summary(Block):
    column: Label
    groups: list[Label] = []
    mean: Row = []
    median: Row = []
    min: Row = []
    max: Row = []
    limits: dict[Label, tuple[float | None, float | None]] = {}
    """For a group, the least and most that its definition allows."""


class Importance(Block):
    model: Label
    method: Literal["impurity", "shap"]
    of_class: Label | None = Field(None, alias="class")
    shares: dict[Label, str] = Field(min_length=1)
    total: str | None = None


class Paper(Section):
    title: Text
    data: Source = Source()
    classes: list[Label] = Field([], max_length=MOST_CLASSES)
    """In order. Of two, the second is the event."""
    rounding: Rounding = "nearest"
    figures: Literal["pooled", "fold_means"] | None = None
    equal_folds: int | None = Field(None, ge=2)
    """The number of folds, if their sizes differ by one row at most."""
    sample: Label = ""
    predictor_set: Label = ""
    performance: list[Performance] = []
    rankings: list[Ranking] = []
    curves: list[Curve] = []
    paired_tests: list[PairedTests] = []
    counts: list[Counts] = []
    summaries: list[Summary] = []
    importances: list[Importance] = []
