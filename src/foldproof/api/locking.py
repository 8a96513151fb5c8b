"""Freezes a protocol, and names what has changed since."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from foldproof import __version__
from foldproof.audit.waivers import waiver_problems
from foldproof.data.fingerprint import fingerprint as values_fingerprint
from foldproof.data.loading import load_cohort
from foldproof.data.sources import external_table
from foldproof.errors import InputError, Problem
from foldproof.record.observations import LockState
from foldproof.runner.imports import imported
from foldproof.spec.loading import load_protocol
from foldproof.spec.study import Protocol, Spec
from foldproof.text import listed

VERSION = 1
# How the spec is assembled, where its data lies and what is written about it afterwards.
NOT_PROTOCOL: dict[str, Any] = {
    "extends": True,
    "deviations": True,
    "data": {"file", "obtain", "fingerprint"},
    "splits": {"__all__": {"file"}},
    "report": {"answers", "not_applicable", "require"},
}
# The first entry of each is the primary analysis, the leading sample and the reference model.
ORDERED = ("predictors", "splits", "models")


class _Lock(BaseModel):
    version: int
    foldproof: str
    locked: str
    data_fingerprint: str
    # A hash of each other file that the protocol rests on, by the key that names it.
    files: dict[str, str] = {}
    deviations: list[tuple[str, str]] = []
    protocol: dict[str, Any]


def lock(spec: str | Path, *, data: str | Path | None = None, replace: bool = False) -> Path:
    """Writes the lock beside the spec and returns its path. Only `replace` overwrites another."""
    protocol = load_protocol(spec)
    if problems := waiver_problems(protocol):
        raise InputError(*problems)
    file = _lock_file(protocol)
    if file == Path(protocol.file):
        raise InputError(Problem("a spec's name cannot end in .lock", "rename it", str(file)))
    fingerprint = _data_fingerprint(protocol, data)
    files = _files(protocol, with_data=True)
    if absent := [key for key, digest in files.items() if not digest]:
        remedy = "give its path from this spec's folder"
        raise InputError(
            *(protocol.problem(k, f"{k}: there is no such file", remedy) for k in absent)
        )
    if not replace and (state := lock_state(protocol, fingerprint)):
        if not state.changed:
            return file
        message = f"the protocol is already locked, and has changed in {listed(state.changed)}"
        remedy = "state each change under `deviations`, or start afresh with --replace"
        raise InputError(Problem(message, remedy, str(file)))
    document = _Lock(
        version=VERSION,
        foldproof=__version__,
        locked=datetime.now(UTC).isoformat(timespec="seconds"),
        data_fingerprint=fingerprint,
        files=files,
        deviations=[(each.key, each.reason) for each in protocol.spec.deviations],
        protocol=_resolved(protocol.spec),
    )
    draft = file.with_name(f".{file.name}.tmp")
    draft.write_text(document.model_dump_json(indent=2) + "\n", encoding="utf-8")
    draft.replace(file)
    return file


def lock_state(protocol: Protocol, fingerprint: str | None) -> LockState | None:
    """None without a lock. With no fingerprint, as for simulated rows, the spec's own is used."""
    file = _lock_file(protocol)
    if not file.exists():
        return None
    locked, spec = _read(file), protocol.spec
    old, new = locked.protocol, _resolved(spec)
    changed = list(_changes(old, new, _resolved(spec, stated_only=True), ()))
    changed += [f"first.{name}" for name in ORDERED if _overtaken(old.get(name), new[name])]
    for key, digest in _files(protocol, with_data=fingerprint is not None).items():
        named = any(f"{key}.".startswith(f"{above}.") for above in changed)
        if digest != locked.files.get(key) and not named:
            changed.append(key)
    if (fingerprint or spec.data.fingerprint) not in (None, locked.data_fingerprint):
        changed.append("data.fingerprint")
    return LockState(str(file), changed, locked.deviations)


