"""Seeds never depend on data, settings or predictor set, so replays and ablations share them."""

from hashlib import blake2b


def derive_seed(seed: int, *names: str | int) -> int:
    return int.from_bytes(blake2b(repr((seed, *names)).encode(), digest_size=4).digest()) >> 1
