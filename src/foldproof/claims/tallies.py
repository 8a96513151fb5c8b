"""Checks within tables of counts, summaries and shares."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from foldproof.claims.claim import Check, Claim, Claims, Group, check

RULE = "counts"


def counts(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["counts"]:
        for name in group.block.groups or [""]:
            yield from _totals(group, name)
        yield from min(_readings(group), key=lambda checks: sum(bool(c.conflict) for c in checks))
        for listed in group.cells("classes listed"):
            count = len(claims.paper.classes)
            conflict = (
                f"{listed.where} lists {listed.printed.text} classes, and the outcome has {count}"
            )
            yield check(RULE, [listed], listed.printed.value == count, conflict)


def _totals(group: Group, name: str) -> Iterator[Check]:
    tallies = group.cells("count", name)
    added = sum(claim.printed.value for claim in tallies)
    for total in group.cells("total", name):
        if group.block.complete and len(tallies) == len(group.block.levels):
            conflict = f"the counts add up to {added:,.0f}, not to {total}"
            yield check(RULE, (total, *tallies), added == total.printed.value, conflict)
        for tally in tallies:
            holds = tally.printed.value <= total.printed.value
            yield check(RULE, (tally, total), holds, f"{tally} is more than {total}")


def _readings(group: Group) -> Iterator[list[Check]]:
    """A table's percentages are of each group, of its listed rows alone, or of each level."""
    block = group.block
    by_group: dict[str, list[Claim]] = defaultdict(list)
    by_level: dict[str, list[Claim]] = defaultdict(list)
    for claim in group.claims:
        by_group[claim.quantity.of_class].append(claim)
        if claim.quantity.metric != "total":
            by_level[claim.quantity.detail].append(claim)
    parts = len(block.levels) if block.complete else None
    yield [found for line in by_group.values() for found in _shares(line, parts)]
    others: list[tuple[Iterable[list[Claim]], int]] = []
    if len(block.groups) > 1:
        others.append((by_level.values(), len(block.groups)))
    if not block.complete:
        tallied = [[c for c in line if c.quantity.metric != "total"] for line in by_group.values()]
        others.append((tallied, len(block.levels)))
    shares = {claim for claim in group.claims if claim.quantity.metric == "share"}
    for lines, parts in others:
        checks = [found for line in lines for found in _shares(line, parts)]
        # Another reading counts only if it explains most percentages, and tests them all.
        explained = {claim for found in checks if not found.conflict for claim in found.claims}
        tested = {claim for found in checks for claim in found.claims}
        if shares <= tested and 2 * len(shares & explained) > len(shares):
            yield checks


def _shares(line: list[Claim], parts: int | None) -> Iterator[Check]:
    """One column's or row's percentages. `parts` cells of it make up the whole."""
    tallies, shares, stated = (
        [claim for claim in line if claim.quantity.metric == metric]
        for metric in ("count", "share", "total")
    )
    whole = len(tallies) == parts
    behind = stated or tallies * whole
    size = stated[0].printed.value if stated else sum(claim.printed.value for claim in behind)
    by_cell = {(claim.quantity.of_class, claim.quantity.detail): claim for claim in tallies}
    for share in shares if size else ():
        printed = share.printed
        if own := by_cell.get((share.quantity.of_class, share.quantity.detail)):
            exact = own.printed.value / size
            conflict = (
                f"{share} is not {own.printed.text} of {size:,.0f}, which is {printed.shown(exact)}"
            )
            yield check(
                RULE, dict.fromkeys((share, own, *behind)), printed.meets(exact, exact), conflict
            )
        else:
            holds = math.ceil(max(printed.low, 0) * size) <= min(printed.high, 1) * size
            yield check(RULE, (share, *behind), holds, f"no count out of {size:,.0f} gives {share}")
    if len(shares) == parts and not whole:
        yield _sum(shares, None, exactly=True)


def _sum(parts: list[Claim], total: Claim | None, *, exactly: bool) -> Check:
    low = sum(max(claim.printed.low, 0) for claim in parts)
    high = sum(claim.printed.high for claim in parts) if exactly else math.inf
    holds = total.printed.meets(low, high) if total else low <= 1 <= high
    added = parts[0].printed.shown(sum(claim.printed.value for claim in parts))
    conflict = f"{parts[0]} and the shares beside it add up to {added}, not to {total or '100%'}"
    return check(RULE, [*filter(None, [total]), *parts], holds, conflict)


def importances(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["importances"]:
        parts = [claim for claim in group.claims if claim.quantity.column]
        total = group.claims[-1] if group.block.total else None
        yield _sum(parts, total, exactly=total is not None)


def summaries(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["summaries"]:
        for name in group.block.groups or [""]:
            least, most = group.cells("min", name), group.cells("max", name)
            middle = group.cells("mean", name) + group.cells("median", name)
            for low, high in (*product(least, middle + most), *product(middle, most)):
                holds = low.printed.low <= high.printed.high
                yield check("ranges", (low, high), holds, f"{low} is above {high}")
            for sd, low, high in product(group.cells("sd", name), least, most):
                # The most is that of two rows, one at each end.
                holds = sd.printed.low <= (high.printed.high - low.printed.low) / math.sqrt(2)
                yield check("ranges", (sd, low, high), holds, f"{sd} is too large for its range")
            floor, ceiling = group.block.limits.get(name, (None, None))
            for claim in (*least, *middle, *most):
                for limit, word in ((floor, "below"), (ceiling, "above")):
                    if limit is not None:
                        room = (limit, math.inf) if word == "below" else (-math.inf, limit)
                        conflict = f"{claim} is {word} {limit:g}, the limit that defines {name}"
                        yield check("ranges", [claim], claim.printed.meets(*room), conflict)
