import pickle

import numpy as np
import pytest
from sklearn.model_selection import ParameterGrid

from foldproof.models import expectile_tree
from foldproof.models.catalogue import make_estimator
from foldproof.models.sharing import fit_candidates

SIZES = {"n_estimators": [4, 9]}


@pytest.mark.parametrize(
    ("kind", "grid", "class_weight"),
    [
        ("random_forest", SIZES | {"max_depth": [2, None]}, "balanced_subsample"),
        ("xgboost", SIZES | {"subsample": [0.7], "max_depth": [2, 3]}, "balanced"),
        ("xgboost", SIZES | {"booster": ["dart"]}, None),
        (
            "expectile_forest",
            SIZES | {"max_depth": [2, 6, None], "min_samples_split": [2, 9], "tau": [0.2, 0.7]},
            None,
        ),
        ("svm", {"C": [1, 2]}, None),
    ],
)
def test_shared_fits_equal_separate_ones(cohort, kind, grid, class_weight):
    X, y = cohort("ordinal")

    def candidates():
        return [
            make_estimator(kind, "ordinal", settings, seed=5, class_weight=class_weight)
            for settings in ParameterGrid(grid)
        ]

    together = pickle.loads(pickle.dumps(fit_candidates(kind, candidates(), X, y)))
    for shared, alone in zip(together, candidates(), strict=True):
        alone.fit(X, y)
        assert shared.get_params() == alone.get_params()
        if kind == "svm":
            assert np.array_equal(shared.decision_function(X), alone.decision_function(X))
        else:
            assert np.array_equal(shared.predict_proba(X), alone.predict_proba(X))
            assert np.array_equal(shared.feature_importances_, alone.feature_importances_)


def test_a_grid_of_sizes_and_depths_grows_one_forest(cohort, monkeypatch):
    grown, grow = [], expectile_tree.grow_tree
    monkeypatch.setattr(expectile_tree, "grow_tree", lambda *a: grown.append(1) or grow(*a))
    grid = ParameterGrid(SIZES | {"max_depth": [2, 5]})
    forests = [make_estimator("expectile_forest", "ordinal", each, seed=0) for each in grid]
    fit_candidates("expectile_forest", forests, *cohort("ordinal"))
    assert len(grown) == 9
