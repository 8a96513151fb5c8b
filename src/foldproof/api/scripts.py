"""Audits a script or a notebook, unchanged."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from foldproof.api.folder import claimed, publish
from foldproof.api.result import Result
from foldproof.audit.judge import judge
from foldproof.audit.waivers import waiver_problems
from foldproof.errors import InputError, Problem
from foldproof.spec.loading import load_protocol
from foldproof.tracing.interpreter import Interpreter
from foldproof.tracing.producer import trace_script
from foldproof.tracing.runs import Options
from foldproof.tracing.script import read_script


def trace(
    script: str | Path,
    args: Sequence[str] = (),
    *,
    group: str | None = None,
    time: str | None = None,
    outcome: str | None = None,
    spec: str | Path | None = None,
    python: str | Path | None = None,
    map_path: Mapping[str, str | Path] | None = None,
    timeout: float = Options.timeout,
    out: str | Path | None = None,
    fail_on: Literal["error", "warning"] = "error",
) -> Result:
    """Run a script, follow its rows to each fit and score, and judge what it did.

    This executes the script with your own rights: trace only code that you would run.
    `timeout` is in seconds, for the script, and as many again for all its replays.
    """
    source = read_script(Path(script))
    protocol = load_protocol(spec) if spec else None
    problems = waiver_problems(protocol) if protocol else []
    for old, new in (map_path or {}).items():
        if not Path(new).exists():
            problems.append(
                Problem(f"there is nothing here to stand for {old}", "check the path", str(new))
            )
    if not timeout > 0:
        problems.append(Problem("the time limit is not above zero", "give a number of seconds"))
    if problems:
        raise InputError(*problems)
    options = Options(args, group, time, outcome, protocol, map_path or {}, timeout)
    folder = Path(out) if out else None
    with Interpreter(python) as interpreter, claimed(folder) if folder else nullcontext():
        record = trace_script(source, options, interpreter)
        audit = judge(record, fail_on=fail_on)
        if folder:
            publish(record, audit, folder)
    return Result(audit, record, folder)
