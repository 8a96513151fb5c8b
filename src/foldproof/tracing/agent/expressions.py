"""Rewrites the user's code so that every operation reports to the runtime.

`f(x)` becomes `done(n, call(n, f, x)())`. The call is still made from the user's own frame, so
`df.query("@limit")`, formulas and warnings behave as ever. Each expression also keeps its plain
form behind a switch, which the runtime throws once the expression proves to be hot.
"""

from __future__ import annotations

import ast
import copy
from itertools import count
from typing import Any

from .flows import Site

RUNTIME, SWITCHES = "__foldproof__", "__foldproof_on__"
INDEXERS = ("loc", "iloc", "at", "iat")
OPERATORS = {
    **dict(Add="add", Sub="sub", Mult="mul", Div="truediv", FloorDiv="floordiv", Mod="mod"),  # noqa: C408
    **dict(Pow="pow", MatMult="matmul", BitAnd="and_", BitOr="or_", BitXor="xor"),  # noqa: C408
    **dict(LShift="lshift", RShift="rshift", USub="neg", UAdd="pos", Invert="invert"),  # noqa: C408
    **dict(Eq="eq", NotEq="ne", Lt="lt", LtE="le", Gt="gt", GtE="ge"),  # noqa: C408
}
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
Slots = tuple
serial = count()


class Slice(ast.Call):
    """`a:b` written as a call, which is not itself worth observing."""


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _runtime(attribute: str) -> ast.Attribute:
    return ast.Attribute(load(RUNTIME), attribute, ast.Load())


def hook_call(hook: str, site: Site, *args: Any, keywords: Any = ()) -> ast.Call:
    return ast.Call(_runtime(hook), [ast.Constant(site.number), *args], list(keywords))


def stored(node: ast.AST) -> list[str]:
    names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def parameters(node: Any) -> list[str]:
    return [arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]


