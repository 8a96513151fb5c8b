"""Compares the two sides of a split: who is on both, and which came first."""

import numpy as np

from foldproof.audit.flow import Flow, Trail
from foldproof.audit.rowsets import Rows
from foldproof.record.record import Record


def sides(flow: Flow) -> dict[tuple[Rows, Rows], list[Trail]]:
    """Each distinct pair of held-out and training rows, with the estimates made on it."""
    pairs: dict[tuple[Rows, Rows], list[Trail]] = {}
    for trail in flow.estimates:
        if trail.held_out:
            pairs.setdefault((trail.held_out, trail.trained), []).append(trail)
    return pairs


def sharing_a_code(codes: np.ndarray, held_out: Rows, trained: Rows) -> Rows:
    """The held-out rows whose code, unless it is -1, is also a training row's."""
    in_training = np.zeros(int(codes.max(initial=0)) + 2, dtype=bool)
    in_training[codes[trained.positions]] = True
    in_training[-1] = False
    positions = held_out.positions
    return Rows.at(positions[in_training[codes[positions]]])


def trained_later(times: np.ndarray, held_out: Rows, trained: Rows) -> Rows | None:
    """The training rows after the first held-out one. None when a side has no known time."""
    scored, positions = times[held_out.positions], trained.positions
    if np.isnan(scored).all() or np.isnan(times[positions]).all():
        return None
    return Rows.at(positions[times[positions] > np.nanmin(scored)])


def declared_synthetic(record: Record) -> Rows:
    flags = record.rows.synthetic
    return Rows() if flags is None else Rows.where(flags.astype(bool))


def undeclared_synthetic(record: Record) -> Rows:
    if record.generated is None:
        return Rows()
    return Rows.at(record.generated.rows) - declared_synthetic(record)


def synthetic(record: Record) -> Rows:
    return Rows.union((declared_synthetic(record), undeclared_synthetic(record)))


def only_training_scores(flow: Flow) -> list[Trail]:
    """The reported scores, where none of them is on rows that were ever set aside."""
    if flow.lost() or any(trail.held_out for trail in flow.estimates):
        return []
    if flow.trails("validation") and not flow.estimates and not flow.from_spec:
        return []  # The script's estimate is its tuning score.
    set_aside = any(trail.trained - trail.rows for trail in flow.trails("evaluation"))
    return [] if set_aside else flow.reported
