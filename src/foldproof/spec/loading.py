"""Loads a spec, following `extends`."""

from pathlib import Path
from typing import Any

from foldproof.errors import InputError, Problem
from foldproof.spec.references import reference_problems
from foldproof.spec.strict_yaml import Document, read_yaml
from foldproof.spec.study import Protocol, Spec
from foldproof.spec.validation import validate

MOST_PARENTS = 10


def load_protocol(path: str | Path) -> Protocol:
    document = _with_parents(Path(path), depth=0)
    protocol = Protocol(validate(Spec, document, str(path)), str(path), document.places)
    if problems := reference_problems(protocol):
        raise InputError(*problems)
    return protocol


def _with_parents(path: Path, depth: int) -> Document:
    document = read_yaml(path)
    name = document.value.get("extends")
    if not isinstance(name, str):
        return document
    place = document.places["extends"]
    if depth >= MOST_PARENTS:
        message = f"`extends` goes round in a circle, or deeper than {MOST_PARENTS} specs"
        raise InputError(Problem(message, "extend a spec that does not lead back here", *place))
    if not (path.parent / name).is_file():
        remedy = "give its path from this spec's folder"
        raise InputError(Problem(f"there is no spec called {name!r}", remedy, *place))
    parent = _with_parents(path.parent / name, depth + 1)
    return Document(_merge(parent.value, document.value), parent.places | document.places)


def _merge(parent: dict[str, Any], child: dict[str, Any], literal: bool = False) -> dict[str, Any]:
    """Within `settings`, null is a value (such as no depth limit); elsewhere it removes a key."""
    merged = dict(parent)
    for key, value in child.items():
        old = merged.get(key)
        if value is None and not literal:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(old, dict) and _same_kind(old, value):
            merged[key] = _merge(old, value, literal or key == "settings")
        else:
            merged[key] = value
    return merged


def _same_kind(parent: dict[str, Any], child: dict[str, Any]) -> bool:
    """Another kind of split or model has other keys, so it replaces the parent's whole."""
    return "classes" in parent or child.get("kind", parent.get("kind")) == parent.get("kind")
