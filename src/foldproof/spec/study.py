"""A whole protocol, and where each of its keys was written."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import Field

from foldproof.errors import Problem
from foldproof.spec.base import Name, Section, Seed, Text
from foldproof.spec.data import Criterion, Data, Outcome, PredictorSet
from foldproof.spec.modelling import Impute, Model, Step, Threshold, Tuning
from foldproof.spec.reporting import (
    Deviation,
    Explain,
    Leakage,
    Metrics,
    Report,
    SampleSize,
    Waiver,
)
from foldproof.spec.splits import Split


class Spec(Section):
    """A foldproof study protocol."""

    version: Literal[1] = 1
    extends: str | None = None
    """Another spec to start from. Mappings merge, lists replace, and null removes a key."""
    title: Text
    objective: str | None = None
    seed: Seed = 0
    data: Data
    eligibility: list[Criterion] = []
    outcome: Outcome
    predictors: dict[Name, PredictorSet] = Field(min_length=1)
    splits: dict[Name, Split] = Field(min_length=1)
    preprocessing: list[Step] = []
    models: dict[Name, Model] = Field(min_length=1)
    tuning: Tuning = Tuning()
    threshold: Threshold | None = None
    metrics: Metrics = Metrics()
    sample_size: SampleSize = SampleSize()
    explain: Explain | None = None
    leakage: Leakage = Leakage()
    waivers: list[Waiver] = []
    deviations: list[Deviation] = []
    report: Report = Report()

    @property
    def imputation(self) -> Impute | None:
        return next((step for step in self.preprocessing if step.kind == "impute"), None)

    def dropped(self, predictor_set: str) -> list[str]:
        """The columns that a set, or one it is based on, leaves out."""
        chosen = self.predictors[predictor_set]
        return chosen.drop + (self.dropped(chosen.based_on) if chosen.based_on else [])


@dataclass(frozen=True)
class Protocol:
    spec: Spec
    file: str
    # Dotted key, such as "models.rf.grid" or "preprocessing.0", to its file and line.
    places: dict[str, tuple[str, int]] = field(default_factory=dict)

    def place(self, key: str) -> tuple[str, int]:
        """Where a key was written, or else its nearest written parent."""
        while key and key not in self.places:
            key = key.rpartition(".")[0]
        return self.places.get(key, (self.file, 1))

    def problem(self, key: str, message: str, remedy: str) -> Problem:
        return Problem(message, remedy, *self.place(key))

    def path(self, key: str, value: str) -> Path:
        """A path in the spec, taken from the folder of the file that wrote it."""
        return Path(self.place(key)[0]).parent / Path(value).expanduser()
