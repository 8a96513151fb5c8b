"""How finely numbers were written down."""

import numpy as np

# Stands for "as many as a float holds".
FULL = 10


def decimals(values: np.ndarray) -> np.ndarray:
    """The decimal places that each value needs, up to FULL."""
    # A float32 holds 1.62 as 1.6200000048.
    slack = np.abs(values) * (1.2e-7 if is_single(values) else 1e-14)
    needed = np.full(len(values), FULL)
    open_ = np.arange(len(values))
    for places in range(FULL):
        fits = np.abs(values[open_] - values[open_].round(places)) <= slack[open_]
        needed[open_[fits]] = places
        open_ = open_[~fits]
    return needed


def is_single(values: np.ndarray) -> bool:
    """The values have been through float32, and are not just whole numbers."""
    with np.errstate(over="ignore"):
        return bool((values.astype(np.float32) == values).all() and (values % 0.25).any())


def resolution(levels: np.ndarray) -> float:
    """How far rounding or truncation may have moved a value, from the sorted distinct values.

    The smallest gap is the step of whole numbers or of a few decimals, even after scaling.
    """
    largest = np.abs(levels).max()
    gaps = np.diff(levels)
    step = gaps[gaps > 1e-12 * largest].min(initial=largest)
    # With few values the smallest gap overstates the step, which the decimals then give.
    some = levels[:: max(len(levels) // 200, 1)]
    places = int(decimals(some).max())
    if (gaps < 1.5 * step).mean() < 0.05 or (gaps < 1.01 * step).sum() < 3:
        step = min(step, 10.0**-places if places < FULL else 0)
    # Six significant digits are coarser for large values than the smallest gap suggests.
    some = some[some != 0]
    digits = int(decimals(some / 10 ** np.floor(np.log10(np.abs(some)))).max())
    last_digit = 10 ** (np.floor(np.log10(largest)) - digits) if digits < FULL else 0
    return float(max(step, min(last_digit, 1e-5 * largest), 1.2e-7 * largest))
