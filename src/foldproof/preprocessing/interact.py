"""Products of two predictors."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from foldproof.preprocessing.base import Transformer
from foldproof.preprocessing.terms import PRODUCT, Types, by_predictor


class Interact(Transformer):
    """Adds `a * b` for every column of `a` and of `b`: their levels or spline terms included."""

    def __init__(self, pairs: Sequence[tuple[str, str]], types: Types) -> None:
        self.pairs = pairs
        self.types = types

    @property
    def learns(self) -> bool:
        return False

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        named = {name for pair in self.pairs for name in pair}
        for name in named.intersection(X.columns):
            if self.types.get(name) == "nominal" and X[name].nunique() > 2:
                raise ValueError(f"`{name}` must be split into its levels before an interaction")
        groups = by_predictor(X.columns, named | set(self.types))
        for first, second in self.pairs:
            for a, b in product(groups.get((first,), []), groups.get((second,), [])):
                if not {a + PRODUCT + b, b + PRODUCT + a} & self.sources_.keys():
                    self.sources_[a + PRODUCT + b] = (a, b)
                    self.formulas_[a + PRODUCT + b] = "{0} * {1}"

    def _compute(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        pairs = {name: self.sources_[name] for name in self.formulas_}
        return {name: X[a].to_numpy() * X[b].to_numpy() for name, (a, b) in pairs.items()}
