"""Which columns reached a model, and what they were derived from."""

from collections.abc import Collection, Iterable

from foldproof.audit.flow import CHOICES, Flow, Trail
from foldproof.record.record import Record
from foldproof.spec.study import Spec


def origins(record: Record, column: str) -> set[str]:
    """A column and all that it is derived from. The spec names the steps on the way."""
    derived = record.protocol.spec.data.derived if record.protocol else {}
    found, waiting = set(), [column]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += record.lineage.get(name, ())
            waiting += derived[name].sources if name in derived else ()
    return found


def carrying(record: Record, columns: Iterable[str], sources: Collection[str]) -> list[str]:
    """The columns that are among the sources, or are derived from one."""
    return [column for column in columns if not origins(record, column).isdisjoint(sources)]


def outcome_column(record: Record) -> str | None:
    if record.target:
        return record.target.column
    return record.protocol.spec.outcome.column if record.protocol else None


def predictors(flow: Flow, trail: Trail) -> list[tuple[str, ...]]:
    """The candidates of each base model behind a score: what selection, or else the fit, got."""
    graph = flow.graph
    selections = graph.behind(trail.step, ("select",), CHOICES)
    offered = [column for step in selections for column in step.columns]
    fits = graph.behind(trail.step, ("fit",), (*CHOICES, "select"))
    bases = [fit for fit in fits if not graph.behind(fit, ("predict",), CHOICES)]
    given = dict.fromkeys(fit.columns for fit in bases or fits)
    return [tuple(dict.fromkeys((*columns, *offered))) for columns in given]


def set_name(flow: Flow, spec: Spec, trail: Trail) -> str:
    """A script's score names no set, so it is held to the first whose count it matches."""
    if trail.step.predictor_set in spec.predictors:
        return trail.step.predictor_set
    counts = {len(columns) for columns in predictors(flow, trail)}
    matching = (name for name, chosen in spec.predictors.items() if chosen.count in counts)
    return next(matching, next(iter(spec.predictors)))
