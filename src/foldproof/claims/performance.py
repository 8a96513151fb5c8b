"""Checks among a paper's figures of performance."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, product

from foldproof.claims.claim import PROPORTIONS, Check, Claim, Claims, Quantity, check
from foldproof.claims.conflicts import matrix_checks
from foldproof.claims.matrices import Matrices
from foldproof.claims.paper import Ranking
from foldproof.claims.printed import Printed
from foldproof.stats.metrics import METRICS

# Figures that only an outcome of two classes has overall.
TWO_BY_TWO = {"sensitivity", "specificity", "ppv", "npv"}


def printed_twice(claims: Claims) -> Iterator[Check]:
    same: dict[Quantity, list[Claim]] = defaultdict(list)
    for claim in claims.of():
        # A table's total and p-value depend on which levels and groups it shows.
        if claim.printed.is_number and claim.quantity.metric not in ("total", "p"):
            same[claim.quantity].append(claim)
    for copies in same.values():
        pairs = combinations(_distinct(copies), 2)
        for first, second in islice(
            (p for p in pairs if not _agree(p[0].printed, p[1].printed)), 1
        ):
            told = (f"{claim.printed.text} in {claim.where}" for claim in (first, second))
            yield Check("printed-twice", (second, first), f"{first.label} is " + " and ".join(told))
        if len(copies) > 1:
            yield Check("printed-twice", tuple(copies))


def _distinct(claims: list[Claim]) -> list[Claim]:
    """The first of the claims that print a quantity in just the same way."""
    first: dict[tuple[Quantity, Printed], Claim] = {}
    for claim in claims:
        first.setdefault((claim.quantity, claim.printed), claim)
    return list(first.values())


def _agree(first: Printed, second: Printed) -> bool:
    pairs = [(first, second), (first.sd, second.sd)]
    pairs += zip(first.interval or (), second.interval or (), strict=False)
    return all(a.meets(b.low, b.high) for a, b in pairs if a and b)


def ranges(claims: Claims) -> Iterator[Check]:
    for claim in claims.of("performance", "curves"):
        printed, quantity = claim.printed, claim.quantity
        if quantity.metric in PROPORTIONS and printed.is_number:
            yield check("ranges", [claim], printed.meets(0, 1), f"{claim} is out of range")
        if bounds := printed.interval:
            inside = printed.meets(bounds[0].low, bounds[1].high)
            yield check("ranges", [claim], inside, f"{claim} lies outside its own interval")
        if quantity.metric != "cell" and quantity.detail in ("lowest", "highest"):
            for other in claims.of_models(quantity):
                pair = (claim, other) if quantity.detail == "lowest" else (other, claim)
                holds = pair[0].printed.low <= pair[1].printed.high
                yield check("ranges", (claim, other), holds, f"{claim} is at odds with {other}")


def rankings(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["rankings"]:
        block, (claim,) = group.block, group.claims
        figures: dict[str, list[Claim]] = defaultdict(list)
        for figure in claims.of_models(claim.quantity):
            figures[figure.quantity.model].append(figure)
        tested: dict[Claim, None] = {}
        # For each model, the first one below it that is printed as better.
        wrong: dict[str, tuple[Claim, Claim]] = {}
        for better, worse in ranked_pairs(block, list(figures)):
            for pair in product(figures[better], figures[worse]):
                high, low = pair if METRICS[block.metric].higher_is_better else pair[::-1]
                tested[high] = tested[low] = None
                if high.printed.high < low.printed.low:
                    wrong.setdefault(better, pair)
        for pair in wrong.values():
            conflict = f"{claim} is at odds with {pair[0]} and {pair[1]}"
            yield Check("rankings", (claim, *pair), conflict)
        if tested:
            yield Check("rankings", (claim, *tested))


def ranked_pairs(block: Ranking, models: list[str]) -> list[tuple[str, str]]:
    """Each better and worse model that a ranking implies."""
    if best := block.best:
        return [(best, other) for other in dict.fromkeys(models) if other != best]
    return list(combinations(block.order, 2))


def matrices(claims: Claims) -> Iterator[Check]:
    """One system for each model, sample and predictor set."""
    listed = Matrices(tuple(claims.paper.classes), claims.paper.equal_folds)
    systems: dict[tuple[str, str, str], list[Claim]] = defaultdict(list)
    sizes: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims.of("performance"):
        quantity = claim.quantity
        if quantity.metric == "cell" or not quantity.detail:
            systems[quantity.sample, quantity.predictor_set, quantity.model].append(claim)
        if quantity.metric in ("n", "support"):
            sizes[quantity.sample].append(claim)
    # Each model's table may print the sample's sizes again.
    shared = {sample: _distinct(printed) for sample, printed in sizes.items()}
    told: set[frozenset[Claim]] = set()
    for (sample, *_), own in systems.items():
        solver = listed
        if not listed.classes and TWO_BY_TWO & {claim.quantity.metric for claim in own}:
            solver = replace(listed, classes=("no event", "event"))
        identities = list(_identities(own, len(solver.classes)))
        yield from identities
        simpler = {found.claims[0] for found in identities if found.conflict}
        figures = dict.fromkeys(own + shared.get(sample, []))
        system = _agreeing([claim for claim in figures if solver.classes and solver.covers(claim)])
        for found in matrix_checks(solver, system) if len(system) > 1 else ():
            numbers = frozenset(found.claims)
            if not (found.conflict and (numbers in told or found.claims[0] in simpler)):
                yield found
            told.add(numbers)


def _agreeing(claims: list[Claim]) -> list[Claim]:
    """A number at odds with an earlier print of itself is `printed-twice`'s to report."""
    earlier: dict[Quantity, set[Printed]] = defaultdict(set)
    kept = []
    for claim in claims:
        if all(_agree(claim.printed, printed) for printed in earlier[claim.quantity]):
            earlier[claim.quantity].add(claim.printed)
            kept.append(claim)
    return kept


