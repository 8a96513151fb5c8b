import pytest


@pytest.mark.parametrize(("rows", "doubted"), [("df", True), ("train", False)])
def test_a_blend_inside_a_metric_is_doubted_only_with_held_out_outcomes(traced, rows, doubted):
    result = traced(f"""
        df = pd.read_csv("cohort.csv")
        train, test = train_test_split(df, random_state=0)
        model = LogisticRegression().fit(train[["age"]], train.event)
        rates = test.site.map({rows}.groupby("site").event.mean())
        blend = 0.7 * model.predict_proba(test[["age"]])[:, 1] + 0.3 * rates
        print(-(test.event * np.log(blend) + (1 - test.event) * np.log(1 - blend)).mean())
    """)
    assert result.audit.exit_code == (3 if doubted else 0)
    assert ("score them with sklearn.metrics" in result.doubts) == doubted
