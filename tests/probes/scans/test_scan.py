import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE

from foldproof.probes import scans
from foldproof.record.observations import RowFacts
from foldproof.record.record import Record, Target
from foldproof.record.storage import load_record, save_record


def scanned(table, outcome, kind="binary", **fields):
    record = Record("check", "spec.yaml", target=Target("y", kind), **fields)
    scans.scan(record, table, outcome, np.arange(len(table)))
    return record


def test_results_do_not_depend_on_row_order_and_can_be_stored(clinic, rng, tmp_path):
    table, _ = clinic()
    outcome = table.weight / table.height**2 + rng.normal(0, 3e-5, 600) > 0.003
    table, outcome = SMOTE(random_state=0).fit_resample(table, outcome)
    table["glucose"] = table.glucose.mask(rng.random(len(table)) < 0.05)
    order = rng.permutation(len(table))
    first, second = scanned(table, outcome), scanned(table.iloc[order], outcome.iloc[order])
    assert first.determinations and first.determinations == second.determinations
    assert first.missingness == second.missingness
    assert len(first.generated.rows) and set(first.generated.rows) == set(
        order[second.generated.rows]
    )
    save_record(first, tmp_path)
    assert load_record(tmp_path).determinations == first.determinations


def test_declared_rows_are_not_found_again(clinic):
    table, outcome = SMOTE(random_state=0).fit_resample(*clinic())
    facts = RowFacts(len(table), synthetic=np.arange(len(table)) >= 600)
    assert scanned(table, outcome, rows=facts).generated.methods == {}


def test_a_crash_is_undecided_and_quotes_nothing(clinic, monkeypatch):
    def crash(*_):
        raise ValueError("Jane Doe")

    monkeypatch.setattr(scans, "determinations", crash)
    record = scanned(*clinic())
    assert record.determinations is None and record.missingness is not None
    assert record.undecided == {"outcome-determined": "the scan of the data failed (ValueError)"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["binary", "multiclass", "continuous"])
@pytest.mark.parametrize("rows", [0, 1, 5, 30, 200])
def test_awkward_tables(rng, kind, rows):
    numbers = rng.normal(size=rows)
    table = pd.DataFrame(
        {
            "empty": np.nan,
            "constant": 1.5,
            "infinite": np.where(numbers > 1, np.inf, numbers),
            "huge": rng.normal(size=rows) * 1e200,
            "tiny": rng.normal(size=rows) * 1e-200,
            "outlier": np.where(np.arange(rows) == 3, 1e30, numbers.round(1)),
            "nullable": pd.Series(rng.integers(0, 9, rows), dtype="Int64").mask(numbers > 1),
            "flag": pd.Series(numbers > 0, dtype="boolean").mask(numbers > 1),
            "category": pd.Categorical(rng.choice(["a", None], rows), ["a", "unused"]),
            "when": pd.to_datetime(rng.integers(0, 999, rows), unit="D", utc=True),
            "mixed": pd.Series([[1], "a", 2.5, None, b"x"] * 40, dtype=object)[:rows],
        }
    )
    table = pd.concat([table, table["infinite"]], axis=1).set_axis([7] * rows)
    outcome = (
        rng.normal(size=rows) if kind == "continuous" else rng.integers(0, len(kind) // 3, rows)
    )
    for columns in (table, table.iloc[:, :0], table.iloc[:, :2]):
        for values in (outcome, np.where(numbers > 1, np.nan, outcome), np.zeros(rows), None):
            record = scanned(columns, values, kind)
            assert record.undecided == {}
            assert not record.determinations and not len(record.generated.rows)


def test_more_columns_than_rows(rng):
    table = pd.DataFrame(rng.normal(size=(80, 2_000)))
    record = scanned(table, rng.random(80) < 0.5)
    assert record.undecided == {} and record.determinations == []
