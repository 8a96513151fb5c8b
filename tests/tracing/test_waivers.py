"""A waived leak must not turn a later one into a pass."""

import pytest

from foldproof.spec.loading import load_protocol

CAPPED = "X = X.clip(upper=X.quantile(0.9), axis=1)\nX = X / X.std()"
SCREENED = "X = X[X.corrwith(df.event).abs().nlargest(3).index]"
ENCODED = 'X["rate"] = df.district.map(df.groupby("district").event.mean())'
OWN_SCALER = "s = StandardScaler().fit(a)\na, b = s.transform(a), s.transform(b)"


@pytest.fixture
def waiving(traced, folder):
    def run(rule, before, after="pass"):
        (folder / "spec.yaml").write_text(
            "title: A study\ndata: {file: cohort.csv}\n"
            "outcome: {column: event, kind: binary, classes: ['0', '1']}\n"
            "predictors: {main: {columns: [age, weight, height, sbp]}}\n"
            "splits: {cv: {kind: folds}}\nmodels: {lr: {kind: regression}}\n"
            f"waivers: [{{rule: {rule}, scope: all, reason: As published.}}]\n"
        )
        lines = (
            "from sklearn.preprocessing import StandardScaler, scale",
            'df = pd.read_csv("cohort.csv")',
            'X = df[["age", "weight", "height", "sbp"]].copy()',
            before,
            "a, b, ya, yb = train_test_split(X, df.event, random_state=0)",
            after,
            "print(LogisticRegression(max_iter=500).fit(a, ya).score(b, yb))",
        )
        audit = traced("\n".join(lines), protocol=load_protocol("spec.yaml")).audit
        assert rule in {finding.rule for finding in audit.findings if finding.waived}
        return {result.rule: result.status for result in audit.rules}

    return run


def test_a_refit_behind_a_waived_leak_is_unverified(waiving):
    found = waiving("preprocessing-not-nested", CAPPED, "a, b = scale(a), scale(b)")
    assert found["preprocessing-refitted"] == "unverified"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "before", "hidden"),
    [
        (
            "preprocessing-not-nested",
            f"{CAPPED}\nX = X[df[['age', 'height', 'sbp']].var().nlargest(2).index]",
            "selection-not-nested",
        ),
        ("outcome-in-predictors", f"{ENCODED}\nX = X - X.mean()", "preprocessing-not-nested"),
        ("selection-not-nested", f'{SCREENED}\nX["e"] = df.event', "outcome-in-predictors"),
    ],
)
def test_other_leaks_behind_a_waived_one_are_unverified(waiving, rule, before, hidden):
    assert waiving(rule, before)[hidden] == "unverified"


@pytest.mark.parametrize(
    ("rule", "before"),
    [
        ("preprocessing-not-nested", CAPPED),
        pytest.param("selection-not-nested", SCREENED, marks=pytest.mark.slow),
        pytest.param("outcome-in-predictors", ENCODED, marks=pytest.mark.slow),
    ],
)
def test_a_waived_leak_alone_leaves_no_doubt(waiving, rule, before):
    assert "unverified" not in waiving(rule, before, OWN_SCALER).values()
