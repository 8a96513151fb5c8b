"""Ancestors in the graph of steps, as bit masks."""

from collections import defaultdict
from collections.abc import Hashable
from graphlib import TopologicalSorter

from foldproof.audit.rowsets import Rows, set_bits
from foldproof.record.steps import Step

Kinds = tuple[str, ...]


class Graph:
    """Steps that a rule could not tell apart, such as a grid's fits on one fold, share a bit."""

    def __init__(self, steps: dict[str, Step]) -> None:
        order = TopologicalSorter({name: step.inputs for name, step in steps.items()})
        self.steps = [steps[name] for name in order.static_order()]
        self._distinct: list[Step] = []
        self._index: dict[str, int] = {}
        self._of_kind: dict[str, int] = defaultdict(int)
        self._masks: dict[Kinds, dict[str, int]] = {}
        self._members: dict[int, list[Step]] = {}
        self._rows: dict[int, Rows] = {}
        seen: dict[Hashable, int] = {}
        for step in self.steps:
            index = self._index[step.id] = seen.setdefault(self._signature(step), len(seen))
            if index == len(self._distinct):
                self._distinct.append(step)
                self._of_kind[step.kind] |= 1 << index

    def _signature(self, step: Step) -> Hashable:
        # Like fits share a bit whatever fed them, or a loop of epochs would be quadratic.
        made_by = () if step.kind == "fit" else step.inputs
        return (
            *(step.kind, step.name, id(step.rows), step.columns, step.outcomes, step.place),
            *(step.generated, step.weighted, step.role, step.predictor_set, step.model),
            *(step.sample, frozenset(self._index[name] for name in made_by)),
        )

    def rows(self, step: Step) -> Rows:
        """Empty where row identity was lost; rules report that apart."""
        if id(step.rows) not in self._rows:
            self._rows[id(step.rows)] = Rows() if step.rows is None else Rows.at(step.rows)
        return self._rows[id(step.rows)]

    def twin(self, step: Step) -> Step:
        """The step that stands for this one among ancestors."""
        return self._distinct[self._index[step.id]]

    def identity(self, step: Step) -> Hashable:
        """Equal for steps that are alike, and have like ancestors."""
        return self._index[step.id], self._ancestors(())[step.id]

    def behind(self, step: Step, kinds: Kinds, stop: Kinds = ()) -> list[Step]:
        """The ancestors of these kinds. A step of a `stop` kind hides those behind it."""
        wanted = sum(self._of_kind[kind] for kind in kinds)
        mask = self._ancestors(stop)[step.id] & wanted
        if mask not in self._members:
            self._members[mask] = [self._distinct[index] for index in set_bits(mask)]
        return self._members[mask]

    def feeds(self, ancestor: Step, step: Step, stop: Kinds = ()) -> bool:
        return bool(self._ancestors(stop)[step.id] & 1 << self._index[ancestor.id])

    def _ancestors(self, stop: Kinds) -> dict[str, int]:
        if stop not in self._masks:
            masks = self._masks[stop] = {}
            for step in self.steps:
                mask = 0
                for name in step.inputs:
                    index = self._index[name]
                    mask |= 1 << index
                    if self._distinct[index].kind not in stop:
                        mask |= masks[name]
                masks[step.id] = mask
        return self._masks[stop]
