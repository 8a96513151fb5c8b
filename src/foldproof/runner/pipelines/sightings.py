"""The values that the property tests watch, read off a replay's calls."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldproof.probes.properties.behaviour import acts_as, model_choices, selection_scores, settings
from foldproof.probes.properties.scene import Channel, Seen
from foldproof.probes.properties.values import as_numbers
from foldproof.record.steps import Location, StepKind
from foldproof.runner.pipelines import kinds
from foldproof.runner.pipelines.steps import MODEL
from foldproof.runner.pipelines.watching import FITS, PREDICTS, Call


def sightings(call: Call, channel: Channel, key: str, place: Location) -> Iterator[Seen]:
    if call.pinned:
        return
    owner = call.owner
    own_place = kinds.place_of(owner, call.method, place)
    seen = Seen(key, channel, "preprocess", np.empty((0, 0)), call.rows, own_place, (MODEL,))
    predicts = call.method in PREDICTS
    model = predicts or (call.method == "fit" and kinds.is_model(owner))
    # A custom model may drop a column itself, so only what it hands on or gives is decisive.
    if model and call.before is not None:
        yield replace(
            seen, key=f"{key} input", values=call.before, decisive=not kinds.is_custom(owner)
        )
    if model or kinds.is_container(owner):
        for number, child in enumerate(call.children):
            inner = sightings(child, channel, f"{key}.{number}", own_place)
            if call.method == "fit" and kinds.is_custom(owner) and (part := _part(child, call)):
                inner = (replace(each, kind=part, place=own_place) for each in inner)
            yield from inner
    if call.method in FITS:
        yield from _choices(call, replace(seen, channel="choice", rows=None, decisive=True))
    if predicts:
        values = as_numbers(call.output) if call.after is None else call.after
        yield replace(seen, kind="predict", values=values, decisive=True)
    elif call.after is not None:
        yield replace(seen, kind=_kind(call), values=call.after, rows=call.result_rows)


def _part(inner: Call, fit: Call) -> StepKind | None:
    """A custom model's fit may predict to compare candidates, or train on more than it got."""
    if inner.method in PREDICTS:
        return "choose"
    trains = inner.method == "fit" and kinds.is_model(inner.owner)
    return "fit" if trains and len(inner.rows) > len(fit.rows) else None


def _kind(call: Call) -> StepKind:
    assert call.before is not None and call.after is not None
    kind = kinds.kind_of(call.owner)
    kind = "preprocess" if kind in ("fit", "transform") else kind
    return acts_as(call.before, call.after, kind) if kinds.is_custom(call.owner) else kind


def _choices(call: Call, seen: Seen) -> Iterator[Seen]:
    seen = replace(seen, key=f"{seen.key} choice")
    if kinds.is_model(call.owner):
        if kinds.is_custom(call.owner):
            picked = replace(seen, key=f"{seen.key} settings", kind="choose", decisive=False)
            yield replace(picked, values=settings(call.owner))
        seen = replace(seen, kind="choose", values=model_choices(call.owner))
    elif call.before is not None and call.after is not None and _kind(call) == "select":
        seen = replace(seen, kind="select", values=selection_scores(call.owner, len(call.before.T)))
    if seen.values.size:
        yield seen
