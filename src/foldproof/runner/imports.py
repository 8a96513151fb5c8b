"""Estimators that a spec names by import path."""

import sys
from collections.abc import Collection, Iterator
from hashlib import blake2b
from importlib import import_module
from inspect import ismodule
from pathlib import Path
from typing import Any

from foldproof.errors import InputError, Problem
from foldproof.spec.references import all_steps
from foldproof.spec.study import Protocol, Spec

# The code that each loaded module had when a spec first used it.
_first_seen: dict[Path, bytes] = {}


def imported(spec: Spec) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The key, import path and settings of each such step or model."""
    for key, step in all_steps(spec):
        if step.kind == "import":
            yield key, step.path, step.settings
    for name, model in spec.models.items():
        if model.path:
            tried = {setting: values[0] for setting, values in model.grid.items()}
            yield f"models.{name}", model.path, model.settings | tried


def import_problems(protocol: Protocol, allowed: Collection[str]) -> Iterator[Problem]:
    """Load each allowed class, from the environment or else from beside the spec."""
    for key, path, settings in imported(protocol.spec):
        if not _within(path, allowed):
            remedy = f"if you trust that package, pass --allow-import {path.partition('.')[0]}"
            yield protocol.problem(f"{key}.path", f"the spec would run code from {path}", remedy)
            continue
        folder = str(protocol.path(f"{key}.path", ".").resolve())
        if folder not in sys.path:
            sys.path.append(folder)
        try:
            found = _load(path)
            if not (isinstance(found, type) and _within(found.__module__, allowed)):
                raise TypeError("it is not a class of that package")
            if not (hasattr(found, "fit") or hasattr(found, "fit_resample")):
                raise TypeError("it has no `fit`")
            found(**settings)
        except Exception as error:
            remedy = "name a scikit-learn style class, and settings that it takes"
            yield protocol.problem(f"{key}.path", f"{path} cannot be used: {error}", remedy)


def instantiate(path: str, settings: dict[str, Any], seed: int) -> Any:
    made = _load(path)(**settings)
    if hasattr(made, "get_params"):
        seeds = (n for n, value in made.get_params().items() if value is None)
        made.set_params(**{n: seed for n in seeds if n.rpartition("__")[2] == "random_state"})
    return made


def code_signature(spec: Spec) -> str:
    """Changes when imported code does, so that no checkpoint outlives an edit or an upgrade."""
    hasher = blake2b(digest_size=16)
    for name in sorted({path.partition(".")[0] for _, path, _ in imported(spec)}):
        package = import_module(name)
        loaded = {vars(m).get("__file__") for m in list(sys.modules.values()) if ismodule(m)}
        # A lone module may lean on its neighbours.
        folders = getattr(package, "__path__", None)
        files = (
            [file for folder in folders for file in Path(folder).rglob("*.py")]
            if folders
            else Path(package.__file__ or "").parent.glob("*.py")
        )
        for file in sorted(files):
            code = blake2b(file.read_bytes()).digest()
            if str(file) in loaded and _first_seen.setdefault(file, code) != code:
                message = "this module has changed since Python imported it"
                raise InputError(Problem(message, "restart Python, and run again", str(file)))
            hasher.update(code)
    return hasher.hexdigest()


def _within(path: str, packages: Collection[str]) -> bool:
    return any(f"{path}.".startswith(f"{package}.") for package in packages)


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)
