"""The code and libraries on which a result depends."""

import platform
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib import metadata
from pathlib import Path

import foldproof

LIBRARIES = (
    *("numpy", "scipy", "pandas", "numba", "scikit-learn", "imbalanced-learn", "statsmodels"),
    *("xgboost", "xgboost-cpu", "tensorflow", "tensorflow-cpu", "keras", "shap", "lime"),
    *("pandera", "hypothesis", "matplotlib"),
)
# What only judges or presents a result cannot make it stale.
_READERS = ("cli", "api", "audit", "tracing", "report")


@cache
def versions() -> dict[str, str]:
    found = {"foldproof": foldproof.__version__, "python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def signature() -> str:
    hasher = blake2b(repr(versions()).encode(), digest_size=16)
    root = Path(foldproof.__file__).parent
    for path in sorted(root.rglob("*.py")):
        if path.relative_to(root).parts[0] not in _READERS:
            hasher.update(path.read_bytes())
    return hasher.hexdigest()
