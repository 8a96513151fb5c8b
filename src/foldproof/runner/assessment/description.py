"""Who took part, and what is missing, from unimputed values."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from foldproof.data.cohort import Cohort
from foldproof.record.tables import SHARED
from foldproof.spec.study import Spec
from foldproof.stats import little

Groups = Mapping[str, np.ndarray]
SUMMARY = ("mean", "sd", "median", "q1", "q3", "min", "max")


def describe(cohort: Cohort, spec: Spec) -> dict[str, pd.DataFrame]:
    """In `descriptive`, `n` counts the rows with a value; in `missingness`, all eligible rows."""
    eligible, classes = cohort.eligible, spec.outcome.classes
    predictors = list(dict.fromkeys(c for columns in cohort.predictors.values() for c in columns))
    described = spec.report.describe
    if described is None:
        described = list(next(iter(cohort.predictors.values())))
    columns = {name: cohort.table[name] for name in described if _measurable(cohort, name)}
    outcome = pd.Series(cohort.outcome)
    if classes:
        outcome = pd.Series(pd.Categorical.from_codes(outcome.fillna(-1).astype(int), classes))
    by_class = {name: eligible[cohort.outcome[eligible] == i] for i, name in enumerate(classes)}

    rows: list[dict[str, Any]] = []
    shown = columns if classes else {spec.outcome.column: outcome} | columns
    for name, values in shown.items():
        rows += _summaries("outcome", name, values, [("all", eligible), *by_class.items()])
    if cohort.set_aside:
        samples = [("development", cohort.development), *cohort.set_aside.items()]
        for name, values in (columns | {spec.outcome.column: outcome}).items():
            rows += _summaries("sample", name, values, samples)
    # These tests count every row as evidence, which a patient's repeated rows are not.
    independent = not cohort.grouped
    tests = [
        (name, *test)
        for name, values in columns.items()
        if classes and independent and (test := _association(values, by_class, spec.seed))
    ]
    missing = [
        (name, int(cohort.table[name].isna().to_numpy()[eligible].sum()), len(eligible))
        for name in predictors
    ]
    gaps = any(row[1] for row in missing)
    mcar = _little(cohort, predictors, spec.seed) if gaps and independent else None
    found: dict[str, list] = {
        "descriptive": rows,
        "descriptive_tests": tests,
        "missingness": missing,
        "little": [mcar] if mcar else [],
    }
    return {name: pd.DataFrame(body, columns=SHARED[name]) for name, body in found.items() if body}


def _measurable(cohort: Cohort, column: str) -> bool:
    return cohort.types[column] not in ("date", "text")


def _numbers(values: pd.Series) -> np.ndarray:
    """A number's values, or a category's codes; NaN where missing."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes)
    return values.to_numpy(dtype=float)


def _present(numbers: np.ndarray, rows: np.ndarray) -> np.ndarray:
    chosen = numbers[rows]
    return chosen[np.isfinite(chosen)]


def _counts(values: pd.Series, present: np.ndarray) -> np.ndarray:
    return np.bincount(present.astype(int), minlength=len(values.cat.categories))


def _summaries(
    by: str, column: str, values: pd.Series, groups: list[tuple[str, np.ndarray]]
) -> Iterator[dict[str, Any]]:
    numbers = _numbers(values)
    for group, rows in groups:
        present = _present(numbers, rows)
        row = {"by": by, "column": column, "level": "", "group": group}
        sizes = {"n": len(present), "missing": len(rows) - len(present)}
        if isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories):
            for level, count in zip(values.cat.categories, _counts(values, present), strict=True):
                yield row | sizes | {"level": str(level), "count": count}
        elif len(present):
            sd = present.std(ddof=1) if len(present) > 1 else np.nan
            quantiles = np.quantile(np.sort(present), [0.5, 0.25, 0.75, 0, 1])
            yield row | sizes | dict(zip(SUMMARY, [present.mean(), sd, *quantiles], strict=True))
        else:
            yield row | sizes


def _association(values: pd.Series, classes: Groups, seed: int) -> tuple | None:
    # SciPy's statistics take half a second to import, which `evaluate` need not pay.
    from foldproof.stats.associations import chi_square, kruskal_wallis

    numbers = _numbers(values)
    samples = [_present(numbers, rows) for rows in classes.values()]
    if isinstance(values.dtype, pd.CategoricalDtype):
        return chi_square(np.array([_counts(values, sample) for sample in samples]), seed)
    return kruskal_wallis(samples)


def _little(cohort: Cohort, predictors: list[str], seed: int) -> little.Little | None:
    usable = [name for name in predictors if _measurable(cohort, name)]
    if not usable:
        return None
    rows = cohort.eligible[little.sample_positions(len(cohort.eligible), little.MOST_ROWS, seed)]
    columns = [usable[i] for i in little.sample_positions(len(usable), little.MOST_COLUMNS, seed)]
    values = [_numbers(cohort.table[name].iloc[rows]) for name in columns]
    return little.little_test(np.column_stack(values))
