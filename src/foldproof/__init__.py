"""Run a prediction study from a written protocol, test it for leakage, then report it."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Public names load on first use, so that `foldproof --help` imports nothing heavy.
_HOMES = {
    "run": "api.studies",
    "check": "api.studies",
    "lock": "api.locking",
    "trace": "api.scripts",
    "evaluate": "api.evaluation",
    "audit_pipeline": "api.pipelines",
    "check_claims": "api.claims",
    "init": "api.drafting",
    "predict": "api.prediction",
    "compare": "api.comparison",
    "render": "api.folder",
    "export_contract": "api.contracts",
    "InputError": "errors",
    "ExpectileForestClassifier": "models.expectile_forest",
    "ChainedImputer": "preprocessing.chained",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'foldproof' has no attribute {name!r}")
    return getattr(import_module(f"foldproof.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
