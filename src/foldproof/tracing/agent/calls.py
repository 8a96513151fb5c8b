"""One observed operation, and the state of the run that it belongs to."""

from __future__ import annotations

import os
from functools import cached_property, partial
from typing import Any, Callable, Generator, Iterable

from .flows import EMPTY, Arg, Column, Cut, Node, Site, Tag, Tags, union
from .journal import Journal, Tape
from .values import np

# Yields what to call in place of the script's own call, is sent the result, and returns it.
Handler = Generator[Callable[[], Any], Any, Any]
# Past this many runs of one site, its draws and selections are taped only if they lead to a step.
MOST_TAPED = 100


class Run:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan = plan
        self.replay: dict[str, Any] | None = plan.get("replay")
        self.journal = Journal(plan["folder"])
        self.tape = Tape(plan["tape"], self.replay is not None)
        self.tags = Tags()
        # Above zero while a library fits or predicts: user code that it calls is its own affair.
        self.resting = 0
        self.user_files: set[str] = set()
        self.sources: list[Any] = []
        # Tables and models that the script saved, by path or by their name in a database.
        self.saved: dict[str, dict[tuple[Any, ...], Tag]] = {}
        self.saved_tables: dict[str, Tag] = {}
        # The file behind each of the `csv` module's writers, by the writer's id.
        self.writers: dict[int, str] = {}
        # Source columns behind outcomes.
        self.outcomes: frozenset[str] = EMPTY
        self.fits = 0
        self._awaited = set(self.replay["awaited"]) if self.replay else set()
        # The masks whose rows went on to a model, by checksum.
        self.held_still = set(self.replay["masks"]) if self.replay else set()
        # Fits and predictions of the current call, which a replay may be waiting for.
        self.answers: list[Node] = []
        self._sides: dict[str, Any] = {}

    def rest(self, function: Callable[[], Any]) -> Any:
        self.resting += 1
        try:
            return function()
        finally:
            self.resting -= 1

    def side(self, name: str) -> Any:
        """Row ids that the host gave a replay, such as "training" or "edited"."""
        if name not in self._sides:
            assert self.replay
            self._sides[name] = np.load(os.path.join(self.plan["folder"], f"{name}.npy"))
        return self._sides[name]

    def reached(self, key: str) -> None:
        """End a replay as soon as it has its answer."""
        answers, self.answers = self.answers, []
        if key in self._awaited:
            for node in answers:
                self.journal.keep(node)
            self._awaited.remove(key)
            if not self._awaited:
                self.journal.emit("end", status="answered")
                os._exit(0)

    def is_users(self, function: Any) -> bool:
        while isinstance(function, partial):
            function = function.func
        if isinstance(function, type):
            function = function.__init__  # type: ignore[misc]
        code = getattr(function, "__code__", None)
        return getattr(code, "co_filename", None) in self.user_files


class Call:
    def __init__(self, run: Run, site: Site, key: str, occurrence: int, function: Any) -> None:
        self.run, self.site, self.name = run, site, site.name
        self.key, self.occurrence, self.function = f"{key}#{occurrence}", occurrence, function
        self.context = key
        # A method's object, or an operator's first operand.
        self.receiver: Arg | None = None
        self.args: list[Arg] = []
        self.kwargs: dict[str, Arg] = {}
        self.plain: Callable[[], Any] = function
        # What user code called from within it returned.
        self.given: list[Node] = []
        # Tables that a generator among its operands has handed it.
        self.yielded: list[Arg] = []
        # What decided the result, over and above the result's own tag.
        self.extras: tuple[Node, ...] = ()
        self.control: tuple[Node, ...] = ()
        self.exits: tuple[Node, ...] = ()
        self.handler: Handler | None = None
        self.frame = 0
        # It is in the user's code, which a library has called.
        self.called_back = False
        # It runs the user's functions, and hands back their results untouched.
        self.pools = False
        # Source columns that it groups by, joins on or lists the levels of.
        self.keys: frozenset[str] = EMPTY
        # The one row that a subscript takes.
        self.row: Cut | None = None
        # It read, split, fitted, predicted or scored, so its site is never switched off.
        self.vital = False
        self._nodes = 0

    @cached_property
    def home(self) -> str:
        """The module that the function, or the method's object, comes from."""
        owner = getattr(self.function, "__self__", None)
        if owner is not None and not isinstance(owner, type(os)):
            return str((owner if isinstance(owner, type) else type(owner)).__module__)
        return str(getattr(self.function, "__module__", None) or type(self.function).__module__)

    @property
    def label(self) -> str:
        """Its name, or the attribute that it reads."""
        return self.args[0].value if self.name == "getattr" and self.args else self.name

    @property
    def operands(self) -> list[Arg]:
        first = [self.receiver] if self.receiver else []
        return [*first, *self.args, *self.kwargs.values()]

    def arg(self, position: int | None, *names: str) -> Arg | None:
        found = next((self.kwargs[name] for name in names if name in self.kwargs), None)
        if found is None and position is not None and position < len(self.args):
            found = self.args[position]
        return None if found is None or found.value is None else found

    def value(self, position: int | None, *names: str) -> Any:
        found = self.arg(position, *names)
        return found.value if found else None

    def again(self, *args: Any, **changes: Any) -> Callable[[], Any]:
        """The same call with other arguments."""
        keywords = {name: arg.value for name, arg in self.kwargs.items()}
        given = args or [arg.value for arg in self.args]
        return partial(self.function, *given, **{**keywords, **changes})

    def quietly(self, function: Callable[[], Any] | None = None) -> Callable[[], Any]:
        return partial(self.run.rest, function or self.plain)

    def wrap(self, value: Any) -> Arg:
        return Arg(self.run.tags, value)

    def node(self, parents: Iterable[Node], seen: Any = EMPTY, **facts: Any) -> Node:
        self._nodes += 1
        facts["keys"] = self.keys or None
        facts = {
            name: fact for name, fact in facts.items() if fact is not None and fact is not False
        }
        return Node(f"{self.key}/{self._nodes}", self.site, parents, seen, **facts)

    def join(self, args: Iterable[Arg], *more: Node, **facts: Any) -> Node:
        """A node made of whole operands."""
        args = list(args)
        parents = [*(node for arg in args for node in arg.nodes()), *more]
        return self.node(parents, union(arg.origin() for arg in args), **facts)

    def through(self, columns: list[Column], others: list[Node], **facts: Any) -> list[Column]:
        """The same columns, which now depend on something more."""
        nodes = {}
        for old in dict.fromkeys(column.node for column in columns):
            nodes[old] = self.node([old, *others], **facts)
            nodes[old].predictions = old.predictions
        return [Column(nodes[column.node], column.origin) for column in columns]

    def cut(self, rows: Any, *parents: Cut, **facts: Any) -> Cut:
        return Cut(rows, self.site, parents, **facts)

    def taped(self, suffix: str = "") -> Any:
        return self.run.tape.get(self.key + suffix) if self.run.replay else None

    def record(self, value: Any, suffix: str = "") -> None:
        if not self.run.replay:
            self.run.tape.put(self.key + suffix, value)
