"""Reads back what the agent wrote of one run."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from foldproof.record.steps import Location

# A row that a sampler made. Other ids below zero are rows that were not recognised.
GENERATED = -2


@dataclass(eq=False, repr=False)
class Item:
    id: int
    name: str
    place: Location
    parents: list[Any]
    facts: dict[str, Any]

    def __getitem__(self, fact: str) -> Any:
        return self.facts.get(fact)


@dataclass(eq=False, repr=False)
class Node(Item):
    """One computation. Its key names the same computation in another run."""

    key: str = ""
    # Every source column that had a part in it.
    seen: frozenset[str] = frozenset()
    # Those that it takes in itself, and not only through its parents.
    brings: frozenset[str] = frozenset()
    # It holds a model's predictions, row by row.
    predicted: bool = False

    @property
    def call(self) -> str:
        return self.key.partition("/")[0]

    @property
    def site(self) -> str:
        """Shared by every run of one expression, when reached through the same calls."""
        return self.key.partition("#")[0]


@dataclass(eq=False, repr=False)
class Cut(Item):
    """Some rows, by their ids in the source tables."""

    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))

    @cached_property
    def distinct(self) -> np.ndarray:
        return distinct(self.rows[self.rows >= 0])


def distinct(*rows: np.ndarray) -> np.ndarray:
    """As `np.unique` of them all, which takes many times as long."""
    return np.flatnonzero(np.bincount(np.concatenate([np.empty(0, dtype=int), *rows])))


def ancestry(starts: Iterable[Any], follow: Callable[[Any], bool] | None = None) -> Iterator[Any]:
    """The starts and all behind them, going no further back from one that `follow` turns down."""
    waiting = list(starts)
    seen = set(waiting)
    while waiting:
        yield (item := waiting.pop())
        if follow is None or follow(item):
            fresh = [parent for parent in item.parents if parent not in seen]
            seen.update(fresh)
            waiting += fresh


class Events:
    def __init__(self, folder: Path) -> None:
        self.items: dict[int, Any] = {}
        self.nodes: dict[str, Node] = {}
        self._others: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._names: list[frozenset[str]] = []
        arrays, events = folder / "arrays.bin", folder / "events.jsonl"
        filled = arrays.is_file() and arrays.stat().st_size
        self._bytes = np.memmap(arrays, np.uint8, "r") if filled else np.empty(0, np.uint8)
        self.started = events.is_file()
        # A run that was killed may have left half a line.
        for line in events.read_bytes().split(b"\n")[:-1] if self.started else ():
            self._add(json.loads(line, object_hook=self._decode))

    def __getitem__(self, event: str) -> list[dict[str, Any]]:
        return self._others[event]

    @property
    def ending(self) -> dict[str, Any]:
        return self["end"][-1] if self["end"] else {"status": "died"}

    def steps(self, kind: str) -> list[Node]:
        return [node for node in self.in_order if node["step"] == kind]

    @cached_property
    def in_order(self) -> list[Node]:
        """The nodes as they were computed, which is not the order in which they are written."""
        return sorted(self.nodes.values(), key=lambda node: node.id)

    def _decode(self, value: dict[str, Any]) -> Any:
        if "@id" in value:
            return self.items[value["@id"]]
        if "@place" in value:
            return Location(*value["@place"])
        if "@names" in value:
            return self._names[value["@names"]]
        if "@array" in value:
            offset, dtype, shape = value["@array"]
            return np.ndarray(shape, np.dtype(dtype), self._bytes, offset)
        return value

    def _add(self, fields: dict[str, Any]) -> None:
        event = fields.pop("event")
        if event == "node":
            self.items[fields["id"]] = self.nodes[fields["key"]] = Node(**fields)
        elif event == "cut":
            self.items[fields["id"]] = Cut(**fields)
        elif event == "names":
            self._names.append(frozenset(fields["names"]))
        else:
            self._others[event].append(fields)


def at(place: Location | None) -> str:
    """A place as the end of a sentence."""
    if place is None:
        return ""
    separator = f" cell {place.cell} line " if place.cell else ":"
    return f" at {place.file}{separator}{place.line}"
