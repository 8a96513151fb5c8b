"""A stand-in for the harmonised ENSANUT file, which is not public. Every value is invented.

The 78 predictors are named after the published domains, not after the authors' own list.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from foldproof.data.growth import weight_at
from foldproof.data.simulation.children import heights
from foldproof.data.simulation.draws import Seed, classes_by_rank, leaning, normal_scores

ELIGIBLE_BY_WAVE = {2018: 2900, 2021: 2100, 2022: 2077, 2023: 1191}
# Children added for each reason to be excluded.
TOO_OLD, ILL, UNMEASURED, IMPLAUSIBLE = 400, 120, 180, 32


class Number(NamedTuple):
    # The hidden trait that the value follows.
    trait: str
    mean: float
    sd: float
    low: float
    high: float
    missing: float
    decimals: int = 0


class Category(NamedTuple):
    trait: str
    # Levels with their weights, from the low end of the trait.
    levels: dict[str, int]
    missing: float


def _yes(trait: str, percent: int, missing: float) -> Category:
    return Category(trait, {"no": 100 - percent, "yes": percent}, missing)


EDUCATION = {"none": 2, "primary": 14, "lower_secondary": 37, "upper_secondary": 31, "degree": 16}
PREDICTORS: dict[str, Number | Category] = {
    "mother_age_years": Number("household", 31, 7, 14, 60, 0.08),
    "mother_weight_kg": Number("build", 67, 13, 35, 160, 0.35, 1),
    "mother_height_cm": Number("stature", 155, 6, 130, 190, 0.35, 1),
    "mother_waist_cm": Number("build", 91, 12, 55, 160, 0.42, 1),
    "father_age_years": Number("household", 34, 8, 14, 80, 0.25),
    "father_weight_kg": Number("build", 78, 14, 40, 170, 0.62, 1),
    "father_height_cm": Number("stature", 167, 7, 140, 200, 0.62, 1),
    "father_waist_cm": Number("build", 96, 12, 60, 170, 0.66, 1),
    "mother_education": Category("means", EDUCATION, 0.03),
    "father_education": Category("means", EDUCATION, 0.22),
    "household_size": Number("household", 5, 1.7, 2, 15, 0),
    "children_under_5": Number("household", 1.4, 0.7, 1, 5, 0),
    "siblings": Number("household", 1.3, 1.2, 0, 10, 0.05),
    "father_at_home": _yes("household", 76, 0.02),
    "grandparent_at_home": _yes("household", 28, 0.02),
    "wealth_tertile": Category("means", {"low": 40, "middle": 34, "high": 26}, 0.01),
    "food_security": Category(
        "means", {"severe": 9, "moderate": 15, "mild": 37, "secure": 39}, 0.08
    ),
    "health_insurance": _yes("means", 58, 0.01),
    "social_programme": _yes("rural", 30, 0.06),
    "mother_employed": _yes("means", 38, 0.08),
    "rooms": Number("means", 3.5, 1.4, 1, 12, 0.01),
    "piped_water": _yes("means", 78, 0.01),
    "indigenous_language": _yes("rural", 9, 0.02),
    "region": Category("rural", {"capital": 8, "north": 22, "centre": 36, "south": 34}, 0),
    "locality": Category("rural", {"metropolitan": 42, "urban": 30, "rural": 28}, 0),
    "marginalisation": Category("rural", {"low": 55, "medium": 20, "high": 25}, 0.04),
    "birth_weight_g": Number("birth", 3130, 490, 600, 5500, 0.24),
    "birth_length_cm": Number("birth", 49.5, 2.6, 30, 60, 0.45, 1),
    "gestation_weeks": Number("birth", 38.7, 1.8, 24, 43, 0.26),
    "birth_order": Number("household", 2, 1.2, 1, 12, 0.15),
    "multiple_birth": _yes("household", 2, 0.15),
    "gestational_diabetes": _yes("build", 5, 0.3),
    "pregnancy_hypertension": _yes("build", 11, 0.3),
    "smoked_in_pregnancy": _yes("sedentary", 4, 0.3),
    "prenatal_visits": Number("means", 8, 3, 0, 25, 0.3),
    "prenatal_care_first_trimester": _yes("means", 82, 0.3),
    "prenatal_supplements": _yes("means", 90, 0.3),
    "delivery": Category("means", {"vaginal": 53, "caesarean": 47}, 0.25),
    "feeding_type": Category("nursing", {"formula": 4, "mixed": 63, "breast": 33}, 0.56),
    "ever_breastfed": _yes("nursing", 94, 0.25),
    "breastfed_first_hour": _yes("nursing", 55, 0.4),
    "exclusive_breastfeeding_months": Number("nursing", 3, 2.2, 0, 12, 0.45),
    "breastfeeding_months": Number("nursing", 10, 7, 0, 48, 0.42),
    "formula_start_months": Number("nursing", 3, 3, 0, 24, 0.55),
    "formula_feeds_per_day": Number("appetite", 2.5, 2, 0, 12, 0.55),
    "bottle_use": _yes("appetite", 56, 0.4),
    "solids_start_months": Number("nursing", 5.6, 1.5, 1, 15, 0.4),
    "cow_milk_start_months": Number("nursing", 12, 4, 1, 36, 0.48),
    "sweet_drinks_start_months": Number("nursing", 12, 6, 1, 48, 0.5),
    "meals_per_day": Number("appetite", 3.6, 0.9, 1, 8, 0.15),
    "food_groups": Number("means", 4.8, 1.5, 0, 8, 0.2),
    "protein_g": Number("appetite", 42, 14, 0, 160, 0.22, 1),
    "carbohydrate_g": Number("appetite", 175, 55, 0, 600, 0.22, 1),
    "fat_g": Number("appetite", 44, 16, 0, 180, 0.22, 1),
    "fibre_g": Number("appetite", 13, 5, 0, 60, 0.22, 1),
    "added_sugar_g": Number("appetite", 42, 20, 0, 250, 0.22, 1),
    "fruit_portions": Number("means", 1.6, 0.9, 0, 10, 0.2, 1),
    "vegetable_portions": Number("means", 1, 0.7, 0, 10, 0.2, 1),
    "dairy_portions": Number("appetite", 2, 1, 0, 10, 0.2, 1),
    "sweet_drinks_ml": Number("appetite", 240, 150, 0, 2000, 0.2),
    "snacks_per_week": Number("appetite", 5, 3, 0, 35, 0.2),
    "night_sleep_hours": Number("sleep", 9.8, 1.1, 4, 15, 0.12, 1),
    "nap_hours": Number("sleep", 1.2, 0.9, 0, 8, 0.18, 1),
    "regular_bedtime": _yes("sleep", 70, 0.12),
    "sleeps_through_night": _yes("sleep", 68, 0.12),
    "walking_age_months": Number("sedentary", 13, 2, 7, 30, 0.3),
    "limited_mobility": _yes("sedentary", 3, 0.08),
    "active_play_hours": Number("activity", 2.6, 1.2, 0, 10, 0.22, 1),
    "outdoor_days_per_week": Number("activity", 4, 2, 0, 7, 0.22),
    "screen_hours": Number("sedentary", 1.8, 1.2, 0, 12, 0.2, 1),
    "eats_at_screen": _yes("sedentary", 40, 0.2),
    "mother_obesity": _yes("build", 67, 0.47),
    "father_obesity": _yes("build", 74, 0.75),
    "grandparent_obesity": _yes("build", 35, 0.3),
}
# How each trait moves the weight-for-height score, beside noise of standard deviation 1.
EFFECTS = {"build": 0.3, "birth": 0.2, "appetite": 0.12, "means": 0.06, "nursing": -0.06}
# The published shares below -2, up to 2 and up to 3, as quantiles of that score.
QUANTILES = (0, 0.0145, 0.16, 0.5, 0.84, 0.9328, 0.9785, 1)
SCORES = (-4.2, -2, -0.75, 0.25, 1.3, 2, 3, 4.8)


def simulate(seed: Seed) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    waves = np.repeat(list(ELIGIBLE_BY_WAVE), list(ELIGIBLE_BY_WAVE.values()))
    excluded = np.repeat([1, 2, 3, 4], [TOO_OLD, ILL, UNMEASURED, IMPLAUSIBLE])
    too_old, ill, unmeasured, implausible = (
        np.r_[np.zeros(len(waves)), excluded] == reason for reason in (1, 2, 3, 4)
    )
    wave = np.r_[waves, rng.choice(waves, len(excluded))]
    rows = len(wave)
    traits = {t: rng.normal(size=rows) for t in dict.fromkeys(p.trait for p in PREDICTORS.values())}
    traits["rural"] = leaning(rng, traits["means"], -0.5)
    age = np.where(too_old, rng.integers(72, 84, rows), rng.integers(0, 72, rows)).astype(float)
    male = rng.random(rows) < 0.51
    height = heights(age, leaning(rng, traits["stature"], 0.4) - 0.4)
    tendency = rng.normal(size=rows) + sum(size * traits[t] for t, size in EFFECTS.items())
    score = np.interp((tendency.argsort().argsort() + 0.5) / rows, QUANTILES, SCORES)
    score[implausible] = rng.uniform(5.5, 7, IMPLAUSIBLE)
    weight = np.where(unmeasured, np.nan, weight_at(score, height, age, male).round(2))
    columns = {
        "wave": wave,
        "growth_condition": np.where(ill, "yes", "no"),
        "bmi": (weight / (height / 100) ** 2).round(1),
        "weight_kg": weight,
        "height_cm": height,
        "age_months": age,
        "sex": np.where(male, "male", "female"),
    }
    # Answers are missing more often in poorer homes, for older children and in the first wave.
    reticence = normal_scores(age / 20 - traits["means"] + (wave == wave.min()))
    for name, predictor in PREDICTORS.items():
        absent = classes_by_rank(
            leaning(rng, reticence, 0.5), [1 - predictor.missing, predictor.missing]
        )
        values = _values(predictor, leaning(rng, traits[predictor.trait], 0.7))
        columns[name] = pd.Series(values).mask(absent == 1)
    frame = pd.DataFrame(columns).iloc[np.lexsort((rng.random(rows), wave))]
    frame.insert(0, "child_id", seed[1] * rows + np.arange(1, rows + 1))
    return frame


def _values(predictor: Number | Category, score: np.ndarray) -> np.ndarray:
    if isinstance(predictor, Category):
        codes = classes_by_rank(score, list(predictor.levels.values()))
        return np.array(list(predictor.levels))[codes]
    values = predictor.mean + predictor.sd * score
    return np.clip(values, predictor.low, predictor.high).round(predictor.decimals)
