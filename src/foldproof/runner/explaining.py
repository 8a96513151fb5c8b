"""Importances, SHAP and repeated LIME for the frozen model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from foldproof.runner.execution.tasks import Task
from foldproof.runner.frames import Frame, take
from foldproof.runner.frozen import Frozen
from foldproof.runner.log import Unobserved
from foldproof.runner.members import Member
from foldproof.runner.seeds import derive_seed
from foldproof.runner.study import Study
from foldproof.spec.reporting import Lime, Shap

ROWS_PER_TASK = 20


class Explanations:
    def __init__(self, study: Study, table: Frame, frozen: Task) -> None:
        explain, cohort = study.spec.explain, study.cohort
        assert explain is not None
        self.explain, self.classes = explain, study.target.classes
        rows = cohort.set_aside[explain.sample] if explain.sample else cohort.development
        columns = next(iter(cohort.predictors.values()))

        def task(function: Callable[..., Any], *args: Any) -> Task:
            return Task(function, (frozen, *args), f"explaining {explain.model}", "explain")

        def chosen(count: int, name: str) -> Frame:
            strata = table.outcomes[rows] if self.classes else np.zeros(len(rows))
            seed = derive_seed(study.spec.seed, name)
            return take(table, rows[balanced_sample(strata, count, seed)], columns)

        self.impurity, self.shap, self.lime = task(impurity_table), [], []
        if explain.shap:
            cases, seed = chosen(explain.shap.rows, "shap"), derive_seed(study.spec.seed, "shap")
            for start in range(0, len(cases.X), ROWS_PER_TASK):
                X = cases.X.iloc[start : start + ROWS_PER_TASK]
                self.shap.append(task(shap_table, X, explain.shap, seed))
        if explain.lime:
            cases = chosen(explain.lime.cases, "lime")
            self.lime.append(task(profile_table, cases.X, cases.y, explain.lime, study.spec.seed))

    @property
    def tasks(self) -> list[Task]:
        return [*self.lime, *self.shap, self.impurity]

    def tables(self, result: Callable[[Task], Any]) -> dict[str, pd.DataFrame]:
        tables, importance = {}, [result(self.impurity)]
        if self.explain.shap:
            values = pd.concat(map(result, self.shap), ignore_index=True)
            by = values.groupby(["class", "predictor"], sort=False)
            tables["shap_values"] = values.assign(rank=by["rank"].rank(pct=True))
            mean = by.value.agg(lambda v: v.abs().mean()).reset_index()
            importance.append(mean.assign(method="shap"))
        if found := [table for table in importance if table is not None]:
            without = self.explain.shap.context_without if self.explain.shap else []
            tables["importance"] = _with_shares(pd.concat(found, ignore_index=True), without)
        if self.lime:
            tables |= _lime_tables(result(self.lime[0]))
        return {name: table.assign(model=self.explain.model) for name, table in tables.items()}


def balanced_sample(strata: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Random positions, as equal among the strata as their sizes allow."""
    order = np.random.default_rng(seed).permutation(len(strata))
    turn = pd.Series(order).groupby(strata[order]).cumcount().to_numpy()
    return np.sort(order[np.argsort(turn, kind="stable")[:count]])


def impurity_table(frozen: Frozen) -> pd.DataFrame | None:
    from foldproof.explain.trees import impurity_importance

    member = frozen.pipelines[0][1]
    if not isinstance(member, Member) or len(member.parts) > 1:
        return None
    values = impurity_importance(member.parts[0].estimator)
    if values is None:
        return None
    handed = _model_input(frozen, frozen.reference.iloc[:1])
    summed = values @ _to_predictors(handed, frozen.columns)
    return pd.DataFrame({"method": "impurity", "class": "", "predictor": frozen.columns}).assign(
        value=summed
    )


