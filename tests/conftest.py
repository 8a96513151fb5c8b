from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture
def patients():
    """An invented cohort with one outcome of each kind."""
    rng, n = np.random.default_rng(0), 320
    table = pd.DataFrame(
        {
            "id": [f"{i:04}" for i in range(n)],
            "centre": rng.choice(list("ABCD"), n),
            "year": rng.integers(2015, 2021, n),
            "age": rng.integers(30, 90, n),
            "sbp": rng.normal(130, 18, n).round(1),
            "chol": rng.normal(5, 1, n).round(2),
            "sex": rng.choice(["F", "M"], n),
            "smoking": rng.choice(["never", "former", "current"], n),
        }
    )
    risk = (table.age - 60) / 20 + (table.sbp - 130) / 30 + (table.smoking == "current")
    latent = risk + rng.logistic(size=n)
    grade = np.take(["mild", "moderate", "severe"], np.digitize(latent, [-0.5, 1.2]))
    return table.assign(event=(latent > 0.6).astype(int), grade=grade, stay=latent.round(2))


@pytest.fixture
def write_study(tmp_path, patients):
    """Write a small spec, with any sections replaced, and its data. Gives the spec's path."""

    def write(table=None, **sections):
        (patients if table is None else table).to_csv(tmp_path / "patients.csv", index=False)
        spec = {
            "title": "An invented study",
            "outcome": {"column": "event", "kind": "binary", "classes": [0, 1]},
            "predictors": {"primary": {"columns": ["age", "sbp", "chol", "sex", "smoking"]}},
            "splits": {"cv": {"kind": "folds", "folds": 3, "seed": 7}},
            "models": {"model": {"kind": "regression"}},
            "tuning": {"folds": 2},
            "metrics": {"resamples": 20},
            "leakage": {"examples": 1},
        } | sections
        spec["data"] = {"file": "patients.csv"} | spec.get("data", {})
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
        return tmp_path / "study.yaml"

    return write


@pytest.fixture
def run_study(write_study, tmp_path, monkeypatch):
    """Run such a spec in this process. Drawing the report is left to the tests of the report."""
    import foldproof
    from foldproof.api import folder

    monkeypatch.setattr(folder, "_write_outputs", lambda *arguments: None)

    def run(table=None, options=None, **sections):
        options = {"jobs": 1, "out": tmp_path / "run"} | (options or {})
        return foldproof.run(write_study(table, **sections), **options)

    return run
