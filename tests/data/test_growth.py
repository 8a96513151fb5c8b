import numpy as np
import pandas as pd
import pytest

from foldproof.data.growth import DAYS_IN_MONTH, weight_at, weight_for_height


def score(weight, length, months, lying=np.nan, **options):
    values = (np.array([x], float) for x in (weight, length, months, 1, lying))
    return weight_for_height(*values, **options)[0]


@pytest.mark.parametrize("name", ["who_nhanes.csv", "who_edges.csv"])
def test_scores_equal_whos_software(name, shared):
    known = pd.read_csv(shared / "reference" / name)
    months = known["age_months"] if "age_months" in known else known["age_days"] / DAYS_IN_MONTH
    male, lying = known["sex"].map({1: 1, 2: 0}), known["measure"].map({"L": 1, "H": 0})
    columns = (known["weight_kg"], known["lenhei_cm"], months, male, lying)
    scores = weight_for_height(*(column.to_numpy(float) for column in columns))
    np.testing.assert_allclose(scores, known["zwfl"], rtol=0, atol=1e-9)


def test_scores_equal_pygrowups():
    from pygrowup import Observation

    for weight, length in ((6.0, 75.0), (9.5, 75.0), (13.5, 75.0), (5.2, 60.0)):
        expected = Observation(sex="male", age_in_months=12).weight_for_length(weight, length)
        assert score(weight, length, 12) == pytest.approx(float(expected), abs=0.011)


def test_position_moves_the_length_by_seven_millimetres():
    assert score(10, 75, 12, lying=0) == score(10, 75.7, 12, lying=1)
    assert score(7, 66, 6, lying=0) == score(7, 66, 6, lying=1)
    assert score(13, 90, 30, lying=1) == score(13, 89.3, 30, lying=0)


def test_there_is_no_score_outside_the_tables():
    assert np.isnan([score(20, 110, 60), score(2, 44.9, 0), score(0, 75, 12)]).all()
    assert score(20, 110, 60, extend=True) == score(20, 110, 59)
    assert np.isnan(score(25, 120.1, 70, extend=True))


def test_weight_at_is_the_inverse():
    scores = np.linspace(-6, 6, 25)
    child = np.full(25, 95.0), np.full(25, 40.0), np.zeros(25)
    np.testing.assert_allclose(weight_for_height(weight_at(scores, *child), *child), scores)
