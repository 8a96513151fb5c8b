import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from foldproof.runner.folding import draw_bootstrap, make_folds, make_holdout, units_of


@settings(max_examples=30)
@given(st.integers(0, 10_000), st.integers(2, 5), st.integers(1, 4))
def test_every_row_is_held_out_once_with_its_unit(seed, folds, size):
    rng = np.random.default_rng(seed)
    units = rng.permutation(np.arange(60) // size)
    classes = rng.choice(3, 60, p=[0.8, 0.17, 0.03])
    sides = make_folds(units, classes, folds, 1, seed)
    assert sorted(np.concatenate([held for _, held in sides])) == list(range(60))
    for train, held_out in [*sides, make_holdout(units, classes, 0.25, seed)]:
        assert len(train) + len(held_out) == 60 and len(held_out)
        assert not set(units[train]) & set(units[held_out])


def test_grouped_folds_share_out_a_rare_class():
    units = np.arange(200) // 2
    classes = (units < 10).astype(int)
    assert [classes[held].sum() for _, held in make_folds(units, classes, 5, 1, 0)] == [4] * 5


def test_a_copy_joins_two_patients_into_one_unit():
    units = units_of(6, np.array([0, 0, 1, 1, -1, -1]), np.array([-1, 7, 7, -1, -1, -1]))
    assert len(set(units[:4])) == 1 and len(set(units)) == 3


def test_the_bootstrap_draws_whole_units():
    times = np.bincount(draw_bootstrap(np.arange(90) // 3, 1), minlength=90).reshape(30, 3)
    assert times.sum() == 90 and times.max() > 1 and (np.ptp(times, axis=1) == 0).all()
