import pytest

from foldproof.tracing import runs
from foldproof.tracing.deadline import Deadline
from foldproof.tracing.links import Links

POOLED = """
    from joblib import Parallel, delayed
    from sklearn.metrics import accuracy_score, roc_curve
    from sklearn.model_selection import KFold
    df = pd.read_csv("cohort.csv")
    X, y = df[["age", "sbp"]].to_numpy(), df.event.to_numpy()
    def label(train, test):
        model = LogisticRegression().fit(X[train], y[train])
        fpr, tpr, cuts = roc_curve(y[{side}], model.predict_proba(X[{side}])[:, 1])
        return model.predict_proba(X[test])[:, 1] > cuts[np.argmax(tpr - fpr)]
    folds, pooled = list(KFold(3).split(X)), np.zeros(len(y), bool)
    for (_, test), labels in zip(folds, Parallel()(delayed(label)(*fold) for fold in folds)):
        pooled[test] = labels
    draws, found = np.random.default_rng(0), []
    for _ in range({resamples}):
        rows = draws.integers(len(y), size=len(y))
        found.append(accuracy_score(y[rows], pooled[rows]))
    print(np.percentile(found, [2.5, 97.5]))
"""


@pytest.mark.parametrize(("side", "rules"), [("train", set()), ("test", {"tuning-on-evaluation"})])
def test_each_pooled_fold_answers_for_its_own_threshold(traced, side, rules):
    result = traced(POOLED.format(side=side, resamples=60))
    assert {rule for rule, _ in result.errors} == rules
    assert not result.doubts


def test_an_analysis_that_runs_out_of_time_is_unverified(traced, monkeypatch, clean_ending):
    limits = iter([60, 0])
    monkeypatch.setattr(runs, "Deadline", lambda _: Deadline(next(limits)))
    result = traced('df = pd.read_csv("cohort.csv")\n' + clean_ending)
    assert result.audit.exit_code == 3
    assert "the analysis was stopped" in result.doubts


@pytest.mark.parametrize(("rows", "rules"), [("train", set()), ("df", {"tuning-on-evaluation"})])
def test_a_search_in_a_pool_hands_on_only_its_choice(traced, rows, rules):
    result = traced(f"""
        from joblib import Parallel, delayed
        from sklearn.metrics import roc_auc_score
        df = pd.read_csv("cohort.csv")
        train, test = train_test_split(df, random_state=0)
        def risks(C, a, b):
            model = LogisticRegression(C=C).fit(a[["age", "sbp"]], a.event)
            return model.predict_proba(b[["age", "sbp"]])[:, 1]
        a, b = train_test_split({rows}, random_state=1)
        grid, found, jobs = [0.01, 0.1, 1], dict(), []
        for C, risk in zip(grid, Parallel()(delayed(risks)(C, a, b) for C in grid)):
            found[C] = roc_auc_score(b.event, risk)
        (final,) = Parallel()([delayed(risks)(max(found, key=found.get), train, test)])
        jobs += [(test.event, final)]
        print(roc_auc_score(*jobs[0]))
    """)
    assert {rule for rule, _ in result.errors} == rules


def test_the_best_of_several_seeds_is_a_choice(traced):
    result = traced("""
        from sklearn.tree import ExtraTreeClassifier
        train, test = train_test_split(pd.read_csv("cohort.csv"), random_state=0)
        found = []
        for seed in range(3):
            model = ExtraTreeClassifier(random_state=seed).fit(train[["age", "sbp"]], train.event)
            found.append(model.score(test[["age", "sbp"]], test.event))
        print(found, max(found))
    """)
    assert [rule for rule, _ in result.errors] == ["tuning-on-evaluation"]


@pytest.mark.parametrize("step", ["best = max(best, found)", "if found > best: best = found"])
def test_a_best_so_far_keeps_only_its_last_rounds_in_mind(traced, monkeypatch, step):
    sizes, gather = [], Links._gather

    def measured(*args):
        sizes.append(len(links := gather(*args)))
        return links

    monkeypatch.setattr(Links, "_gather", measured)
    result = traced(f"""
        train, test = train_test_split(pd.read_csv("cohort.csv"), random_state=0)
        best = 0
        for n in range(1, 21):
            model = LogisticRegression(C=n).fit(train[["age"]], train.event)
            found = n + model.score(test[["age"]], test.event)
            {step}
        print(best)
    """)
    assert [rule for rule, _ in result.errors] == ["tuning-on-evaluation"]
    assert max(sizes) < 10
