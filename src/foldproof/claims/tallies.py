"""Checks within tables of counts, summaries and shares."""

import math
from collections.abc import Iterator
from itertools import product

from foldproof.claims.claim import Check, Claim, check
from foldproof.claims.reading import Claims, Group

RULE = "counts"


def cells(group: Group, metric: str, of_class: str) -> list[Claim]:
    return [
        c for c in group.claims if (c.quantity.metric, c.quantity.of_class) == (metric, of_class)
    ]


def counts(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["counts"]:
        for name in group.block.groups or [""]:
            yield from _column(group, name)
        for listed in cells(group, "classes listed", ""):
            count = len(claims.paper.classes)
            conflict = (
                f"{listed.where} lists {listed.printed.text} classes, and the outcome has {count}"
            )
            yield check(RULE, [listed], listed.printed.value == count, conflict)


def _column(group: Group, name: str) -> Iterator[Check]:
    block = group.block
    tallies, shares, stated = (cells(group, m, name) for m in ("count", "share", "total"))
    added = sum(claim.printed.value for claim in tallies)
    whole = block.complete and len(tallies) == len(block.levels)
    for total in stated:
        if whole:
            conflict = f"the counts add up to {added:,.0f}, not to {total}"
            yield check(RULE, (total, *tallies), added == total.printed.value, conflict)
        for tally in tallies:
            holds = tally.printed.value <= total.printed.value
            yield check(RULE, (tally, total), holds, f"{tally} is more than {total}")
    behind, size = (stated, stated[0].printed.value) if stated else (tallies, added * whole)
    by_level = {claim.quantity.detail: claim for claim in tallies}
    for share in shares if size else ():
        printed = share.printed
        if own := by_level.get(share.quantity.detail):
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
    if block.complete and len(shares) == len(block.levels) and not whole:
        yield _sum(RULE, shares, None, exactly=True)


def _sum(rule: str, parts: list[Claim], total: Claim | None, *, exactly: bool) -> Check:
    low = sum(max(claim.printed.low, 0) for claim in parts)
    high = sum(claim.printed.high for claim in parts) if exactly else math.inf
    holds = total.printed.meets(low, high) if total else low <= 1 <= high
    added = parts[0].printed.shown(sum(claim.printed.value for claim in parts))
    conflict = f"{parts[0]} and the shares beside it add up to {added}, not to {total or '100%'}"
    return check(rule, [*filter(None, [total]), *parts], holds, conflict)


def importances(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["importances"]:
        parts = [claim for claim in group.claims if claim.quantity.column]
        total = group.claims[-1] if group.block.total else None
        yield _sum(RULE, parts, total, exactly=total is not None)


def summaries(claims: Claims) -> Iterator[Check]:
    for group in claims.sections["summaries"]:
        for name in group.block.groups or [""]:
            least, most = cells(group, "min", name), cells(group, "max", name)
            middle = cells(group, "mean", name) + cells(group, "median", name)
            for low, high in (*product(least, middle + most), *product(middle, most)):
                holds = low.printed.low <= high.printed.high
                yield check("ranges", (low, high), holds, f"{low} is above {high}")
            for sd, low, high in product(cells(group, "sd", name), least, most):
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
