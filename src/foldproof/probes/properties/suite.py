"""Tests the five properties on a scene, and shrinks each failure to a witness."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from foldproof.probes.properties.comparing import Cause, Effect, causes, unstable
from foldproof.probes.properties.definitions import DEFINITIONS, Definition, Edit, Example
from foldproof.probes.properties.drawing import Cells, draw_seeds, shrink
from foldproof.probes.properties.edits import differing
from foldproof.probes.properties.scene import Scene, Seen, repeatable
from foldproof.record.observations import Counterexample, Replay
from foldproof.text import counted

EXAMPLES = 10
UNSTABLE = "two unchanged runs differ, though random state was restored; seed every step"


class ReplayFailed(Exception):
    """The pipeline raised. Only the error's type is told, as its text may hold a cell's value."""


def check_properties(scene: Scene, *, seed: int = 0, examples: int = EXAMPLES) -> list[Replay]:
    """Raises ReplayFailed if the pipeline does not run on the scene as it stands."""
    suite = _Suite(scene, seed)
    seeds = draw_seeds(examples, seed)
    return [suite.check(definition, seeds) for definition in DEFINITIONS]


def past_leaks(
    scene: Scene, replays: list[Replay], isolate: Callable[[], None], *, seed: int, examples: int
) -> list[Replay]:
    """Further looks at code that reaches rows on the side: a leak hides those after it.

    First the steps that were blamed are held still. Then `isolate` takes away all that a step can
    reach on the side, which leaves what it does with the batch that it is handed.
    """
    if not violated(replays):
        return []
    seeds, further = draw_seeds(examples, seed), []
    for definition, replay in zip(DEFINITIONS[:2], replays, strict=False):
        while blamed := {c.place for c in replay.counterexamples} - scene.pins.places:
            scene.pins.move_to(blamed | scene.pins.places)
            replay = _Suite(scene, seed).check(definition, seeds)
            further.append(replay)
        scene.pins.move_to(())
    isolate()
    return further + check_properties(scene, seed=seed, examples=examples)


def unverified(reason: str) -> list[Replay]:
    return [Replay(definition.name, "unverified", reason) for definition in DEFINITIONS]


def violated(replays: list[Replay]) -> bool:
    return any(replay.counterexamples for replay in replays)


def merged(replays: Iterable[Replay]) -> list[Replay]:
    """One result for each property, from those of several scenes. The worst status stands."""
    order = ["violated", "unverified", "held", "not-applicable"]
    results = sorted(replays, key=lambda replay: order.index(replay.status))
    combined = []
    for definition in DEFINITIONS:
        own = [replay for replay in results if replay.property == definition.name]
        doubts = (r.reason if r.status == "unverified" else r.doubt for r in own)
        combined.append(
            replace(
                own[0],
                examples=sum(replay.examples for replay in own),
                rows=max(replay.rows for replay in own),
                counterexamples=list({repr(c): c for r in own for c in r.counterexamples}.values()),
                doubt=next(filter(None, doubts), "") if own[0].status == "violated" else "",
            )
        )
    return combined


def with_counterexamples(replays: list[Replay], found: Iterable[Counterexample]) -> list[Replay]:
    """Adds dependences on held-out rows that were shown by other means than an edit."""
    for example in found:
        replay = replays[1 if example.outcomes else 0]
        if not any(
            (c.rule, c.place, c.model) == (example.rule, example.place, example.model)
            for c in replay.counterexamples
        ):
            replay.counterexamples.append(example)
            if replay.status == "unverified":
                replay.doubt = replay.reason
            replay.status, replay.reason = "violated", replay.counterexamples[0].witness
    return replays


class _Suite:
    def __init__(self, scene: Scene, seed: int) -> None:
        self.scene = scene
        self.seed = seed
        unchanged = self._replay(Edit(np.empty(0, dtype=int)))
        self.whole = [seen for seen in unchanged if seen.place not in scene.pins.places]
        self.unstable: set[str] = set()
        self._replay_unchanged()
        self.witnesses: dict[tuple[Cause, bool], Counterexample] = {}

    def check(self, definition: Definition, seeds: list[int]) -> Replay:
        if reason := self._why_not(definition):
            return Replay(definition.name, "not-applicable", reason)
        failures: dict[Cause, tuple[Edit, Effect]] = {}
        tried, error = 0, ""
        for number, seed in enumerate(seeds):
            if not self._watched(definition, stable=True):
                break
            try:
                edit, found = self._example(definition, Example(number, seed))
            except ReplayFailed as failure:
                error = str(failure)
                continue
            tried += len(edit.rows) > 0
            failures = {cause: (edit, effect) for cause, effect in found.items()} | failures
        witnesses = self._confirmed(definition, failures) if failures else []
        result = Replay(definition.name, "held", "", tried, len(self.scene.table), witnesses)
        doubt = f"{error} on changed rows" if error and tried < len(seeds) / 2 else ""
        if (failures and not witnesses) or self._watched(definition, stable=False):
            doubt = UNSTABLE
        if witnesses:
            return replace(result, status="violated", reason=witnesses[0].witness, doubt=doubt)
        if doubt:
            return replace(result, status="unverified", reason=doubt)
        if not tried:
            return replace(result, status="not-applicable", reason="no value could be changed")
        return result

    def _why_not(self, definition: Definition) -> str:
        if definition.name == "dropped-columns":
            return "" if self.scene.dropped else "no dropped or forbidden column is at hand"
        if definition.name == "any-outcomes":
            imputes = any(seen.channel == "imputed" for seen in self.whole)
            return "" if imputes else "no step imputed a value"
        needed = 2 if definition.name == "other-rows" else 1
        return "" if len(self.scene.held_out) >= needed else "too few rows are held out"

    def _watched(self, definition: Definition, *, stable: bool) -> bool:
        return any(
            seen.channel in definition.channels
            and (seen.decisive or seen.channel == "imputed")
            and (seen.key not in self.unstable) == stable
            for seen in self.whole
        )

    def _replay(self, edit: Edit) -> list[Seen]:
        table, outcome = edit.applied(self.scene)
        try:
            with repeatable(self.seed):
                return self.scene.replay(table, outcome)
        except Exception as error:
            raise ReplayFailed(f"the pipeline raised {type(error).__name__}") from error

    def _replay_unchanged(self) -> None:
        self.unstable |= unstable(self.whole, self._replay(Edit(np.empty(0, dtype=int))))

    def _causes(self, definition: Definition, edit: Edit) -> dict[Cause, Effect]:
        base = [seen for seen in self.whole if seen.key not in self.unstable]
        return causes(definition, self.scene, edit, base, self._replay(edit))

    def _example(
        self, definition: Definition, example: Example
    ) -> tuple[Edit, dict[Cause, Effect]]:
        edit = self._effective(definition.edit(self.scene, example))
        try:
            return edit, self._causes(definition, edit) if len(edit.rows) else {}
        except ReplayFailed:
            if not example.beyond:
                raise
            return self._example(definition, replace(example, beyond=False))

    def _effective(self, edit: Edit) -> Edit:
        """The edit, less the rows that it leaves as they were."""
        pairs = [(self.scene.columns[name], column) for name, column in edit.columns.items()]
        if edit.outcome is not None:
            pairs.append((self.scene.outcome, edit.outcome))
        touched = np.zeros(len(self.scene.table), dtype=bool)
        for before, after in pairs:
            touched[differing(before, after)] = True
        return replace(edit, rows=edit.rows[touched[edit.rows]])

    def _confirmed(
        self, definition: Definition, failures: dict[Cause, tuple[Edit, Effect]]
    ) -> list[Counterexample]:
        """Witnesses for the failures that come again after a further unchanged run."""
        self._replay_unchanged()
        witnesses = []
        for cause, (edit, _) in failures.items():
            if cause.training_only and replace(cause, training_only=False) in failures:
                continue
            key = (cause, edit.outcome is not None)
            if key in self.witnesses and definition.name != "dropped-columns":
                witnesses.append(self.witnesses[key])
                continue
            while found := self._shrunk(definition, edit, cause):
                small, effects = found
                # One witness serves every model that the same change reaches.
                for other, effect in effects.items():
                    self.witnesses[other, key[1]] = self._witness(small, other, effect)
                witnesses.append(self.witnesses[key])
                # Each dropped column gets a witness, as a waiver may cover one and not the next.
                rest = {n: c for n, c in edit.columns.items() if n not in small.columns}
                if definition.name != "dropped-columns" or not rest:
                    break
                edit = replace(edit, columns=rest)
        return witnesses

    def _shrunk(
        self, definition: Definition, edit: Edit, cause: Cause
    ) -> tuple[Edit, dict[Cause, Effect]] | None:
        effects: dict[Cells, dict[Cause, Effect]] = {}

        def fails(cells: Cells) -> bool:
            small = self._effective(edit.narrowed(*cells))
            try:
                effects[cells] = self._causes(definition, small) if len(small.rows) else {}
            except ReplayFailed:
                return False
            return cause in effects[cells]

        columns, rows = max(len(edit.columns), 1), len(edit.rows)
        if not fails((tuple(range(columns)), tuple(range(rows)))):
            return None
        cells = shrink(columns, rows, fails)
        return self._effective(edit.narrowed(*cells)), effects[cells]

    def _witness(self, edit: Edit, cause: Cause, effect: Effect) -> Counterexample:
        scene = self.scene
        names = [str(name) for name in edit.columns] or [str(scene.outcome.name or "")]
        what = f"the outcome {names[0]}".strip() if edit.outcome is not None else names[0]
        if len(names) > 1:
            what += f" and {counted(len(names) - 1, 'other column')}"
        row = int(scene.source_rows[edit.rows[0]]) + 1
        side = "held-out" if edit.rows[0] in scene.held_out else "training"
        where = f"{side} row {row}"
        if len(edit.rows) > 1:
            where += f" and {counted(len(edit.rows) - 1, 'other row')}"
        result = f"{counted(effect.count, effect.noun)} {effect.where}".strip()
        return Counterexample(
            rule=cause.rule,
            witness=f"changing {what} in {where} changed {result}",
            place=cause.place,
            column=names[0] or None,
            row=row,
            rows_changed=len(edit.rows),
            values_moved=effect.count,
            outcomes=edit.outcome is not None,
            training_only=cause.training_only,
            predictor_set=scene.predictor_set,
            model=cause.model,
        )
