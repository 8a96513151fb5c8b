"""Which rows stand behind each score. The rules on information flow share these walks."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from foldproof.audit.graph import Graph, Kinds
from foldproof.audit.rowsets import Rows
from foldproof.record.record import Record
from foldproof.record.steps import Place, Step

MODELS: Kinds = ("fit", "calibrate")
PREPARERS: Kinds = ("impute", "preprocess", "select", "resample")
# A score that feeds a later step has steered it. What lies behind a choice is a candidate, and
# behind a selection a screening model: neither is part of the model that is scored.
CHOICES: Kinds = ("choose", "score")
SCREENS: Kinds = (*CHOICES, "select")


@dataclass(frozen=True, eq=False)
class Trail:
    """A score, or predictions that feed a later step."""

    step: Step
    # A score's role, or "predict".
    role: str
    rows: Rows
    # The rows that its model was fitted on; under optimism correction, the resample.
    trained: Rows

    @property
    def held_out(self) -> Rows:
        return self.rows - self.trained


@dataclass(frozen=True)
class Exposure:
    """A step behind a trail saw rows that it should not have."""

    trail: Trail
    step: Step
    rows: Rows


class Flow:
    """Everything is worked out on first use, inside the rule that asked."""

    def __init__(self, record: Record) -> None:
        self.record = record
        # A script audited with a spec's predictor rules did not promise the spec's splits.
        self.from_spec = record.protocol is not None and record.producer in ("run", "check")

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.record.steps)

    @cached_property
    def _trails(self) -> list[Trail]:
        ends = (step for step in self.graph.steps if step.kind in ("score", "predict"))
        distinct = {self.graph.identity(step): step for step in ends}
        return [self._trail(step) for step in distinct.values()]

    def _trail(self, step: Step) -> Trail:
        graph = self.graph
        role = "predict" if step.kind == "predict" else step.role or "evaluation"
        if role == "optimism":
            # A sampler or a calibrator may hold rows of the resample that the fit never got.
            others = graph.behind(step, ("resample", "calibrate"), CHOICES)
            fits = graph.behind(step, ("fit",), (*SCREENS, "fit"))
            if any(map(self._has_repeats, fits + others)):  # Else this is the apparent fit.
                others = [other for other in others if self._within_resample(other, step)]
            fits = fits + others
        else:
            fits = graph.behind(step, MODELS, SCREENS)
        return Trail(step, role, graph.rows(step), Rows.union(map(graph.rows, fits)))

    def _within_resample(self, step: Step, score: Step) -> bool:
        """A resample repeats some rows of the original sample, and lacks others."""
        lacks_some = self.graph.rows(score) - self.graph.rows(step)
        return self._has_repeats(step) and (bool(lacks_some) or self._has_repeats(score))

    def _has_repeats(self, step: Step) -> bool:
        return step.rows is not None and len(step.rows) > self.graph.rows(step).count

    def trails(self, *roles: str) -> list[Trail]:
        return [trail for trail in self._trails if trail.role in roles]

    @cached_property
    def scores(self) -> list[Trail]:
        return self.trails("evaluation", "optimism", "apparent", "validation")

    @cached_property
    def reported(self) -> list[Trail]:
        return self.trails("evaluation", "optimism", "apparent")

    @cached_property
    def estimates(self) -> list[Trail]:
        """The scores that stand for performance on new rows."""
        return self.trails("evaluation", "optimism")

    @cached_property
    def inner(self) -> list[Trail]:
        """Tuning folds and out-of-fold predictions, which only a spec promises to keep apart."""
        return self.trails("validation", "predict") if self.from_spec else []

    @cached_property
    def feeding(self) -> list[Step]:
        """Every step that reaches a model or a score, and those themselves."""
        reached: set[str] = set()
        for step in reversed(self.graph.steps):
            if step.id in reached or step.kind in (*MODELS, "score"):
                reached.update((step.id, *step.inputs))
        return [step for step in self.graph.steps if step.id in reached]

    def served_by(self, step: Step) -> tuple[Step, ...]:
        """The reported scores that a step feeds, or else the tuning scores."""
        scores = self._scores_by_part.get(self.graph.part(step), [])
        reported = [score for score in scores if score.role != "validation"]
        for among, stop in ((reported, CHOICES), (scores, ())):
            if fed := tuple(score for score in among if self.graph.feeds(step, score, stop)):
                return fed
        return ()

    @cached_property
    def _scores_by_part(self) -> dict[Hashable, list[Step]]:
        found: dict[Hashable, list[Step]] = {}
        for trail in self.scores:
            found.setdefault(self.graph.part(trail.step), []).append(trail.step)
        return found

    def seen(self, trail: Trail, steps: list[Step]) -> Iterator[Exposure]:
        for step in steps:
            rows = self.graph.rows(step)
            if trail.role != "optimism":
                # Rows that the model itself was fitted on are `row-overlap`'s to report.
                rows &= trail.held_out
            elif step.outcomes or step.kind in (*CHOICES, *MODELS, "resample"):
                rows -= trail.trained
            else:
                continue
            if rows:
                yield Exposure(trail, step, rows)

    def choices(self, trail: Trail) -> list[Exposure]:
        """The nearest choices that saw a trail's rows."""
        return list(self.seen(trail, self.graph.behind(trail.step, CHOICES, CHOICES)))

    def exposures(self, kinds: Kinds) -> list[Exposure]:
        """Steps of these kinds that saw held-out rows. Inner folds add only further places."""
        found: list[Exposure] = []
        for trail in self.estimates:
            # Candidates tuned on the reporting folds have seen them all, which is one leak.
            stop = CHOICES if self.choices(trail) else ()
            found += self.seen(trail, self.graph.behind(trail.step, kinds, stop))
        places = {exposure.step.place for exposure in found}
        for trail in self.inner:
            steps = self.graph.behind(trail.step, kinds, CHOICES)
            found += self.seen(trail, [step for step in steps if step.place not in places])
        return found

    @cached_property
    def _leaking_samplers(self) -> set[Place | None]:
        return {exposure.step.place for exposure in self.exposures(("resample",))}

    def resampled_first(self, step: Step) -> bool:
        """Oversampling before the split puts copies of a row on both sides. That is one leak."""
        samplers = self.graph.behind(step, ("resample",), SCREENS)
        return any(sampler.place in self._leaking_samplers for sampler in samplers)

    def refitted(self, exposure: Exposure) -> bool:
        """The step saw scored rows and no others."""
        others = self.graph.rows(exposure.step) - exposure.trail.rows
        return exposure.trail.role != "optimism" and not others

    def split_place(self, trail: Trail) -> Place | None:
        """Where a trail's rows were set aside."""
        if self.from_spec and trail.step.sample:
            return f"splits.{trail.step.sample}"
        splits = self.graph.behind(trail.step, ("split",), CHOICES)
        holding = [split for split in splits if not trail.rows - self.graph.rows(split)]
        return min(holding, key=lambda s: self.graph.rows(s).count, default=trail.step).place

    def lost(self, kinds: Kinds = ()) -> str:
        """Why the rows of the scores, their models or steps of these kinds are not known."""
        watched = ("score", *MODELS, *kinds)
        judged = self.estimates + self.inner or self.scores
        for step in self.feeding:
            unknown = step.rows is None and step.kind in watched
            if unknown and any(self._involves(trail, step) for trail in judged):
                return f"the rows handed to {self.describe(step)} could not be traced to the data"
        for trail in self.estimates:
            if not self.graph.behind(trail.step, ("fit",)):
                return f"no fit was observed behind {self.describe(trail.step)}"
        return ""

    def _involves(self, trail: Trail, step: Step) -> bool:
        return trail.step is step or self.graph.feeds(step, trail.step)

    def describe(self, step: Step) -> str:
        if step.place is None:
            return step.name
        location = self.record.locate(step.place)
        cell = f"cell {location.cell}, " if location.cell is not None else ""
        return f"{step.name} ({cell}line {location.line})"
