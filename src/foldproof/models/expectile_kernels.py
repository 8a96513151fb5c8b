"""Compiled growth of one expectile tree, with exact splits.

With classes coded 0 to K-1, a node's expectile lies between two neighbouring codes. Once that
bracket is known, each row has a fixed weight (tau above, 1 - tau below), and the expectile and
its loss are a weighted mean and sum of squares. So moving a row across a split costs O(1).
"""

import numpy as np
from numba import njit, uint64

# A row is sorted as one integer: its rank in the column, then its class, then its bootstrap count.
_COUNT_BITS = 26
_CLASS_BITS = 11
_RANK_SHIFT = _COUNT_BITS + _CLASS_BITS
MOST_ROWS = 2**_COUNT_BITS - 1
MOST_CLASSES = 2**_CLASS_BITS - 1
_DIGIT_BITS = 11
_BUCKETS = 4096

FACTS = np.dtype([("value", "f8"), ("gain", "f8"), ("count", "u4"), ("depth", "u4")])

compiled = njit(cache=True, nogil=True, error_model="numpy")


@compiled
def _moments(counts: np.ndarray, tau: float) -> tuple[int, float, float, float]:
    """The code just under the expectile, and the weighted count, sum and sum of squares."""
    weight = total = squares = 0.0
    for k in range(len(counts)):
        weight += tau * counts[k]
        total += tau * counts[k] * k
        squares += tau * counts[k] * k * k
    for k in range(len(counts)):
        change = (1 - 2 * tau) * counts[k]
        weight += change
        total += change * k
        squares += change * k * k
        if total <= (k + 1) * weight:
            break
    return k, weight, total, squares


@compiled
def _mix(state: np.uint64) -> np.uint64:
    """One step of the SplitMix64 generator."""
    state += uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state ^ (state >> uint64(31))


@compiled
def _deal(
    keys: np.ndarray,
    out: np.ndarray,
    size: int,
    base: int,
    shift: int,
    bits: int,
    buckets: np.ndarray,
) -> None:
    """A stable counting sort on one digit of the keys."""
    mask = (1 << bits) - 1
    for b in range(mask + 1):
        buckets[b] = 0
    for i in range(size):
        buckets[uint64(((keys[i] - base) >> shift) & mask)] += 1
    position = 0
    for b in range(mask + 1):
        position, buckets[b] = position + buckets[b], position
    for i in range(size):
        digit = uint64(((keys[i] - base) >> shift) & mask)
        out[uint64(buckets[digit])] = keys[i]
        buckets[digit] += 1


