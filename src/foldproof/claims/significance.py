"""Whether printed p-values can come from the printed tables."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import stats
from scipy.special import gammaln

from foldproof.claims.claim import Check, check
from foldproof.claims.performance import of_models
from foldproof.claims.reading import Claims, Group
from foldproof.claims.tallies import cells

RULE = "p-values"
DRAWS = 10_000
MOST_DRAWN_CELLS = 5_000_000
# A paper's own Monte Carlo test is taken to have made at least this many draws.
THEIR_DRAWS = 2_000


def contingency(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["counts"]:
        for claim in cells(group, "p", ""):
            if (table := _table(group)) is None:
                claim.notes.append("it needs every count of two or more groups")
                continue
            found = dict(_tests(table, group.block.test))
            holds = any(claim.printed.meets(p - error, p + error) for p, error in found.values())
            given = ", ".join(f"{p:.3g} by {name}" for name, (p, _) in found.items())
            used = [c for c in group.claims if c.quantity.metric == "count"]
            yield check(
                RULE, (claim, *used), holds, f"{claim} is not what its counts give: {given}"
            )


def _table(group: Group) -> np.ndarray | None:
    block, columns = group.block, []
    for name in block.groups:
        column = [claim.printed.value for claim in cells(group, "count", name)]
        totals = [claim.printed.value for claim in cells(group, "total", name)]
        if len(column) < len(block.levels) or not (block.complete or totals):
            return None
        columns.append(column if block.complete else [*column, totals[0] - sum(column)])
    table = np.array(columns, dtype=int, ndmin=2)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    return table if min(table.shape) > 1 and table.min() >= 0 else None


def _tests(table: np.ndarray, test: str) -> Iterator[tuple[str, tuple[float, float]]]:
    """Each test that the paper may have used, with its p-value and that value's error."""
    two_by_two = table.shape == (2, 2)
    statistic, p, _, expected = stats.chi2_contingency(table, correction=False)
    if test in ("any", "chi-square"):
        yield "chi-square", (p, 0)
        if two_by_two:
            yield "Yates's correction", (stats.chi2_contingency(table).pvalue, 0)
    if test == "any":
        ratio = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
        yield "the G-test", (ratio.pvalue, 0)
    if test in ("any", "fisher") and two_by_two:
        yield "Fisher's test", (stats.fisher_exact(table).pvalue, 0)
    sparse = test == "any" and expected.min() < 5
    simulated = test == "monte-carlo" or sparse
    exact = not two_by_two and (test == "fisher" or sparse)
    if not (simulated or exact):
        return
    draws = max(min(DRAWS, MOST_DRAWN_CELLS // table.size), 200)
    drawn = stats.random_table(table.sum(axis=1), table.sum(axis=0), seed=0).rvs(draws)
    if simulated:
        distances = ((drawn - expected) ** 2 / expected).sum(axis=(1, 2))
        yield "Monte Carlo", _share(distances >= statistic * (1 - 1e-10))
    if exact:
        rarity = gammaln(drawn + 1).sum(axis=(1, 2))
        yield "Fisher's test", _share(rarity >= gammaln(table + 1).sum() - 1e-7)


def _share(as_extreme: np.ndarray) -> tuple[float, float]:
    p = (as_extreme.sum() + 1) / (len(as_extreme) + 1)
    variance = p * (1 - p) * (1 / len(as_extreme) + 1 / THEIR_DRAWS)
    return p, 4 * math.sqrt(variance) + 1 / THEIR_DRAWS


def paired(claims: Claims) -> Iterator[Check]:
    """The folds' correlation is not printed, so two means and SDs allow a wide range of p."""
    for group in claims.sections["paired_tests"]:
        folds = group.block.folds
        for claim in group.claims:
            quantity = claim.quantity
            means = {
                c.quantity.model: c
                for c in of_models(claims, replace(quantity, pooled=False))
                if c.printed.sd
            }
            if not {quantity.model, quantity.detail} <= set(means):
                claim.notes.append("it needs both models' means and SDs over folds")
                continue
            pair = means[quantity.model], means[quantity.detail]
            a, b = pair[0].printed, pair[1].printed
            assert a.sd and b.sd
            gaps = max(a.low - b.high, b.low - a.high, 0), max(a.high - b.low, b.high - a.low)
            # The printed SDs may have been divided by the folds, or by one fewer.
            widest = (a.sd.high + b.sd.high) * math.sqrt(folds / (folds - 1))
            narrowest = max(a.sd.low - b.sd.high, b.sd.low - a.sd.high, 1e-12)
            t = np.array([gaps[1] / narrowest, gaps[0] / widest]) * math.sqrt(folds)
            least, most = 2 * stats.t.sf(t, folds - 1)
            given = f"given {pair[0]} and {pair[1]}"
            conflict = f"{claim} must lie between {least:.2g} and {most:.2g}, " + given
            yield check(RULE, (claim, *pair), claim.printed.meets(least / 2, most), conflict)
