"""Changes the paths among a call's arguments: for --map-path, and for a replay's writes."""

from __future__ import annotations

import os
from pathlib import Path

from . import guard
from .calls import Call
from .overlay import Overlay
from .values import is_pandas

WRITERS = ("save", "write", "dump", "export", "to_", "OSFile", "sink_")


def redirect(call: Call, overlay: Overlay | None) -> None:
    if overlay and call.name == "connect" and call.home.startswith(guard.DRIVERS):
        call.plain = lambda: guard.refuse(call.run, "a connection")
    mapping = call.run.plan["paths"]
    writes = overlay is not None and _writes(call)
    if not (writes or mapping) or (call.home in ("_operator", "builtins") and call.name != "open"):
        return
    for arg in (*call.args, *call.kwargs.values()):
        if isinstance(arg.value, (str, os.PathLike)):
            old = os.fspath(arg.value)
            new = _mapped(old, mapping)
            # A library that the overlay does not know, writing a file as the first run did.
            if overlay and writes and _is_file(new):
                new = overlay.place(new, "+")
            if new != old:
                arg.value = new if isinstance(arg.value, str) else Path(new)
                call.plain = call.again()


def _writes(call: Call) -> bool:
    """An open file's `write` is given text, and pandas goes through the overlay."""
    known = call.home in ("io", "_io") or is_pandas(call.receiver and call.receiver.value)
    return call.name.startswith(WRITERS) and not known


def _mapped(path: str, mapping: list[tuple[str, str]]) -> str:
    for old, new in mapping:
        stem = old.rstrip("/\\")
        inside = path == stem or path.startswith((f"{stem}/", f"{stem}\\"))
        if inside and not path.startswith(new):
            return new + path[len(stem) :].replace("\\", os.sep)
    return path


def _is_file(path: str) -> bool:
    return len(path) < 1000 and os.access(path, os.F_OK) and not os.path.isdir(path)
