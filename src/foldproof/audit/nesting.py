"""The verdict of each rule that asks whether a kind of step saw held-out rows."""

from collections.abc import Iterable
from functools import cache

from foldproof.audit.flow import CHOICES, Exposure, Flow
from foldproof.audit.graph import Kinds
from foldproof.audit.verdict import Hit, Verdict
from foldproof.text import counted

_ROWS = {
    "evaluation": "held-out rows",
    "optimism": "rows outside the bootstrap resample",
    "validation": "the validation rows of inner folds",
    "predict": "rows that are later predicted out of fold",
}


def exposure_hits(flow: Flow, exposures: Iterable[Exposure], message: str, fix: str) -> list[Hit]:
    """The message has a place for the step's name, and one for what its rows are."""
    served_by = cache(flow.served_by)
    return [
        Hit(
            message.format(exposure.step.name, _ROWS[exposure.trail.role]),
            fix,
            exposure.step.place,
            rows=exposure.rows,
            scores=served_by(end) if end.kind == "predict" else (end,),
            columns=() if exposure.step.kind in CHOICES else exposure.step.columns,
            outcomes=exposure.step.outcomes or exposure.step.kind in (*CHOICES, "resample"),
        )
        for exposure in exposures
        for end in (exposure.trail.step,)
    ]


def nesting_verdict(flow: Flow, hits: list[Hit], kinds: Kinds, noun: str, claim: str) -> Verdict:
    lost = flow.lost(kinds)
    trails = flow.estimates + flow.inner
    if not any(trail.held_out for trail in trails):
        return without_held_out_rows(hits, lost)
    steps = {step for trail in trails for step in flow.graph.behind(trail.step, kinds)}
    scores = counted(len(flow.estimates), "score")
    if not steps:
        return Verdict(f"no {noun} was observed behind {scores}", hits, undecided=lost)
    nested = flow.inner and "choose" not in kinds
    inner = " and in their inner and out-of-fold partitions" if nested else ""
    reason = f"checked {counted(len(steps), noun)} behind {scores}{inner}: {claim}"
    return Verdict(reason, hits, undecided=lost)


def without_held_out_rows(hits: list[Hit], lost: str) -> Verdict:
    reason = "no final score has held-out rows; score rows that no model was fitted on"
    return Verdict(reason, hits, applies=False, undecided=lost, needs_held_out_rows=True)
