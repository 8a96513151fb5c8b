import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx
from scipy.special import logit, softmax
from sklearn import metrics as sk

import foldproof
from foldproof.cli import main
from foldproof.errors import InputError


@pytest.fixture
def rows():
    generator = np.random.default_rng(0)
    risk = generator.uniform(0.02, 0.9, 200).round(3)
    return pd.DataFrame(
        {
            "y": (generator.random(200) < risk).astype(int),
            "risk": risk,
            "old": (risk + generator.random(200)) / 2,
            "sex": generator.choice(["f", "m"], 200),
            "site": np.arange(200) % 4,
        }
    )


@pytest.fixture
def stages():
    generator = np.random.default_rng(0)
    logits = generator.normal(size=(150, 3))
    codes = (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
    table = pd.DataFrame(softmax(logits, axis=1).round(3), columns=["p_low", "p_mid", "p_high"])
    return table.assign(y=np.array(["low", "mid", "high"])[codes], code=codes)


def evaluate(table, risk="risk", outcome="y", **options):
    return foldproof.evaluate(table, outcome, risk, resamples=20, **options)


def estimates(result):
    metrics = result.metrics
    overall = metrics[(metrics.subset == "all") & (metrics["class"] == "")]
    return dict(zip(overall.metric, overall.estimate, strict=True))


def test_the_command_writes_a_report_that_disclaims_leakage_checks(rows, tmp_path):
    file, out = tmp_path / "predictions.csv", tmp_path / "out"
    rows.to_csv(file, index=False, sep=";", decimal=",")
    arguments = [
        "evaluate",
        "--outcome",
        "Y",
        "--risk",
        "risk",
        "old",
        str(file),
        "--out",
        str(out),
    ]
    arguments += ["--subgroup", "sex", "--centre", "site", "--threshold", "0.1", "0.3"]
    done = CliRunner().invoke(main, [*arguments, "--resamples", "20"])
    assert done.exit_code == 0, done.output
    assert f"{sk.roc_auc_score(rows.y, rows.risk):.3f}" in done.stdout and "DeLong" in done.stdout
    metrics = pd.read_csv(out / "metrics.csv")
    assert set(metrics.model) == {"risk", "old"}
    assert set(metrics.subset) == {"all", "sex=f", "sex=m"}
    assert {"ppv@0.1", "ppv@0.3"} <= set(metrics.metric)
    rules = json.loads((out / "audit.json").read_text())["rules"]
    assert {r["rule"] for r in rules if r["status"] != "not-applicable"} == {"sample-size"}
    assert "Leakage was not assessed" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda t: t.assign(y=t.y == 1), {}),
        (lambda t: t.assign(y=t.y.map({0: "No", 1: " yes"})), {}),
        (lambda t: t.assign(y=t.y.map({0: "well", 1: "ill"})), {"positive": "Ill"}),
        (lambda t: t.assign(y=t.y.map({0: "well", 1: "ill"})), {"classes": ["well", "ill"]}),
        (lambda t: t.assign(y=2 - t.y), {"positive": 1}),
        (lambda t: t.assign(y=t.y.astype("Int64")).set_index(t.site), {}),
        (lambda t: t.assign(risk=t.risk * 100), {"scale": "percent"}),
        (lambda t: t.assign(risk=t.risk.map("{:.1%}".format)), {}),
        (lambda t: t.assign(risk=logit(t.risk)), {"scale": "logit"}),
        (lambda t: t.assign(p0=1 - t.risk, p1=t.risk), {"risk": ["p0", "p1"]}),
    ],
)
def test_other_codings_give_the_same_figures(rows, change, options):
    found = evaluate(change(rows), **options)
    assert found.metrics.model.nunique() == 1
    assert estimates(found) == approx(estimates(evaluate(rows)))


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda t: t.assign(y=t.y + 1), {}, "either could be the event"),
        (lambda t: t, {"positive": "dead"}, "not 'dead'"),
        (lambda t: t.assign(y=t.y.mask(t.index < 5, 9)), {}, "--missing"),
        (lambda t: t.assign(y=t.y.mask(t.index < 5, 9)), {"positive": 1}, "3 classes"),
        (lambda t: t.assign(y=0), {}, "one value"),
        (lambda t: t.assign(risk=t.risk * 100), {}, "--scale percent"),
        (lambda t: t.assign(risk=t.risk.mask(t.index == 7, -0.2)), {}, "outside 0 to 1"),
        (lambda t: t.assign(risk=np.inf), {}, "infinity"),
        (lambda t: t.assign(risk=np.nan), {}, "no rows are left"),
        (lambda t: t, {"risk": "sex"}, "not a number"),
        (lambda t: t, {"risk": ["riks", "odl"]}, "(?s)did you mean 'risk'.*'old'"),
        (lambda t: t, {"risk": "y"}, "both the outcome"),
        (lambda t: t, {"threshold": 10}, "10% as 0.1"),
        (lambda t: t, {"subgroup": "old"}, "at most 50"),
        (lambda t: t, {"read": {"decimals": ","}}, "decimals"),
    ],
)
def test_doubtful_input_is_refused_with_its_cause(rows, change, options, words, tmp_path):
    with pytest.raises(InputError, match=words):
        evaluate(change(rows), out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_rows_with_a_missing_value_leave_every_model_and_are_counted(rows):
    holed = rows.assign(y=rows.y.mask(rows.index < 3), old=rows.old.mask(rows.index < 10))
    result = evaluate(holed, ["old", "risk"])
    assert estimates(result) == approx(estimates(evaluate(rows[10:])))
    assert list(result.record.tables["flow"].excluded) == [0, 3, 7]
    assert "no outcome: 3 rows" in str(result)


def test_risks_of_the_other_class_are_pointed_out(rows):
    assert "backwards" in str(evaluate(rows.assign(risk=1 - rows.risk)))


def test_a_score_is_only_ranked(rows):
    result = evaluate(rows.assign(risk=rows.risk * 70 - 3), scale="score")
    expected = estimates(evaluate(rows))
    assert estimates(result) == approx({name: expected[name] for name in ("auc", "ap")})
    assert set(result.record.tables["curves"].curve) == {"roc", "precision_recall"}


def test_predicted_classes_get_label_metrics(rows):
    found = estimates(evaluate(rows.assign(risk=rows.risk > 0.5)))
    assert found["accuracy"] == approx((rows.y == (rows.risk > 0.5)).mean()) and "auc" not in found


def test_groups_widen_the_intervals_of_repeated_rows(rows):
    visits = pd.concat([rows.assign(patient=rows.index)] * 6)
    grouped, naive = (
        evaluate(visits, group=group).metrics.eval("high - low")[0] for group in ("patient", None)
    )
    assert grouped > 1.5 * naive


def test_probabilities_are_matched_to_classes_by_name_or_by_stated_order(stages):
    columns = ["p_low", "p_mid", "p_high"]
    expected = np.mean([sk.roc_auc_score(stages.y == c[2:], stages[c]) for c in columns])
    assert estimates(evaluate(stages, columns[::-1]))["macro_auc"] == approx(expected)
    ordered = estimates(evaluate(stages, columns, "code", classes=[0, 1, 2], kind="ordinal"))
    assert ordered["macro_auc"] == approx(expected) and "ordinal_mae" in ordered
    with pytest.raises(InputError, match="cannot be matched"):
        evaluate(stages, columns, "code")
    with pytest.raises(InputError, match="no order"):
        evaluate(stages, columns, kind="ordinal")
    with pytest.raises(InputError, match="do not sum to 1"):
        evaluate(stages.assign(p_low=stages.p_low / 2), columns)


def test_several_multiclass_models(stages):
    flat = stages.assign(flat_low=0.4, flat_mid=0.3, flat_high=0.3, guess="mid")
    result = evaluate(flat, [c for c in flat if c not in ("y", "code")])
    assert list(result.metrics.model.unique()) == ["p", "flat", "guess"]


def test_a_continuous_outcome(rows):
    found = estimates(evaluate(rows, outcome="old"))
    assert found["r2"] == approx(sk.r2_score(rows.old, rows.risk))
