"""Reads the values that the property tests watch off the runner's own log."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldproof.probes.properties.behaviour import acts_as, model_choices, selection_scores, settings
from foldproof.probes.properties.imputed import imputations
from foldproof.probes.properties.scene import Channel, Scene, Seen
from foldproof.probes.properties.values import as_numbers
from foldproof.record.steps import Step, StepKind
from foldproof.runner.frames import Frame
from foldproof.runner.imports import imported
from foldproof.spec.references import all_steps
from foldproof.spec.study import Spec


@dataclass
class Imported:
    """An imported step or model, as last fitted, and what it was handed."""

    fitted: Any
    training: Frame
    seen: Seen
    held_out: Frame | None = None


class Watch:
    def __init__(self, spec: Spec, scene: Scene, *, imputed: bool = False) -> None:
        self.imputed = imputed
        self.spec, self.source_rows, self.held_out = spec, scene.source_rows, scene.held_out
        self.predictors = set(scene.table.columns)
        self.seen: list[Seen] = []
        self.imported: dict[str, Imported] = {}
        # The model whose score is being worked out.
        self.model = ""
        self._steps = dict(all_steps(spec))
        self._foreign = {key for key, _, _ in imported(spec)}
        self._kinds: dict[str, StepKind] = {}
        self._counts: Counter[str] = Counter()
        self._scores: list[float] = []

    def __call__(self, step: Step, frame: Frame | None, result: Any) -> None:
        place = str(step.place)
        seen = Seen(
            place, "training", step.kind, np.empty((0, 0)), None, place, self._served(place)
        )
        if step.kind == "score" and step.role == "validation":
            self._scores += result.values()
        elif step.kind == "score":
            self._scored(seen, result)
        elif step.kind == "choose":
            self._chosen(seen, result)
        elif step.kind == "resample":
            self._add(seen, values=as_numbers(result[0]))
        elif frame is not None and step.kind == "transform":
            self._transformed(seen, frame, result)
        elif frame is not None and result is not None:
            self._fitted(seen, frame, result)

    def _served(self, place: str) -> tuple[str, ...]:
        section, _, rest = place.partition(".")
        if section in ("preprocessing", "predictors"):
            return tuple(self.spec.models)
        own = rest.partition(".")[0] if section == "models" else self.model
        served = [own]
        for _ in self.spec.models:  # An ensemble may be a member of another.
            served += [n for n, m in self.spec.models.items() if {*m.members} & {*served}]
            served = list(dict.fromkeys(served))
        return tuple(served)

    def _add(self, seen: Seen, **changes: Any) -> Seen:
        seen = replace(seen, **changes)
        name = f"{seen.key} {seen.channel}"
        self._counts[name] += 1
        self.seen.append(replace(seen, key=f"{name} {self._counts[name]}"))
        return self.seen[-1]

    def _positions(self, rows: np.ndarray) -> np.ndarray:
        return np.where(rows < 0, -1, np.searchsorted(self.source_rows, rows))

    def _scored(self, seen: Seen, made: Any) -> None:
        # Trees may give the same predictions for other inputs, so the model's input counts too.
        for position in reversed(range(len(self.seen))):
            last = self.seen[position]
            if last.channel == "held-out" and self.model in last.models:
                self.seen[position] = replace(last, decisive=True)
                break
        values = np.column_stack([made.values, made.predicted])
        place, rows = f"models.{self.model}", self._positions(made.rows)
        seen = replace(seen, channel="held-out", kind="predict", place=place, decisive=True)
        self._add(seen, values=values, rows=rows)

    def _chosen(self, seen: Seen, chosen: Any) -> None:
        values = np.array([self._scores + ([] if isinstance(chosen, dict) else [chosen])], float)
        self._add(seen, channel="choice", values=values, decisive=True)
        self._scores = []

    def _fitted(self, seen: Seen, frame: Frame, fitted: Any) -> None:
        place, rows = str(seen.place), self._positions(frame.rows)
        self._kinds[place] = seen.kind
        if place in self._foreign:
            self.imported[place] = Imported(fitted, frame, replace(seen, rows=rows))
        choice = replace(seen, channel="choice", decisive=True)
        if seen.kind == "fit":
            self._add(seen, kind="preprocess", values=as_numbers(frame.X), decisive=True)
            if place in self._foreign:
                self._add(choice, kind="choose", values=settings(fitted), decisive=False)
                self._add(choice, kind="choose", values=model_choices(fitted))
        elif seen.kind == "select":
            self._add(choice, values=selection_scores(fitted, frame.X.shape[1]))

    def _transformed(self, seen: Seen, frame: Frame, result: Frame) -> None:
        place, rows = str(seen.place), self._positions(frame.rows)
        kind, values = self._kinds.get(place, "preprocess"), as_numbers(result.X)
        held = np.isin(rows, self.held_out)
        if place in self._foreign:
            kind = acts_as(as_numbers(frame.X), values, kind)
            if held.all() and place in self.imported:
                self.imported[place].held_out = frame
            elif kind == "select" and place in self.imported:  # It need not say that it selects.
                scores = selection_scores(self.imported[place].fitted, frame.X.shape[1])
                self._add(seen, channel="choice", kind=kind, values=scores, decisive=True)
        sides: dict[Channel, np.ndarray] = {"training": ~held, "held-out": held}
        for channel, side in sides.items():
            if side.any():
                self._add(seen, channel=channel, kind=kind, values=values[side], rows=rows[side])
        if self.imputed and place in self._steps and self._steps[place].kind == "impute":
            # An outcome that was slipped in is no part of what the imputer should be handed.
            known = [c for c in frame.X.columns if self.predictors >= {*frame.sources_of([c])}]
            before = as_numbers(frame.X[known])
            for found in imputations(replace(seen, values=values, rows=rows), before):
                self._add(found)
