import numpy as np
import shap

from foldproof.explain.permutation import permutation_shap


def test_values_are_those_of_plain_shap_and_the_global_generator_is_untouched():
    def predict(rows):
        return np.column_stack([np.tanh(rows.prod(axis=1)), rows[:, 0] * rows[:, 1]])

    background, X = np.split(np.random.default_rng(0).normal(size=(13, 6)), [10])
    np.random.seed(1)
    found = permutation_shap(predict, background, X, seed=7)
    assert np.random.random() == np.random.RandomState(1).random()
    plain = shap.PermutationExplainer(predict, background, seed=7)(X, silent=True)
    np.testing.assert_allclose(found, plain.values, atol=1e-12)


def test_a_linear_model_is_exact_in_tiny_units_and_past_250_columns():
    background, X = np.split(np.random.default_rng(0).normal(size=(7, 260)) * 1e-10, [5])
    slopes = np.arange(260) * 1e10
    found = permutation_shap(lambda rows: rows @ slopes, background, X, seed=0)
    np.testing.assert_allclose(found[:, :, 0], (X - background.mean(axis=0)) * slopes, atol=1e-8)
