"""The verdicts in a few plain sentences."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from foldproof.claims.claim import LABELS, Check, Claim, Claims, Group
from foldproof.claims.reproduction import Run
from foldproof.text import counted

_VERBS = {
    "reproduced": "reproduces",
    "not reproduced": "does not reproduce",
    "inconclusive": "is not confirmed, though the run cannot rule it out",
}


def on_consistency(claims: Claims, checks: list[Check]) -> Iterator[str]:
    tally = Counter(claim.consistency for claim in claims.of())
    tested = counted(tally.total() - tally["not checked"] - tally["unverified"], "claim")
    if conflicts := sum(bool(check.conflict) for check in checks):
        found = counted(conflicts, "contradiction")
        yield f"The printed numbers cannot all be true: {found} among the {tested} checked."
    else:
        yield f"No contradiction was found among the {tested} checked."
    if tally["unverified"]:
        yield f"No verdict could be reached on {counted(tally['unverified'], 'claim')}."


def on_reproduction(claims: Claims, run: Run) -> Iterator[str]:
    tally = Counter(claim.reproduction for claim in claims.of())
    compared = tally["reproduced"] + tally["not reproduced"] + tally["inconclusive"]
    unsure = f", and {tally['inconclusive']:,} cannot be decided" * bool(tally["inconclusive"])
    yield (
        f"Of {counted(compared, 'claim')} set beside this run, {tally['reproduced']:,} reproduce"
        f" and {tally['not reproduced']:,} do not{unsure}."
    )
    yield from filter(None, (curve(group, run) for group in claims.sections["curves"]))
    yield from filter(None, (ranking(group, claims, run) for group in claims.sections["rankings"]))
    yield from _real_rows(claims, run)


def _name(claim: Claim) -> str:
    label = LABELS[claim.quantity.metric]
    return label if label.split()[0].isupper() else label[0].lower() + label[1:]


def curve(group: Group, run: Run) -> str:
    (shape, *points), setting = group.claims, group.block.setting
    if shape.reproduction not in _VERBS:
        return ""
    like = points[0].printed

    def course(values: list[float]) -> str:
        peak = points[values.index(max(values))].quantity.detail
        return f"from {like.shown(min(values))} to {like.shown(max(values))}, highest at {peak}"

    return (
        f"The {setting} curve ({shape.where}) {_VERBS[shape.reproduction]}: over {setting}, the"
        f" printed {_name(shape)} of {run.label(shape.quantity.model)} runs"
        f" {course([point.printed.value for point in points])}; here it runs"
        f" {course([point.observed for point in points])}."
    )


def ranking(group: Group, claims: Claims, run: Run) -> str:
    (claim,), block = group.claims, group.block
    if claim.reproduction not in _VERBS:
        return ""
    figures = (c.printed for c in claims.of("performance") if c.quantity.metric == block.metric)
    like = next(figures, replace(claim.printed, decimals=3))
    observed = run.in_order(claim.quantity).items()
    here = ", ".join(f"{run.label(model)} {like.shown(e.value)}" for model, e in observed)
    printed = f"puts {run.label(block.best or block.order[0])} first"
    return (
        f"The ranking of models by {_name(claim)} ({claim.where}) {_VERBS[claim.reproduction]}:"
        f" the paper {printed}, and here the order is {here}."
    )


def _real_rows(claims: Claims, run: Run) -> Iterator[str]:
    """Where generated rows were scored, the first printed overall figure on the real ones alone."""
    overall = [c for c in claims.of("performance") if not c.quantity.of_class and c.quantity.model]
    for claim in sorted(overall, key=lambda c: c.quantity.metric != "accuracy")[:1]:
        quantity, shown = replace(claim.quantity, pooled=True), claim.printed.shown
        rows = run.rows("metrics", quantity, metric=quantity.metric, subset="real")
        real, every = run.of_models(quantity, "real"), run.estimate(quantity)
        if rows.empty or not every or not (own := real.pop(quantity.model, None)):
            return
        others = ", ".join(f"{run.label(model)} {shown(e.value)}" for model, e in real.items())
        yield (
            f"On the {rows['n'].iloc[0]:,.0f} real rows, the {_name(claim)} of"
            f" {run.label(quantity.model)} is {shown(own.value)} (95% interval {shown(own.low)} to"
            f" {shown(own.high)}), against {shown(every.value)} with generated rows included and"
            f" {shown(claim.printed.value)} in the paper."
            + f" The other models reach, on real rows: {others}."
            * bool(others)
        )
