"""The sections that say which rows and columns a study uses."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from foldproof.spec.base import Label, Name, Section, Text

ColumnType = Literal["number", "integer", "binary", "ordinal", "nominal", "date", "text"]
OutcomeKind = Literal["binary", "multiclass", "ordinal", "continuous"]


class Reading(Section):
    """How to read a file, where its contents leave that open."""

    separator: str | None = Field(default=None, min_length=1, max_length=1)
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    header_line: PositiveInt | None = None
    """The line, or spreadsheet row, that holds the column names."""
    sheet: Label | None = None
    missing: list[Label] = []
    """Texts that mean "missing" in every column."""
    date_format: str | None = None
    """Such as %d/%m/%Y."""


class Column(Section):
    """One column's contract."""

    type: ColumnType
    levels: list[Label] | None = None
    """Every valid level, in order. The first is the reference."""
    min: float | None = None
    max: float | None = None
    max_missing: float | None = Field(default=None, ge=0, le=1)
    """The largest share of values that may be missing."""
    missing: list[Label] = []
    """Codes that mean "missing" in this column, such as 999."""
    name_in_file: Label | None = None
    """The column's header, where the file calls it something else."""
    label: str | None = None
    unit: str | None = None
    measured: Literal["before_prediction", "after_prediction"] = "before_prediction"
    """A column known only after the moment of prediction may not be a predictor."""
    earlier_outcome: bool = False
    """The column is an earlier measurement of the outcome."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.type == "ordinal" and not self.levels:
            raise ValueError("an ordinal column has no order | list its `levels`, lowest first")
        if self.levels and self.type not in ("binary", "ordinal", "nominal"):
            raise ValueError(f"a {self.type} column has no levels | use nominal or ordinal")
        if self.levels and len(set(self.levels)) < len(self.levels):
            raise ValueError("a level is listed twice | list each once")
        if self.type == "binary" and self.levels and len(self.levels) != 2:
            raise ValueError("a binary column has two levels | list two, or use nominal")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max` | swap them")
        return self


class Arithmetic(Section):
    """first / second ** power, first * second ** power, or first - second."""

    kind: Literal["ratio", "product", "difference"]
    of: tuple[Label, Label]
    power: float = 1

    @property
    def sources(self) -> tuple[str, ...]:
        return self.of


class Log(Section):
    """The natural logarithm of a column plus `offset`."""

    kind: Literal["log"]
    of: Label
    offset: float = 0

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.of,)


class Extract(Section):
    """The part of a text that the pattern's one group matches."""

    kind: Literal["extract"]
    of: Label
    pattern: str = Field(max_length=200)

    @field_validator("pattern")
    @classmethod
    def _one_group(cls, pattern: str) -> str:
        try:
            groups = re.compile(pattern).groups
        except re.error as error:
            raise ValueError(f"not a regular expression: {error} | correct the pattern") from None
        if groups != 1:
            raise ValueError("the pattern needs one group | put brackets round the part to keep")
        return pattern

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.of,)


class WhoScore(Section):
    """WHO's weight-for-length or weight-for-height z-score."""

    kind: Literal["who_weight_for_height"]
    weight_kg: Label
    length_cm: Label
    age_months: Label
    sex: Label
    male: Label
    """The level of `sex` that means male."""
    position: Label | None = None
    lying: Label | None = None
    """The level of `position` that means measured lying down."""
    from_60_months: Literal["no_score", "extend"]
    """WHO gives no score from 60 months; `extend` goes on using its height table."""

    @model_validator(mode="after")
    def _position_has_a_level(self) -> Self:
        if (self.position is None) != (self.lying is None):
            raise ValueError("`position` and `lying` go together | give both or neither")
        return self

    @property
    def sources(self) -> tuple[str, ...]:
        measures = (self.weight_kg, self.length_cm, self.age_months, self.sex)
        return (*measures, self.position) if self.position else measures


Derived = Annotated[Arithmetic | Log | Extract | WhoScore, Field(discriminator="kind")]


