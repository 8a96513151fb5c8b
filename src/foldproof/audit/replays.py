"""What the replays add to a rule's verdict. A quiet replay never overrules the record."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.observations import Counterexample
from foldproof.record.record import Record
from foldproof.text import counted, listed


def counterexamples(record: Record, rule: str) -> Iterator[Counterexample]:
    for replay in record.replays:
        yield from (example for example in replay.counterexamples if example.rule == rule)


def witnessed(example: Counterexample, message: str, fix: str) -> Hit:
    # The column is one example of many, so it is not among the `columns` that a waiver may list.
    evidence: dict[str, Any] = {
        "witness": example.witness,
        "column": example.column,
        "row": example.row,
        "values_moved": example.values_moved,
        "row_count": example.rows_changed,
    }
    if f"{example.place}.".startswith(f"models.{example.model}."):
        evidence["models"] = [example.model]
    evidence = {key: value for key, value in evidence.items() if value}
    return Hit(message, fix, example.place, outcomes=example.outcomes, evidence=evidence)


def replay_hits(record: Record, rule: str, message: str, fix: str) -> list[Hit]:
    return [witnessed(example, message, fix) for example in counterexamples(record, rule)]


def with_replays(record: Record, about: About, verdict: Verdict) -> Verdict:
    """Adds what was tried to the reason, and any replay that could not decide."""
    reason, undecided = verdict.reason, verdict.undecided
    for name in about.replays:
        replays = [replay for replay in record.replays if replay.property == name]
        # A script's hand-written steps show only in replays.
        if not replays and record.producer == "trace" and name != "dropped-columns":
            undecided = undecided or f"the {name} replay did not run"
        for replay in replays:
            unexplained = replay.status == "violated" and not replay.counterexamples
            if replay.status == "unverified" or unexplained or replay.doubt:
                why = replay.doubt or replay.reason
                undecided = undecided or f"the {name} replay was not decided: {why}"
        if held := [replay for replay in replays if replay.status == "held"]:
            tried = counted(sum(replay.examples for replay in held), "example")
            rows = counted(max(replay.rows for replay in held), "row")
            reason += f"; the {name} replay held for {tried} on {rows}"
        found = (example for replay in replays for example in replay.counterexamples)
        # A script's replay learns nothing past the first line that moves. Others look further.
        where = "" if record.producer == "trace" else " in the same step"
        if faults := sorted({example.rule for example in found if not example.training_only}):
            reason += f"; the {name} replay found {listed(faults)}, which may hide a fault{where}"
    return replace(verdict, reason=reason, undecided=undecided)
