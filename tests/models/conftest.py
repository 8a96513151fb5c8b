import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def cohort():
    """Makes predictors in unlike units, and an outcome of the kind asked for."""

    def make(kind, rows=300):
        random = np.random.default_rng(0)
        Z = random.normal(size=(rows, 4))
        score = Z[:, 0] - Z[:, 1] + 0.6 * random.logistic(size=rows)
        X = pd.DataFrame(Z * [1, 10, 0.1, 1] + [0, 50, 1, 0], columns=["a", "b[1]", "c<2", "d"])
        cuts = [0.5] if kind == "binary" else [-1, 0, 1.5]
        return X, score if kind == "continuous" else np.digitize(score, cuts)

    return make
