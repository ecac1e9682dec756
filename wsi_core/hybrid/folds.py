"""Stratified folds that accept classes of any size."""

import warnings

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold


def stratified_folds(
    y: np.ndarray, count: int, seed: int = 0, groups: np.ndarray | None = None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Up to `count` pairs of training and test rows; each row is tested once.

    A class of two or more rows is in every training part. Rows with equal `groups` stay together.
    """
    _, first, group = np.unique(
        np.arange(len(y)) if groups is None else groups, return_index=True, return_inverse=True
    )
    if len(first) < 2:
        return [(np.zeros(0, int), np.arange(len(y)))]
    _, classes, sizes = np.unique(y[first], return_inverse=True, return_counts=True)
    splitter, most = (StratifiedKFold, sizes.max()) if sizes.max() > 2 else (KFold, len(first))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splits = splitter(min(count, most), shuffle=True, random_state=seed).split(first, classes)
        return [
            (np.flatnonzero(np.isin(group, a)), np.flatnonzero(np.isin(group, b)))
            for a, b in splits
        ]
