"""The hooks that rewritten code calls. A fault in here must never reach the script."""

from __future__ import annotations

import operator
import os
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from threading import get_ident
from typing import Any

from . import dispatch, loops
from .calls import Call, Run
from .flows import Arg, Node, Site
from .values import FEWEST_ROWS, is_a, is_pandas, kind, length

# Runs after which an expression goes back to its plain form: on scalars, and on tables.
HOT, HOT_ON_TABLES = 300, 3000
OPERATORS: dict[str, Callable[..., Any]] = {**vars(operator), "getattr": getattr}
OPERATORS.update(identity=dispatch.identity, setattr=setattr)


class Switches(list):
    def __reduce__(self) -> Any:
        # A function sent to a worker process runs in its plain form there.
        return defaultdict, (bool,)


class Runtime:
    slice = slice

    def __init__(self, run: Run, prepare: Callable[[Call], None]) -> None:
        self.run, self.prepare = run, prepare
        self.sites: list[Site] = []
        self.switches = Switches()
        self.thread = get_ident()
        self.stack: list[Call] = []
        # For each variable and site, what decided its latest value beyond the value's own tag.
        self.shadows: dict[Any, tuple[Node, ...]] = {}
        self.counts: dict[str, int] = defaultdict(int)
        self.limits: dict[int, float] = {}
        self.failed: set[int] = set()

    def __reduce__(self) -> Any:
        return object, ()

    def stop(self) -> None:
        self.run.resting += 1

    def forked(self) -> None:
        """A child process is out of sight, as another thread is."""
        self.thread = 0

    @property
    def idle(self) -> bool:
        return bool(self.run.resting) or get_ident() != self.thread

    def extras(self, slots: tuple[Any, ...]) -> tuple[Node, ...]:
        return tuple(node for slot in slots for node in self.shadows.get(slot, ()))

    def taken(self, slots: tuple[Any, ...]) -> tuple[Node, ...]:
        """A site's result is used once, so that a branch not taken shows nothing stale."""
        nodes = self.extras(slots)
        for slot in slots:
            if isinstance(slot, int):
                self.shadows.pop(slot, None)
        return nodes

    def count(self, site: Site) -> None:
        site.runs += 1
        if site.runs > self.limits.get(site.guard, HOT):
            self.switches[site.guard] = False

    def fault(self, site: Site, vital: bool = False) -> None:
        if site.number not in self.failed:
            self.failed.add(site.number)
            self.run.journal.emit("fault", place=site, vital=vital)

    def give_up(self, call: Call) -> None:
        """The result owes something to every operand. With predictions, it may be a score."""
        nodes = [
            n for arg in call.operands for n in (*(arg.tag.nodes if arg.tag else ()), *arg.extras)
        ]
        call.extras = tuple(nodes)
        self.fault(call.site, call.vital or any(node.predictions for node in nodes))

    def call(self, number: int, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not callable(function):
            return function
        return self.begin(
            number, partial(function, *args, **kwargs), function, (None, *args), kwargs
        )

    def method(self, number: int, owner: Any, /, *args: Any, **kwargs: Any) -> Any:
        function = getattr(owner, self.sites[number].name)
        if not callable(function):
            return function
        return self.begin(
            number, partial(function, *args, **kwargs), function, (owner, *args), kwargs
        )

    def operate(self, number: int, *operands: Any) -> Any:
        site = self.sites[number]
        function, given = OPERATORS[site.name], list(operands)
        if site.name in ("setitem", "setattr"):
            given = [*operands[1:], operands[0]]
        if site.via:
            given[0] = getattr(given[0], site.via)
        return self.begin(number, partial(function, *given), function, operands, {})

    def begin(self, number: int, plain: Any, function: Any, operands: Any, kwargs: Any) -> Any:
        if self.idle:
            if not self.run.resting and self.sites[number].name in dispatch.FITS:
                what = "in another thread or process"
                self.run.journal.emit("unseen", place=self.sites[number], what=what)
            return plain
        site, stack, frame = self.sites[number], self.stack, id(sys._getframe(2))
        # A frame makes one call at a time: any earlier one of its own ended in an exception.
        for depth, earlier in enumerate(stack):
            if earlier.frame == frame:
                del stack[depth:]
                break
        within = zlib.crc32(stack[-1].context.encode()) if stack else ""
        key = f"{within}.{number}"
        self.counts[key] += 1
        call = Call(self.run, site, key, self.counts[key], function)
        call.plain, call.frame = plain, frame
        call.called_back = any(outer.receiver and outer.receiver.cut for outer in stack)
        stack.append(call)
        try:
            self.describe(call, operands, kwargs)
            self.prepare(call)
            call.handler = dispatch.handle(call)
            return next(call.handler)
        except Exception:
            call.handler = None
            self.give_up(call)
            return call.plain

    def describe(self, call: Call, operands: Any, kwargs: dict[str, Any]) -> None:
        site, tags = call.site, self.run.tags
        extras = [self.taken(slots) for slots in site.operands]
        if site.starred:
            extras[1:] = [sum(extras[1:], ())] * (len(operands) - 1)
        args = [Arg(tags, *pair) for pair in zip(operands, extras)]
        if operands[0] is None and call.function is not OPERATORS.get(site.name):
            call.given += args[0].extras
            call.name = getattr(call.function, "__name__", site.name)
            if tags.get(call.function):
                call.receiver, call.name = Arg(tags, call.function), "__call__"
        elif site.name in ("setitem", "setattr"):
            call.receiver, args = args[1], [args[1], args[2], args[0]]
        elif not isinstance(operands[0], type(os)):
            call.receiver = args[0]
        call.args = args[1:]
        named = {name: self.taken(slots) for name, slots in site.keywords.items()}
        for name, value in kwargs.items():
            call.kwargs[name] = Arg(tags, value, named.get(name, named.get(None, ())))
        call.control = self.extras(site.control)
        call.exits = self.extras(tuple(site.exits)) if site.name in dispatch.FITS else ()

    def done(self, number: int, result: Any) -> Any:
        if self.idle or not any(call.site.number == number for call in self.stack):
            return result
        while (call := self.stack.pop()).site.number != number:
            pass
        site = call.site
        try:
            if call.handler:
                self.run.rest(partial(call.handler.send, result))
        except StopIteration as stop:
            result = stop.value
        except Exception:
            self.give_up(call)
        call.handler = None
        self.shadows[number] = call.extras
        if call.vital:
            for active in (*self.stack, call):
                self.limits[active.site.guard] = float("inf")
        elif site.guard not in self.limits and kind(result) != "list":
            if (length(result) or 0) >= FEWEST_ROWS or any(a.cut for a in call.operands[1:]):
                self.limits[site.guard] = HOT_ON_TABLES
        self.count(site)
        return result

    def hook(method: Any) -> Any:
        """A hook that is handed a value and hands it back, or else a stand-in for it."""

        def guarded(self: Runtime, number: int, value: Any) -> Any:
            if self.idle:
                return value
            site = self.sites[number]
            try:
                self.count(site)
                arg = Arg(self.run.tags, value, self.taken(site.operands[0]))
                replaced = method(self, site, arg)
                return value if replaced is None else replaced
            except Exception:
                self.fault(site)
                return value

        return guarded

    def passing(self, site: Site) -> Call:
        """Stands for work that is no call, such as a loop."""
        key = f".{site.number}"
        self.counts[key] += 1
        return Call(self.run, site, key, self.counts[key], None)

    @hook
    def bind(self, site: Site, arg: Arg) -> None:
        extras = arg.extras
        if arg.tag and len(site.targets) > 1 and arg.tag.settings is None:
            # The items of a result that is unpacked have no tags of their own.
            extras += tuple(arg.tag.nodes)
        # Rows and models that are computed in a branch owe it nothing, unless scores chose it.
        computed = any(isinstance(slot, int) for slot in site.operands[0])
        made = (arg.cut or (arg.tag and arg.tag.model)) and kind(arg.value) != "frame"
        extras += tuple(n for n in self.extras(site.control) if n.scored or not (computed and made))
        for target in site.targets:
            self.shadows[target] = tuple(dict.fromkeys(extras))

    @hook
    def test(self, site: Site, arg: Arg) -> None:
        nodes = self.shadows[site.number] = () if arg.cut else tuple(arg.nodes())
        # The best so far owes its place to the challengers that lose, too.
        for contest in (node for node in nodes if node.facts.get("contest")):
            for target in site.targets:
                others = (n for n in self.shadows.get(target, ()) if n.site is not contest.site)
                self.shadows[target] = (*others, contest)

    @hook
    def produce(self, site: Site, arg: Arg) -> None:
        """A generator's item is a call's business only if that call was handed the generator."""
        frame, args = sys._getframe(2), self.stack[-1].args if self.stack else []
        if any(is_a(a.value, "generator") and a.value.gi_frame is frame for a in args):
            self.hand_up(site, arg)

    @hook
    def give(self, site: Site, arg: Arg) -> None:
        self.hand_up(site, arg)

    def hand_up(self, site: Site, arg: Arg) -> None:
        """Tell the call that is under way what the user's code within it came to."""
        if self.stack and arg.cut and any(is_a(a.value, "generator") for a in self.stack[-1].args):
            self.stack[-1].yielded.append(arg)
        elif self.stack:
            whole = not (self.stack[-1].pools or self.run.is_users(self.stack[-1].function))
            self.stack[-1].given += arg.nodes() if whole else arg.extras + self.extras(site.control)

    @hook
    def collect(self, site: Site, arg: Arg) -> None:
        self.shadows[site.number] = (*self.shadows.get(site.number, ()), *arg.loose())

    @hook
    def gather(self, site: Site, arg: Arg) -> None:
        self.shadows[site.number] = loops.gathered(self.passing(site), arg)

    @hook
    def loop(self, site: Site, arg: Arg) -> Any:
        nodes, replaced = loops.started(self.passing(site), arg)
        for target in (*site.targets, site.number):
            self.shadows[target] = nodes
        return replaced

    def enter(self, number: int, *values: Any) -> None:
        if self.idle:
            return
        site = self.sites[number]
        self.count(site)
        operands = self.stack[-1].operands if self.stack else []
        for target, value in zip(site.targets, values):
            self.shadows[target] = next((a.extras for a in operands if a.value is value), ())
            if operands and is_pandas(value) and not self.run.tags.get(value):
                try:
                    loops.handed_back(self.stack[-1], value)
                except Exception:
                    self.fault(site)
