import numpy as np
import pandas as pd
import pytest
import yaml

from foldproof.data.loading import load_cohort
from foldproof.errors import InputError
from foldproof.spec.loading import load_protocol


@pytest.fixture
def patients():
    rng = np.random.default_rng(0)
    rows = 40
    return pd.DataFrame(
        {
            "id": [f"{i:03d}" for i in range(1, rows + 1)],
            "seen": pd.date_range("2020-01-20", periods=rows, freq="9D").as_unit("us"),
            "age": rng.integers(20, 90, rows).astype(float),
            "weight": np.where(np.arange(rows) % 7 == 3, np.nan, rng.normal(75, 9, rows).round(1)),
            "town": np.resize(["La Coruña", "São Paulo", "York"], rows),
            "died": np.resize(["no", "no", "yes", "no"], rows),
        }
    )


@pytest.fixture
def text_file(tmp_path):
    def write(text, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def protocol(tmp_path):
    """A spec for `patients`; keywords replace its sections."""

    def write(**sections):
        spec = {
            "title": "A test",
            "data": {},
            "outcome": {"column": "died", "kind": "binary", "classes": ["no", "yes"]},
            "predictors": {"primary": {"columns": ["age", "town"]}},
            "splits": {"cv": {"kind": "folds"}},
            "models": {"m": {"kind": "regression"}},
        }
        path = tmp_path / "spec.yaml"
        path.write_text(yaml.safe_dump(spec | sections, sort_keys=False))
        return load_protocol(path)

    return write


@pytest.fixture
def problems(protocol):
    def load(source, **sections):
        study = protocol(**sections)
        with pytest.raises(InputError) as caught:
            load_cohort(study, source)
        assert all(problem.remedy and problem.file for problem in caught.value.problems)
        return caught.value.problems

    return load
