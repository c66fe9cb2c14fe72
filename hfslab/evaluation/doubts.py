"""What makes a held-out figure weak or impossible. Each check gives notes, or refuses."""

import numpy as np
import pandas as pd

from hfslab.corpus.families import describe_found
from hfslab.evaluation.samples import Samples

_PLAIN = "for plain folds, pass groups=None"


def check_class_sizes(samples: Samples, folds: int) -> list[str]:
    """A class needs a document in each fold."""
    sizes, noun = np.bincount(samples.classes), samples.noun
    if (large := np.sum(sizes >= folds)) < 2:
        raise ValueError(
            f"too little data for a held-out figure: {folds} folds need two classes of {folds} "
            f"or more {noun}, and these {len(samples):,} {noun} have {large}. Cut the labels "
            f"at a higher level, or ask for protocol='paper', which scores its training {noun}"
        )
    note = (
        f"{len(sizes) - large:,} of {len(sizes):,} classes have under {folds} {noun}. They are "
        "kept, and lower the held-out figures: a class of one can never be predicted."
    )
    return [note] if large < len(sizes) else []


def check_named_families(
    table: pd.DataFrame, column: str, named: np.ndarray, folds: int
) -> list[str]:
    """A very large family in a column is usually a placeholder."""
    sizes = np.bincount(named)
    if len(sizes) < folds:
        raise ValueError(
            f"{folds} folds need {folds} or more values in the column {column!r}, since rows that "
            f"share one share a fold, and it has {len(sizes)}"
        )
    if sizes.max() <= 1.5 * len(table) / folds:
        return []
    name = table[column].iloc[np.argmax(named == sizes.argmax())]
    note = (
        f"{sizes.max():,} of {len(table):,} rows have '{name}' in the column {column!r}, so they "
        "all share one fold. If that value means no family, leave those cells blank."
    )
    if sizes.max() > len(table) / 2:
        raise ValueError(note)
    return [note]


def check_found_families(
    table: pd.DataFrame, column: str, families: np.ndarray, classes: np.ndarray, folds: int
) -> list[str]:
    """Say what was found. It may leave nothing to hold out."""
    if not (found := describe_found(table, families, column)):
        return []
    sizes = np.bincount(families)
    if len(sizes) < folds or sizes.max() > len(table) / 2:
        raise ValueError(f"{found} That leaves too few for {folds} folds: drop copies, or {_PLAIN}")
    by_class = pd.Series(families).groupby(classes).agg(["size", "nunique"])
    testable = by_class[by_class["size"] >= folds]
    if testable["size"][testable["nunique"] == 1].sum() > testable["size"].sum() / 2:
        raise ValueError(
            f"{found} Most classes are one family each, so holding a family out leaves nothing "
            f"to learn its class from. Name the true families in a column family, or {_PLAIN}"
        )
    return [f"{found} Each family stays in one fold."]


def check_copies(texts: np.ndarray, kept_together: np.ndarray, noun: str) -> list[str]:
    """Exact copies may part on plain folds, or if a column gives them different families."""
    rows = pd.DataFrame({"text": texts, "family": kept_together}).drop_duplicates()
    repeats = rows.text[rows.text.str.strip(". ") != ""].duplicated().sum()
    note = (
        f"{repeats:,} {noun} repeat another's text. A copy in a training fold flatters the "
        "held-out figures: drop duplicates first."
    )
    return [note] if repeats else []
