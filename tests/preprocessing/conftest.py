import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from foldproof.preprocessing.catalogue import make_step
from foldproof.spec.modelling import Step


@pytest.fixture
def types():
    numbers = dict.fromkeys(["age", "weight", "pulse", "noise"], "number")
    return numbers | {"site": "nominal", "smoker": "binary", "grade": "ordinal"}


@pytest.fixture
def patients():
    """Related columns, under an index that is not the rows' positions."""
    random = np.random.default_rng(0)
    Z = random.normal(size=(400, 1)) + 0.4 * random.normal(size=(400, 6))
    columns = {
        "age": 50 + 10 * Z[:, 0],
        "weight": 70_000 + 9_000 * Z[:, 1],
        "pulse": 70 + 8 * Z[:, 2],
        "noise": random.normal(size=400),
        # The middle code is at one end, so treating codes as numbers would go wrong.
        "site": np.array([1, 0, 2])[np.digitize(Z[:, 3], [-0.4, 0.4])],
        "smoker": Z[:, 4] > 0,
        "grade": np.array([0, 1, 3])[np.digitize(Z[:, 5], [-0.4, 0.4])],
    }
    return pd.DataFrame(columns, 3 * np.arange(400) + 7, dtype=float)


@pytest.fixture
def step(types):
    """Builds a step from its entry in a spec."""

    def build(kind, outcome_kind="binary", seed=0, **keys):
        entry = TypeAdapter(Step).validate_python({"kind": kind, **keys})
        return make_step(entry, types=types, outcome_kind=outcome_kind, seed=seed)

    return build
