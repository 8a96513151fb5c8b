"""WHO's 2006 weight-for-length and weight-for-height z-scores, by the rules of its software."""

from functools import cache

import numpy as np

DAYS_IN_MONTH = 30.4375
STANDING_FROM_DAYS = 731
STANDING_IS_IMPLAUSIBLE_BELOW_MONTHS = 9
STANDING_FROM_CM = 87
LYING_EXCESS_CM = 0.7
SCORED_BELOW_MONTHS = 60


@cache
def _standard(standing: bool, male: bool) -> np.ndarray:
    """Rows of centimetres, L, M and S."""
    from pygrowup.tables.by_day import wfh, wfl

    table = (wfh if standing else wfl).DATA["male" if male else "female"]
    return np.array([(cm, x["l"], x["m"], x["s"]) for cm, x in sorted(table.items())], float).T


def _lms(
    length_cm: np.ndarray, age_months: np.ndarray, male: np.ndarray, lying: np.ndarray | None
) -> np.ndarray:
    """L, M and S for each child; NaN outside the tables."""
    standing = np.floor(age_months * DAYS_IN_MONTH + 0.5) >= STANDING_FROM_DAYS
    lying = np.full(len(length_cm), np.nan) if lying is None else lying
    stood = (lying == 0) & ~standing & (age_months >= STANDING_IS_IMPLAUSIBLE_BELOW_MONTHS)
    length_cm = length_cm + LYING_EXCESS_CM * (1.0 * stood - ((lying == 1) & standing))
    # Without an age, the position chooses the table; without either, the length does.
    ageless = np.where(np.isnan(lying), length_cm >= STANDING_FROM_CM, lying == 0)
    standing = np.where(np.isnan(age_months), ageless, standing)
    found = np.full((3, len(length_cm)), np.nan)
    for upright in (False, True):
        for boy in (False, True):
            rows = (standing == upright) & (male == boy) & ~(age_months < 0)
            cm, *curves = _standard(upright, boy)
            found[:, rows] = [np.interp(length_cm[rows], cm, c, np.nan, np.nan) for c in curves]
    return found


def _weight(z: np.ndarray | float, lms: np.ndarray) -> np.ndarray:
    power, median, spread = lms
    return median * (1 + power * spread * z) ** (1 / power)


def weight_for_height(
    weight_kg: np.ndarray,
    length_cm: np.ndarray,
    age_months: np.ndarray,
    male: np.ndarray,
    lying: np.ndarray | None = None,
    *,
    extend: bool = False,
) -> np.ndarray:
    """`male` and `lying` are 1, 0 or NaN. With `extend`, the height table serves past 60 months."""
    lms = power, median, spread = _lms(length_cm, age_months, male, lying)
    scored = (weight_kg > 0) & (extend | ~(age_months >= SCORED_BELOW_MONTHS))
    weight_kg = np.where(scored, weight_kg, np.nan)
    z = ((weight_kg / median) ** power - 1) / (power * spread)
    # Beyond 3 SD the scale is linear, in steps as wide as that from 2 to 3 SD.
    side = np.sign(z)
    edge = _weight(3 * side, lms)
    with np.errstate(invalid="ignore", divide="ignore"):
        beyond = 3 * side + (weight_kg - edge) / np.abs(edge - _weight(2 * side, lms))
    return np.round(np.where(np.abs(z) > 3, beyond, z), 2)


def weight_at(
    z: np.ndarray,
    length_cm: np.ndarray,
    age_months: np.ndarray,
    male: np.ndarray,
    lying: np.ndarray | None = None,
) -> np.ndarray:
    """The weight that has this score."""
    lms = _lms(length_cm, age_months, male, lying)
    inside = np.clip(z, -3, 3)
    step = np.abs(_weight(3 * np.sign(z), lms) - _weight(2 * np.sign(z), lms))
    return _weight(inside, lms) + (z - inside) * step
