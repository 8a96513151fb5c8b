import pickle
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.class_weight import compute_sample_weight

from foldproof.models.catalogue import make_estimator

pytestmark = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the neural extra")


def test_it_stops_early_on_stratified_rows_and_keeps_the_best_weights(cohort):
    X, y = cohort("multiclass")
    order = np.argsort(y)  # a file sorted by outcome must not lose a class to validation
    X, y = ((X - X.mean()) / X.std()).iloc[order], y[order]
    settings = {"learning_rate": 0.01, "patience": 2}
    np.random.seed(1)
    model = make_estimator("neural", "multiclass", settings, seed=0, class_weight="balanced")
    model.fit(X, y)
    assert np.random.random() == np.random.RandomState(1).random()

    held, losses = model.validation_rows_, model.network_.validation_losses
    assert np.bincount(y[held]).tolist() == np.round(0.2 * np.bincount(y)).tolist()
    assert len(losses) == np.argmin(losses) + 3
    weighted = -np.log(model.predict_proba(X)[np.arange(len(y)), y])
    weighted *= compute_sample_weight("balanced", y)
    assert weighted[held].mean() == pytest.approx(min(losses), rel=1e-4)
    assert [len(biases) for _, biases in model.network_.layers] == [64, 32, 16, 4]

    assert np.array_equal(clone(model).fit(X, y).predict_proba(X), model.predict_proba(X))
    assert b"keras" not in pickle.dumps(model)


def test_a_continuous_outcome_in_large_units():
    random = np.random.default_rng(0)
    y = 5000 + 800 * random.normal(size=300)
    members = y[:, None] + 200 * random.normal(size=(300, 2))
    model = make_estimator("neural", "continuous", {"epochs": 15}, seed=0).fit(members, y)
    assert np.sqrt(np.mean((model.predict(members) - y) ** 2)) < 200