class Synthetic(Section):
    """Which rows of the file were generated."""

    rows: tuple[PositiveInt, PositiveInt] | None = None
    """First and last generated row, counted from 1 below the header."""
    column: Label | None = None
    """A column that is 1, true or yes for generated rows."""
    method: str | None = None
    exclude: bool = False
    """Leave the generated rows out of the study."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.rows is None) == (self.column is None):
            raise ValueError("say which rows are generated | give either `rows` or `column`")
        if self.rows and self.rows[0] > self.rows[1]:
            raise ValueError("the first row is after the last | swap them")
        return self


class Data(Section):
    file: str | None = None
    """Relative to the spec that names it. `--data` overrides it."""
    builtin: Literal["breast_cancer", "diabetes", "wine"] | None = None
    """A data set that ships with scikit-learn."""
    source: str | None = None
    """Who collected the data, and its licence."""
    obtain: str | None = None
    """Where to get the file; shown when it is missing."""
    dates: str | None = None
    """When the data was collected."""
    fingerprint: str | None = Field(default=None, pattern=r"^sha256:[0-9a-f]{64}$")
    """A hash of the values, whatever the file's format."""
    simulator: Literal["obesity_survey", "child_cohort"] | None = None
    """The stand-in for `--simulate`. Without one, rows are drawn from the contract."""
    read: Reading = Reading()
    id: Label | None = None
    """A column that is unique to each row."""
    group: Label | None = None
    """A column shared by the rows of one patient or household."""
    time: Label | None = None
    synthetic: Synthetic | None = None
    columns: dict[Label, Column] = {}
    derived: dict[Label, Derived] = {}
    pandera: str | None = None
    """A team's own pandera schema, as YAML or JSON."""
    expectations: str | None = None
    """A team's own Great Expectations suite, as JSON."""


class Criterion(Section):
    """A row stays in the study when its value is present and meets every condition given."""

    reason: Text
    """Why the other rows leave, as the participant flow shows it."""
    column: Label | None = None
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    one_of: list[Label] | None = None
    none_of: list[Label] | None = None
    complete_cases: bool = False
    """In place of a column: keep rows that have every predictor of every set."""

    @model_validator(mode="after")
    def _has_a_subject(self) -> Self:
        if self.complete_cases == (self.column is not None):
            raise ValueError("a criterion tests one thing | give `column` or `complete_cases`")
        return self


class Band(Section):
    """The upper end of one class."""

    below: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _one_end(self) -> Self:
        if (self.below is None) == (self.at_most is None):
            raise ValueError("a band has one upper end | give either `below` or `at_most`")
        return self

    @property
    def end(self) -> float:
        return self.below if self.below is not None else self.at_most or 0.0


class Outcome(Section):
    column: Label
    kind: OutcomeKind
    classes: list[Label] = Field(default=[], max_length=100)
    """Every class, in order. For a binary outcome the second is the event."""
    bands: list[Band] = []
    """Cut a number into the classes: the upper end of each but the last."""
    label: str | None = None
    definition: str | None = None
    defined_by: list[Label] = []
    """Columns from which the outcome was computed."""

    @model_validator(mode="after")
    def _classes_fit_kind(self) -> Self:
        count = len(self.classes)
        if self.kind == "continuous" and (count or self.bands):
            raise ValueError("a continuous outcome has no classes | remove them, or change `kind`")
        if self.kind == "binary" and count != 2:
            raise ValueError(
                "a binary outcome has two classes | write `classes: [no, yes]`, event last"
            )
        if self.kind in ("multiclass", "ordinal") and count < 3:
            raise ValueError(
                f"a {self.kind} outcome has three or more classes | list them in `classes`"
            )
        if len(set(self.classes)) < count:
            raise ValueError("a class is listed twice | list each once")
        ends = [band.end for band in self.bands]
        if ends and (len(ends) != count - 1 or ends != sorted(ends)):
            raise ValueError(
                "the bands do not fit | give one rising end for each class but the last"
            )
        return self


class PredictorSet(Section):
    columns: list[Label] | Literal["all"] | None = None
    """`all` is every column that has no other role in the spec."""
    based_on: Name | None = None
    """Start from another set's columns."""
    drop: list[Label] = []
    """Removed before any preprocessing. The audit checks that they reach no step."""
    count: PositiveInt | None = None
    """How many predictors must reach the models, counted before encoding."""
    require: list[Label] = []
    settings_from: Name | None = None
    """Reuse the settings tuned on another set."""

    @model_validator(mode="after")
    def _has_columns(self) -> Self:
        if (self.columns is None) == (self.based_on is None):
            raise ValueError("a set needs its columns | give either `columns` or `based_on`")
        if isinstance(self.columns, list) and len(set(self.columns)) < len(self.columns):
            raise ValueError("a predictor is listed twice | list each once")
        return self
