"""Starts the agent in the user's interpreter, and holds each run to its time limit."""

import json
import os
import secrets
import select
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from foldproof.errors import InputError, Problem

# Loads the agent as a package of its own, so that the interpreter needs no foldproof.
BOOTSTRAP = """
import sys
if sys.version_info < (3, 8):
    sys.exit("foldproof traces scripts under Python 3.8 or later")
import importlib.util as util
del sys.path[:not getattr(sys.flags, "safe_path", False)]
spec = util.spec_from_file_location("_foldproof_agent", sys.argv.pop(1))
sys.modules[spec.name] = util.module_from_spec(spec)
__import__("_foldproof_agent.serving").serving.main()
"""
AGENT = Path(__file__).with_name("agent") / "__init__.py"
# Elsewhere there is no fork, or system libraries do not survive one.
CAN_FORK = sys.platform == "linux"


class Interpreter:
    """One process that serves a script's first run and its replays, or else a process for each."""

    def __init__(self, python: str | Path | None = None, *, forks: bool = CAN_FORK) -> None:
        found = shutil.which(python or sys.executable)
        if found is None:
            remedy = "give the path of the environment's python, such as .venv/bin/python"
            raise InputError(Problem("there is no Python interpreter here", remedy, str(python)))
        self.python, self.forks = os.path.abspath(found), forks
        self._environment = {
            # Sets of strings must be in the same order in every run.
            "PYTHONHASHSEED": str(secrets.randbelow(2**32 - 1) + 1),
            **os.environ,
            "MPLBACKEND": "Agg",
            "PYTHONUNBUFFERED": "1",
        }
        self._process: subprocess.Popen[bytes] | None = None
        self._pipes: list[IO[str]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(self, plan: dict[str, Any], seconds: float) -> bool:
        """Carry out a plan. False if the time ran out."""
        file = Path(plan["folder"]) / "plan.json"
        file.write_text(json.dumps(plan if self.forks else plan | {"preload": []}), "utf-8")
        if not self.forks:
            try:
                self._start(str(file)).wait(seconds)
            except subprocess.TimeoutExpired:
                return False
            finally:
                self.close()
            return True
        requests, replies = self._pipes or self._serve()
        with suppress(BrokenPipeError):
            print(json.dumps(str(file)), file=requests, flush=True)
        in_time = bool(select.select([replies], [], [], seconds)[0])
        if not in_time or not replies.readline():
            self.close()
        return in_time

    def _serve(self) -> list[IO[str]]:
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        self._start(str(their_input), str(their_output), pass_fds=(their_input, their_output))
        os.close(their_input)
        os.close(their_output)
        self._pipes = [os.fdopen(our_output, "w"), os.fdopen(our_input)]
        return self._pipes

    def _start(self, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
        self._process = subprocess.Popen(
            [self.python, "-c", BOOTSTRAP, str(AGENT), *arguments],
            # Standard output is kept for the audit.
            stdout=2,
            env=self._environment,
            start_new_session=True,
            **options,
        )
        return self._process

    def close(self) -> None:
        for pipe in self._pipes:
            with suppress(BrokenPipeError):
                pipe.close()
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
            self._process.wait()
        self._process, self._pipes = None, []
