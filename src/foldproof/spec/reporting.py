"""What a study measures, explains, audits and reports."""

from typing import Literal

from pydantic import Field, PositiveInt

from foldproof.spec.base import Label, Name, Resamples, Section, Share, Text


class Metrics(Section):
    headline: list[str] = []
    """The figures that open the report. Every metric is computed regardless."""
    resamples: Resamples = 1000
    thresholds: list[Share] = []
    """Risks at which to give sensitivity, specificity, predictive values and net benefit."""
    subgroups: list[Label] = []
    reference: Name | None = None
    """The model that the others are compared with; the first unless given."""


class SampleSize(Section):
    """What was expected before the study, for Riley's minimum sample sizes."""

    r2: Share | None = None
    """Cox-Snell R² for classes, R² for a number."""
    auc: float | None = Field(default=None, gt=0.5, lt=1)


class Shap(Section):
    method: Literal["tree", "permutation"] = "permutation"
    rows: PositiveInt = 200
    background: PositiveInt = 100
    context_without: list[Label] = []
    """Also give relative importance among the predictors other than these."""


class Lime(Section):
    cases: PositiveInt = 40
    seeds: int = Field(default=20, ge=2)
    samples: int = Field(default=5000, ge=100)
    terms: PositiveInt = 15
    top: PositiveInt = 10


class Explain(Section):
    """Explanations of a model fitted on all development rows."""

    model: Name
    sample: Name | None = None
    """A later or external sample whose rows to explain; development rows unless given."""
    shap: Shap | None = None
    lime: Lime | None = None


class Leakage(Section):
    forbidden: list[Label] = []
    """Columns that may reach no step, nor may anything derived from them."""
    outcome_in_imputation: Literal["never", "training"] = "never"
    """`training` accepts training outcomes that move only training rows."""
    examples: int = Field(default=10, ge=1, le=1000)
    """How many edits each property test tries."""


class Scope(Section):
    """A waiver covers a finding when everything the finding concerns is listed."""

    models: list[Name] = []
    samples: list[Name] = []
    predictor_sets: list[Name] = []
    columns: list[Label] = []


class Waiver(Section):
    rule: str
    scope: Literal["all"] | Scope
    reason: Text


class Deviation(Section):
    """A change since `foldproof lock`."""

    key: Text
    """The key that changed, such as models.rf.grid."""
    reason: Text


class Report(Section):
    describe: list[Label] | None = None
    """The columns of the descriptive table; the first set's predictors unless given."""
    min_count: int = Field(default=0, ge=0)
    """Suppress counts of people below this."""
    answers: dict[Label, Text] = {}
    """The authors' text for TRIPOD+AI items, by item id."""
    not_applicable: dict[Label, Text] = {}
    """Items that do not apply, each with the reason."""
    require: list[Label] = []
    """Items that must be complete for the gate to pass."""
    claims: str | None = None
    """A file of a paper's printed numbers, to set beside the run."""
