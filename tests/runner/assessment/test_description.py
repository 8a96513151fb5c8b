from dataclasses import replace

import numpy as np
from pytest import approx
from scipy import stats

from foldproof.runner.assessment import describe


def test_numbers_are_summarised_from_eligible_unimputed_values(study):
    cohort, spec = study()
    tables = describe(cohort, spec)
    age, ill = cohort.table.age[10:], cohort.outcome[10:] == 1
    row = tables["descriptive"].query("by == 'outcome' and column == 'age' and group == 'ill'")
    expected = age[ill].describe()
    columns = ["n", "mean", "sd", "min", "q1", "median", "q3", "max"]
    assert list(row[columns].iloc[0]) == approx(list(expected))
    assert row.missing.item() == age[ill].isna().sum()
    tests = tables["descriptive_tests"].set_index("column")
    assert tests.p["age"] == approx(stats.kruskal(age[ill].dropna(), age[~ill].dropna()).pvalue)
    assert dict(tests.test) == {
        "age": "Kruskal-Wallis",
        "site": "chi-square",
        "rare": "chi-square, Monte Carlo",
    }


def test_a_level_absent_from_a_group_counts_zero(study):
    table = describe(*study())["descriptive"].query("column == 'rare' and level == 'yes'")
    counts = dict(zip(table.group, table["count"], strict=True))
    assert counts == {"all": 3, "well": 3, "ill": 0, "development": 2, "later": 1}


def test_missingness_and_case_mix(study):
    tables = describe(*study(report={"describe": ["site"]}))
    assert list(tables["missingness"].missing) == [41, 0, 0, 290]
    assert list(tables["little"][["rows", "columns"]].iloc[0]) == [290, 3]
    mix = tables["descriptive"].query("by == 'sample'")
    assert set(mix.column) == {"site", "y"}
    assert list(mix.query("level == 'ill'")["count"]) == [50, 22]


def test_a_continuous_outcome_has_no_groups_and_no_tests(study):
    tables = describe(*study(outcome={"column": "y", "kind": "continuous"}))
    assert "descriptive_tests" not in tables
    assert set(tables["descriptive"].query("by == 'outcome'").group) == {"all"}


def test_rows_that_are_not_independent_get_no_tests(study):
    cohort, spec = study()
    for size, tested in ((1, True), (3, False)):
        tables = describe(replace(cohort, groups=np.arange(300) // size), spec)
        assert ("descriptive_tests" in tables, "little" in tables) == (tested, tested)
