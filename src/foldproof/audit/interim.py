"""A script may publish a hold-out's figure, then train on those rows for a later sample.

They are validation rows, so a leak that is confined to them is no error. It still flatters that
figure, and is reported as a warning.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foldproof.audit.verdict import Hit
from foldproof.record.record import Record

REMARK = "this flatters only an earlier hold-out's figure, not the final score"


def as_final(record: Record) -> Record:
    """The record as if the script had ended with those figures."""
    steps = {name: step for name, step in record.steps.items() if step.role != "evaluation"}
    steps |= {name: replace(steps[name], role="evaluation") for name in record.interim_scores}
    return replace(record, steps=steps, replays=record.interim_replays)


def as_warnings(hits: Sequence[Hit], final: Sequence[Hit]) -> Iterator[Hit]:
    """The errors at places that the final scores have not shown already."""
    known = {hit.place for hit in final}
    for hit in hits:
        if hit.severity == "error" and hit.place not in known:
            yield replace(hit, severity="warning", message=f"{hit.message} ({REMARK})")
