"""The rules of an experiment, and the splits that follow from them."""

import warnings
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from hfslab._validation import check_choice, check_positive_integer
from hfslab.corpus.families import families_of
from hfslab.evaluation.samples import Samples
from hfslab.hierarchy.credit import Credit

#: The positions of a fold's training samples, and of its test samples.
Split = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Protocol:
    """How an `Outcome` was scored. `evaluate` and `Study` take arguments of these names.

    Attributes
    ----------
    held_out : bool
        If not, there is a vector for each (document, label) pair, and all both train and test.
    folds, random_state : int
        How many folds, stratified by label, and their seed. The rows' order does not matter.
    split : str, optional
        In place of folds, a column that says "train" or "test". Other rows are left out.
    groups : str, optional
        The column of families. Rows with one value in it share a fold. A blank is no family.
    zero_vectors : {"guess", "abstain"}
        Whether a document with no feature left is classified like any other or, as in the paper,
        teaches the classifier nothing and gets no answer, which scores 0.
    credit : sequence or callable, optional
        As in `hierarchical_accuracy`.
    """

    held_out: bool = True
    folds: int = 5
    random_state: int = 0
    split: str | None = None
    groups: str | None = None
    zero_vectors: str = "guess"
    credit: Credit = None

    def __post_init__(self) -> None:
        check_choice("zero_vectors", self.zero_vectors, ("guess", "abstain"))
        if self.split is not None and not self.held_out:
            raise ValueError('the paper protocol has no test rows: split= needs "held-out"')

    def divide(self, samples: Samples) -> tuple[list[Split], list[str]]:
        """The splits of the samples, and notes on what weakens them."""
        order = samples.order
        if not self.held_out:
            return [(order, order)], []
        table, families = samples.table.iloc[order], np.arange(len(order))
        if self.groups is not None:
            check_choice("groups", self.groups, table.columns)
            families = families_of(table, self.groups)
        if self.split is None:
            notes = self._rare_classes(samples) + self._large_family(table, families)
            # Dealing out families takes most of a second, and a lesson asks for it many times.
            deal = _deal if isinstance(self.random_state, int) else _deal.__wrapped__
            together = None if self.groups is None else tuple(families.tolist())
            classes = tuple(samples.classes[order].tolist())
            splits = deal(classes, together, self.folds, self.random_state)
        else:
            splits, notes = self._fixed_split(table, families)
        kin = pd.DataFrame({"text": samples.texts.to_numpy()[order], "family": families})
        if repeats := kin.drop_duplicates().text.duplicated().sum():
            notes.append(
                f"{repeats:,} {samples.noun} repeat another's text. A copy in a training fold "
                "flatters the held-out figures: drop duplicates first."
            )
        return [(order[train], order[test]) for train, test in splits if len(test)], notes

    def _rare_classes(self, samples: Samples) -> list[str]:
        if (folds := check_positive_integer("folds", self.folds)) < 2:
            raise ValueError("folds is 1: a held-out figure needs 2 or more")
        sizes, noun = np.bincount(samples.classes), samples.noun
        if (large := np.sum(sizes >= folds)) < 2:
            raise ValueError(
                f"too little data for a held-out figure: {folds} folds need two classes of {folds} "
                f"or more {noun}, and these {len(samples):,} {noun} have {large}. Cut the labels "
                f"at a higher level, or use the paper protocol, which scores its training {noun}"
            )
        note = (
            f"{len(sizes) - large:,} of {len(sizes):,} classes have under {folds} {noun}. They are "
            "kept, and lower the held-out figures: a class of one can never be predicted."
        )
        return [note] if large < len(sizes) else []

    def _large_family(self, table: pd.DataFrame, families: np.ndarray) -> list[str]:
        sizes = np.bincount(families)
        if len(sizes) < self.folds:
            raise ValueError(
                f"{self.folds} folds need {self.folds} or more values in the column "
                f"{self.groups!r}, since rows that share one share a fold, and it has {len(sizes)}"
            )
        if sizes.max() <= 1.5 * len(table) / self.folds:
            return []
        name = table[self.groups].iloc[np.argmax(families == sizes.argmax())]
        note = (
            f"{sizes.max():,} of {len(table):,} rows have '{name}' in the column {self.groups!r}, "
            "so they all share one fold. If that value means no family, leave those cells blank."
        )
        if sizes.max() > len(table) / 2:
            raise ValueError(note)
        return [note]

    def _fixed_split(
        self, table: pd.DataFrame, families: np.ndarray
    ) -> tuple[list[Split], list[str]]:
        check_choice("split", self.split, table.columns)
        side = table[self.split].astype(str).str.strip().str.lower()
        train, test = np.flatnonzero(side == "train"), np.flatnonzero(side == "test")
        if not (len(train) and len(test)):
            raise ValueError(
                f'the column {self.split!r} must say "train" on some labelled rows and "test" on '
                f"others, but it holds {side.unique().tolist()[:5]}"
            )
        notes = []
        if other := len(table) - len(train) - len(test):
            notes.append(f'{other:,} rows say neither "train" nor "test": left out.')
        if related := np.isin(families[test], families[train]).sum():
            notes.append(f"{related:,} test rows have a relative in training, which flatters them.")
        return [(train, test)], notes


@lru_cache(maxsize=4)
def _deal(
    classes: tuple[int, ...], families: tuple[int, ...] | None, folds: int, random_state: int
) -> list[Split]:
    kind = StratifiedKFold if families is None else StratifiedGroupKFold
    dealer = kind(folds, shuffle=True, random_state=random_state)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique")
        return list(dealer.split(classes, classes, families))