@compiled
def _sort(
    keys: np.ndarray,
    spare: np.ndarray,
    size: int,
    low: int,
    span: int,
    classes: int,
    buckets: np.ndarray,
) -> int:
    """Order keys by rank, in whichever way suits their number and span. Returns how many remain."""
    cells = (span + 1) * classes
    if cells <= min(2 * size, _BUCKETS):
        # Few distinct values: rows that share a value and a class merge into one key.
        for cell in range(cells):
            buckets[cell] = 0
        for i in range(size):
            key = keys[i]
            cell = ((key >> _RANK_SHIFT) - low) * classes + ((key >> _COUNT_BITS) & MOST_CLASSES)
            buckets[uint64(cell)] += key & MOST_ROWS
        size = 0
        for rank in range(span + 1):
            for k in range(classes):
                count = buckets[uint64(rank * classes + k)]
                spare[uint64(size)] = (low + rank) << _RANK_SHIFT | k << _COUNT_BITS | count
                size += count > 0
        for i in range(size):
            keys[i] = spare[i]
        return size

    span_bits = size_bits = 1
    while span >> span_bits:
        span_bits += 1
    base = low << _RANK_SHIFT
    if size > 300:
        passes = 2 if span_bits <= 2 * _DIGIT_BITS else 4
        bits = -(-span_bits // passes)
        for digit in range(0, passes, 2):
            _deal(keys, spare, size, base, _RANK_SHIFT + digit * bits, bits, buckets)
            _deal(spare, keys, size, base, _RANK_SHIFT + (digit + 1) * bits, bits, buckets)
        return size

    # Ranks are spread evenly, so dealing on the leading digit leaves insertion little to do.
    if size > 8:
        while size >> size_bits:
            size_bits += 1
        bits = min(span_bits, size_bits + 1)
        _deal(keys, spare, size, base, _RANK_SHIFT + span_bits - bits, bits, buckets)
    else:
        for i in range(size):
            spare[i] = keys[i]
    for i in range(size):
        key = spare[i]
        j = i
        while j > 0 and keys[uint64(j - 1)] >> _RANK_SHIFT > key >> _RANK_SHIFT:
            keys[uint64(j)] = keys[uint64(j - 1)]
            j -= 1
        keys[uint64(j)] = key
    return size


@compiled
def _best_cut(
    keys: np.ndarray,
    size: int,
    counts: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    tau: float,
    best: float,
    slack: float,
) -> tuple[float, int]:
    """The least loss under `best`, and the last key on its left; -1 if there is none."""
    for k in range(len(counts)):
        left[k] = 0
        right[k] = counts[k]
    l_code, l_weight, l_total, l_squares = (keys[0] >> _COUNT_BITS) & MOST_CLASSES, 0.0, 0.0, 0.0
    r_code, r_weight, r_total, r_squares = _moments(right, tau)
    below, rise = 1 - tau, 2 * tau - 1
    cut = -1
    for i in range(size - 1):
        key = keys[i]
        k = (key >> _COUNT_BITS) & MOST_CLASSES
        count = float(key & MOST_ROWS)
        left[uint64(k)] += count
        right[uint64(k)] -= count
        weight = count * (below + rise * (k > l_code))
        l_weight += weight
        l_total += weight * k
        l_squares += weight * k * k
        weight = count * (below + rise * (k > r_code))
        r_weight -= weight
        r_total -= weight * k
        r_squares -= weight * k * k
        if key >> _RANK_SHIFT == keys[i + 1] >> _RANK_SHIFT:
            continue
        if abs(l_total - (l_code + 0.5) * l_weight) > 0.500000001 * l_weight:
            l_code, l_weight, l_total, l_squares = _moments(left, tau)
        if abs(r_total - (r_code + 0.5) * r_weight) > 0.500000001 * r_weight:
            r_code, r_weight, r_total, r_squares = _moments(right, tau)
        explained = l_total * l_total * r_weight + r_total * r_total * l_weight
        loss = l_squares + r_squares - explained / (l_weight * r_weight)
        if loss < best - slack:
            best, cut = loss, i
    return best, cut


@compiled
def grow_tree(
    ranks: np.ndarray,
    rows: np.ndarray,
    loads: np.ndarray,
    classes: int,
    tau: float,
    max_depth: int,
    min_samples_split: int,
    max_features: int,
    seed: int,
    nodes: np.ndarray,
    facts: np.ndarray,
    beside: np.ndarray,
) -> int:
    """Fill `nodes` and `facts`, and return how many there are.

    `ranks` is columns by rows; `loads` is `pack_loads` of `rows`. Thresholds are left to the
    caller: `beside` gets the two rows on either side of each cut. A node's random draws depend on
    its path alone, so a tree grown under tighter limits is this tree pruned.
    """
    keys = np.empty(len(rows), np.int64)
    spare = np.empty(len(rows) + 1, np.int64)
    buckets = np.empty(_BUCKETS, np.int64)
    counts, left, right = np.empty(classes), np.empty(classes), np.empty(classes)
    columns = np.empty(len(ranks), np.int64)
    waiting = np.empty((min(max_depth, len(rows)) + 2, 5), np.int64)
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = 0, 0, len(rows)
    waiting[0, 3], waiting[0, 4] = 0, seed
    top = used = 1
    while top:
        top -= 1
        at, start, size = waiting[top, 0], waiting[top, 1], waiting[top, 2]
        depth, state = waiting[top, 3], uint64(waiting[top, 4])
        here, load = rows[start : start + size], loads[start : start + size]

        for k in range(classes):
            counts[k] = 0
        drawn = 0
        for i in range(size):
            counts[uint64(load[i] >> _COUNT_BITS)] += load[i] & MOST_ROWS
            drawn += load[i] & MOST_ROWS
        first = load[0] >> _COUNT_BITS
        pure = counts[first] == drawn
        _, weight, total, squares = _moments(counts, tau)
        node, fact = nodes[at], facts[at]
        node.threshold, node.feature, node.left = np.inf, 0, at
        fact.value = first if pure else total / weight
        fact.gain, fact.count, fact.depth = 0.0, drawn, depth
        if pure or depth >= max_depth or drawn < min_samples_split:
            continue

        best, chosen, under, over, tried = np.inf, -1, 0, 0, 0
        for j in range(len(columns)):
            columns[j] = j
        for j in range(len(columns)):
            if tried == max_features:
                break
            state = _mix(state)
            pick = j + np.int64(((state >> uint64(32)) * uint64(len(columns) - j)) >> uint64(32))
            column, columns[pick] = columns[pick], columns[j]
            low, high = MOST_ROWS, 0
            for i in range(size):
                rank = int(ranks[uint64(column), here[i]])
                low, high = min(low, rank), max(high, rank)
                keys[i] = rank << _RANK_SHIFT | load[i]
            # A column that is constant here offers no split, so it does not count as tried.
            if low == high:
                continue
            tried += 1
            length = _sort(keys, spare, size, low, high - low, classes, buckets)
            best, cut = _best_cut(keys, length, counts, left, right, tau, best, 1e-12 * squares)
            if cut >= 0:
                chosen, under, over = column, keys[cut] >> _RANK_SHIFT, keys[cut + 1] >> _RANK_SHIFT
        if chosen < 0:
            continue

        # A stable partition keeps rows ascending, so that reading their ranks stays in cache.
        kept = moved = 0
        for i in range(size):
            row, row_load = here[i], load[i]
            rank = int(ranks[uint64(chosen), row])
            if rank == under:
                beside[at, 0] = row
            if rank == over:
                beside[at, 1] = row
            here[uint64(kept)], load[uint64(kept)] = row, row_load
            keys[uint64(moved)], spare[uint64(moved)] = row, row_load
            kept += rank <= under
            moved += rank > under
        for i in range(moved):
            here[uint64(kept + i)], load[uint64(kept + i)] = keys[i], spare[i]

        node.feature, node.left = chosen, used
        fact.gain = max(squares - total * total / weight - best, 0.0)
        for side in range(2):
            state = _mix(state)
            waiting[top, 0] = used + side
            waiting[top, 1] = start + side * kept
            waiting[top, 2] = moved if side else kept
            waiting[top, 3], waiting[top, 4] = depth + 1, np.int64(_mix(~state))
            top += 1
        used += 2
    return used


def pack_loads(codes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each row's class and bootstrap count as one integer."""
    return codes.astype(np.int64) << _COUNT_BITS | counts
