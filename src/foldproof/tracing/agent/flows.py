"""What is carried beside the script's values: which rows they are, and what they came from."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from .values import is_a, is_pandas, kind, labels, shape

# Row ids below zero.
UNKNOWN, GENERATED = -1, -2
MOST_ITEMS = 200
EMPTY: frozenset[Any] = frozenset()
_serial = count()


def union(sets: Iterable[frozenset[Any]]) -> frozenset[Any]:
    distinct = list({id(one): one for one in sets if one}.values())
    return distinct[0] if len(distinct) == 1 else EMPTY.union(*distinct)


@dataclass(eq=False)
class Site:
    """A place in the user's code where something is computed."""

    number: int
    place: tuple[str, int, int | None]
    guard: int
    name: str = ""
    # For each operand, and each keyword: the variables and sites whose results it is made of.
    operands: list[tuple[Any, ...]] = field(default_factory=list)
    keywords: dict[str | None, tuple[Any, ...]] = field(default_factory=dict)
    starred: bool = False
    # The variables that it sets, and the tests that decide whether it runs.
    targets: tuple[str, ...] = ()
    control: tuple[int, ...] = ()
    # The tests that may end the loop that it is in.
    exits: list[int] = field(default_factory=list)
    # The indexer of a subscript, such as "loc".
    via: str = ""
    # Strings and attribute names in the expression, some of which may name columns.
    words: frozenset[str] = EMPTY
    runs: int = 0


class Node:
    """One computation. Its key names the same computation in another run."""

    def __init__(
        self, key: str, site: Site, parents: Iterable[Node], seen: Any = EMPTY, **facts: Any
    ) -> None:
        self.id = next(_serial)
        self.key, self.site, self.facts = key, site, facts
        self.parents = tuple(dict.fromkeys(parents))
        # Every source column that had a part in it.
        self.seen: frozenset[str] = union([seen, *(parent.seen for parent in self.parents)])
        # Those that it takes in itself, and not only through its parents.
        self.brings: frozenset[str] = seen
        # Predictions that it holds row by row, and fits whose parameters it holds.
        self.predictions: frozenset[Node] = EMPTY
        self.models: frozenset[Node] = EMPTY
        # It is made of scores, and holds no rows.
        self.scored = False
        # The table being looped over when it was made.
        self.span: Cut | None = None
        self.written = False


class Column(NamedTuple):
    node: Node
    # The source columns that it is made of, row by row.
    origin: frozenset[str] = EMPTY


class Cut:
    """Rows, as ids in the source tables, and the selections and joins that led to them."""

    def __init__(self, rows: Any, site: Site, parents: Iterable[Cut] = (), **facts: Any) -> None:
        self.id = next(_serial)
        self.rows, self.site, self.facts = rows, site, facts
        self.parents = tuple(dict.fromkeys(parents))
        # Called when the cut first proves to lead to a step.
        self.on_write: Any = None
        self.written = False


@dataclass(eq=False)
class Tag:
    columns: list[Column]
    cut: Cut | None = None
    # One for each of `columns`, when they are told apart.
    labels: list[Any] | None = None
    # The pandas index of the rows, which a groupby or an accessor does not show.
    index: Any = None
    # The rows lie along the last axis.
    across: bool = False
    # A groupby, window or accessor: not a result yet.
    lazy: bool = False
    # It works on neighbouring rows, or on small groups.
    local: bool = False
    # The source columns that it is grouped by.
    sieve: frozenset[str] = EMPTY
    # Where its columns were last picked.
    picked: Site | None = None
    # Estimators: the fit, and what the settings came from.
    model: Node | None = None
    settings: tuple[Node, ...] | None = None
    # Other containers: what each key's item came from, so that a new item replaces the old.
    items: dict[Any, Node] | None = None
    # Containers of training data, such as a DMatrix: the predictors and the outcomes.
    held: tuple[Any, Any] | None = None

    @property
    def nodes(self) -> list[Node]:
        return list(dict.fromkeys(column.node for column in self.columns))

    @property
    def origin(self) -> frozenset[str]:
        return union(column.origin for column in self.columns)

    def by_label(self) -> dict[Any, Column]:
        return dict(zip(self.labels or (), self.columns))


