"""Dealing documents into folds, with each family in one fold and each class spread over all."""

import warnings
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.utils import check_random_state

#: The positions of a fold's training samples, and of its test samples.
Split = tuple[np.ndarray, np.ndarray]

#: scikit-learn's dealer makes a dense table of families by classes, and reads a row for each fold.
_MOST_CELLS = 2_000_000


def deal(classes: np.ndarray, families: np.ndarray | None, folds: int, seed: int) -> list[Split]:
    """Stratified folds. With no `families` they are plain ones."""
    if not isinstance(seed, int | np.integer):  # a generator, or None, deals anew each time
        seed = check_random_state(seed).randint(2**31 - 1)
    as_keys = tuple(classes.tolist()), None if families is None else tuple(families.tolist())
    return _deal(*as_keys, folds, seed)


@lru_cache(maxsize=4)  # it takes most of a second, and a lesson asks for it many times
def _deal(
    classes: tuple[int, ...], families: tuple[int, ...] | None, folds: int, random_state: int
) -> list[Split]:
    if families and len(set(families)) * len(set(classes)) > _MOST_CELLS:
        fold_of = _fold_of_each(classes, families, folds, random_state)
        return [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(folds)]
    kind = StratifiedKFold if families is None else StratifiedGroupKFold
    dealer = kind(folds, shuffle=True, random_state=random_state)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique")
        return list(dealer.split(classes, classes, families))


def _fold_of_each(
    classes: tuple[int, ...], families: tuple[int, ...], folds: int, random_state: int
) -> np.ndarray:
    """From the largest family down, each goes to the fold that has least of its classes."""
    members: dict[int, Counter[int]] = defaultdict(Counter)
    for family, its_class in zip(families, classes, strict=True):
        members[family][its_class] += 1
    shuffled = check_random_state(random_state).permutation(list(members)).tolist()
    class_sizes = np.bincount(classes)
    dealt = np.zeros((len(class_sizes), folds))  # the share of each class that each fold has
    fold_sizes = np.zeros(folds)
    fold_of = {}
    for family in sorted(shuffled, key=lambda family: -members[family].total()):
        its_classes, counts = list(members[family]), list(members[family].values())
        crowding = counts @ dealt[its_classes]
        fold = fold_of[family] = np.lexsort((fold_sizes, crowding))[0]  # a tie goes to the smaller
        dealt[its_classes, fold] += counts / class_sizes[its_classes]
        fold_sizes[fold] += sum(counts)
    return np.array([fold_of[family] for family in families])
