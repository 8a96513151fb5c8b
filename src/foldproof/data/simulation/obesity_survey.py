"""A stand-in for the obesity survey: 498 invented answers, then 1,613 rows of Weka-style SMOTE."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from foldproof.data.simulation.draws import Seed, classes_by_rank, leaning, normal_scores

OUTCOME = "NObeyesdad"
# Each class's surveyed rows, generated rows and range of BMI.
CLASSES = {
    "Insufficient_Weight": (34, 238, 15.0, 18.5),
    "Normal_Weight": (287, 0, 18.5, 25.0),
    "Overweight_Level_I": (58, 232, 25.0, 27.0),
    "Overweight_Level_II": (58, 232, 27.0, 30.0),
    "Obesity_Type_I": (47, 304, 30.0, 35.0),
    "Obesity_Type_II": (11, 286, 35.0, 40.0),
    "Obesity_Type_III": (3, 321, 40.0, 50.0),
}
# Each question's answers with their weights, and its correlation with BMI.
QUESTIONS: dict[str, tuple[dict[str, int] | dict[int, int], float]] = {
    "family_history_with_overweight": ({"no": 40, "yes": 60}, 0.3),
    "FAVC": ({"no": 30, "yes": 70}, 0.1),
    "FCVC": ({1: 6, 2: 55, 3: 39}, -0.05),
    "NCP": ({1: 22, 3: 69, 4: 9}, -0.1),
    "CAEC": ({"no": 4, "Sometimes": 58, "Frequently": 27, "Always": 11}, -0.15),
    "SMOKE": ({"no": 94, "yes": 6}, 0.1),
    "CH2O": ({1: 27, 2: 53, 3: 20}, 0.15),
    "SCC": ({"no": 89, "yes": 11}, 0.0),
    "FAF": ({0: 33, 1: 32, 2: 22, 3: 13}, -0.15),
    "TUE": ({0: 49, 1: 36, 2: 15}, 0.0),
    "CALC": ({"no": 36, "Sometimes": 54, "Frequently": 9, "Always": 1}, 0.1),
    "MTRANS": (
        {"Bike": 2, "Walking": 11, "Public_Transportation": 65, "Motorbike": 2, "Automobile": 20},
        0.1,
    ),
}
SENT_TWICE = 10
GENERATED_TWICE = 14
NEIGHBOURS = 5


def simulate(seed: Seed) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    survey = _survey(rng)
    generated = [
        _smote(rng, survey[survey[OUTCOME] == name], count)
        for name, (_, count, _, _) in CLASSES.items()
        if count
    ]
    _repeat(rng, generated[0], generated[0].index, GENERATED_TWICE)
    return pd.concat([survey, *generated], ignore_index=True)


def _survey(rng: np.random.Generator) -> pd.DataFrame:
    counts, _, lows, highs = np.array(list(CLASSES.values())).T
    label = rng.permutation(np.repeat(np.arange(len(CLASSES)), counts.astype(int)))
    rows = len(label)
    bmi = rng.uniform(lows[label], highs[label])
    heavy = normal_scores(bmi)
    male = leaning(rng, heavy, 0.15) > -0.1
    height = np.clip(rng.normal(np.where(male, 1.75, 1.61), 0.07), 1.45, 1.98).round(2)
    survey = pd.DataFrame(
        {
            "Gender": np.where(male, "Male", "Female"),
            "Age": np.minimum(14 + np.exp(2 + 0.6 * leaning(rng, heavy, 0.3)), 61).round(),
            "Height": height,
            # Rounding moves a few people across a cut-off, as in the real answers.
            "Weight": (bmi * height**2).round(),
        }
    )
    for name, (answers, correlation) in QUESTIONS.items():
        codes = classes_by_rank(leaning(rng, heavy, correlation), list(answers.values()))
        survey[name] = np.array(list(answers))[codes]
    survey[OUTCOME] = np.array(list(CLASSES))[label]
    _repeat(rng, survey, np.arange(rows)[label == counts.argmax()], SENT_TWICE)
    return survey


def _repeat(rng: np.random.Generator, table: pd.DataFrame, among: np.ndarray, count: int) -> None:
    originals, copies = rng.choice(among, (2, count), replace=False)
    table.loc[copies] = table.loc[originals].set_axis(copies)


def _smote(rng: np.random.Generator, parents: pd.DataFrame, count: int) -> pd.DataFrame:
    """Weka draws a gap for each number apart, and takes each category by the neighbours' vote."""
    numbers = parents.select_dtypes("number")
    values = numbers.to_numpy(dtype=float)
    scaled = values / np.maximum(np.ptp(values, axis=0), 1e-9)
    circle = cdist(scaled, scaled).argsort(axis=1, kind="stable")[:, : NEIGHBOURS + 1]
    first = np.arange(count) % len(parents)
    second = circle[first, rng.integers(1, circle.shape[1], count)]
    gaps = rng.random((count, values.shape[1]))
    made = pd.DataFrame(
        (values[first] + gaps * (values[second] - values[first])).round(6), columns=numbers.columns
    )
    for name in parents.columns.difference(numbers.columns):
        codes, labels = pd.factorize(parents[name])
        votes = np.array([np.bincount(near).argmax() for near in codes[circle]])
        made[name] = labels[votes[first]]
    return made[parents.columns]
