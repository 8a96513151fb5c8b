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
