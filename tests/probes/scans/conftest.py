import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def clinic(rng):
    """Patients as a clinic records them, and an outcome that one in four has."""

    def make(n=600):
        height = rng.normal(170, 9, n).round()
        table = pd.DataFrame(
            {
                "age": rng.integers(30, 90, n),
                "height": height,
                "weight": (rng.lognormal(3.28, 0.17, n) * (height / 100) ** 2).round(1),
                "pressure": rng.normal(130, 18, n).round().astype(int),
                "glucose": rng.lognormal(4.65, 0.2, n).round(),
                "creatinine": rng.lognormal(0, 0.35, n).round(2),
                "smoker": rng.integers(0, 2, n),
            }
        )
        risk = (table["age"] - 60) / 20 + table["smoker"] + rng.logistic(size=n)
        return table, (risk > 2).to_numpy().astype(int)

    return make


@pytest.fixture(scope="session")
def obesity(shared):
    table = pd.read_csv(shared / "data/obesity/obesity.csv")
    return table.drop(columns="NObeyesdad"), table["NObeyesdad"]
