"""Sets two runs side by side, at a model's door."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from foldproof.tracing.events import Node
from foldproof.tracing.table import SourceTable

# Against each column's scale. Above single precision's noise, far below what the edits move.
TOLERANCE = 1e-6


@dataclass
class Movement:
    values: int = 0
    # The positions of the rows that moved.
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    columns: bool = False
    settings: bool = False
    # Only some rows of a large table were compared.
    sampled: bool = False
    # The values are not the same throughout, and were not kept to be compared.
    unmeasured: bool = False

    def __bool__(self) -> bool:
        return bool(self.values or self.columns or self.settings)


def movement(old: Node, new: Node, table: SourceTable, rows: np.ndarray | None = None) -> Movement:
    """How a fit's or a prediction's input differs: in all its own rows, or in these positions."""
    reweighted = not math.isclose(old["weights"] or 0, new["weights"] or 0, rel_tol=TOLERANCE)
    moved = Movement(settings=old["options"] != new["options"] or reweighted)
    before, after = old["data"]["values"], new["data"]["values"]
    if old["inner"] and new["inner"]:
        before, after = old["inner"], new["inner"]
    else:
        moved.columns = old["data"]["layout"] != new["data"]["layout"]
    if moved.columns:
        return moved
    if not before or not after:
        content = old["data"]["content"]
        moved.unmeasured = content is None or content != new["data"]["content"]
        return moved
    if before["cells"].shape[1] != after["cells"].shape[1]:
        moved.columns = True
        return moved
    ids, first, second = _aligned(before, after)
    own = old["data"]["cut"].rows if rows is None else table.family(rows)
    inside = np.isin(ids, own)
    moved.sampled = len(ids) < len(old["data"]["cut"].rows)
    ids, first, second = ids[inside], first[inside], second[inside]
    scale = np.nanmax(np.abs(np.where(np.isfinite(first), first, 0)), axis=0, initial=0)
    with np.errstate(invalid="ignore"):
        same = (first == second) | (np.abs(first - second) <= TOLERANCE * scale)
    differing = ~(same | (np.isnan(first) & np.isnan(second)))
    moved.values, moved.rows = int(differing.sum()), table.positions(ids[differing.any(axis=1)])
    return moved


def _aligned(before: dict[str, Any], after: dict[str, Any]) -> tuple[np.ndarray, ...]:
    if np.array_equal(before["rows"], after["rows"]):
        return before["rows"], before["cells"], after["cells"]
    ids, first, second = np.intersect1d(before["rows"], after["rows"], return_indices=True)
    known = ids >= 0
    return ids[known], before["cells"][first[known]], after["cells"][second[known]]
