"""Freezes a protocol, and names what has changed since."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from foldproof import __version__
from foldproof.audit.waivers import waiver_problems
from foldproof.audit.wording import listed
from foldproof.errors import InputError, Problem
from foldproof.record.observations import LockState
from foldproof.spec.loading import load_protocol
from foldproof.spec.study import Protocol, Spec

VERSION = 1
# How the spec is assembled, where its data lies and what is written about it afterwards.
NOT_PROTOCOL: dict[str, Any] = {
    "extends": True,
    "deviations": True,
    "data": {"file", "obtain", "fingerprint"},
    "report": {"answers", "not_applicable"},
}


def lock(spec: str | Path, *, data: str | Path | None = None, replace: bool = False) -> Path:
    """Writes the lock beside the spec and returns its path. Only `replace` overwrites another."""
    protocol = load_protocol(spec)
    if problems := waiver_problems(protocol):
        raise InputError(*problems)
    file = _lock_file(protocol)
    if file == Path(protocol.file):
        raise InputError(Problem("a spec's name cannot end in .lock", "rename it", str(file)))
    fingerprint = _data_fingerprint(protocol, data)
    if not replace and (state := lock_state(protocol, fingerprint)):
        if not state.changed:
            return file
        message = f"the protocol is already locked, and has changed in {listed(state.changed)}"
        remedy = "state each change under `deviations`, or start afresh with --replace"
        raise InputError(Problem(message, remedy, str(file)))
    document = {
        "version": VERSION,
        "foldproof": __version__,
        "locked": datetime.now(UTC).isoformat(timespec="seconds"),
        "data_fingerprint": fingerprint,
        "protocol": _resolved(protocol.spec),
    }
    draft = file.with_name(f".{file.name}.tmp")
    draft.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(file)
    return file


def lock_state(protocol: Protocol, fingerprint: str | None) -> LockState | None:
    """None without a lock. With no fingerprint, as for simulated rows, the spec's own is used."""
    file = _lock_file(protocol)
    if not file.exists():
        return None
    locked, locked_fingerprint = _read(file)
    spec = protocol.spec
    changed = list(_changes(locked, _resolved(spec), _resolved(spec, stated_only=True), ()))
    if (fingerprint or spec.data.fingerprint or locked_fingerprint) != locked_fingerprint:
        changed.append("data.fingerprint")
    return LockState(str(file), changed)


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
    from foldproof.data.loading import load_cohort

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


def _read(file: Path) -> tuple[dict[str, Any], str]:
    try:
        document = json.loads(file.read_bytes())
        if document["version"] != VERSION:
            message = f"the lock has format {document['version']}; this release reads {VERSION}"
            raise InputError(Problem(message, "upgrade foldproof", str(file)))
        return dict(document["protocol"]), document["data_fingerprint"]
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


def _sections(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
