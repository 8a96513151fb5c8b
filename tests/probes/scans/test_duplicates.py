import numpy as np
import pandas as pd
import pytest

from foldproof.probes.scans import find_duplicates


def copies(table, outcome):
    return find_duplicates(table, outcome, np.arange(len(table))).copies


def extra(codes):
    return (codes >= 0).sum() - len(set(codes[codes >= 0]))


@pytest.mark.parametrize("ids", [None, np.arange(612), [f"P{i:04}" for i in range(612)]])
def test_copies_share_a_code_whatever_their_id(clinic, ids):
    table, outcome = clinic()
    rows = np.r_[0:600, 0:12]
    table = table.iloc[rows] if ids is None else table.iloc[rows].assign(id=ids)
    codes = copies(table, outcome[rows])
    assert np.flatnonzero(codes >= 0).tolist() == [*range(12), *range(600, 612)]
    assert (codes[:12] == codes[600:]).all() and len(set(codes[:12])) == 12


def test_only_the_given_rows_are_compared(clinic):
    table, outcome = clinic()
    rows = np.r_[0:600, 0:12]
    found = find_duplicates(table.iloc[rows], outcome[rows], np.arange(6, 612))
    assert np.flatnonzero(found.copies >= 0).tolist() == [*range(6, 12), *range(606, 612)]


COARSE = {
    "binary": lambda t, r: pd.DataFrame(r.random((len(t), 12)) < 0.5),
    "related symptoms": lambda t, r: pd.DataFrame(
        r.normal(size=(len(t), 25)) + 1.5 * r.normal(size=(len(t), 1)) > 1
    ),
    "age and smoking": lambda t, r: t[["age", "smoker"]].assign(id=np.arange(len(t))),
    "age three ways": lambda t, r: t[["age"]].assign(square=t.age**2, log=np.log(t.age)),
    "a ratio": lambda t, r: t[["age", "height"]].assign(ratio=t.age / t.height**2),
    "one-hot": lambda t, r: pd.get_dummies(pd.DataFrame(r.integers(0, 8, (len(t), 4))).map(str)),
    "mostly missing": lambda t, r: t.mask(t.age > 70, axis=0),
    "mean-imputed": lambda t, r: t.mask(t.age > 70, axis=0).fillna(t.mean()),
}


@pytest.mark.parametrize("name", COARSE)
def test_chance_repeats_are_not_copies(clinic, rng, name):
    table, outcome = clinic(2_000)
    table = COARSE[name](table, rng)
    assert table.drop(columns="id", errors="ignore").assign(y=outcome).duplicated().sum() > 20
    assert extra(copies(table, outcome)) == 0


@pytest.mark.parametrize(
    ("file", "outcome", "count"),
    [
        ("obesity/obesity.csv", "NObeyesdad", 24),
        # Five more repeats are of rows that are mostly missing.
        ("clinical/cervical_cancer.csv", "Biopsy", 18),
        ("clinical/gusto.csv.gz", "day30", 4),
    ],
)
def test_real_files(shared, file, outcome, count):
    table = pd.read_csv(shared / "data" / file, na_values="?")
    assert extra(copies(table.drop(columns=outcome), table[outcome])) == count
