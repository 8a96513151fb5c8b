"""Tables printed from real predictions, scored by scikit-learn, raise no alarm."""

from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from itertools import combinations_with_replacement

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

NAMES = ("precision", "recall", "f1")


def figures(observed, predicted, k):
    *by_class, support = precision_recall_fscore_support(
        observed, predicted, labels=range(k), zero_division=0
    )
    overall = {
        "accuracy": np.mean(observed == predicted),
        "ordinal_mae": np.abs(observed - predicted).mean(),
    }
    for name, values in zip(NAMES, by_class, strict=True):
        overall |= {
            f"macro_{name}": values.mean(),
            f"weighted_{name}": np.average(values, weights=support),
        }
    return np.transpose(by_class), overall


def paper(seed):
    rng = np.random.default_rng(seed)
    k, n, folds = (
        int(rng.integers(2, 9)),
        int(10 ** rng.uniform(1.3, 4.5)),
        int(rng.choice([3, 5, 10])),
    )
    observed = rng.choice(k, n, p=rng.dirichlet(np.full(k, rng.choice([0.7, 5]))))
    wrong = (
        rng.integers(k, size=n)
        if rng.random() < 0.5
        else np.clip(observed + rng.choice([-1, 1], n), 0, k - 1)
    )
    predicted = np.where(rng.random(n) < rng.uniform(0.2, 1.05), observed, wrong)
    digits, rounding = (
        int(rng.integers(2, 5)),
        str(rng.choice(["nearest", "nearest", "down", "any"])),
    )
    modes = {
        "nearest": [ROUND_HALF_UP, ROUND_HALF_EVEN],
        "down": [ROUND_DOWN],
        "any": [ROUND_DOWN, ROUND_HALF_UP],
    }

    def printed(value):
        mode = modes[rounding][rng.integers(len(modes[rounding]))]
        return str(Decimal(f"{value:.12f}").quantize(Decimal(10) ** -digits, mode))

    def block(kind, by_class, overall):
        rows = {
            f"c{i}": [printed(v) if rng.random() < 0.9 else None for v in row]
            for i, row in enumerate(by_class)
        }
        values = {name: printed(value) for name, value in overall.items()}
        return {
            "where": kind,
            "model": "m",
            "figures": kind,
            "columns": list(NAMES),
            "classes": rows,
            "values": values,
        }

    equal = rng.random() < 0.5
    cuts = folds if equal else np.sort(rng.choice(np.arange(1, n), folds - 1, replace=False))
    parts = [
        figures(observed[rows], predicted[rows], k) for rows in np.array_split(np.arange(n), cuts)
    ]
    means = {name: np.mean([overall[name] for _, overall in parts]) for name in parts[0][1]}
    blocks = [
        block("pooled", *figures(observed, predicted, k)),
        block("fold_means", np.mean([by_class for by_class, _ in parts], axis=0), means),
    ]
    matrix = confusion_matrix(observed, predicted, labels=range(k))
    counts = {
        "where": "counts",
        "model": "m",
        "columns": ["support"],
        "classes": {f"c{i}": int(size) for i, size in enumerate(matrix.sum(axis=1))},
        "values": {"n": n, "non_adjacent_errors": int((np.abs(observed - predicted) > 1).sum())},
        "confusion": {"c0": matrix[0].tolist()},
    }
    blocks = [blocks[:1], blocks[1:], blocks][seed % 3] + [counts] * bool(rng.random() < 0.8)
    top = {"classes": [f"c{i}" for i in range(k)], "rounding": rounding, "performance": blocks}
    return top | ({"equal_folds": folds} if equal else {})


@pytest.mark.parametrize("count", [45, pytest.param(1000, marks=pytest.mark.slow)])
def test_real_tables_raise_no_alarm(judged, count):
    results = {seed: judged(paper(seed)) for seed in range(count)}
    assert {
        s: [r for r in x.audit.rules if r.status in ("failed", "unverified")]
        for s, x in results.items()
        if x.exit_code
    } == {}


def test_a_misprinted_accuracy_is_caught_in_each(judged):
    for seed in range(0, 12, 3):
        claims = paper(seed)
        values = claims["performance"][0]["values"]
        values["accuracy"] = f"{abs(float(values['accuracy']) - 0.04):.3f}"
        assert judged(claims).exit_code == 1


@pytest.mark.parametrize("count", [15, pytest.param(300, marks=pytest.mark.slow)])
def test_averages_beside_a_few_counts_raise_no_alarm(judged, count):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        k, n = int(rng.integers(2, 5)), int(10 ** rng.uniform(1, 4))
        observed = np.append(np.arange(k), rng.choice(k, n, p=rng.dirichlet(np.ones(k))))
        predicted = np.where(
            rng.random(n + k) < rng.random(), observed, rng.integers(k, size=n + k)
        )
        by_class, overall = figures(observed, predicted, k)
        shown = rng.choice([0.3, 0.8, 1])
        matrix = confusion_matrix(observed, predicted).tolist()
        block = {
            "where": "T",
            "values": {name: f"{value:.3f}" for name, value in overall.items()},
            "columns": ["recall"],
            "classes": {i: f"{by_class[i, 1]:.2f}" for i in range(k) if rng.random() < 0.5},
            "confusion": {
                i: [cell if rng.random() < shown else None for cell in matrix[i]] for i in range(k)
            },
        }
        assert judged({"classes": list(range(k)), "performance": [block]}).exit_code == 0, seed


def test_the_program_agrees_with_trying_every_matrix(judged):
    cells = np.array(
        [np.bincount(c, minlength=9) for c in combinations_with_replacement(range(9), 7)]
    )
    tables = cells.reshape(-1, 3, 3)
    right = np.einsum("nii->ni", tables)
    ratios = np.hstack([right / np.maximum(tables.sum(axis=side), 1) for side in (1, 2)]).round(2)
    possible = {tuple(row) for row in ratios}
    rng = np.random.default_rng(0)
    inner = ratios[((ratios > 0) & (ratios < 1)).all(axis=1)]
    for _ in range(12):
        row = rng.choice(inner)
        row[:3] = rng.permutation(row[:3])
        rows = {i: [f"{row[i]:.2f}", f"{row[3 + i]:.2f}"] for i in range(3)}
        block = {"where": "T", "columns": ["precision", "recall"], "classes": rows}
        result = judged({"classes": [0, 1, 2], "performance": [block | {"values": {"n": 7}}]})
        assert result.exit_code == (tuple(row) not in possible)
