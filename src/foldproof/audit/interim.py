"""A script may publish a hold-out's figure, then train on those rows for a later sample.

They are validation rows, so a leak that is confined to them is no error. It still flatters that
figure, and is reported as a warning.
"""

from dataclasses import replace

from foldproof.audit.catalogue import Rule
from foldproof.audit.verdict import Verdict
from foldproof.record.record import Record

REMARK = "this flatters only an earlier hold-out's figure, not the final score"


def as_final(record: Record) -> Record:
    """The record as if the script had ended with those figures."""
    steps = {name: step for name, step in record.steps.items() if step.role != "evaluation"}
    steps |= {name: replace(steps[name], role="evaluation") for name in record.interim_scores}
    return replace(record, steps=steps, replays=record.interim_replays)


def bears_on_hold_outs(rule: Rule) -> bool:
    """A random hold-out that comes before a later sample makes no claim about time."""
    return rule.about.on_flow and rule.name != "temporal-order"


def with_warnings(final: Verdict, earlier: Verdict) -> Verdict:
    """Adds the earlier errors, at places that the final scores have not shown already."""
    known = {hit.place for hit in final.hits}
    warnings = [
        replace(hit, severity="warning", message=f"{hit.message} ({REMARK})")
        for hit in earlier.hits
        if hit.severity == "error" and hit.place not in known
    ]
    return replace(final, hits=[*final.hits, *warnings])
