import numpy as np

from foldproof.runner.assessment import sizes


def test_each_sample_gets_its_minimum(study):
    found = sizes(*study())
    assert [(s.purpose, s.sample, s.rows, s.events) for s in found] == [
        ("development", "holdout", 160, 40),
        ("validation", "holdout", 40, 10),
        ("development", "later", 200, 50),
        ("validation", "later", 90, 22),
    ]
    assert all("by convention" in size.method and size.needed > size.rows for size in found)


def test_parameters_are_counted_after_encoding_and_splines(study):
    assert sizes(*study())[0].parameters == 5
    steps = [
        {"kind": "spline", "columns": ["age"], "knots": 5},
        {"kind": "interact", "pairs": [["site", "rare"]]},
    ]
    models = {
        "plain": {"kind": "regression"},
        "rich": {"kind": "regression", "preprocessing": steps},
    }
    assert sizes(*study(models=models))[0].parameters == 5 + 3 + 2


def test_a_stated_expectation_replaces_the_convention(study):
    usual, hopeful = sizes(*study())[0], sizes(*study(sample_size={"auc": 0.9}))[0]
    assert hopeful.needed < usual.needed and "AUC of 0.9" in hopeful.method
    impossible = sizes(*study(sample_size={"r2": 0.8}))[0]
    assert impossible.needed is None and "out of reach" in impossible.method


def test_generated_rows_do_not_count(study):
    cohort, spec = study()
    cohort.synthetic = np.arange(300) < 110
    assert sizes(cohort, spec)[2].rows == 100


def test_a_continuous_outcome(study):
    cohort, spec = study(outcome={"column": "y", "kind": "continuous"}, sample_size={"r2": 0.5})
    cohort.outcome = np.linspace(-1, 1, 300)
    assert [size.needed for size in sizes(cohort, spec)[:2]] == [239, 769]