def _identities(claims: list[Claim], classes: int) -> Iterator[Check]:
    """What holds in every fold and is linear, and so holds for means over folds too.

    Pooled figures need these only where the classes are not listed, and there is no matrix.
    """
    for pooled in (False,) if classes else (False, True):
        figures = {
            (c.quantity.metric, c.quantity.of_class): c
            for c in claims
            if c.quantity.pooled == pooled
        }
        accuracy, recall = figures.get(("accuracy", "")), figures.get(("weighted_recall", ""))
        if accuracy and recall:
            holds = recall.printed.meets(accuracy.printed.low, accuracy.printed.high)
            yield check("identities", (recall, accuracy), holds, f"{recall} must equal {accuracy}")
        if accuracy and (mae := figures.get(("ordinal_mae", ""))):
            far = next((c for c in claims if c.quantity.metric == "non_adjacent_errors"), None)
            adjacent = [far] if far and far.printed.value == 0 else []
            widest = 1 if adjacent else classes - 1 if classes else float("inf")
            least, most = 1 - accuracy.printed.high, widest * max(1 - accuracy.printed.low, 1e-12)
            needed = (mae, accuracy, *(adjacent if mae.printed.low > most else ()))
            conflict = f"{mae} must lie between {least:.3f} and {most:.3f}, given "
            conflict += " and ".join(map(str, needed[1:]))
            yield check("identities", needed, mae.printed.meets(least, most), conflict)
        for (metric, of_class), f1 in figures.items():
            parts = [
                figures.get((metric[:-2] + name, of_class)) for name in ("precision", "recall")
            ]
            if metric.endswith("f1") and parts[0] and parts[1]:
                holds = 2 * f1.printed.low <= parts[0].printed.high + parts[1].printed.high
                conflict = f"{f1} is above the mean of {parts[0]} and {parts[1]}"
                yield check("identities", (f1, parts[0], parts[1]), holds, conflict)
