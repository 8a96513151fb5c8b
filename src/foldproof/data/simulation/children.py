"""Plausible heights of young children."""

import numpy as np

from foldproof.data.growth import DAYS_IN_MONTH, STANDING_FROM_DAYS

# WHO's median length or height, to the nearest centimetre.
MONTHS = (0, 3, 6, 12, 24, 36, 48, 60, 72)
MEDIAN_CM = (50, 61, 67, 75, 87, 96, 103, 110, 116)
VARIATION = 0.04


def heights(age_months: np.ndarray, tallness: np.ndarray) -> np.ndarray:
    """Heights that WHO's tables cover, for a standard normal `tallness`."""
    height = np.interp(age_months, MONTHS, MEDIAN_CM) * (1 + VARIATION * tallness)
    standing = age_months * DAYS_IN_MONTH >= STANDING_FROM_DAYS
    return np.clip(height, np.where(standing, 66, 46), np.where(standing, 119, 109)).round(1)
