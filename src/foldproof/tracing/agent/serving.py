"""The agent's process. It imports the heavy libraries once, and forks for each run where it can.

The host names plan files on the command line (one run) or down a pipe (a server).
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys
from contextlib import suppress
from typing import Any

from .running import run_plan


def _load(path: str) -> dict[str, Any]:
    with open(path, encoding="utf-8") as file:
        plan: dict[str, Any] = json.load(file)
    gc.disable()
    for name in plan["preload"]:
        # If it fails here, it fails again in the script, in its own place.
        with suppress(Exception):
            importlib.import_module(name)
    # What the libraries hold is never garbage, so no run need look through it.
    gc.freeze()
    gc.enable()
    return plan


def main() -> None:
    if len(sys.argv) == 2:
        run_plan(_load(sys.argv[1]))
        return
    requests, replies = os.fdopen(int(sys.argv[1])), os.fdopen(int(sys.argv[2]), "w", buffering=1)
    while line := requests.readline():
        plan = _load(json.loads(line))
        sys.stdout.flush()
        if (child := os.fork()) == 0:
            requests.close()
            replies.close()
            # The child ends as any interpreter does, closing the script's files.
            run_plan(plan)
            return
        print(os.waitpid(child, 0)[1], file=replies)
    os._exit(0)
