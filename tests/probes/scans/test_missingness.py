import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from foldproof.probes.scans import scan
from foldproof.record.observations import Generated, RowFacts
from foldproof.record.record import Record, Target


def probe(table, outcome, kind="binary", groups=None):
    record = Record("check", "", target=Target("y", kind), rows=RowFacts(len(table), groups))
    record.generated, record.determinations = Generated(np.empty(0)), []
    scan(record, table, outcome, np.arange(len(table)))
    return record.missingness


def test_a_test_ordered_for_the_ill_is_informative(clinic, rng):
    table, outcome = clinic()
    skipped = rng.random(600) < np.where(outcome, 0.2, 0.8)
    table["glucose"] = table.glucose.mask(skipped)
    table["weight"] = table.weight.mask(rng.random(600) < 0.3)
    found = probe(table, outcome)
    assert found.informative and found.columns == ("glucose",)
    assert found.score == pytest.approx(roc_auc_score(outcome, ~skipped), abs=0.03)


def test_a_continuous_outcome(clinic):
    table, _ = clinic()
    found = probe(table[["glucose"]].mask(table.age > 70, axis=0), table.age, "continuous")
    assert found.informative and found.columns == ("glucose",)


def test_random_gaps_are_not_informative(rng):
    table = pd.DataFrame(rng.normal(size=(150, 80))).mask(rng.random((150, 80)) < 0.3)
    assert not probe(table, rng.random(150) < 0.3).informative


def test_gaps_that_only_tell_patients_apart_are_not_informative(rng):
    patient = np.repeat(np.arange(30), 20)
    table = pd.DataFrame(rng.normal(size=(600, 30))).mask((rng.random((30, 30)) < 0.3)[patient])
    assert probe(table, patient % 2).informative
    assert not probe(table, patient % 2, groups=patient).informative


def test_a_column_missing_in_one_arm(clinic, rng):
    table, outcome = clinic()
    table["arm"] = rng.choice(["drug", "placebo", "usual"], 600)
    table["dose"] = table.weight.mask(table.arm == "usual")
    table["glucose"] = table.glucose.mask((table.arm == "usual") | (table.age > 85))
    assert probe(table, outcome).by_design == {"dose": "arm=usual"}


def test_gusto(shared):
    table = pd.read_csv(shared / "data/clinical/gusto.csv.gz")
    found = probe(table.drop(columns="day30"), table["day30"])
    assert found.by_design == {"tpa": "tx=SK+tPA"} and not found.informative
