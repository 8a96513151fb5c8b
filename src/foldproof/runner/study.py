"""A protocol together with its rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from foldproof.data.cohort import Cohort
from foldproof.errors import InputError
from foldproof.record.record import Target
from foldproof.runner.building import Builder
from foldproof.runner.folding import units_of
from foldproof.runner.frames import Frame, Schema, as_codes
from foldproof.runner.imports import code_signature
from foldproof.runner.partitions import Partition, sample_partitions
from foldproof.spec.study import Protocol, Spec


@dataclass
class Study:
    protocol: Protocol
    cohort: Cohort
    # For each source row, the code that it shares with its copies, or -1.
    copies: np.ndarray | None = None

    @property
    def spec(self) -> Spec:
        return self.protocol.spec

    @property
    def target(self) -> Target:
        outcome = self.spec.outcome
        return Target(outcome.column, outcome.kind, tuple(outcome.classes))

    @property
    def predictors(self) -> list[str]:
        """The columns of all sets."""
        return list(
            dict.fromkeys(c for columns in self.cohort.predictors.values() for c in columns)
        )

    @cached_property
    def builder(self) -> Builder:
        table, names = self.cohort.table, self.predictors
        levels = {c: list(table[c].cat.categories) for c in names if table[c].dtype == "category"}
        schema = Schema(self.target, {name: self.cohort.types[name] for name in names}, levels)
        return Builder(
            schema, self.spec.seed, code_signature(self.spec), grouped=self.cohort.grouped
        )

    @cached_property
    def learned_levels(self) -> dict[str, list[str]]:
        """Each category's levels, less the nominal ones that no development row has."""
        schema, rows = self.builder.schema, self.cohort.development
        learned = dict(schema.levels)
        for name, levels in schema.levels.items():
            if schema.types[name] == "nominal":
                codes = np.unique(self.cohort.table[name].cat.codes.to_numpy()[rows])
                learned[name] = [levels[code] for code in codes if code >= 0]
        return learned

    @cached_property
    def samples(self) -> dict[str, list[Partition]]:
        samples, problems = {}, []
        for name in self.spec.splits:
            try:
                samples[name] = sample_partitions(self.spec, self.cohort, self.copies, name)
            except ValueError as error:
                remedy = "change the split, or give it more rows"
                problems.append(self.protocol.problem(f"splits.{name}", f"{name}: {error}", remedy))
        if problems:
            raise InputError(*problems)
        return samples

    @cached_property
    def units(self) -> np.ndarray:
        return units_of(len(self.cohort.table), self.cohort.groups, self.copies)

    def frame(self, X: pd.DataFrame | None = None) -> Frame:
        """The whole table as the runner sees it."""
        cohort = self.cohort
        y = cohort.outcome
        if self.target.classes:
            y = np.nan_to_num(y, nan=-1).astype(int)
        return Frame(as_codes(cohort.table, self.predictors) if X is None else X, y, self.units)