def shap_table(frozen: Frozen, X: pd.DataFrame, shap: Shap, seed: int) -> pd.DataFrame:
    """`rank` holds the predictor's value until all rows are together."""
    completed, member = frozen.complete(X), frozen.pipelines[0][1]
    if shap.method == "tree" and isinstance(member, Member):
        from foldproof.explain.trees import tree_shap

        handed, estimator = _model_input(frozen, completed), member.parts[0].estimator
        values = tree_shap(estimator, handed.X)
        values = np.einsum("rco,cp->rpo", values, _to_predictors(handed, frozen.columns))
        names, codes = list(frozen.columns), getattr(estimator, "classes_", [])
    else:
        from foldproof.explain.permutation import permutation_shap

        background = frozen.reference.iloc[: shap.background].to_numpy()
        values = permutation_shap(frozen.outputs, background, completed.to_numpy(), seed)
        names, codes = list(completed.columns), range(frozen.builder.classes)
    # Two classes mirror each other, so the event's values say it all.
    values = values[..., -1:] if values.shape[2] == 2 else values
    classes = frozen.builder.schema.target.classes
    outputs = [classes[code] for code in codes] if values.shape[2] > 1 else [""]
    cells = pd.MultiIndex.from_product(
        [X.index, names, outputs], names=["row", "predictor", "class"]
    )
    shown = np.repeat(completed.reindex(columns=names).to_numpy().ravel(), len(outputs))
    return pd.DataFrame({"value": values.ravel(), "rank": shown}, cells).reset_index()


def profile_table(
    frozen: Frozen, X: pd.DataFrame, outcomes: np.ndarray | None, lime: Lime, seed: int
) -> pd.DataFrame:
    """Each row's repeated explanation: of the event's risk, or else of its predicted class."""
    from foldproof.explain.local import repeated_lime_cases

    cases, schema = frozen.complete(X).to_numpy(), frozen.builder.schema
    values, classes = frozen.outputs(cases), schema.target.classes
    outputs = [1] * len(X) if len(classes) == 2 else values.argmax(axis=1).tolist()
    found = repeated_lime_cases(
        frozen.outputs,
        frozen.reference,
        cases,
        {name: schema.levels[name] for name in frozen.reference if name in schema.levels},
        [derive_seed(seed, "lime", repeat) for repeat in range(lime.seeds)],
        lime.samples,
        lime.terms,
        lime.top,
        outputs,
    )
    tables = (
        case.predictors.assign(
            row=X.index[i],
            observed=classes[outcomes[i]] if classes and outcomes is not None else "",
            predicted=classes[outputs[i]] if classes else f"{values[i, 0]:.4g}",
            probability=values[i, outputs[i]] if classes else np.nan,
            fidelity=case.fidelity,
            jaccard=case.jaccard,
            case_concordance=case.sign_concordance,
        )
        for i, case in enumerate(found)
    )
    return pd.concat(tables, ignore_index=True)


def _model_input(frozen: Frozen, completed: pd.DataFrame) -> Frame:
    member = frozen.pipelines[0][1]
    assert isinstance(member, Member)
    return member.model_input(Unobserved(), member.parts[0], frozen.encoded(completed))


def _to_predictors(handed: Frame, predictors: tuple[str, ...]) -> np.ndarray:
    """Sums a predictor's encoded columns. An interaction is shared equally by its sources."""
    shares = np.zeros((handed.X.shape[1], len(predictors)))
    for row, column in zip(shares, handed.X.columns, strict=True):
        sources = [predictors.index(s) for s in handed.sources_of([column]) if s in predictors]
        row[sources] = 1 / max(len(sources), 1)
    return shares


def _with_shares(table: pd.DataFrame, without: list[str]) -> pd.DataFrame:
    def share(values: pd.Series) -> pd.Series:
        return values / values.groupby([table.method, table["class"]]).transform("sum")

    context = table.value.mask(table.predictor.isin(without))
    return table.assign(
        share=share(table.value), context_share=share(context) if without else np.nan
    )


def _lime_tables(profiles: pd.DataFrame) -> dict[str, pd.DataFrame]:
    by_class = profiles.rename(columns={"observed": "class"})
    stability = (
        by_class.drop_duplicates("row")
        .groupby("class", sort=False)
        .agg(
            cases=("row", "size"),
            jaccard=("jaccard", "mean"),
            sign_concordance=("case_concordance", "mean"),
            fidelity=("fidelity", "mean"),
        )
    )
    predictors = (
        by_class.groupby(["class", "predictor"], sort=False)
        .agg(inclusion=("inclusion", "sum"), sign_concordance=("sign_concordance", "mean"))
        .reset_index()
    )
    predictors["inclusion"] /= predictors["class"].map(stability.cases)
    return {
        "profiles": profiles.drop(columns="case_concordance"),
        "lime_stability": stability.reset_index(),
        "lime_predictors": predictors,
    }
