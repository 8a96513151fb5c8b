import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from foldproof.preprocessing.encode import OneHot

Y = np.repeat([0, 1, 2, 3], [300, 97, 2, 1])


@pytest.mark.parametrize(("method", "each"), [("oversample", 300), ("undersample", 1)])
def test_copies_keep_their_sources_index(step, patients, method, each):
    patients.iloc[::4, 0] = np.nan
    X, y = step("resample", method=method).fit_resample(patients, Y)
    assert np.bincount(y).tolist() == [each] * 4
    assert_frame_equal(X, patients.loc[X.index])
    assert (y == Y[patients.index.get_indexer(X.index)]).all()


@pytest.mark.parametrize("columns", [slice(None), slice(3)])
def test_smote_makes_valid_rows_within_each_class(step, patients, columns):
    real = OneHot({"site": list("abc")}).fit_transform(patients.iloc[:, columns])
    X, y = step("resample").fit_resample(real, Y)
    assert np.bincount(y).tolist() == [300] * 4
    assert_frame_equal(X[:400], real)
    assert set(X.index[400:][y[400:] < 3]) == {-1}
    assert set(X.index[y == 3]) == {real.index[-1]}
    assert X["age"][y == 1].nunique() == 300
    for k in (1, 2):
        assert X["age"][y == k].between(*real["age"][k == Y].agg(["min", "max"])).all()
    if "grade" in X:
        assert (X.filter(like="site=").sum(axis=1) == 1).all()
        assert set(X["grade"]) == {0, 1, 3}
