import numpy as np
import pandas as pd
import pytest

from foldproof.probes.properties.edits import changed, differing, planted

rng = np.random.default_rng(0)
ROWS = np.arange(60, 100)
WORDS = pd.Series(rng.choice(list("abcd"), 100))
COLUMNS = {
    "float": pd.Series(rng.lognormal(size=100)).mask(rng.random(100) < 0.2),
    "float32": pd.Series(rng.random(100), dtype="float32"),
    "uint8": pd.Series(np.r_[0, 255, rng.integers(0, 256, 98)], dtype="uint8"),
    "nullable": pd.Series(rng.integers(1, 90, 100), dtype="Int64").mask(rng.random(100) < 0.2),
    "bool": pd.Series(rng.random(100) < 0.5),
    "text": WORDS,
    "category": WORDS.astype("category"),
    "mixed": pd.Series([1, "a", None, 2.5] * 25),
    "date": pd.Series(pd.date_range("2020", periods=100, tz="UTC")),
}


@pytest.mark.parametrize("how", ["high", "low", "scatter"])
@pytest.mark.parametrize("name", COLUMNS)
def test_an_edit_keeps_type_gaps_and_other_rows(name, how):
    before = COLUMNS[name].set_axis([7] * 100)
    after = changed(before, ROWS, how, 1)
    assert after.dtype == before.dtype
    assert after.isna().equals(before.isna())
    assert set() < set(differing(before, after)) <= set(ROWS)


def test_a_push_moves_the_median_and_both_extremes_but_keeps_the_sign():
    before = COLUMNS["float"] + 5
    after = changed(before, ROWS, "high", 1)
    assert after.median() > before.median()
    assert after.max() > before.max()
    assert 0 < after.min() < before.min()
    assert changed(before, ROWS, "high", 1, beyond=False).max() == before.max()
    assert changed(COLUMNS["float32"], ROWS, "low", 1).between(0, 1).all()


def test_levels_first_appear_where_they_did():
    before = pd.concat([WORDS, pd.Series(["rare", "a"])], ignore_index=True)
    after = changed(before, np.arange(102), "scatter", 1)
    assert after.drop_duplicates().equals(before.drop_duplicates())


def test_blanking_needs_a_column_that_has_gaps():
    assert changed(COLUMNS["float"], ROWS, "blank", 1)[ROWS].isna().all()
    assert changed(WORDS, ROWS, "blank", 1).equals(WORDS)


def test_planted_outcomes_keep_their_counts_and_follow_the_signal():
    before, signal = COLUMNS["bool"], COLUMNS["float32"]
    after = planted(before, ROWS, signal)
    assert after.sum() == before.sum()
    assert signal[ROWS][after[ROWS]].min() > signal[ROWS][~after[ROWS]].max()
