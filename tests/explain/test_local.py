from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from lime.lime_tabular import LimeTabularExplainer
from scipy.special import softmax

from foldproof.explain.local import repeated_lime_cases

LEVELS = {"x0": ["low", "mid", "high"]}


@pytest.fixture
def reference():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(200, 12))).add_prefix("x")
    return frame.assign(x0=random.integers(0, 3, 200).astype(float))


def predict(rows):
    return softmax(rows[:, :3] + 0.1 * rows[:, 3:6], axis=1)


def test_shared_draws_give_what_lime_gives_case_by_case(reference):
    cases, seeds, outputs = reference.to_numpy()[:2], [3, 4, 5], [2, 0]
    found = repeated_lime_cases(predict, reference, cases, LEVELS, seeds, 300, 8, 6, outputs)
    for case, output, summary in zip(cases, outputs, found, strict=True):
        plain = [
            LimeTabularExplainer(
                reference.to_numpy(),
                feature_names=list(reference),
                categorical_features=[0],
                categorical_names={0: LEVELS["x0"]},
                random_state=seed,
            ).explain_instance(case, predict, labels=[output], num_features=8, num_samples=300)
            for seed in seeds
        ]
        weights = pd.DataFrame([dict(each.as_list(output)) for each in plain])
        tops = [{term for term, _ in each.as_list(output)[:6]} for each in plain]
        overlaps = [len(a & b) / len(a | b) for a, b in combinations(tops, 2)]
        assert summary.jaccard == pytest.approx(np.mean(overlaps))
        assert summary.fidelity == pytest.approx(np.mean([each.score for each in plain]))
        assert set(summary.predictors["term"]) == set.union(*tops)
        for row in summary.predictors.itertuples():
            signs = np.sign(weights[row.term][[row.term in top for top in tops]])
            assert row.weight == pytest.approx(weights[row.term].mean())
            assert row.inclusion == pytest.approx(len(signs) / 3)
            assert row.sign_concordance == pytest.approx(signs.value_counts().max() / len(signs))


def test_perturbed_values_stay_within_a_column_whose_lowest_quartile_is_one_value(reference):
    reference["x1"] = np.maximum(reference["x1"], 0) + 50
    lowest = []

    def watch(rows):
        lowest.append(rows[:, 1].min())
        return rows[:, 1]

    repeated_lime_cases(watch, reference, reference[:1], LEVELS, [0], 200, 5, 3, None)
    assert min(lowest) >= 50


def test_being_missing_is_explained_as_a_term(reference):
    reference.loc[::3, "x4"] = np.nan
    reference["x5"] = np.nan
    [case] = repeated_lime_cases(
        lambda rows: np.isnan(rows[:, 4]), reference, reference[:1], LEVELS, [0, 1], 300, 5, 1, None
    )
    assert case.predictors["term"].tolist() == ["x4 is missing"]
    assert case.jaccard == 1
    assert case.fidelity > 0.99


def test_a_level_that_training_never_saw(reference):
    cases = reference[:1].assign(x0=3.0)
    [case] = repeated_lime_cases(predict, reference, cases, LEVELS, [0], 100, 12, 12, [0])
    assert "x0=(a new level)" in set(case.predictors["term"])
