import pytest

import foldproof
from foldproof.errors import InputError
from foldproof.runner import preflight


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        foldproof.run(path, out=path.parent / "run", **options)
    assert not (path.parent / "run").exists()
    return caught.value


def test_problems_of_the_spec_and_the_data_come_together(write_study):
    error = refusal(
        write_study(
            predictors={"primary": {"columns": ["age", "spb"]}},
            models={"model": {"kind": "random_forest", "grid": {"max_dept": [2, 3]}}},
            metrics={"headline": ["acu"]},
        )
    )
    remedies = {problem.remedy for problem in error.problems}
    assert remedies == {f"did you mean {name!r}?" for name in ("sbp", "max_depth", "auc")}
    assert all(problem.file and problem.line > 1 for problem in error.problems)


def test_missing_values_need_an_imputer(write_study, patients):
    patients.loc[0, "sbp"] = None
    assert "cannot take the missing values in sbp" in str(refusal(write_study()))


def test_a_missing_extra_gives_its_install_command(write_study, monkeypatch):
    monkeypatch.setattr(preflight, "find_spec", lambda name: None)
    path = write_study(preprocessing=[{"kind": "impute", "method": "autoencoder"}])
    assert 'pip install ".[neural]"' in str(refusal(path))


def test_nothing_is_imported_without_leave(write_study, tmp_path):
    (tmp_path / "own_model.py").write_text("open(__file__ + '.ran', 'w').close()\nclass Model: ...")
    path = write_study(models={"model": {"kind": "import", "path": "own_model.Model"}})
    assert "--allow-import own_model" in str(refusal(path, allow_import=["own"]))
    assert not (tmp_path / "own_model.py.ran").exists()
    assert "no `fit`" in str(refusal(path, allow_import=["own_model"]))


def test_a_model_without_probabilities_cannot_be_ranked_by_them(write_study):
    path = write_study(models={"model": {"kind": "svm", "grid": {"C": [1, 2]}}})
    assert "gives no probabilities" in str(refusal(path))


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ({"preprocessing": [{"kind": "scale"}, {"kind": "impute"}]}, "move `impute` above"),
        (
            {
                "data": {"columns": {"bp": {"type": "number", "name_in_file": "sbp"}}},
                "predictors": {"primary": {"columns": ["bp"]}},
                "leakage": {"forbidden": ["sbp"]},
            },
            "called both",
        ),
        (
            {
                "predictors": {
                    "a": {"columns": ["age", "sex"]},
                    "b": {"based_on": "a", "drop": ["sbp"]},
                }
            },
            "no predictor called 'sbp'",
        ),
        ({"threshold": {"method": "youden"}, "tuning": {"folds": 500}}, "too few for 500 folds"),
    ],
)
def test_check_refuses_what_run_could_not_do_right(write_study, sections, cause):
    with pytest.raises(InputError, match=cause):
        foldproof.check(write_study(**sections))


def test_code_edited_after_its_import_is_refused(write_study, tmp_path):
    code = "from sklearn.naive_bayes import GaussianNB\nclass Model(GaussianNB): ...\n"
    (tmp_path / "edited_model.py").write_text(code)
    path = write_study(models={"model": {"kind": "import", "path": "edited_model.Model"}})
    assert foldproof.check(path, allow_import=["edited_model"]).passed
    (tmp_path / "edited_model.py").write_text(code + "Model.changed = True\n")
    with pytest.raises(InputError, match="restart Python"):
        foldproof.check(path, allow_import=["edited_model"])
