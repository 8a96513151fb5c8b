"""Whether printed p-values can come from the printed tables."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import stdtr

from foldproof.claims.claim import Check, Claims, Group, check

RULE = "p-values"
# A paper's own Monte Carlo test is taken to have made at least this many draws.
THEIR_DRAWS = 2_000
# Drawing a table takes memory for each row that it counts.
MOST_DRAWN_ROWS = 5_000_000


def contingency(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["counts"]:
        for claim in group.cells("p"):
            if not (tables := list(_tables(group))):
                claim.notes.append("it needs every count of two or more groups")
                continue
            used = (claim, *(c for c in group.claims if c.quantity.metric == "count"))
            found: dict[str, float] = {}
            for name, p, error in (test for t in tables for test in _tests(t, group.block.test)):
                found.setdefault(name, p)
                if claim.printed.meets(p - error, p + error):
                    yield Check(RULE, used)
                    break
            else:
                given = ", ".join(f"{p:.3g} by {name}" for name, p in found.items())
                if any(map(math.isnan, found.values())):
                    yield Check(RULE, (claim,), undecided="a table is too large for an exact test")
                else:
                    yield Check(RULE, used, f"{claim} is not what its counts give: {given}")


def _tables(group: Group) -> Iterator[np.ndarray]:
    """Each table, of groups by levels, that the paper may have tested."""
    block = group.block
    listed = [[c.printed.value for c in group.cells("count", name)] for name in block.groups]
    totals = [c.printed.value for name in block.groups for c in group.cells("total", name)]
    if {len(row) for row in listed} != {len(block.levels)}:
        return
    tables = [np.array(listed, dtype=int)]
    if not block.complete:
        if len(totals) != len(listed):
            return
        # The rows left out are one more level, or else they are missing and were not tested.
        rest = np.array(totals, dtype=int) - tables[0].sum(axis=1)
        if rest.min() < 0:
            return
        tables.insert(0, np.column_stack([tables[0], rest]))
    for table in tables:
        # A group that is the sum of the others is the column for everyone.
        everyone = (2 * table == table.sum(axis=0)).all(axis=1) & (len(table) > 2)
        for rows in [table[~everyone]] * int(everyone.any()) + [table]:
            rows = rows[rows.any(axis=1)][:, rows.any(axis=0)]
            if min(rows.shape) > 1:
                yield rows


def _tests(table: np.ndarray, test: str) -> Iterator[tuple[str, float, float]]:
    """Each test that the paper may have used, with its p-value and that value's error."""
    from scipy import stats

    two_by_two = table.shape == (2, 2)
    _, p, _, expected = stats.chi2_contingency(table, correction=False)
    if test in ("any", "chi-square"):
        yield "chi-square", p, 0
        if two_by_two:
            yield "Yates's correction", stats.chi2_contingency(table).pvalue, 0
    if test == "any":
        ratio = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
        yield "the G-test", ratio.pvalue, 0
    if test in ("any", "fisher") and two_by_two:
        yield "Fisher's test", stats.fisher_exact(table).pvalue, 0
    sparse = test == "any" and expected.min() < 5
    if test == "monte-carlo" or sparse:
        yield "Monte Carlo", *_simulated(table, fisher=False)
    if (test == "fisher" or sparse) and not two_by_two:
        yield "Fisher's test", *_simulated(table, fisher=True)


def _simulated(table: np.ndarray, *, fisher: bool) -> tuple[float, float]:
    from foldproof.stats.associations import monte_carlo

    if table.sum() > MOST_DRAWN_ROWS:
        return math.nan, math.nan
    p, draws = monte_carlo(table, 0, fisher=fisher)
    return p, 4 * math.sqrt(p * (1 - p) * (1 / draws + 1 / THEIR_DRAWS)) + 1 / THEIR_DRAWS


def paired(claims: Claims) -> Iterator[Check]:
    """The folds' correlation is not printed, so two means and SDs allow a wide range of p."""
    for group in claims.sections["paired_tests"]:
        folds = group.block.folds
        for claim in group.claims:
            quantity = claim.quantity
            means = {
                c.quantity.model: c
                for c in claims.of_models(replace(quantity, pooled=False))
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
            least, most = 2 * stdtr(folds - 1, -t)
            given = f"given {pair[0]} and {pair[1]}"
            conflict = f"{claim} must lie between {least:.2g} and {most:.2g}, " + given
            yield check(RULE, (claim, *pair), claim.printed.meets(least / 2, most), conflict)
