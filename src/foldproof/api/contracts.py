"""Exports a spec's data contract for other tools."""

from pathlib import Path
from typing import Literal

from foldproof.errors import InputError, Problem, suggest
from foldproof.probes.contracts.schema import schema_yaml
from foldproof.probes.contracts.suite import suite_json
from foldproof.spec.loading import load_protocol

WRITERS = {"pandera": schema_yaml, "expectations": suite_json}


def export_contract(
    spec: str | Path, form: Literal["pandera", "expectations"], *, out: str | Path | None = None
) -> str:
    """The contract as a pandera schema (YAML) or a Great Expectations suite (JSON).

    The data is not read. With `out`, the text is also written there; no file is overwritten.
    """
    if form not in WRITERS:
        raise InputError(Problem(f"a contract has no form {form!r}", suggest(form, WRITERS)))
    text = WRITERS[form](load_protocol(spec).spec)
    if out is not None:
        path = Path(out)
        if path.exists() and path.read_bytes() != text.encode():
            remedy = "remove it first, or name another file"
            raise InputError(Problem("this file exists, with other contents", remedy, str(path)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return text
