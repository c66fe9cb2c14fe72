"""Held-out folds, stratified by class, that keep a family on one side."""

import warnings
from functools import lru_cache

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from hfslab._validation import check_choice, check_positive_integer
from hfslab.evaluation.vectors import Vectors, make_vectors
from hfslab.hierarchy import Hierarchy

#: The positions of a fold's training rows, and of its test rows.
Split = tuple[np.ndarray, np.ndarray]


def make_folds(
    data: pd.DataFrame, folds: int = 5, *, hierarchy: Hierarchy | None = None, random_state: int = 0
) -> list[Split]:
    """The folds that `evaluate` uses, as positions in `data`. They also serve as a ``cv=``.

    Rows that share a value in a ``family`` column share a fold. Rows with no label are in none.
    """
    vectors = make_vectors(data.reset_index(drop=True), hierarchy)
    splits, _ = split(vectors, folds, family_column(data), random_state)
    rows = vectors.table.index.to_numpy()
    return [(rows[train], rows[test]) for train, test in splits]


def family_column(data: pd.DataFrame) -> str | None:
    """The `groups` that keep families together, if the table knows its families."""
    return "family" if "family" in data.columns else None


def split(
    vectors: Vectors, folds: int, groups: str | None, random_state: int
) -> tuple[list[Split], list[str]]:
    """Folds of the vectors, and notes on what weakens them."""
    if check_positive_integer("folds", folds) < 2:
        raise ValueError("folds is 1: a held-out figure needs 2 or more")
    order, sizes, notes = vectors.order, np.bincount(vectors.classes), []
    if (large := int(np.sum(sizes >= folds))) < 2:
        raise ValueError(
            f"too little data for a held-out figure: {folds} folds need two classes of {folds} "
            f"or more patents, and these {sizes.sum():,} patents have {large}. Cut the labels "
            "at a higher level, or use the paper protocol, which scores its training patents"
        )
    if rare := len(sizes) - large:
        notes.append(
            f"{rare:,} of {len(sizes):,} classes have under {folds} patents. They are kept, "
            "and lower the held-out figures: a class of one patent can never be predicted."
        )
    together = None if groups is None else _groups(vectors, groups, folds)
    apart = pd.DataFrame({"text": vectors.texts.to_numpy()[order], "group": together})
    apart = apart if together is None else apart.drop_duplicates()
    if repeats := int(apart.text.duplicated().sum()):
        notes.append(
            f"{repeats:,} patents repeat another's text. A copy in a training fold "
            "flatters the held-out figures: drop duplicates first."
        )
    # Dealing out groups takes most of a second, and a lesson asks for the same folds many times.
    deal = _deal if isinstance(random_state, int) else _deal.__wrapped__
    groups_of = None if together is None else tuple(together.tolist())
    dealt = deal(tuple(vectors.classes[order].tolist()), groups_of, folds, random_state)
    return [(order[train], order[test]) for train, test in dealt if len(test)], notes


@lru_cache(maxsize=4)
def _deal(
    classes: tuple[int, ...], groups: tuple[int, ...] | None, folds: int, random_state: int
) -> tuple[Split, ...]:
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique")
        return tuple(
            kind(folds, shuffle=True, random_state=random_state).split(classes, classes, groups)
        )


def _groups(vectors: Vectors, column: str, folds: int) -> np.ndarray:
    """A number for each vector's group. A row with a gap in the column is a group of its own."""
    check_choice("groups", column, vectors.table.columns)
    values = vectors.table[column].iloc[vectors.order]
    numbers, found = pd.factorize(values.mask(values.astype(str).str.strip() == ""), sort=True)
    gaps = numbers < 0
    numbers[gaps] = len(found) + np.arange(gaps.sum())
    if (distinct := numbers.max() + 1) < folds:
        raise ValueError(
            f"{folds} folds need {folds} or more values in the column {column!r}, since rows that "
            f"share one share a fold, and it has {distinct}"
        )
    return numbers
