"""Columns made from other columns."""

import re
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pandas as pd

from foldproof.data.columns import as_numbers
from foldproof.data.growth import weight_for_height
from foldproof.data.labels import among, factorize
from foldproof.errors import InputError, suggest
from foldproof.spec.data import Extract, WhoScore
from foldproof.spec.study import Protocol
from foldproof.text import counted, listed


def lineage(protocol: Protocol) -> dict[str, tuple[str, ...]]:
    """Every column that each derived one comes from, in an order in which they can be made."""
    derived = protocol.spec.data.derived
    try:
        order = list(TopologicalSorter({n: d.sources for n, d in derived.items()}).static_order())
    except CycleError as error:
        circle = error.args[1]
        message = f"derived columns are made from each other: {' -> '.join(circle)}"
        remedy = "give a derived column a new name, and make it from columns of the file"
        raise InputError(protocol.problem(f"data.derived.{circle[0]}", message, remedy)) from None
    found: dict[str, tuple[str, ...]] = {}
    for name in filter(derived.__contains__, order):
        sources = (x for source in derived[name].sources for x in (source, *found.get(source, ())))
        found[name] = tuple(dict.fromkeys(sources))
    return found


def derive(
    protocol: Protocol, name: str, columns: dict[str, pd.Series], notes: list[str]
) -> pd.Series:
    recipe = protocol.spec.data.derived[name]
    key = f"data.derived.{name}"

    def number(source: str) -> np.ndarray:
        if (values := as_numbers(columns[source])) is None:
            message = f"{key}: column {source!r} does not hold numbers"
            raise InputError(protocol.problem(key, message, "name a column of numbers"))
        return values

    if recipe.kind == "extract":
        return _extract(protocol, name, recipe, columns[recipe.of], notes)
    if recipe.kind == "who_weight_for_height":
        weight, length, age = map(number, recipe.sources[:3])
        male = _is(protocol, f"{key}.male", columns[recipe.sex], recipe.male)
        lying = _lying(protocol, key, recipe, columns)
        extend = recipe.from_60_months == "extend"
        return pd.Series(weight_for_height(weight, length, age, male, lying, extend=extend))
    sources = [number(source) for source in recipe.sources]
    with np.errstate(all="ignore"):
        if recipe.kind == "log":
            values, cause = np.log(sources[0] + recipe.offset), "the log of zero or less"
        elif recipe.kind == "ratio":
            values, cause = sources[0] / sources[1] ** recipe.power, "a division by zero"
        elif recipe.kind == "product":
            values, cause = sources[0] * sources[1] ** recipe.power, "an undefined power"
        else:
            values, cause = sources[0] - sources[1], "too large"
    if undefined := int((~np.isfinite(values) & np.isfinite(sources).all(axis=0)).sum()):
        notes.append(f"{name} is missing in {counted(undefined, 'row')}, where it would be {cause}")
    return pd.Series(np.where(np.isfinite(values), values, np.nan))


def _extract(
    protocol: Protocol, name: str, recipe: Extract, source: pd.Series, notes: list[str]
) -> pd.Series:
    codes, labels = factorize(source)
    exact, any_case = re.compile(recipe.pattern), re.compile(recipe.pattern, re.IGNORECASE)
    found = [exact.search(label) or any_case.search(label) for label in labels]
    parts = pd.array([(hit[1] or None) if hit else None for hit in found], dtype="str")
    values = pd.Series(parts.take(codes, allow_fill=True))
    if labels and not values.count():
        key = f"data.derived.{name}.pattern"
        message = f"{key}: the pattern matches no value of {recipe.of!r}"
        raise InputError(protocol.problem(key, message, "correct the pattern"))
    if unmatched := source.count() - values.count():
        notes.append(f"{name} is missing in {counted(unmatched, 'row')} that its pattern misses")
    return values


def _lying(
    protocol: Protocol, key: str, recipe: WhoScore, columns: dict[str, pd.Series]
) -> np.ndarray | None:
    if recipe.position is None or recipe.lying is None:
        return None
    return _is(protocol, f"{key}.lying", columns[recipe.position], recipe.lying)


def _is(protocol: Protocol, key: str, values: pd.Series, level: str) -> np.ndarray:
    """1 for the level, 0 for the column's one other level, NaN where it is missing."""
    hits = among(values, [level])
    others = factorize(values[~hits])[1]
    if len(others) > 1 and hits.any():
        message = f"{key}: beside {level!r}, the column has several levels: {listed(others)}"
        remedy = "list those that mean unknown in the column's `missing`"
        raise InputError(protocol.problem(key, message, remedy))
    if len(others) > 1:
        message = f"{key}: the column has no level {level!r}"
        raise InputError(protocol.problem(key, message, suggest(level, others)))
    return np.where(values.isna(), np.nan, hits)
