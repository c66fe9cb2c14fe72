"""The rules of an experiment, and the splits that follow from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from hfslab._validation import check_choice, check_positive_integer
from hfslab.corpus.builtin import is_built_in
from hfslab.corpus.families import describe_found, families_of, names_families
from hfslab.evaluation.dealing import Split, deal
from hfslab.evaluation.samples import Samples
from hfslab.hierarchy.credit import Credit

PROTOCOLS = ("paper", "held-out")
_PLAIN = "for plain folds, pass groups=None"


def protocol_for(table: pd.DataFrame, protocol: str | None) -> str:
    """The protocol that was asked for, or else the paper's for the corpora that replicate it."""
    if protocol is None:
        return "paper" if is_built_in(table) else "held-out"
    check_choice("protocol", protocol, PROTOCOLS)
    return protocol


class Division(NamedTuple):
    """The splits of some samples, each document's family, and what a reader should know."""

    splits: list[Split]
    families: np.ndarray
    notes: list[str]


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
    groups : str or None
        The column of families. Rows with one value in it share a fold, and a blank is no family.
        If the table has no column "family", `find_families` finds them. None gives plain folds,
        in which a relative in training may give the answer away.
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
    groups: str | None = "family"
    zero_vectors: str = "guess"
    credit: Credit = None

    def __post_init__(self) -> None:
        check_choice("zero_vectors", self.zero_vectors, ("guess", "abstain"))
        if self.split is not None and not self.held_out:
            raise ValueError('the paper protocol has no test rows: split= needs "held-out"')

    def divide(self, samples: Samples) -> Division:
        """Split the samples. They are taken in an order of their own, whatever that of the rows."""
        order = samples.order
        if not self.held_out:
            return Division([(order, order)], families_of(samples.table, guess=False), [])
        if self.groups not in (None, "family"):
            check_choice("groups", self.groups, samples.table.columns)
        table, classes = samples.table.iloc[order], samples.classes[order]
        families = families_of(table, self.groups or "family", guess=self.groups is not None)
        together = np.arange(len(order)) if self.groups is None else families
        if self.split is None:
            notes = self._rare_classes(samples)
            if self.groups is not None:
                notes += self._large_family(table, families)
                notes += self._found(table, families, classes)
            splits = self._dealt(table, classes, families)
        else:
            splits, notes = self._fixed_split(table, together)
        kin = pd.DataFrame({"text": samples.texts.to_numpy()[order], "family": together})
        if repeats := kin[kin.text.str.strip(". ") != ""].drop_duplicates().text.duplicated().sum():
            notes.append(
                f"{repeats:,} {samples.noun} repeat another's text. A copy in a training fold "
                "flatters the held-out figures: drop duplicates first."
            )
        splits = [(order[train], order[test]) for train, test in splits if len(test)]
        return Division(splits, families[np.argsort(order)], notes)

    def _dealt(self, table: pd.DataFrame, classes: np.ndarray, families: np.ndarray) -> list[Split]:
        dealer = deal if isinstance(self.random_state, int) else deal.__wrapped__
        none_found = (
            not names_families(table, self.groups or "") and np.bincount(families).max() == 1
        )
        together = None if self.groups is None or none_found else tuple(families.tolist())
        return dealer(tuple(classes.tolist()), together, self.folds, self.random_state)

    def _found(self, table: pd.DataFrame, families: np.ndarray, classes: np.ndarray) -> list[str]:
        """What was found, if the table names no families. Refuse those that are whole classes."""
        if names_families(table, self.groups or "family") or not (
            found := describe_found(families)
        ):
            return []
        by_class = pd.Series(families).groupby(classes).agg(["size", "nunique"])
        testable = by_class[by_class["size"] >= self.folds]
        if testable["size"][testable["nunique"] == 1].sum() > testable["size"].sum() / 2:
            raise ValueError(
                f"{found} Most classes are one family each, so holding a family out leaves nothing "
                f"to learn its class from. Name the true families in a column family, or {_PLAIN}"
            )
        return [f"{found} Each family stays in one fold."]

    def _rare_classes(self, samples: Samples) -> list[str]:
        if (folds := check_positive_integer("folds", self.folds)) < 2:
            raise ValueError("folds is 1: a held-out figure needs 2 or more")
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

    def _large_family(self, table: pd.DataFrame, families: np.ndarray) -> list[str]:
        sizes = np.bincount(families)
        if not names_families(table, self.groups or "family"):
            if len(sizes) < self.folds or sizes.max() > len(table) / 2:
                raise ValueError(
                    f"{describe_found(families)} That leaves too few for {self.folds} folds: "
                    f"drop the copies, or {_PLAIN}"
                )
            return []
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
