"""Sets a replay beside the unchanged run: what moved, and at which step it began."""

from dataclasses import dataclass

import numpy as np

from foldproof.probes.properties.definitions import Definition, Edit
from foldproof.probes.properties.scene import Scene, Seen
from foldproof.probes.properties.values import differ
from foldproof.record.steps import Place


@dataclass(frozen=True)
class Cause:
    rule: str
    place: Place | None
    model: str
    # Training outcomes moved training rows, and nothing else.
    training_only: bool = False


@dataclass(frozen=True)
class Effect:
    count: int
    noun: str
    where: str = ""


def unstable(base: list[Seen], again: list[Seen]) -> set[str]:
    """The keys that differ between two unchanged runs, and all that follow from them."""
    after = {seen.key: seen for seen in again}
    keys: set[str] = set()
    models: set[str] = set()
    for seen in base:
        # A discrete output may repeat by luck, though its input did not.
        if models.intersection(seen.models) or moved(seen, after.get(seen.key)).any():
            keys.add(seen.key)
            models.update(seen.models)
    return keys


def causes(
    definition: Definition, scene: Scene, edit: Edit, base: list[Seen], replayed: list[Seen]
) -> dict[Cause, Effect]:
    """For each model that the edit reached, the first step whose output it moved."""
    after = {seen.key: seen for seen in replayed}
    changes = [
        (seen, cells)
        for seen in base
        if seen.channel in definition.channels
        and (cells := _moved(seen, after.get(seen.key), edit)).any()
    ]
    if definition.channels == ("imputed",):
        return _imputation_causes(definition, scene, edit, changes)
    found: dict[Cause, Effect] = {}
    for model in dict.fromkeys(m for seen, _ in changes if seen.decisive for m in seen.models):
        chain = [(seen, cells) for seen, cells in changes if model in seen.models]
        first = chain[0][0]
        reached, cells = next((seen, cells) for seen, cells in chain if seen.decisive)
        # Rows that a step prepares only to try candidates on are part of its choice.
        first = reached if (reached.kind, reached.place) == ("choose", first.place) else first
        rule = definition.rule(first, [seen for seen, _ in chain])
        found[Cause(rule, first.place, model)] = _effect(reached, int(cells.sum()), edit)
    return found


def moved(before: Seen, after: Seen | None) -> np.ndarray:
    """Which cells differ by more than rounding. All do, if the call or its shape is gone."""
    if after is None or after.values.shape != before.values.shape:
        return np.ones(before.values.shape, dtype=bool)
    return differ(before.values, after.values)


def _moved(before: Seen, after: Seen | None, edit: Edit) -> np.ndarray:
    if before.channel == "imputed":
        return _moved_imputations(before, after)
    cells = moved(before, after)
    if before.channel != "held-out" or edit.watched is None:
        return cells
    if before.rows is None:
        return np.zeros_like(cells)
    return cells & np.isin(before.rows, edit.watched)[:, None]


def _moved_imputations(before: Seen, after: Seen | None) -> np.ndarray:
    still = np.zeros(before.values.shape, dtype=bool)
    if after is None or after.values.shape != before.values.shape:
        return still
    # A supervised encoder, selector or sampler further up may use training outcomes.
    if before.given is not None and after.given is not None:
        same_shape = before.given.shape == after.given.shape
        if not same_shape or differ(before.given, after.given).any():
            return still
    return moved(before, after) & ~np.isnan(before.values) & ~np.isnan(after.values)


def _imputation_causes(
    definition: Definition, scene: Scene, edit: Edit, changes: list[tuple[Seen, np.ndarray]]
) -> dict[Cause, Effect]:
    found: dict[Cause, Effect] = {}
    for place, model in dict.fromkeys((seen.place, m) for seen, _ in changes for m in seen.models):
        own = [(s, cells) for s, cells in changes if s.place == place and model in s.models]
        touched = [edit.rows] + [s.rows[c.any(axis=1)] for s, c in own if s.rows is not None]
        training_only = not np.isin(np.concatenate(touched), scene.held_out).any()
        cause = Cause(definition.rule(own[0][0], []), place, model, training_only)
        found[cause] = Effect(int(own[0][1].sum()), "imputed value")
    return found


def _effect(seen: Seen, count: int, edit: Edit) -> Effect:
    if seen.channel == "choice" or seen.kind == "choose":
        return Effect(count, "selection score" if seen.kind == "select" else "tuning result")
    if seen.channel == "training":
        return Effect(count, "fitted value" if seen.kind == "predict" else "training value")
    noun = "predicted value" if seen.kind == "predict" else "model input"
    return Effect(
        count, noun, "of held-out rows" if edit.watched is None else "of other held-out rows"
    )
