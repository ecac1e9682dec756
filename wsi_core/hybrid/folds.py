"""Stratified folds that accept classes of any size, which scikit-learn's refuse."""

import numpy as np


def stratified_folds(
    y: np.ndarray, count: int, seed: int = 0, groups: np.ndarray | None = None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Up to `count` pairs of training and test rows; each row is tested once.

    Each class is shuffled and dealt round the folds, so one of two or more rows is in every
    training part. Rows with equal `groups` stay together.
    """
    _, first, group = np.unique(
        np.arange(len(y)) if groups is None else groups, return_index=True, return_inverse=True
    )
    order = np.random.default_rng(seed).permutation(len(first))
    order = order[np.argsort(y[first][order], kind="stable")]
    fold = (np.argsort(order) % count)[group]
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in np.unique(fold)]
