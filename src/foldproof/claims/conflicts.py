"""Finds the few numbers behind a table that no confusion matrix gives."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace

from foldproof.claims.claim import Check, Claim
from foldproof.claims.matrices import SECONDS, Matrices, Undecided, metric_of

RULE = "confusion-matrix"
MOST_UNFORESEEN = 3


@dataclass(frozen=True)
class _Family:
    """Numbers that one identity ties. Those listed first are kept in a conflict, if any are."""

    claims: list[Claim]
    whole: bool = True


def matrix_checks(matrices: Matrices, claims: list[Claim]) -> Iterator[Check]:
    try:
        if not matrices.feasible(claims):
            yield from _conflicts(matrices, claims)
        yield Check(RULE, tuple(claims))
    except Undecided:
        yield Check(RULE, tuple(claims), undecided=f"the solver gave up after {SECONDS:g} s")


def _conflicts(matrices: Matrices, claims: list[Claim]) -> Iterator[Check]:
    """Any conflict could be told in many ways, so those that a reader can follow come first."""
    found: list[tuple[set[Claim], bool]] = []
    for family in _families(matrices, claims):
        told = any(few <= {*family.claims} and whole <= family.whole for few, whole in found)
        if family.claims and not told and matrices.refuted(family.claims, whole=family.whole):
            few = _minimal(matrices, family)
            found.append((set(few), family.whole))
            told_as = _explained(matrices, few, family.whole)
            yield Check(RULE, tuple(few), _predictions(matrices, family.claims) + told_as)
    if found:
        return
    rest = sorted(claims, key=lambda claim: metric_of(claim) in ("n", "support"))
    for _ in range(MOST_UNFORESEEN):
        few = _minimal(matrices, _Family(rest))
        yield Check(RULE, tuple(few), _explained(matrices, few, True))
        rest = [claim for claim in rest if claim is not few[0]]
        if not matrices.refuted(rest, whole=True):
            return


def _families(matrices: Matrices, claims: list[Claim]) -> Iterator[_Family]:
    def named(*metrics: str, of: int | None = None) -> list[Claim]:
        return [
            claim
            for metric in metrics
            for claim in claims
            if metric_of(claim) == metric and of in (None, matrices.class_of(claim))
        ]

    sizes = named("support", "n")
    yield _Family(named("n", "support", "cell"))
    yield _Family(named("weighted_recall", "accuracy", "n", "support"))
    yield _Family(named("ordinal_mae", "non_adjacent_errors", "accuracy", "n", "support"))
    for i, name in enumerate(matrices.classes):
        column = [claim for claim in named("cell") if claim.quantity.detail == name]
        yield _Family(named("f1", "precision", "recall", of=i), whole=False)
        yield _Family(named("recall", "support", of=i))
        yield _Family(named("recall", "cell", "support", of=i))
        yield _Family(named("precision", of=i) + column + named("recall", "support", of=i))
    yield _Family(named("accuracy", "recall") + sizes)
    for metric in ("precision", "recall", "f1", "auc", "ap"):
        yield _Family(named(f"macro_{metric}", metric), whole=False)
        yield _Family(named(f"weighted_{metric}", metric) + sizes, whole=metric == "recall")
    yield _Family(named("precision", "recall") + sizes, whole=False)


def _minimal(matrices: Matrices, family: _Family) -> list[Claim]:
    """Leaves out each number that the conflict survives without."""
    kept = list(family.claims)
    for claim in reversed(family.claims):
        rest = [other for other in kept if other is not claim]
        if matrices.refuted(rest, whole=family.whole):
            kept = rest
    return kept


def _explained(matrices: Matrices, few: list[Claim], whole: bool) -> str:
    first, others = few[0], few[1:]
    if not others:
        return f"{first} is out of range"
    given = "; ".join(map(str, others)) if len(others) <= 3 else _kinds(others)
    return f"{first} {_allowed(matrices, first, others, whole)}, given {given}"


def _kinds(claims: list[Claim]) -> str:
    names = dict.fromkeys(claim.quantity.metric.replace("_", " ") for claim in claims)
    places = dict.fromkeys(claim.where for claim in claims)
    return f"{len(claims)} other numbers ({', '.join(names)}) in {' and '.join(places)}"


def _allowed(matrices: Matrices, claim: Claim, others: list[Claim], whole: bool) -> str:
    """The nearest value, at the printed precision, that the others leave room for."""
    printed, probe = claim.printed, copy(claim)
    step = printed.step / (10 if printed.decimals and printed.step > 0.005 else 1)
    half = step / 2 if printed.high > printed.low else 0

    def reaches(steps: int, sign: int) -> bool:
        edge = printed.value + sign * (steps * step + half)
        low, high = (edge, printed.high) if sign < 0 else (printed.low, edge)
        probe.printed = replace(printed, low=low, high=high)
        return not matrices.refuted([probe, *others], whole=whole)

    far = int(max(len(matrices.classes), *(c.printed.value for c in (claim, *others))) / step) + 1
    sides = [sign for sign in (-1, 1) if reaches(far, sign)]
    if len(sides) != 1 or metric_of(claim) in ("n", "support"):
        return "fits no whole counts"
    near = 0
    while far - near > 1:
        middle = (near + far) // 2
        near, far = (near, middle) if reaches(middle, sides[0]) else (middle, far)
    bound = printed.shown(printed.value + sides[0] * far * step, int(step < printed.step))
    return f"can be at most {bound}" if sides[0] < 0 else f"must be at least {bound}"


def _predictions(matrices: Matrices, claims: list[Claim]) -> str:
    """Each class's correct rows, over its precision, is how often it was predicted."""
    figures = {(metric_of(claim), matrices.class_of(claim)): claim.printed for claim in claims}
    least = most = rows = 0.0
    for i in range(len(matrices.classes)):
        precision, recall, support = (
            figures.get((m, i)) for m in ("precision", "recall", "support")
        )
        if not (precision and recall and support and precision.low > 0):
            return ""
        least += support.value * recall.low / precision.high
        most += support.value * recall.high / precision.low
        rows += support.value
    implied = f"{least:,.0f} to {most:,.0f} predictions for {rows:,.0f} rows"
    return "" if least <= rows <= most else f"the precisions imply {implied}: "
