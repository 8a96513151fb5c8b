"""Compiled walks down decision trees, for the expectile forest and for scikit-learn's forests."""

import numpy as np
from numba import njit, uint32

# A row goes to node `left` if its value is at most the threshold, and else to `left + 1`.
# A leaf has an infinite threshold and is its own `left`, so a walk needs no branch.
NODE = np.dtype([("threshold", "f8"), ("feature", "u4"), ("left", "u4")])
_BLOCK = 128


@njit(cache=True, nogil=True)
def find_leaves(nodes: np.ndarray, X: np.ndarray, leaves: np.ndarray) -> None:
    """Write each row's leaf. A block of rows descends together, which hides memory latency."""
    moving = np.empty(_BLOCK, np.uint32)
    for start in range(0, len(X), _BLOCK):
        count = min(_BLOCK, len(X) - start)
        for i in range(count):
            moving[i] = start + i
            leaves[start + i] = 0
        while count:
            kept = uint32(0)
            for i in range(count):
                row = moving[i]
                node = nodes[leaves[row]]
                node = nodes[uint32(node.left + (X[row, node.feature] > node.threshold))]
                at = uint32(node.left + (X[row, node.feature] > node.threshold))
                leaves[row] = at
                moving[kept] = row
                kept = uint32(kept + (nodes[at].left != at))
            count = kept


@njit(cache=True, nogil=True)
def sum_leaves(
    nodes: np.ndarray, values: np.ndarray, starts: np.ndarray, X: np.ndarray, totals: np.ndarray
) -> None:
    """Add every tree's leaf values to each row's totals. Tree t's nodes begin at `starts[t]`."""
    leaves = np.empty(4 * _BLOCK, np.uint32)
    for start in range(0, len(X), len(leaves)):
        rows, sums = X[start : start + len(leaves)], totals[start : start + len(leaves)]
        for t in range(len(starts)):
            find_leaves(nodes[starts[t] :], rows, leaves)
            own = values[starts[t] :]
            for i in range(len(rows)):
                for k in range(own.shape[1]):
                    sums[i, k] += own[leaves[i], k]
