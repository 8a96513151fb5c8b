"""Writes the small, invented tables that the cases use: python make_data.py [FOLDER]"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

PATIENTS = 400
MEASURES = ["age", "sbp", "weight", "height"]


def patients(rng: np.random.Generator, count: int) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "patient": np.arange(1, count + 1),
            "year": rng.integers(2018, 2023, count),
            "age": rng.integers(30, 90, count),
            "sbp": rng.normal(130, 18, count).round().astype(int),
            "weight": rng.normal(80, 15, count).round(1),
            "height": rng.normal(1.7, 0.09, count).round(2),
            "glucose": rng.lognormal(1.7, 0.25, count).round(2),
        }
    )
    score = (table.age - 60) / 18 + (table.sbp - 130) / 25 + (table.glucose - 5.6) / 2 - 1
    event = rng.random(count) < 1 / (1 + np.exp(-score))
    table["glucose"] = table.glucose.mask(rng.random(count) < 0.2)
    # Ordered mostly for patients who are already ill.
    ordered = rng.random(count) < np.where(event, 0.9, 0.1)
    table["troponin"] = np.where(ordered, rng.lognormal(2, 0.5, count).round(1), np.nan)
    table["days_in_hospital"] = rng.poisson(np.where(event, 6, 4))
    table["obese"] = (table.weight / table.height**2 >= 30).astype(int)
    table["event"] = event.astype(int)
    return table


def visits(rng: np.random.Generator, cohort: pd.DataFrame) -> pd.DataFrame:
    table = cohort.loc[cohort.index[:80].repeat(3), ["patient", *MEASURES, "event"]]
    table["sbp"] += rng.integers(-9, 10, len(table))
    table["weight"] = (table.weight + rng.normal(0, 2, len(table))).round(1)
    return table


def oversampled(rng: np.random.Generator, cohort: pd.DataFrame) -> pd.DataFrame:
    """The cohort, then 120 events that each lie between an event and a near neighbour."""
    real = cohort[[*MEASURES, "event"]]
    events = real[real.event == 1].to_numpy()
    distances = np.linalg.norm(events[:, None] - events, axis=2)
    first = rng.integers(len(events), size=120)
    second = distances.argsort(axis=1, kind="stable")[first, rng.integers(1, 6, len(first))]
    blends = events[first] + rng.random((len(first), 1)) * (events[second] - events[first])
    return pd.concat([real, pd.DataFrame(blends.round(6), columns=real.columns)])


def write(folder: Path) -> None:
    rng = np.random.default_rng(7)
    cohort = patients(rng, PATIENTS)
    tables = {
        "cohort": cohort,
        "visits": visits(rng, cohort),
        "entered_twice": pd.concat([cohort[:200], cohort[:20]])[[*MEASURES, "event"]],
        "oversampled": oversampled(rng, cohort),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%.9g", lineterminator="\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("data"))
