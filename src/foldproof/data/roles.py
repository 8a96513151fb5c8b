"""The part that each column plays in a spec."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from foldproof.spec.data import Column
from foldproof.spec.references import all_steps
from foldproof.spec.study import Spec


class Mention(NamedTuple):
    key: str
    column: str
    # False where the spec only names the column, so that its values do not matter.
    used: bool = True


def mentions(spec: Spec) -> Iterator[Mention]:
    """Every column name in a spec, with the key that holds it."""

    def each(key: str, names: Iterable[str] | None, used: bool = True) -> Iterator[Mention]:
        return (Mention(f"{key}.{i}", name, used) for i, name in enumerate(names or ()))

    yield from (Mention(f"data.columns.{name}", name) for name in spec.data.columns)
    yield from (Mention(key, name) for key, name in design_columns(spec).items())
    yield Mention("outcome.column", spec.outcome.column)
    yield from each("outcome.defined_by", spec.outcome.defined_by, used=False)
    for name, recipe in spec.data.derived.items():
        yield from (Mention(f"data.derived.{name}", source) for source in recipe.sources)
    for i, criterion in enumerate(spec.eligibility):
        if criterion.column:
            yield Mention(f"eligibility.{i}.column", criterion.column)
    for name, chosen in spec.predictors.items():
        if chosen.columns != "all":
            yield from each(f"predictors.{name}.columns", chosen.columns, used=False)
        yield from each(f"predictors.{name}.drop", chosen.drop, used=False)
        yield from each(f"predictors.{name}.require", chosen.require, used=False)
    yield from step_columns(spec)
    yield from each("metrics.subgroups", spec.metrics.subgroups)
    yield from each("report.describe", spec.report.describe)
    yield from each("leakage.forbidden", spec.leakage.forbidden, used=False)
    if spec.explain and spec.explain.shap:
        yield from each("explain.shap.context_without", spec.explain.shap.context_without, False)
    for i, waiver in enumerate(spec.waivers):
        if waiver.scope != "all":
            yield from each(f"waivers.{i}.scope.columns", waiver.scope.columns, used=False)


def step_columns(spec: Spec) -> Iterator[Mention]:
    for key, step in all_steps(spec):
        if step.kind == "import":
            return  # It may make columns of its own for the steps that follow.
        for i, name in enumerate(getattr(step, "columns", None) or ()):
            yield Mention(f"{key}.columns.{i}", name, used=False)
        for i, pair in enumerate(getattr(step, "pairs", ())):
            yield from (Mention(f"{key}.pairs.{i}", name, used=False) for name in pair)


def design_columns(spec: Spec) -> dict[str, str]:
    """The id, group, time, synthetic flag and centre columns, by their keys."""
    data = spec.data
    named = {"data.id": data.id, "data.group": data.group, "data.time": data.time}
    named["data.synthetic.column"] = data.synthetic.column if data.synthetic else None
    for name, split in spec.splits.items():
        if split.kind == "centres":
            named[f"splits.{name}.column"] = split.column
    return {key: name for key, name in named.items() if name is not None}


def declared_columns(spec: Spec) -> dict[str, Column]:
    """The contract, and what the outcome's section says of its column."""
    columns, outcome = dict(spec.data.columns), spec.outcome
    stated = columns.get(outcome.column)
    if outcome.kind == "continuous" or outcome.bands:
        return {outcome.column: Column(type="number")} | columns
    if stated is None or (stated.type in ("binary", "nominal") and not stated.levels):
        kind = "nominal" if outcome.kind == "multiclass" else outcome.kind
        implied = stated or Column(type=kind, levels=outcome.classes)
        columns[outcome.column] = implied.model_copy(update={"levels": outcome.classes})
    return columns


def predictor_sets(
    spec: Spec, columns: Collection[str], lineage: dict[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    outcome = spec.outcome.column
    taken = {outcome, *design_columns(spec).values()}
    taken.update(name for name, sources in lineage.items() if outcome in sources)
    sets: dict[str, tuple[str, ...]] = {}
    for name, chosen in spec.predictors.items():
        if chosen.columns == "all":
            start: Iterable[str] = (column for column in columns if column not in taken)
        else:
            start = sets[chosen.based_on] if chosen.based_on else chosen.columns or ()
        dropped = set(chosen.drop)
        sets[name] = tuple(column for column in start if column not in dropped)
    return sets
