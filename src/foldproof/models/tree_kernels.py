"""Compiled walks down decision trees, for the expectile forest and for scikit-learn's forests."""

import numpy as np
from numba import njit, uint64

# A row goes to node `left` if its value is at most the threshold, and else to `left + 1`.
# A leaf has an infinite threshold and is its own `left`, so a step needs no branch.
NODE = np.dtype([("threshold", "f8"), ("feature", "u4"), ("left", "u4")])
_LANES = 8
_BLOCK = 1024


@njit(cache=True, nogil=True)
def find_leaves(nodes: np.ndarray, X: np.ndarray, leaves: np.ndarray) -> None:
    """Write each row's leaf. Several rows descend abreast, which hides memory latency."""
    at = np.empty(_LANES, np.uint64)
    whole = len(X) - len(X) % _LANES
    for start in range(0, whole, _LANES):
        rows = X[start:]
        for i in range(_LANES):
            at[i] = 0
        moving = True
        while moving:
            moving = False
            for i in range(_LANES):
                node = nodes[at[i]]
                at[i] = node.left + uint64(rows[i, node.feature] > node.threshold)
                moving |= nodes[at[i]].left != at[i]
        for i in range(_LANES):
            leaves[start + i] = at[i]
    for i in range(whole, len(X)):
        leaves[i] = 0
        while nodes[leaves[i]].left != leaves[i]:
            node = nodes[leaves[i]]
            leaves[i] = node.left + (X[i, node.feature] > node.threshold)


@njit(cache=True, nogil=True)
def sum_leaves(
    nodes: np.ndarray, values: np.ndarray, starts: np.ndarray, X: np.ndarray, totals: np.ndarray
) -> None:
    """Add every tree's leaf values to each row's totals. Tree t's nodes begin at `starts[t]`."""
    leaves = np.empty(_BLOCK, np.intp)
    for start in range(0, len(X), _BLOCK):
        rows, sums = X[start : start + _BLOCK], totals[start : start + _BLOCK]
        for t in range(len(starts)):
            find_leaves(nodes[starts[t] :], rows, leaves)
            own = values[starts[t] :]
            for k in range(own.shape[1]):
                for i in range(len(rows)):
                    sums[i, k] += own[uint64(leaves[i]), k]