class Tags:
    """The tag of each live object, by identity."""

    def __init__(self) -> None:
        self._weak: dict[int, tuple[Any, Tag]] = {}
        self._strong: dict[int, tuple[Any, Tag]] = {}
        self._purge_at = 64
        # For an array, the tags of its layers, which are new objects each time they are taken.
        self._layers: dict[int, tuple[Any, dict[Any, Tag]]] = {}

    def get(self, value: Any) -> Tag | None:
        entry = self._weak.get(id(value)) or self._strong.get(id(value))
        if entry is None:
            return self._of_layer(value) if self._layers else None
        tag = entry[1]
        if is_pandas(value):
            tag.index = value.index
        if tag.cut and not (tag.lazy or tag.held or tag.across):
            _reconcile(value, tag)
        return tag

    def set(self, value: Any, tag: Tag) -> None:
        if kind(value) == "plain" or (kind(value) == "list" and value == ()):
            return
        key, weak = id(value), self._weak
        try:
            weak[key] = (weakref.ref(value, lambda _: weak.pop(key, None)), tag)
        except TypeError:
            # Lists and floats take no weak reference, so those held only here are let go in turns.
            self._strong[key] = (value, tag)
            if len(self._strong) > self._purge_at:
                self._strong = {k: e for k, e in self._strong.items() if sys.getrefcount(e[0]) > 2}
                self._purge_at = len(self._strong) * 5 // 4 + 64

    def set_layer(self, view: Any, tag: Tag) -> None:
        key, layers = id(view.base), self._layers
        if key not in layers:
            layers[key] = (weakref.ref(view.base, lambda _: layers.pop(key, None)), {})
        layers[key][1][_address(view)] = tag

    def _of_layer(self, value: Any) -> Tag | None:
        entry = self._layers.get(id(value.base)) if is_a(value, "ndarray") else None
        return entry[1].get(_address(value)) if entry else None


def _address(view: Any) -> tuple[Any, ...]:
    return view.ctypes.data, view.shape, view.strides


def _reconcile(value: Any, tag: Tag) -> None:
    """Catch up with changes made in place by code that was not observed."""
    if tag.cut and shape(value)[:1] != tag.cut.rows.shape:
        tag.cut = None
    if kind(value) == "frame" and tag.labels is not None and (now := labels(value)) != tag.labels:
        assert now is not None
        known = tag.by_label()
        if len(now) != len(tag.labels) or set(now) == set(known):
            other = Column(tag.columns[0].node)
            tag.columns = [known.get(label, other) for label in now] or [other]
        tag.labels = now


class Arg:
    """An operand: its value, its tag, and what else decided it."""

    def __init__(self, tags: Tags, value: Any, extras: tuple[Node, ...] = ()) -> None:
        self.value, self.extras = value, extras
        self.tag = tags.get(value)
        self._tags = tags

    @property
    def cut(self) -> Cut | None:
        return self.tag.cut if self.tag else None

    def parts(self, depth: int = 0) -> Iterator[Arg]:
        """Itself if tagged, and what is tagged inside a short list or dict."""
        if self.tag:
            yield self
        sort = kind(self.value)
        if sort in ("list", "dict") and not self.cut and depth < 3:
            items = self.value.values() if sort == "dict" else self.value
            for item, _ in zip(items, range(MOST_ITEMS * (1 if depth else 10))):
                if kind(item) != "plain":
                    yield from Arg(self._tags, item).parts(depth + 1)

    def nodes(self) -> list[Node]:
        found: list[Node] = []
        for part in self.parts():
            assert part.tag
            # An estimator in a list may be fitted again and again: only its settings count.
            listed = part is not self and part.tag.settings is not None
            found += part.tag.settings or () if listed else part.tag.nodes
        return [*found, *self.extras]

    def loose(self) -> list[Node]:
        """Its nodes, less those of tables and estimators, which keep their tags in a container."""
        tags = (part.tag for part in self.parts() if part.tag and not part.cut)
        return [*(n for tag in tags if tag.settings is None for n in tag.nodes), *self.extras]

    def narrow(self, key: Any) -> None:
        """Stand for the items of a container that a key reaches, if those are known."""
        asked = item_key(key, wild=True)
        if self.tag and self.tag.items and asked:
            found = [
                Column(node)
                for stored, node in self.tag.items.items()
                if stored is None or all(a is ... or a == b for a, b in zip(asked, stored))
            ]
            self.tag, self.value = Tag(found) if found else None, None

    def origin(self) -> frozenset[str]:
        return union(part.tag.origin for part in self.parts() if part.tag)


def item_key(key: Any, wild: bool = False) -> tuple[Any, ...] | None:
    """A key as a tuple of scalars. With `wild`, any other part becomes an ellipsis."""
    parts = []
    for part in key if isinstance(key, tuple) else (key,):
        backwards = kind(part) == "number" or isinstance(part, int)
        scalar = isinstance(part, str) or part is None or (backwards and part >= 0)
        if not scalar and not wild:
            return None
        parts.append(part if scalar else ...)
    return tuple(parts)
