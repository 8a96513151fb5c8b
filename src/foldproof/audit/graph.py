"""Ancestors in the graph of steps, as bit masks."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from foldproof.audit.rowsets import Rows, set_bits
from foldproof.record.steps import Step

Kinds = tuple[str, ...]


@dataclass(eq=False)
class _Part:
    """Steps that are joined to each other, such as one fold's. Each has a bit, by its position."""

    steps: list[Step] = field(default_factory=list)
    of_kind: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    members: dict[int, list[Step]] = field(default_factory=dict)


class Graph:
    """Steps that a rule could not tell apart, such as a grid's fits on one fold, share a bit.

    A mask spans one part of the graph, so that thousands of folds cost no more than their sum.
    """

    def __init__(self, steps: dict[str, Step]) -> None:
        order = TopologicalSorter({name: step.inputs for name, step in steps.items()})
        self.steps = [steps[name] for name in order.static_order()]
        self._masks: dict[Kinds, dict[str, int]] = {}
        self._rows: dict[int, Rows] = {}
        self._twins: dict[str, Step] = {}
        seen: dict[Hashable, Step] = {}
        for step in self.steps:
            self._twins[step.id] = seen.setdefault(self._signature(step), step)
        self._parts = self._joined()
        self._positions: dict[Step, int] = {}
        for step, part in self._parts.items():
            self._positions[step] = len(part.steps)
            part.of_kind[step.kind] |= 1 << len(part.steps)
            part.steps.append(step)

    def _signature(self, step: Step) -> Hashable:
        # Like fits share a bit whatever fed them, or a loop of epochs would be quadratic.
        made_by = () if step.kind == "fit" else step.inputs
        return (
            *(step.kind, step.name, id(step.rows), step.columns, step.outcomes, step.place),
            *(step.generated, step.weighted, step.role, step.predictor_set, step.model),
            *(step.sample, frozenset(self._twins[name] for name in made_by)),
        )

    def _joined(self) -> dict[Step, _Part]:
        """The part of each distinct step, in the graph's order."""
        neighbours: dict[Step, list[Step]] = {step: [] for step in self._twins.values()}
        for step in self.steps:
            for name in step.inputs:
                neighbours[self.twin(step)].append(self._twins[name])
                neighbours[self._twins[name]].append(self.twin(step))
        parts: dict[Step, _Part] = {}
        for start in neighbours:
            part, waiting = _Part(), [start]
            while waiting:
                if parts.setdefault(step := waiting.pop(), part) is part:
                    waiting += neighbours[step]
                    neighbours[step] = []
        return {step: parts[step] for step in neighbours}

    def part(self, step: Step) -> Hashable:
        """Equal for steps that are joined. Nothing feeds a step of another part."""
        return self._parts[self.twin(step)]

    def rows(self, step: Step) -> Rows:
        """Empty where row identity was lost; rules report that apart."""
        if id(step.rows) not in self._rows:
            self._rows[id(step.rows)] = Rows() if step.rows is None else Rows.at(step.rows)
        return self._rows[id(step.rows)]

    def twin(self, step: Step) -> Step:
        """The step that stands for this one among ancestors."""
        return self._twins[step.id]

    def identity(self, step: Step) -> Hashable:
        """Equal for steps that are alike, and have like ancestors."""
        return self.twin(step), self._ancestors(())[step.id]

    def behind(self, step: Step, kinds: Kinds, stop: Kinds = ()) -> list[Step]:
        """The ancestors of these kinds. A step of a `stop` kind hides those behind it."""
        part = self._parts[self.twin(step)]
        mask = self._ancestors(stop)[step.id] & sum(part.of_kind[kind] for kind in kinds)
        if mask not in part.members:
            part.members[mask] = [part.steps[position] for position in set_bits(mask)]
        return part.members[mask]

    def feeds(self, ancestor: Step, step: Step, stop: Kinds = ()) -> bool:
        joined = self.part(ancestor) is self.part(step)
        return joined and bool(self._ancestors(stop)[step.id] & self._bit(ancestor.id))

    def _bit(self, name: str) -> int:
        return 1 << self._positions[self._twins[name]]

    def _ancestors(self, stop: Kinds) -> dict[str, int]:
        if stop not in self._masks:
            masks = self._masks[stop] = {}
            for step in self.steps:
                mask = 0
                for name in step.inputs:
                    mask |= self._bit(name)
                    if self._twins[name].kind not in stop:
                        mask |= masks[name]
                masks[step.id] = mask
        return self._masks[stop]