class Expressions:
    """Each method returns the new expression, and the slots that say what it was made of."""

    def __init__(self, sites: list[Site], switches: list[bool], file: str, cell: int | None):
        self.sites, self.switches, self.file, self.cell = sites, switches, file, cell
        self.scopes: list[tuple[int, set[str]]] = []
        self.control: tuple[int, ...] = ()
        self.exits: list[int] = []
        self.guard = -1

    def slot(self, name: str) -> str:
        scope = next((n for n, names in reversed(self.scopes) if name in names), self.file)
        return f"{scope}:{name}"

    def site(self, node: Any, name: str = "", **fields: Any) -> Site:
        # In a chain of methods over several lines, each one has the line of its own name.
        named = node.func if isinstance(node, ast.Call) else node
        line = named.end_lineno if isinstance(named, ast.Attribute) else node.lineno
        place = (self.file, line or node.lineno, self.cell)
        site = Site(len(self.sites), place, self.guard, name, control=self.control, **fields)
        site.exits = self.exits
        self.sites.append(site)
        return site

    def switch(self) -> ast.expr:
        self.guard = len(self.switches)
        self.switches.append(True)
        lookup = ast.Attribute(load(SWITCHES), "__getitem__", ast.Load())
        if not hasattr(ast, "unparse"):  # Python 3.8 has another form of subscript.
            return ast.Call(lookup, [ast.Constant(self.guard)], [])
        return ast.Subscript(load(SWITCHES), ast.Constant(self.guard), ast.Load())

    def guarded(self, node: Any, hook: str = "", **fields: Any) -> tuple[ast.expr, int]:
        """A whole expression behind its own switch, with its value handed to a hook."""
        outer, plain = self.guard, copy.deepcopy(node)
        switch = self.switch()
        observed, slots = self.expression(node)
        site = self.site(node, hook, operands=[slots], **fields)
        self.guard = outer
        body = hook_call(hook, site, observed) if hook else observed
        return ast.copy_location(ast.IfExp(switch, body, plain), node), site.number

    def expression(self, node: Any) -> tuple[Any, Slots]:
        if isinstance(node, tuple):  # Rewritten already.
            return node
        if isinstance(node, ast.Name):
            return node, (self.slot(node.id),)
        operator = OPERATORS.get(type(getattr(node, "op", None)).__name__)
        if isinstance(node, Slice):
            made = ast.Call(node.func, [], [])
            pairs = [self.expression(part) for part in node.args]
            made.args = [part for part, _ in pairs]
            return made, sum((slots for _, slots in pairs), ())
        if isinstance(node, ast.Call):
            return self.call(node)
        if isinstance(node, ast.BinOp) and operator:
            return self.operation(node, operator, [node.left, node.right])
        if isinstance(node, ast.UnaryOp) and operator:
            return self.operation(node, operator, [node.operand])
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            if operator := OPERATORS.get(type(node.ops[0]).__name__):
                return self.operation(node, operator, [node.left, *node.comparators])
        elif isinstance(node, ast.Attribute) and not node.attr.startswith("__"):
            return self.operation(node, "getattr", [node.value, ast.Constant(node.attr)])
        elif isinstance(node, ast.Subscript):
            target, key, via = self.subscript(node)
            return self.operation(node, "getitem", [target, key], via=via)
        elif isinstance(node, (ast.FormattedValue, ast.Starred)):
            node.value, slots = self.operation(node.value, "identity", [node.value])
            return node, slots
        elif isinstance(node, ast.Lambda):
            return self.function(node)
        elif isinstance(node, COMPREHENSIONS):
            return self.comprehension(node)
        elif isinstance(node, ast.NamedExpr):
            node.value, number = self.guarded(node.value, "bind", targets=self.targets(node.target))
            return node, self.sites[number].targets
        elif isinstance(node, ast.Yield) and node.value:
            node.value, _ = self.guarded(node.value, "produce")
            return node, ()
        elif isinstance(node, ast.IfExp):
            node.test, number = self.guarded(node.test, "test")
            (node.body, first), (node.orelse, second) = map(
                self.expression, (node.body, node.orelse)
            )
            return node, (number, *first, *second)
        return self.children(node)

    def children(self, node: Any) -> tuple[Any, Slots]:
        slots: Slots = ()
        for name, old in ast.iter_fields(node):
            new = []
            for child in old if isinstance(old, list) else [old]:
                if isinstance(child, ast.expr):
                    child, more = self.expression(child)
                    slots += more
                new.append(child)
            setattr(node, name, new if isinstance(old, list) else new[0])
        return node, slots

    def targets(self, *nodes: ast.AST) -> tuple[str, ...]:
        return tuple(self.slot(name) for node in nodes for name in stored(node))

    def subscript(self, node: ast.Subscript) -> tuple[ast.expr, ast.expr, str]:
        target, key = node.value, _key(node.slice)
        if isinstance(target, ast.Attribute) and target.attr in INDEXERS:
            return target.value, key, target.attr
        return target, key, ""

    def operation(self, node: Any, name: str, operands: list[Any], **fields: Any) -> Any:
        return self.observed(node, "operate", name, operands, [], **fields)

    def call(self, node: ast.Call) -> tuple[Any, Slots]:
        callee = node.func
        if isinstance(callee, ast.Attribute) and not callee.attr.startswith("__"):
            operands = [callee.value, *node.args]
            return self.observed(node, "method", callee.attr, operands, node.keywords)
        name = getattr(callee, "id", "")
        if name in ("super", "locals", "globals", "vars", "dir"):
            return node, ()
        return self.observed(node, "call", name, [callee, *node.args], node.keywords)

    def observed(
        self, node: Any, hook: str, name: str, operands: list[Any], keywords: Any, **fields: Any
    ) -> tuple[Any, Slots]:
        site = self.site(node, name, **fields)
        site.starred = any(isinstance(operand, ast.Starred) for operand in operands)
        words = (getattr(n, "attr", getattr(n, "value", None)) for n in ast.walk(node))
        site.words = frozenset(word for word in words if isinstance(word, str))
        values = []
        for operand in operands:
            value, slots = self.expression(operand)
            values.append(value)
            site.operands.append(slots)
        for keyword in keywords:
            if keyword.arg:
                keyword.value, slots = self.expression(keyword.value)
            else:
                keyword.value, slots = self.operation(node, "identity", [keyword.value])
            site.keywords[keyword.arg] = site.keywords.get(keyword.arg, ()) + slots
        made = ast.copy_location(
            ast.Call(hook_call(hook, site, *values, keywords=keywords), [], []), node
        )
        return ast.copy_location(hook_call("done", site, made), node), (site.number,)

    def function(self, node: ast.Lambda) -> tuple[Any, Slots]:
        names = parameters(node)
        self.scopes.append((next(serial), set(names)))
        entry = self.entry(node, names)
        node.body, _ = self.guarded(node.body, "give")
        node.body = ast.BoolOp(ast.Or(), [entry, node.body])
        self.scopes.pop()
        return node, ()

    def entry(self, node: Any, names: list[str]) -> ast.expr:
        outer, switch = self.guard, self.switch()
        site = self.site(node, targets=tuple(map(self.slot, names)))
        self.guard = outer
        return ast.BoolOp(ast.And(), [switch, hook_call("enter", site, *map(load, names))])

    def comprehension(self, node: Any) -> tuple[Any, Slots]:
        scope: tuple[int, set[str]] = (next(serial), set())
        self.scopes.append(scope)
        numbers = []
        # A generator runs later, inside the call that consumes it.
        hook = "give" if isinstance(node, ast.GeneratorExp) else "collect"
        for clause in node.generators:
            clause.iter, number = self.guarded(clause.iter, "loop")
            scope[1].update(stored(clause.target))
            self.sites[number].targets = self.targets(clause.target)
            numbers.append(number)
            for n, condition in enumerate(clause.ifs):
                clause.ifs[n], number = self.guarded(condition, hook)
                numbers.append(number)
        for part in ("key", "value") if isinstance(node, ast.DictComp) else ("elt",):
            value, number = self.guarded(getattr(node, part), hook)
            setattr(node, part, value)
            numbers.append(number)
        self.scopes.pop()
        site = self.site(node, "comprehension", operands=[tuple(numbers)])
        return hook_call("gather", site, node), (site.number,)


def _key(node: Any) -> Any:
    """A subscript's key as an ordinary expression."""
    if isinstance(node, ast.Slice):
        parts = [part or ast.Constant(None) for part in (node.lower, node.upper, node.step)]
        return Slice(_runtime("slice"), parts, [])
    if isinstance(node, ast.Tuple) or type(node).__name__ == "ExtSlice":
        parts = node.elts if isinstance(node, ast.Tuple) else node.dims
        return ast.Tuple([_key(part) for part in parts], ast.Load())
    return _key(node.value) if type(node).__name__ == "Index" else node