def spec_fingerprint(spec: Spec) -> str:
    """The same for any layout of one protocol, and after a release that adds keys."""
    text = json.dumps(_resolved(spec, stated_only=True), sort_keys=True)
    return f"sha256:{sha256(text.encode()).hexdigest()}"


def _lock_file(protocol: Protocol) -> Path:
    return Path(protocol.file).with_suffix(".lock")


def _resolved(spec: Spec, *, stated_only: bool = False) -> dict[str, Any]:
    sections = spec.model_dump(mode="json", exclude=NOT_PROTOCOL, exclude_defaults=stated_only)
    if sections.get("report") == {}:  # It held only answers.
        del sections["report"]
    return sections


def _data_fingerprint(protocol: Protocol, data: str | Path | None) -> str:
    declared = protocol.spec.data
    at_hand = declared.builtin or (
        declared.file and protocol.path("data.file", declared.file).exists()
    )
    if declared.fingerprint and data is None and not at_hand:
        return declared.fingerprint
    fingerprint = load_cohort(protocol, Path(data) if data else None).fingerprint
    if declared.fingerprint not in (None, fingerprint):
        message = "data.fingerprint: the data's values are not those that the spec names"
        remedy = f"use the right file, or write `fingerprint: {fingerprint}`"
        raise InputError(protocol.problem("data.fingerprint", message, remedy))
    return fingerprint


def _files(protocol: Protocol, *, with_data: bool) -> dict[str, str]:
    """A team's contracts, imported code beside the spec, and external samples. "" if absent."""
    spec = protocol.spec
    contracts = {"data.pandera": spec.data.pandera, "data.expectations": spec.data.expectations}
    paths = {key: protocol.path(key, name) for key, name in contracts.items() if name}
    for key, path, _ in imported(spec):
        module = protocol.path(f"{key}.path", "/".join(path.split(".")[:-1]))
        for source in filter(Path.is_file, (module.with_suffix(".py"), module / "__init__.py")):
            paths[f"{key}.path"] = source
    files = {key: _text_hash(path) if path.is_file() else "" for key, path in paths.items()}
    for name, split in spec.splits.items():
        if split.kind == "external" and with_data:
            table = external_table(protocol, name, split.file)
            files[f"splits.{name}.file"] = values_fingerprint(table.frame)
    return files


def _text_hash(path: Path) -> str:
    """Version control may change the line endings."""
    return "sha256:" + sha256(b"\n".join(path.read_bytes().splitlines())).hexdigest()


def _read(file: Path) -> _Lock:
    try:
        document = json.loads(file.read_bytes())
        if document["version"] != VERSION:
            message = f"the lock has format {document['version']}; this release reads {VERSION}"
            raise InputError(Problem(message, "upgrade foldproof", str(file)))
        return _Lock.model_validate(document)
    except (ValueError, LookupError, TypeError, RecursionError):
        remedy = "restore it from version control, or start afresh with `foldproof lock --replace`"
        raise InputError(Problem("the lock is damaged", remedy, str(file))) from None


def _changes(old: Any, new: Any, stated: Any, path: tuple[str, ...]) -> Iterator[str]:
    """`stated` is `new` less its defaults: a key that the lock lacks counts only if it is there."""
    if _sections(old) and _sections(new) and len(old) == len(new):
        old, new, stated = ({str(i): item for i, item in enumerate(x)} for x in (old, new, stated))
    if isinstance(old, dict) and isinstance(new, dict) and old.get("kind") == new.get("kind"):
        for key in old | new:
            if key in old and key in new:
                yield from _changes(old[key], new[key], stated.get(key, {}), (*path, key))
            elif key in old or key in stated:
                yield ".".join((*path, key))
    # To an estimator, 1 and 1.0 can be one column and all of them.
    elif old != new or ({"settings", "grid"} & set(path) and repr(old) != repr(new)):
        yield ".".join(path)


def _overtaken(old: Any, new: dict[str, Any]) -> bool:
    """The entry that came first is still there, behind another."""
    return isinstance(old, dict) and next(iter(old), None) in list(new)[1:]


def _sections(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
