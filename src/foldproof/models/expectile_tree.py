"""One tree of the expectile forest."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from foldproof.models.expectile_kernels import FACTS, grow_tree, pack_loads
from foldproof.models.tree_kernels import NODE, sum_leaves

_ONE_TREE = np.zeros(1, np.intp)


class Growth(NamedTuple):
    """How trees grow, in the order that the kernel takes them."""

    classes: int
    tau: float
    max_depth: int
    min_samples_split: int
    max_features: int


def rank_columns(X: np.ndarray) -> np.ndarray:
    """Each value's rank among its column's distinct values, as columns by rows."""
    ranks = np.zeros(X.shape[::-1], np.int32)
    for j, column in enumerate(X.T):
        order = np.argsort(column)
        ascending = column[order]
        ranks[j, order[1:]] = np.cumsum(ascending[1:] > ascending[:-1], dtype=np.int32)
    return ranks


@dataclass(frozen=True)
class ExpectileTree:
    # Where rows go (`tree_kernels.NODE`), and for each node its expectile, the loss that its
    # split removes, its number of bootstrap draws and its depth.
    nodes: np.ndarray
    facts: np.ndarray

    @classmethod
    def grow(
        cls,
        X: np.ndarray,
        ranks: np.ndarray,
        codes: np.ndarray,
        counts: np.ndarray,
        growth: Growth,
        seed: int,
    ) -> Self:
        rows = np.flatnonzero(counts).astype(np.uint32)
        room = 2 * min(len(rows), 2 ** min(growth.max_depth, 32))
        nodes, facts = np.empty(room, NODE), np.empty(room, FACTS)
        beside = np.empty((room, 2), np.uint32)
        loads = pack_loads(codes[rows], counts[rows])
        used = grow_tree(ranks, rows, loads, *growth, seed, nodes, facts, beside)
        nodes.resize(used, refcheck=False)
        facts.resize(used, refcheck=False)
        tree = cls(nodes, facts)
        inner = np.flatnonzero(tree.splits)
        under, over = X[beside[inner].T, nodes["feature"][inner]].astype(np.float64)
        middle = under / 2 + over / 2
        # Between neighbouring floats the midpoint can round up, which would send both left.
        nodes["threshold"][inner] = np.where(middle < over, middle, under)
        return tree

    @property
    def splits(self) -> np.ndarray:
        """Which nodes are not leaves."""
        return self.nodes["left"] != np.arange(len(self.nodes))

    def add_predictions(self, X: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Add each row's leaf value to `totals`, in one call that lets other threads run."""
        sum_leaves(self.nodes, self.facts["value"][:, None], _ONE_TREE, X, totals.reshape(-1, 1))
        return totals

    def pruned(self, growth: Growth) -> Self:
        """The tree that these tighter limits would have grown."""
        splits = self.splits
        stays = splits & (self.facts["depth"] < growth.max_depth)
        stays &= self.facts["count"] >= growth.min_samples_split
        if stays.sum() == splits.sum():
            return self
        # Depth rises and counts fall along a path, so a split that stays has ancestors that stay.
        kept = np.zeros(len(splits), dtype=bool)
        children = self.nodes["left"][stays]
        kept[0] = kept[children] = kept[children + 1] = True
        nodes, facts = self.nodes.compress(kept), self.facts.compress(kept)
        nodes["left"] = (np.cumsum(kept) - 1)[nodes["left"]]
        leaves = np.flatnonzero(~stays[kept])
        nodes["threshold"][leaves], nodes["feature"][leaves] = np.inf, 0
        nodes["left"][leaves], facts["gain"][leaves] = leaves, 0
        return type(self)(nodes, facts)
