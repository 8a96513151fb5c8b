"""Words a counterexample: what was changed, and how much moved."""

from foldproof.record.observations import Counterexample
from foldproof.text import counted
from foldproof.tracing.comparing import Movement
from foldproof.tracing.events import Events, Node

MOST_NAMED = 3


def pushing(edited: Events, rows: int) -> str:
    names = list(dict.fromkeys(event["column"] for event in edited["edited"]))
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return f"changing {', '.join(names[:MOST_NAMED])}{more} in {counted(rows, 'held-out row')}"


def witness(
    rule: str, change: str, moved: Movement, whose: str, culprit: Node | None, fallback: Node
) -> Counterexample:
    if moved.values:
        effect = "at least " * moved.sampled + counted(moved.values, f"{whose} value")
    elif moved.columns:
        effect = "which columns the model gets"
    elif moved.settings:
        effect = "the model's settings or weights"
    else:
        effect = "the figures behind an imputed value"
    place = (culprit or fallback).place
    return Counterexample(rule, f"{change} changed {effect}", place, values_moved=moved.values)
