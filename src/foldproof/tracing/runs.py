"""The runs of one trace: the plan that the agent gets for each, and the events that come back."""

import itertools
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from foldproof.spec.study import Protocol
from foldproof.tracing.deadline import Deadline
from foldproof.tracing.events import Events
from foldproof.tracing.interpreter import Interpreter
from foldproof.tracing.script import Script, preloadable


@dataclass
class Options:
    args: Sequence[str] = ()
    group: str | None = None
    time: str | None = None
    outcome: str | None = None
    protocol: Protocol | None = None
    paths: Mapping[str, str | Path] = field(default_factory=dict)
    # Seconds for the first run, and as many again for its analysis and all the replays.
    timeout: float = 3600


class Runs:
    """The first run and its replays, which share a seed and a tape."""

    def __init__(self, script: Script, options: Options, interpreter: Interpreter, folder: Path):
        self.interpreter, self.folder, self._numbers = interpreter, folder, itertools.count()
        self.unconfined = False
        (folder / "earlier").mkdir()
        self.plan: dict[str, Any] = {
            "script": str(script.path),
            "cells": script.cells,
            "notebook": script.is_notebook,
            "args": list(options.args),
            # Jupyter starts a notebook in its own folder.
            "cwd": str(script.path.parent.resolve() if script.is_notebook else Path.cwd()),
            "home": str(script.path.resolve().parent),
            "paths": [(old, os.path.abspath(new)) for old, new in options.paths.items()],
            "seed": secrets.randbits(32),
            "tape": str(folder / "tape"),
            "earlier": str(folder / "earlier"),
            "preload": script.leading_imports(),
        }
        self.deadline = Deadline(options.timeout)
        self.first = self._run({}, {})
        self.deadline = Deadline(options.timeout)
        loaded = preloadable(self.first.ending.get("modules", []))
        self.plan["preload"] = [
            n for n in loaded if n.count(".") < 2 and "._" not in n and not script.is_local(n)
        ]

    def replay(self, plan: dict[str, Any], arrays: dict[str, np.ndarray]) -> Events:
        events = self._run({"replay": plan}, arrays)
        self.unconfined |= any(not event["kernel"] for event in events["confined"])
        return events

    def _run(self, more: dict[str, Any], arrays: dict[str, np.ndarray]) -> Events:
        folder = self.folder / str(next(self._numbers))
        folder.mkdir()
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)
        left = self.deadline.left
        in_time = left > 0 and self.interpreter.run(
            self.plan | more | {"folder": str(folder)}, left
        )
        events = Events(folder)
        if not in_time:
            events["end"].append({**events.ending, "status": "timed out"})
        return events
