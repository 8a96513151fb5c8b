"""Preprocessing steps, models and how their settings are chosen."""

from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from foldproof.spec.base import Folds, Label, Name, Repeats, Section, Seed, Settings, Share

MOST_CANDIDATES = 2_000

Imputer = Literal["median", "knn", "chained", "forest", "autoencoder"]
ImportPath = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$")]
ChosenOn = Literal["training", "evaluation"]


class _Step(Section):
    fit_on: Literal["training", "all", "each_sample"] = "training"
    """Anything but `training` leaks; it is here to replay a published study."""


class Impute(_Step):
    kind: Literal["impute"]
    method: Imputer = "median"
    settings: Settings = {}
    imputations: int = Field(default=1, ge=1, le=100)
    """More than one is multiple imputation, with pooled coefficients and performance."""
    outcome: Literal["never", "training", "all"] = "never"
    """Whose outcomes the imputer is given. `all` leaks."""
    compare: list[Imputer] = []
    """Imputers to compare on training rows. The comparison is reported and chooses nothing."""

    @model_validator(mode="after")
    def _draws_are_possible(self) -> Self:
        if self.imputations > 1 and self.method != "chained":
            raise ValueError(
                "only chained equations draw several imputations | set `method: chained`"
            )
        return self


class Scale(_Step):
    kind: Literal["scale"]
    columns: list[Label] | None = None
    """Every column unless given."""


class Cap(_Step):
    kind: Literal["cap"]
    columns: list[Label]
    quantiles: tuple[Share, Share] = (0.01, 0.99)
    limits: tuple[float | None, float | None] | None = None
    """Stated limits, in place of learned quantiles."""


class Spline(_Step):
    """Restricted cubic splines."""

    kind: Literal["spline"]
    columns: list[Label]
    knots: Annotated[int, Field(ge=3, le=7)] | Annotated[list[float], Field(min_length=3)] = 4
    """How many knots to place at quantiles, or the knots themselves."""


class Interact(_Step):
    kind: Literal["interact"]
    pairs: list[tuple[Label, Label]]


class Select(_Step):
    kind: Literal["select"]
    method: Literal["univariate", "lasso", "backward"] = "univariate"
    keep: PositiveInt = 10
    """How many predictors univariate screening keeps."""


class Resample(_Step):
    kind: Literal["resample"]
    method: Literal["smote", "oversample", "undersample"] = "smote"


class Custom(_Step):
    """Any scikit-learn transformer. Needs `--allow-import`."""

    kind: Literal["import"]
    path: ImportPath
    settings: Settings = {}


Step = Annotated[
    Impute | Scale | Cap | Spline | Interact | Select | Resample | Custom,
    Field(discriminator="kind"),
]


class Calibrate(Section):
    """Recalibrate on inner folds of the training rows."""

    method: Literal["sigmoid", "isotonic"] = "sigmoid"
    folds: Folds = 5
    seed: Seed | None = None


class Model(Section):
    kind: Literal[
        "regression",
        "penalised",
        "linear_svm",
        "svm",
        "random_forest",
        "xgboost",
        "expectile_forest",
        "import",
        "voting",
        "stack",
    ]
    label: str | None = None
    path: ImportPath | None = None
    """The estimator's class, for `kind: import`."""
    settings: Settings = {}
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    """Values to try for each tuned setting. They override `settings`."""
    class_weight: Literal["balanced", "balanced_subsample"] | None = None
    preprocessing: list[Step] = []
    """This model's own steps, after the shared ones."""
    calibrate: Calibrate | None = None
    members: list[Name] = []
    """The models that a vote or a stack combines."""
    meta: Literal["regression", "neural"] = "regression"
    """A stack's meta-learner."""
    meta_inputs: Literal["out_of_fold", "in_sample"] = "out_of_fold"
    """`in_sample` leaks."""

    @property
    def combines(self) -> bool:
        return self.kind in ("voting", "stack")

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.kind == "import") != (self.path is not None):
            raise ValueError("`path` and `kind: import` go together | give both or neither")
        if self.combines and len(self.members) < 2:
            raise ValueError("there is nothing to combine | list two or more `members`")
        if len(set(self.members)) < len(self.members):
            raise ValueError("a member is listed twice | list each once")
        if self.kind == "voting" and (self.settings or self.class_weight):
            raise ValueError("a vote is a plain mean | remove `settings` and `class_weight`")
        if self.members and not self.combines:
            raise ValueError("only a vote or a stack has members | remove them, or change `kind`")
        if self.combines and (self.grid or self.preprocessing or self.calibrate):
            raise ValueError(
                "a vote or a stack has no grid, preprocessing or calibration of its own"
                " | move them to its members"
            )
        if (size := prod(map(len, self.grid.values()))) > MOST_CANDIDATES:
            raise ValueError(f"the grid has {size:,} candidates | keep to {MOST_CANDIDATES:,}")
        return self


class Tuning(Section):
    """The inner folds that choose settings and thresholds, and train a stack."""

    folds: Folds = 5
    repeats: Repeats = 1
    seed: Seed | None = None
    rank_by: list[str] = []
    """Metrics, the later ones breaking ties. Log loss, or RMSE, unless given."""
    rows: ChosenOn = "training"
    """`evaluation` picks the winner on the reporting folds, which leaks."""


class Threshold(Section):
    """Choose the risk above which a binary model predicts the event."""

    method: Literal["youden", "f1", "sensitivity"] = "youden"
    target: Share = 0.9
    """The sensitivity to reach, for that method."""
    at: Share | None = None
    """A threshold stated in advance, in place of a chosen one."""
    rows: ChosenOn = "training"
