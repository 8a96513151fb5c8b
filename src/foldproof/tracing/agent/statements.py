"""Rewrites statements, so that variables, stores and branches are followed too."""

from __future__ import annotations

import ast
import copy
from typing import Any

from .expressions import OPERATORS, Expressions, hook_call, load, parameters, serial, stored

# Decorators that compile a function, and cannot work with observed code.
COMPILERS = {"jit", "njit", "cfunc", "vectorize", "guvectorize", "function", "compile", "script"}


class Statements(Expressions):
    def module(self, tree: ast.Module) -> ast.Module:
        tree.body = self.block(tree.body)
        return ast.fix_missing_locations(tree)

    def block(self, body: list[ast.stmt], test: int | None = None) -> list[ast.stmt]:
        outer, rewritten = self.control, []
        self.control += () if test is None else (test,)
        for node in body:
            rewrite = getattr(self, f"on_{type(node).__name__}", self.on_other)
            rewritten += [ast.copy_location(new, node) for new in rewrite(node)]
        self.control = outer
        return rewritten

    def on_other(self, node: Any) -> list[ast.stmt]:
        for part in [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]:
            for name in ("body", "orelse", "finalbody"):
                if isinstance(getattr(part, name, None), list):
                    setattr(part, name, self.block(getattr(part, name)))
        # That of an `assert` or a `match`.
        for name in {"test", "subject"}.intersection(node._fields):
            setattr(node, name, self.guarded(getattr(node, name))[0])
        for item in getattr(node, "items", ()):
            item.context_expr, _ = self.guarded(item.context_expr)
        return [node]

    def on_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        if not isinstance(node.value, ast.Constant):
            node.value, _ = self.guarded(node.value)
        return [node]

    def on_Return(self, node: ast.Return) -> list[ast.stmt]:
        if node.value:
            node.value, _ = self.guarded(node.value, "give")
        return [node]

    def on_If(self, node: Any) -> list[ast.stmt]:
        # A branch that sets what its test reads keeps the best so far.
        read = {name.id for name in ast.walk(node.test) if isinstance(name, ast.Name)}
        keeps = any(read.intersection(stored(part)) for part in node.body)
        targets = self.targets(*node.body) if keeps else ()
        node.test, test = self.guarded(node.test, "test", targets=targets)
        leaves = any(isinstance(n, (ast.Continue, ast.Break)) for n in node.body + node.orelse)
        node.body, node.orelse = self.block(node.body, test), self.block(node.orelse, test)
        if leaves:
            self.control += (test,)
            self.exits.append(test)
        return [node]

    def on_While(self, node: ast.While) -> list[ast.stmt]:
        outer, self.exits = self.exits, []
        node.test, test = self.guarded(node.test, "test")
        self.exits.append(test)
        node.body, node.orelse = self.block(node.body, test), self.block(node.orelse)
        self.exits = outer
        return [node]

    def on_For(self, node: ast.For) -> list[ast.stmt]:
        node.iter, _ = self.guarded(node.iter, "loop", targets=self.targets(node.target))
        outer, self.exits = self.exits, []
        self.on_other(node)
        self.exits = outer
        return [node]

    def on_FunctionDef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        if any(map(_compiles, node.decorator_list)):
            return [node]
        names = parameters(node)
        shared = [n.names for n in ast.walk(node) if isinstance(n, (ast.Global, ast.Nonlocal))]
        self.scopes.append((next(serial), {*names, *stored(node)}.difference(*shared)))
        outer, self.control = self.control, ()
        entry = ast.copy_location(ast.Expr(self.entry(node, names)), node)
        node.body = self.block(node.body)
        node.body.insert(ast.get_docstring(node) is not None, entry)
        self.control = outer
        self.scopes.pop()
        return [node]

    def on_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        if node.value and not isinstance(node.target, ast.Name):
            return self.on_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))
        if node.value:
            node.value, _ = self.guarded(node.value, "bind", targets=self.targets(node.target))
        return [node]

    def on_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        target = node.targets[0]
        if len(node.targets) == 1 and _is_store(target):
            return [self.store(node, target, node.value)]
        later: list[ast.stmt] = []
        if any(_is_store(part) for target in node.targets for part in ast.walk(target)):
            node.targets = [_through_names(target, later) for target in node.targets]
        node.value, _ = self.guarded(node.value, "bind", targets=self.targets(*node.targets))
        later = [ast.fix_missing_locations(ast.copy_location(new, node)) for new in later]
        return [node, *self.block(later)]

    def access(self, target: Any) -> tuple[str, ast.expr, ast.expr, str]:
        if isinstance(target, ast.Attribute):
            return "attr", target.value, ast.Constant(target.attr), ""
        return ("item", *self.subscript(target))

    def store(self, node: ast.stmt, target: Any, value: ast.expr) -> ast.stmt:
        plain, switch = copy.deepcopy(node), self.switch()
        sort, holder, key, via = self.access(target)
        made, _ = self.operation(node, f"set{sort}", [value, holder, key], via=via)
        return ast.If(switch, [ast.copy_location(ast.Expr(made), node)], [plain])

    def on_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        target, name = node.target, "i" + OPERATORS[type(node.op).__name__].rstrip("_")
        plain = copy.deepcopy(node)
        if isinstance(target, ast.Name):
            switch = self.switch()
            value, slots = self.operation(node, name, [load(target.id), node.value])
            site = self.site(node, operands=[slots], targets=self.targets(target))
            assigned = ast.copy_location(ast.Assign([target], hook_call("bind", site, value)), node)
            return [ast.If(switch, [assigned], [plain])]
        if not _is_store(target):
            return [node]
        # The holder and the key are evaluated once, as Python would.
        switch, guard = self.switch(), self.guard
        sort, holder, key, via = self.access(target)
        names = [f"__foldproof_{next(serial)}__" for _ in range(2)]
        stores = ast.Tuple([ast.Name(one, ast.Store()) for one in names], ast.Store())
        pair = ast.copy_location(ast.Tuple([holder, key], ast.Load()), node)
        body = self.block([ast.copy_location(ast.Assign([stores], pair), node)])
        self.guard = guard
        old = self.operation(node, f"get{sort}", [*map(load, names)], via=via)
        new = self.operation(node, name, [old, node.value])
        made, _ = self.operation(node, f"set{sort}", [new, *map(load, names)], via=via)
        body += [ast.Expr(made), ast.Delete([ast.Name(one, ast.Del()) for one in names])]
        return [ast.If(switch, [ast.copy_location(one, node) for one in body], [plain])]


def _compiles(decorator: Any) -> bool:
    called = decorator.func if isinstance(decorator, ast.Call) else decorator
    # `partial(jit, ...)` names it in its first argument.
    named = (called, *getattr(decorator, "args", ())[:1])
    return any(getattr(one, "attr", getattr(one, "id", "")) in COMPILERS for one in named)


def _through_names(target: Any, later: list[ast.stmt]) -> Any:
    """`a[0], b.c = pair` goes through temporary names, so that each store is seen."""
    if isinstance(target, (ast.Tuple, ast.List)):
        target.elts = [_through_names(part, later) for part in target.elts]
        return target
    if isinstance(target, ast.Starred):
        target.value = _through_names(target.value, later)
        return target
    name = f"__foldproof_{next(serial)}__"
    later += [ast.Assign([target], load(name)), ast.Delete([ast.Name(name, ast.Del())])]
    return ast.Name(name, ast.Store())


def _is_store(target: ast.AST) -> bool:
    private = isinstance(target, ast.Attribute) and target.attr.startswith("__")
    held = isinstance(target, (ast.Attribute, ast.Subscript)) and isinstance(target.ctx, ast.Store)
    return held and not private
