"""Fit a grid's candidates together, where one fit holds the others exactly."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from numpy.typing import ArrayLike
from sklearn.base import clone

# For each kind, the settings in which candidates may differ and still share one fit.
_SHARED = {
    "random_forest": ("n_estimators",),
    "xgboost": ("n_estimators",),
    "expectile_forest": ("n_estimators", "max_depth", "min_samples_split"),
}


def shared_settings(kind: str) -> tuple[str, ...]:
    """Candidates that differ only in these cost one fit, if handed over together."""
    return _SHARED.get(kind, ())


def fit_candidates(kind: str, estimators: Sequence[Any], X: ArrayLike, y: ArrayLike) -> list[Any]:
    """Fitted estimators, in order, each as if it had been fitted alone."""
    families = defaultdict(list)
    for position, estimator in enumerate(estimators):
        families[_family(kind, estimator) or position].append(position)
    fitted: dict[int, Any] = {}
    for positions in families.values():
        members = [estimators[position] for position in positions]
        done = _FITTERS[kind](members, X, y) if len(members) > 1 else [members[0].fit(X, y)]
        fitted.update(zip(positions, done, strict=True))
    return [fitted[position] for position in range(len(estimators))]


def _family(kind: str, estimator: Any) -> str | None:
    """What candidates must have in common to share a fit; None if this one cannot."""
    if kind not in _SHARED:
        return None
    settings = estimator.get_params(deep=False)
    settings |= settings.pop("settings", None) or {}
    # Out-of-bag scores and dropped trees depend on every later tree.
    if settings.get("oob_score") or settings.get("booster") not in (None, "gbtree"):
        return None
    if settings.get("random_state") is None:
        return None
    return repr(sorted(item for item in settings.items() if item[0] not in _SHARED[kind]))


def _largest(members: list[Any]) -> Any:
    return clone(max(members, key=lambda member: member.n_estimators))


def _fit_forests(members: list[Any], X: ArrayLike, y: ArrayLike) -> list[Any]:
    largest = _largest(members).fit(X, y)
    forests = [copy(largest).set_params(n_estimators=member.n_estimators) for member in members]
    for forest in forests:
        forest.estimators_ = largest.estimators_[: forest.n_estimators]
    return forests


def _fit_boosters(members: list[Any], X: ArrayLike, y: ArrayLike) -> list[Any]:
    largest = _largest(members).fit(X, y)
    return [largest.first_rounds(member.n_estimators) for member in members]


def _fit_expectile_forests(members: list[Any], X: ArrayLike, y: ArrayLike) -> list[Any]:
    depths = [member.max_depth for member in members]
    largest = _largest(members).set_params(
        max_depth=None if None in depths else max(depths),
        min_samples_split=min(member.min_samples_split for member in members),
    )
    largest.fit(X, y)
    return [member.fit_from(largest, X, y) for member in members]


_FITTERS: dict[str, Callable[[list[Any], ArrayLike, ArrayLike], list[Any]]] = {
    "random_forest": _fit_forests,
    "xgboost": _fit_boosters,
    "expectile_forest": _fit_expectile_forests,
}
