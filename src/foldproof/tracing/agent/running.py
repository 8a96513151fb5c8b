"""Runs a script or a notebook once, observed."""

from __future__ import annotations

import ast
import builtins
import importlib.machinery
import importlib.util
import linecache
import os
import random
import sys
import traceback
import types
from contextlib import suppress
from typing import Any

from . import drawing, guard, paths
from .calls import Call, Run
from .expressions import RUNTIME, SWITCHES
from .overlay import Overlay
from .runtime import Runtime
from .statements import Statements

HERE = os.path.dirname(__file__)
LIBRARIES = (
    "numpy",
    "pandas",
    "sklearn",
    "imblearn",
    "xgboost",
    "lightgbm",
    "statsmodels",
    "keras",
)


class Session:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan, self.run = plan, Run(plan)
        self.runtime = Runtime(self.run, self.prepare_call)
        self.overlay: Overlay | None = None
        self.seeded = False
        self.home = plan["home"]
        # Each compiled file's name, to its name in findings, its cell and its source.
        self.units: dict[str, tuple[str, int | None, str]] = {}

    def compile(self, source: str, filename: str, shown: str, cell: int | None = None) -> Any:
        self.run.user_files.add(filename)
        self.units[filename] = (shown, cell, source)
        tree = ast.parse(source, filename)
        if cell and tree.body and isinstance(last := tree.body[-1], ast.Expr):
            shows = ast.Call(ast.Name("display", ast.Load()), [last.value], [])
            last.value = ast.copy_location(shows, last.value)
            ast.fix_missing_locations(last)
        rewriter = Statements(self.runtime.sites, self.runtime.switches, shown, cell)
        return compile(rewriter.module(tree), filename, "exec", dont_inherit=True)

    def prepare(self, module: types.ModuleType) -> None:
        vars(module).update({RUNTIME: self.runtime, SWITCHES: self.runtime.switches})

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """Import the user's own helper modules in their observed form."""
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not spec.origin or not spec.origin.endswith(".py"):
            return None
        origin, session = os.path.realpath(spec.origin), self
        installed = origin.startswith((os.path.dirname(os.__file__), os.path.dirname(HERE)))
        if (
            installed
            or "-packages" in origin
            or name.partition(".")[0] in (*LIBRARIES, "foldproof")
        ):
            return None

        class Loader(importlib.machinery.SourceFileLoader):
            def exec_module(self, module: types.ModuleType) -> None:
                session.prepare(module)
                shown = os.path.relpath(origin, session.home)
                shown = os.path.normpath(
                    os.path.join(os.path.dirname(session.plan["script"]), shown)
                )
                exec(session.compile(self.get_source(name) or "", self.path, shown), vars(module))

        spec.loader = Loader(name, spec.origin)
        return spec

    def prepare_call(self, call: Call) -> None:
        if not self.seeded and "numpy" in sys.modules:
            self.seeded = True
            drawing.seed_numpy(self.plan["seed"], self.runtime.stack)
        if call.args and call.home.startswith("numba"):
            self._restore_plain(call.args[0].value)
        paths.redirect(call, self.overlay)

    def _restore_plain(self, function: Any) -> None:
        """A compiler cannot work with observed code."""
        if not self.run.is_users(function) or not isinstance(function, types.FunctionType):
            return
        code = function.__code__
        waiting = [compile(self.units[code.co_filename][2], code.co_filename, "exec")]
        while waiting:
            plain = waiting.pop()
            if (plain.co_name, plain.co_firstlineno) == (code.co_name, code.co_firstlineno):
                function.__code__ = plain
            waiting += [const for const in plain.co_consts if isinstance(const, types.CodeType)]

    def execute(self) -> None:
        plan = self.plan
        main = types.ModuleType("__main__")
        self.prepare(main)
        sys.modules["__main__"] = main
        sys.argv = [plan["script"], *plan["args"]]
        sys.path.insert(0, self.home)
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)
        if plan["notebook"]:
            _imitate_notebook()
        else:
            main.__file__ = os.path.abspath(plan["script"])
        for cell, source in plan["cells"]:
            filename = f"{plan['script']}, cell {cell}" if cell else os.path.abspath(plan["script"])
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
            exec(self.compile(source, filename, plan["script"], cell), vars(main))
            if cell and (pyplot := sys.modules.get("matplotlib.pyplot")):
                # As Jupyter does. The next cell may not be able to draw on these axes.
                pyplot.close("all")

    def failure(self, error: BaseException) -> dict[str, Any]:
        """Print the traceback as Python would, and tell the host where, but not the values."""
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(HERE)]
        sys.stderr.write("".join(report.format()))
        places = [(frame.filename, frame.lineno) for frame in report.stack]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        ours = [(self.units[name], line) for name, line in places if name in self.units]
        where = {"@place": [ours[-1][0][0], ours[-1][1] or 1, ours[-1][0][1]]} if ours else None
        missing = getattr(error, "name", None) if isinstance(error, ImportError) else None
        missing = error.filename if isinstance(error, FileNotFoundError) else missing
        return {"error": type(error).__name__, "place": where, "missing": missing and str(missing)}


def _imitate_notebook() -> None:
    class Shell:
        def __getattr__(self, name: str) -> Any:
            return lambda *args, **kwargs: None

    def display(*values: Any, **options: Any) -> None:
        for value in values:
            if value is not None:
                print(value)

    vars(builtins).update(display=display, get_ipython=Shell)
    with suppress(ImportError):
        if importlib.util.find_spec("google.colab"):
            return
    colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
    vars(colab).update(drive=Shell(), files=Shell())


def run_plan(plan: dict[str, Any]) -> None:
    os.chdir(plan["cwd"])
    session = Session(plan)
    run = session.run
    random.seed(plan["seed"])
    if run.replay:
        with open(os.devnull, "r+") as null:
            for stream in range(3):
                os.dup2(null.fileno(), stream)
        session.overlay = guard.confine(run)
    else:
        guard.note_changes(run)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=session.runtime.forked)
    process, ending = os.getpid(), {"status": "finished"}
    try:
        session.execute()
    except SystemExit as stop:
        if stop.code not in (None, 0):
            ending = {"status": "failed", **session.failure(stop)}
    except BaseException as error:
        ending = {"status": "failed", **session.failure(error)}
    if os.getpid() != process:
        return
    versions = {
        n: getattr(sys.modules[n], "__version__", "") for n in LIBRARIES if n in sys.modules
    }
    versions["python"] = sys.version.split()[0]
    run.journal.emit("end", versions=versions, modules=list(sys.modules), **ending)
    session.runtime.stop()
    if run.replay:
        os._exit(0)
