"""Arrays inside a record. JSON holds a hash; each distinct array is stored once beside it."""

from hashlib import blake2b
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator


def digest(array: np.ndarray) -> str:
    hasher = blake2b(f"{array.dtype}{array.shape}".encode(), digest_size=16)
    hasher.update(np.ascontiguousarray(array).tobytes())
    return hasher.hexdigest()


def _put(array: np.ndarray, info: Any) -> str:
    names = info.context["names"]
    if id(array) not in names:
        names[id(array)] = digest(array)
        info.context["arrays"][names[id(array)]] = array
    return names[id(array)]


def _get(name: str, info: Any) -> np.ndarray:
    return info.context["arrays"][name]


Array = Annotated[np.ndarray, PlainValidator(_get), PlainSerializer(_put)]
