"""Finds the few numbers behind a table that no confusion matrix gives."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace

from foldproof.claims.claim import Check, Claim
from foldproof.claims.matrices import Matrices
from foldproof.claims.program import metric_of

RULE = "confusion-matrix"
MOST_UNFORESEEN = 3


@dataclass(frozen=True)
class _Family:
    """Numbers that one identity ties. Those listed first are kept in a conflict, if any are."""

    claims: list[Claim]
    whole: bool = True


def matrix_checks(matrices: Matrices, claims: list[Claim]) -> Iterator[Check]:
    feasible = matrices.feasible(claims)
    # A few of the numbers may be refuted where all of them together were too much for the solver.
    found = [] if feasible else list(_foreseen(matrices, claims))
    if feasible is False and not found:
        found = list(_unforeseen(matrices, claims))
    yield from found
    yield Check(RULE, tuple(claims), undecided="the solver ran out of time" * (feasible is None))


def _foreseen(matrices: Matrices, claims: list[Claim]) -> Iterator[Check]:
    """Any conflict could be told in many ways, so those that a reader can follow come first."""
    found: list[tuple[set[Claim], bool]] = []
    for family in _families(matrices, claims):
        told = any(few <= {*family.claims} and whole <= family.whole for few, whole in found)
        if family.claims and not told and matrices.refuted(family.claims, whole=family.whole):
            # A conflict of proportions is easier to follow than one of whole counts.
            simple = not family.whole or matrices.refuted(family.claims, whole=False)
            few = _minimal(matrices, replace(family, whole=not simple))
            found.append((set(few), family.whole))
            told_as = _explained(matrices, few, family.whole)
            yield Check(RULE, tuple(few), _predictions(matrices, family.claims) + told_as)


def _unforeseen(matrices: Matrices, claims: list[Claim]) -> Iterator[Check]:
    def basic(claim: Claim) -> tuple[bool, bool]:
        metric = metric_of(claim)
        return metric in ("n", "support", "cell"), not metric.startswith(("macro_", "weighted_"))

    rest = sorted(claims, key=basic)
    for _ in range(MOST_UNFORESEEN):
        few = _minimal(matrices, _Family(rest))
        yield Check(RULE, tuple(few), _explained(matrices, few, True))
        rest = [claim for claim in rest if claim is not few[0]]
        if not matrices.refuted(rest, whole=True):
            return


def _class_of(matrices: Matrices, claim: Claim) -> str:
    return claim.quantity.of_class or matrices.classes[-1]


def _families(matrices: Matrices, claims: list[Claim]) -> Iterator[_Family]:
    index: dict[tuple[str, str | None], list[Claim]] = defaultdict(list)
    for claim in claims:
        for of in (None, _class_of(matrices, claim)):
            index[metric_of(claim), of].append(claim)

    def named(*metrics: str, of: str | None = None) -> list[Claim]:
        return [claim for metric in metrics for claim in index[metric, of]]

    sizes = named("support", "n")
    yield _Family(named("n", "support", "cell"))
    yield _Family(named("weighted_recall", "accuracy", "n", "support"))
    yield _Family(named("ordinal_mae", "non_adjacent_errors", "accuracy", "n", "support"))
    for name in matrices.classes:
        column = [claim for claim in named("cell") if claim.quantity.detail == name]
        yield _Family(named("f1", "precision", "recall", of=name), whole=False)
        yield _Family(named("recall", "support", of=name))
        yield _Family(named("recall", "cell", "support", of=name))
        yield _Family(named("precision", of=name) + column + named("recall", "support", of=name))
    yield _Family(named("accuracy", "recall") + sizes)
    for metric in ("precision", "recall", "f1", "auc", "ap"):
        yield _Family(named(f"macro_{metric}", metric), whole=False)
        yield _Family(named(f"weighted_{metric}", metric) + sizes, whole=metric == "recall")
    yield _Family(named("precision", "recall") + sizes, whole=False)


def _minimal(matrices: Matrices, family: _Family) -> list[Claim]:
    """Leaves out each number that the conflict survives without, in ever longer runs."""
    untried, run = list(family.claims), 1
    needed: list[Claim] = []
    while untried:
        if matrices.refuted(untried[:-run] + needed, whole=family.whole):
            untried, run = untried[:-run], 2 * run
        elif run > 1:
            run = 1
        else:
            needed.insert(0, untried.pop())
    return needed


def _explained(matrices: Matrices, few: list[Claim], whole: bool) -> str:
    first, others = few[0], few[1:]
    if not others:
        return f"{first} is out of range"
    given = "; ".join(map(str, others)) if len(others) <= 3 else _kinds(others)
    allowed = _allowed(matrices, first, others, whole)
    if matrices.budget.narrowing <= 0:
        return f"no confusion matrix gives {first} together with {given}"
    return f"{first} {allowed}, given {given}"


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
    figures = {(metric_of(claim), _class_of(matrices, claim)): claim.printed for claim in claims}
    least = most = rows = 0.0
    for name in matrices.classes:
        precision, recall, support = (
            figures.get((m, name)) for m in ("precision", "recall", "support")
        )
        if not (precision and recall and support and precision.low > 0):
            return ""
        least += support.value * recall.low / precision.high
        most += support.value * recall.high / precision.low
        rows += support.value
    implied = f"{least:,.0f} to {most:,.0f} predictions for {rows:,.0f} rows"
    return "" if least <= rows <= most else f"the precisions imply {implied}: "
