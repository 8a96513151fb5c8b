import numpy as np
import pandas as pd
import pytest

from foldproof.data.cohort import Cohort
from foldproof.spec.study import Spec


@pytest.fixture
def study():
    """A cohort of 300 rows, of which the first 10 are not eligible and the last 90 are later."""

    def make(**sections):
        generator = np.random.default_rng(0)
        outcome = (np.arange(300) % 4 == 0).astype(float)
        table = pd.DataFrame(
            {
                "age": pd.Series(generator.normal(50 + 5 * outcome, 10)).mask(
                    np.arange(300) % 7 == 0
                ),
                "site": pd.Categorical.from_codes(np.arange(300) % 3, ["a", "b", "c", "unused"]),
                "rare": pd.Categorical.from_codes((np.arange(300) % 100 == 11) * 1, ["no", "yes"]),
                "empty": np.nan,
            }
        )
        types = {"age": "number", "site": "nominal", "rare": "binary", "empty": "number"}
        cohort = Cohort(
            *(table, types, outcome, np.arange(10, 300), pd.DataFrame(), {"primary": tuple(table)}),
            *("file.csv", "", "", np.arange(300)),
            set_aside={"later": np.arange(210, 300)},
        )
        spec = {
            "title": "A study",
            "data": {"file": "file.csv"},
            "outcome": {"column": "y", "kind": "binary", "classes": ["well", "ill"]},
            "predictors": {"primary": {"columns": list(table)}},
            "splits": {"holdout": {"kind": "holdout"}, "later": {"kind": "later", "start": "2"}},
            "models": {"lr": {"kind": "regression"}},
        }
        return cohort, Spec.model_validate(spec | sections)

    return make
