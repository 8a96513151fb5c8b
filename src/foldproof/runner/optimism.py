"""Corrects a bootstrap sample's apparent figures."""

import pandas as pd

from foldproof.record.tables import KEY
from foldproof.stats.metrics import describe

KEYS = [*KEY, "metric"]


def optimism_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Harrell's correction, or the mean out-of-bag score. Fold 0 is the apparent fit."""
    resamples = scores[scores.fold > 0].assign(gap=lambda t: t.training - t.evaluation)
    grouped = resamples.groupby(KEYS, sort=False)
    table = scores[scores.fold == 0].set_index(KEYS)[["out_of_bag", "evaluation"]]
    table = table.rename(columns={"evaluation": "apparent"})
    table["resamples"] = grouped.gap.count()
    table["resamples"] = table.resamples.mask(table.out_of_bag, grouped.evaluation.count())
    harrell = table.apparent - grouped.gap.mean()
    table["corrected"] = harrell.mask(table.out_of_bag, grouped.evaluation.mean())
    table["optimism"] = table.apparent - table.corrected
    for end, share in (("low", 0.025), ("high", 0.975)):
        table[end] = grouped.evaluation.quantile(share)
        table[end] = table[end].where(table.out_of_bag)
    return table.reset_index()


def correct_for_optimism(tables: dict[str, pd.DataFrame]) -> None:
    """Replace a bootstrap sample's figures and intervals; drop those that have no correction.

    Figures by class or subgroup, and comparisons, would be apparent ones under the name of a
    validated sample. Curves stay, and the report labels them apparent.
    """
    optimism = tables["optimism"]
    samples = optimism["sample"].unique()
    for name in ("metrics", "metric_notes"):
        if (table := tables.get(name)) is not None:
            overall = (table.subset == "all") & (table["class"] == "")
            tables[name] = table[overall | ~table["sample"].isin(samples)].reset_index(drop=True)
    for name in ("confusion", "comparisons"):
        if name in tables:
            tables[name] = tables[name][~tables[name]["sample"].isin(samples)]

    metrics = tables["metrics"]
    found = metrics[KEYS].merge(optimism, how="left")
    resampled = metrics["sample"].isin(samples)
    shares = metrics.metric.map(lambda name: describe(name).scale == "logit")
    for column, own in (("estimate", "corrected"), ("low", "low"), ("high", "high")):
        moved = found[own].fillna(metrics[column] - found.optimism)
        metrics[column] = metrics[column].mask(resampled, moved.mask(shares, moved.clip(0, 1)))
    tables["metrics"] = metrics[~resampled | found.resamples.notna()].reset_index(drop=True)
