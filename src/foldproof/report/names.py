"""The names that readers see for a record's models, samples, classes and columns."""

from functools import cached_property

from foldproof.record.record import Record
from foldproof.report import wording
from foldproof.spec.study import Spec

MODEL_NAMES = {
    "regression": "Regression",
    "penalised": "Penalised regression",
    "linear_svm": "Linear SVM",
    "svm": "SVM",
    "random_forest": "Random forest",
    "xgboost": "XGBoost",
    "expectile_forest": "Expectile forest",
    "voting": "Soft voting",
    "stack": "Stacked ensemble",
}
REGRESSIONS = {
    "continuous": "Linear regression",
    "binary": "Logistic regression",
    "multiclass": "Multinomial regression",
    "ordinal": "Proportional-odds regression",
}
SAMPLE_NAMES = {
    "folds": "Cross-validation",
    "holdout": "Hold-out sample",
    "bootstrap": "Bootstrap validation",
    "later": "Later sample",
    "external": "External sample",
    "centres": "Leave-one-centre-out validation",
    "apparent": "Training sample",
}
_COMMON_WORDS = {
    *(name.partition(" ")[0] for name in MODEL_NAMES.values()),
    *(name.partition(" ")[0] for name in REGRESSIONS.values()),
    *("Calibrated", "Support", "Boosted", "Gradient", "Neural"),
}


def _distinct(names: dict[str, str]) -> dict[str, str]:
    """Labels by key; those that would be alike also show their key."""
    labels = list(names.values())
    return {k: f"{v} ({k})" if labels.count(v) > 1 else v for k, v in names.items()}


class Names:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.spec: Spec | None = record.protocol.spec if record.protocol else None
        self.kind = record.target.kind if record.target else "binary"

    @cached_property
    def _model_names(self) -> dict[str, str]:
        names = MODEL_NAMES | {"regression": REGRESSIONS[self.kind]}
        models = self.spec.models if self.spec else {}
        return _distinct({k: m.label or names.get(m.kind, k) for k, m in models.items()})

    def model(self, name: str) -> str:
        return self._model_names.get(name, name)

    def the_model(self, name: str) -> str:
        """A model inside a sentence. A label may be a proper name, so most keep their capital."""
        label = self.model(name)
        article = "the " * label.endswith((" ensemble", " forest", " machine", " network"))
        return article + (wording.lower(label) if label.split(" ")[0] in _COMMON_WORDS else label)

    def level(self, name: str) -> str:
        """A class, with the outcome's name where a bare 1 or "yes" would say nothing."""
        bare = name.replace(".", "").isdigit() or name.lower() in ("yes", "no", "true", "false")
        return f"{self.record.target.column} = {name}" if bare and self.record.target else name

    def sample(self, name: str) -> str:
        if not self.spec:
            return "Evaluation sample"
        names = _distinct({key: SAMPLE_NAMES[s.kind] for key, s in self.spec.splits.items()})
        return names.get(name, wording.capital(name))

    def within(self, sample: str) -> str:
        """Such as "in the hold-out sample"."""
        name = wording.lower(self.sample(sample))
        return f"in the {name}" if "sample" in name else f"in {name}"

    def column(self, name: str, unit: bool = False) -> str:
        declared = self.spec.data.columns.get(name) if self.spec else None
        if not declared:
            return name
        return (declared.label or name) + (f" ({declared.unit})" if unit and declared.unit else "")
