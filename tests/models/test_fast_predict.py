import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from foldproof.models.fast_predict import fast_proba


@pytest.mark.parametrize("settings", [{}, {"max_leaf_nodes": 9}, {"min_samples_split": 5000}])
def test_equal_to_the_forest(cohort, settings):
    X, y = cohort("multiclass", 1300)
    X = X.to_numpy(copy=True)
    forest = RandomForestClassifier(8, class_weight="balanced_subsample", **settings).fit(X, y)
    X[0, max(forest.estimators_[0].tree_.feature[0], 0)] = forest.estimators_[0].tree_.threshold[0]
    assert np.array_equal(fast_proba(forest)(X), forest.predict_proba(X))


def test_missing_values_follow_the_forests_own_rule(cohort):
    X, y = cohort("binary")
    gappy = X.mask(y[:, None] * (X > 0) > 0).to_numpy()
    forest = RandomForestClassifier(8, random_state=0).fit(gappy, y)
    for rows in (gappy, X.to_numpy()):
        assert np.array_equal(fast_proba(forest)(rows), forest.predict_proba(rows))
