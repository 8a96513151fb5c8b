"""Small studies, really run, for the report's tests to read."""

import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml

import foldproof
from foldproof.report.checklists import tripod
from foldproof.report.paper import paper
from foldproof.report.view import View

MARKUP = "<script>alert(1)</script>"
FORMULA = "=SUM(A1:A9)"
MATHS = r"_cost $\frac{$ & 体重"
CLASSES = ["<b>low</b>", "@mid", "high $x^$"]


def run_study(folder, table, **spec):
    table.to_csv(folder / "data.csv", index=False)
    spec["data"] = {"file": "data.csv", **spec.get("data", {})}
    spec["metrics"] = {"resamples": 20, **spec.get("metrics", {})}
    spec["leakage"] = {"examples": 1}
    (folder / "study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    result = foldproof.run(folder / "study.yaml", out=folder / "out", jobs=1)
    result.assert_passed()
    return result


@pytest.fixture(scope="session")
def hostile():
    return {"markup": MARKUP, "formula": FORMULA, "maths": MATHS, "classes": CLASSES}


@pytest.fixture(scope="session")
def ordinal_run(tmp_path_factory):
    """Three classes, a tuned forest, an ablation and explanations, all with hostile names."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(240, 3)), columns=[MARKUP, FORMULA, MATHS])
    table["sex"] = rng.choice(["+f", "m"], len(table))
    latent = table[MARKUP] + rng.logistic(size=len(table))
    table["grade"] = pd.cut(latent, [-np.inf, -0.7, 0.9, np.inf], labels=CLASSES)
    table.loc[:19, FORMULA] = np.nan
    table.loc[30, MATHS] = 987654.321
    return run_study(
        tmp_path_factory.mktemp("ordinal"),
        table,
        title=f"Grades {MARKUP} \x0b",
        objective="Develop a model.",
        data={"source": "A survey", "dates": "2020", "obtain": "Ask the survey"},
        outcome={"column": "grade", "kind": "ordinal", "classes": CLASSES},
        predictors={
            "primary": {"columns": [MARKUP, FORMULA, MATHS, "sex"]},
            "fewer": {"based_on": "primary", "drop": [MARKUP], "settings_from": "primary"},
        },
        splits={"holdout": {"kind": "holdout", "share": 0.4}},
        preprocessing=[{"kind": "impute"}],
        models={
            "odds": {"kind": "regression", "label": FORMULA},
            "forest": {
                "kind": "expectile_forest",
                "settings": {"n_estimators": 5},
                "grid": {"tau": [0.1, 0.3, 0.5, 0.7, 0.9]},
            },
        },
        tuning={"folds": 2, "rank_by": ["macro_f1"]},
        metrics={"subgroups": ["sex"]},
        explain={
            "model": "forest",
            "shap": {"method": "tree", "rows": 20, "context_without": [MARKUP]},
            "lime": {"cases": 3, "seeds": 2, "samples": 100, "terms": 3, "top": 2},
        },
        report={"answers": {"17": f"Approved {MARKUP}\n{{{{ 7 * 7 }}}}", "18a": FORMULA}},
    )


@pytest.fixture(scope="session")
def binary_run(tmp_path_factory):
    """Centres, the bootstrap, thresholds and a spline; a few rows are set apart in several ways."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"age": rng.normal(60, 9, 303), "dose": rng.normal(size=303)})
    table["site"] = rng.choice(list("abcd"), len(table))
    table["smoker"] = ["yes"] * 3 + list(rng.choice(["no", "once"], 300))
    table["died"] = (table["dose"] + rng.logistic(size=len(table)) > 0.5).astype(int)
    table.loc[[10, 11], "age"] = 5
    return run_study(
        tmp_path_factory.mktemp("binary"),
        table,
        title="Death",
        eligibility=[{"reason": "Children", "column": "age", "at_least": 18}],
        outcome={"column": "died", "kind": "binary", "classes": [0, 1]},
        predictors={"primary": {"columns": ["age", "dose"]}},
        splits={
            "boot": {"kind": "bootstrap", "resamples": 20},
            "sites": {"kind": "centres", "column": "site"},
        },
        preprocessing=[{"kind": "spline", "columns": ["age"], "knots": 3}],
        models={"logistic": {"kind": "regression"}},
        metrics={"thresholds": [0.2], "subgroups": ["smoker"]},
        report={"describe": ["age", "dose", "smoker"]},
    )


@pytest.fixture
def with_report():
    """A copy of a record whose spec has other `report` keys."""

    def change(record, **keys):
        spec = record.protocol.spec
        spec = spec.model_copy(update={"report": spec.report.model_copy(update=keys)})
        changed = copy.copy(record)
        changed.protocol = replace(record.protocol, spec=spec)
        return changed

    return change


@pytest.fixture
def document_of():
    def build(record, audit, claims=None):
        view = View(record)
        return paper(view, audit, tripod.entries(view), claims)

    return build


@pytest.fixture(scope="session")
def grouped_run(tmp_path_factory):
    """Three rows a patient, two imputations, and a forest beside regressions in the bootstrap."""
    rng = np.random.default_rng(2)
    table = pd.DataFrame({"patient": np.arange(120) // 3, "dose": rng.normal(size=120)})
    table["sex"] = rng.choice(["f", "m"], 40).repeat(3)
    table["died"] = (2 * table["dose"] + rng.logistic(size=120) > 0).astype(int)
    table.loc[::3, "dose"] = np.nan
    return run_study(
        tmp_path_factory.mktemp("grouped"),
        table,
        title="Visits",
        data={"group": "patient"},
        outcome={"column": "died", "kind": "binary", "classes": [0, 1]},
        predictors={"primary": {"columns": ["dose", "sex"]}},
        splits={"boot": {"kind": "bootstrap", "resamples": 20}},
        preprocessing=[{"kind": "impute", "method": "chained", "imputations": 2}],
        models={
            "logistic": {"kind": "regression"},
            "ridge": {"kind": "penalised"},
            "forest": {"kind": "random_forest", "settings": {"n_estimators": 3}},
        },
    )
