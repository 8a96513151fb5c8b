"""Which rows a study uses, and their outcomes."""

import operator

import numpy as np
import pandas as pd

from foldproof.data.columns import as_numbers
from foldproof.data.labels import among, factorize, match, spread
from foldproof.errors import InputError, suggest
from foldproof.spec.study import Protocol

BOUNDS = {
    "at_least": operator.ge,
    "above": operator.gt,
    "at_most": operator.le,
    "below": operator.lt,
}
UNDECLARED = -1


def numbers_in(protocol: Protocol, key: str, table: pd.DataFrame, name: str) -> np.ndarray:
    if (values := as_numbers(table[name])) is None:
        message = f"{key} needs numbers, and column {name!r} holds none"
        raise InputError(protocol.problem(key, message, "name a column of numbers, or list levels"))
    return values


def outcome_values(protocol: Protocol, table: pd.DataFrame) -> np.ndarray:
    """Class codes or values; NaN where there is none, and UNDECLARED for an unlisted class."""
    outcome = protocol.spec.outcome
    if outcome.kind != "continuous" and not outcome.bands:
        codes, labels = factorize(table[outcome.column])
        return spread(codes, match(labels, outcome.classes), np.nan)
    values = numbers_in(protocol, "outcome.column", table, outcome.column)
    if not outcome.bands:
        return values
    past = [values > b.end if b.below is None else values >= b.end for b in outcome.bands]
    return np.where(np.isnan(values), np.nan, np.sum(past, axis=0))


def meets(protocol: Protocol, index: int, table: pd.DataFrame, predictors: set[str]) -> np.ndarray:
    """Which rows meet one eligibility criterion."""
    criterion, key = protocol.spec.eligibility[index], f"eligibility.{index}"
    if criterion.column is None:
        return table[list(predictors)].notna().all(axis=1).to_numpy()
    values = table[criterion.column]
    kept = values.notna().to_numpy().copy()
    for field, compare in BOUNDS.items():
        if (bound := getattr(criterion, field)) is not None:
            kept &= compare(numbers_in(protocol, f"{key}.{field}", table, criterion.column), bound)
    for field, wanted in (("one_of", criterion.one_of), ("none_of", criterion.none_of)):
        if wanted is not None:
            _refuse_unknown_levels(protocol, f"{key}.{field}", values, wanted)
            kept &= among(values, wanted) == (field == "one_of")
    return kept


def _refuse_unknown_levels(
    protocol: Protocol, key: str, values: pd.Series, wanted: list[str]
) -> None:
    """A misspelt level would keep or drop the wrong rows without a sign."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = values.cat.categories.tolist()
        for label, at in zip(wanted, match(wanted, levels), strict=True):
            if at < 0:
                message = f"{key}: column {values.name!r} has no level {label!r}"
                remedy = f"{suggest(label, levels)} Or list it in the column's `levels`"
                raise InputError(protocol.problem(key, message, remedy))


def synthetic_rows(protocol: Protocol, table: pd.DataFrame, own_rows: int) -> np.ndarray | None:
    synthetic = protocol.spec.data.synthetic
    if synthetic is None:
        return None
    if synthetic.rows:
        first, last = synthetic.rows
        if last > own_rows:
            message = f"data.synthetic.rows ends at row {last:,}, and the data has {own_rows:,}"
            remedy = "correct the rows, or check that this is the study's data file"
            raise InputError(protocol.problem("data.synthetic.rows", message, remedy))
        return np.isin(np.arange(len(table)), np.arange(first - 1, last))
    flag = table[synthetic.column]
    generated = among(flag, ["1", "true", "yes", "y"])
    if not (generated | among(flag, ["0", "false", "no", "n"]) | flag.isna()).all():
        message = f"column {synthetic.column!r} does not say plainly which rows are generated"
        remedy = "use 1, true or yes for generated rows, and 0, false or no for real ones"
        raise InputError(protocol.problem("data.synthetic.column", message, remedy))
    return generated


def participant_flow(tests: list[tuple[str, np.ndarray]]) -> tuple[np.ndarray, pd.DataFrame]:
    """The rows that pass every test, and how many each test excluded in its turn."""
    kept = np.ones(len(tests[0][1]), dtype=bool)
    steps = [("Rows in the data", 0, len(kept))]
    for reason, passed in tests:
        excluded = int((kept & ~passed).sum())
        kept &= passed
        steps.append((reason, excluded, int(kept.sum())))
    return kept, pd.DataFrame(steps, columns=["reason", "excluded", "remaining"])
