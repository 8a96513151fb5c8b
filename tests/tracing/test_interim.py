"""A hold-out whose figure is shown, and whose rows a later model is then trained on."""

import pytest

STUDY = """
    from sklearn.naive_bayes import GaussianNB
    from sklearn.model_selection import cross_val_score
    df = pd.read_csv("cohort.csv")
    development, later = df[df.admitted < "2022"], df[df.admitted >= "2022"]
    train, holdout = train_test_split(development, random_state=0)
    centre = {learned_from}.age.mean()
    def score(model, a, b):
        return model.fit(a[["age"]] - centre, a.event).score(b[["age"]] - centre, b.event)
    {earlier}
    print(score(LogisticRegression(), development, later))
"""
SHOWN = "print(score(LogisticRegression(), train, holdout))"


def findings(result):
    return [(f.rule, f.severity, f.location.line) for f in result.audit.findings]


@pytest.mark.parametrize(
    ("learned_from", "severity"), [("development", "warning"), ("df", "error")]
)
def test_a_leak_that_is_confined_to_it_is_a_warning(traced, learned_from, severity):
    result = traced(STUDY.format(learned_from=learned_from, earlier=SHOWN), time="admitted")
    assert findings(result) == [("preprocessing-not-nested", severity, 10)]
    assert result.audit.exit_code == (severity == "error")


@pytest.mark.parametrize(
    ("learned_from", "earlier"),
    [
        ("train", SHOWN),
        ("development", "score(LogisticRegression(), train, holdout)"),
        ("development", f"{SHOWN}; print(score(GaussianNB(), train, holdout))"),
        (
            "development",
            "print(cross_val_score(LogisticRegression(), train[['age']] - centre, train.event))",
        ),
    ],
    ids=["honest", "not-shown", "a-model-is-dropped", "folds"],
)
def test_validation_rows_raise_no_alarm(traced, learned_from, earlier):
    result = traced(STUDY.format(learned_from=learned_from, earlier=earlier))
    assert (findings(result), result.doubts) == ([], "")
