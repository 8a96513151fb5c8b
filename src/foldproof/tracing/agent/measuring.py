"""In a replay, sums up every intermediate value, so that the host can see where two runs part."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import Any

from .calls import Call, Run
from .flows import Arg, Cut, Node
from .values import kind, labels, length, matrix, np, row_totals, summary, weights

# These stay put under most changes, so what they were computed from is measured with them.
ROBUST = {"mode", "median", "nanmedian", "quantile", "percentile", "nanpercentile"}
SIDES = ("training", "held", "unchanged")
UNMEASURABLE = (TypeError, ValueError, OverflowError)


def whole(call: Call, node: Node, value: Any, found: list[Arg]) -> None:
    if not call.run.replay or node.facts.get("cells") or kind(value) == "object":
        return
    with suppress(*UNMEASURABLE):
        behind = summary(found[0].value) if found and call.name in ROBUST else 0.0
        node.facts["whole"] = summary(value) + behind


def by_rows(
    call: Call,
    node: Node,
    value: Any,
    cut: Cut,
    positions: list[int] | None = None,
    before: Arg | None = None,
) -> None:
    if not call.run.replay or length(value) != len(cut.rows):
        return
    node.facts["rows"] = cut
    with suppress(*UNMEASURABLE):
        cells = _cells(value, positions)
        node.facts.update(_by_side(call, cells, cut))
        old = before.value if before else None
        if before and before.tag and before.tag.lazy:
            old = getattr(old, "_selected_obj", None)
        if call.name == "where" and len(call.args) == 3:
            olds = [arg.value for arg in call.args[1:]]
        else:
            olds = [old]
        for old in olds:
            alike = len(labels(old) or "1") == len(labels(value) or "1")
            gapless = kind(old) == "series" and not old.isna().any()
            if alike and length(old) == len(cut.rows) and not gapless:
                note_fill(call, node, _cells(old, positions), cells, cut)


def held(call: Call, args: list[Arg]) -> list[float] | None:
    """The held-out rows of each operand, in a call that the replay is waiting for."""
    if call.run.replay and call.key in call.run.replay["awaited"]:
        with suppress(*UNMEASURABLE):
            return [_by_side(call, matrix(arg.value), arg.cut)["held"] for arg in args if arg.cut]
    return None


def _by_side(call: Call, cells: Any, cut: Cut) -> dict[str, float]:
    return dict(zip(SIDES, (_side_weights(call.run, cut) @ row_totals(cells)).tolist()))


@lru_cache(maxsize=4)
def _side_weights(run: Run, cut: Cut) -> Any:
    """By row id, so that the order of the rows plays no part. Zero outside each side."""
    return np.array([np.isin(cut.rows, run.side(side)) for side in SIDES]) * weights(cut.rows)


def _cells(value: Any, positions: list[int] | None) -> Any:
    if positions is None or len(labels(value) or ()) in (0, len(positions)):
        return matrix(value)
    return matrix(value.iloc[:, positions] if kind(value) == "frame" else value[:, positions])


def note_fill(call: Call, node: Node, old: Any, new: Any, cut: Cut) -> None:
    """If gaps, and only gaps, were given values, say so and measure what was there before."""
    gaps = np.isnan(old)
    if old.shape == new.shape and (gaps & ~np.isnan(new)).any():
        if np.allclose(old[~gaps], new[~gaps]):
            node.facts.update(fill=True, unfilled=_by_side(call, old, cut))
