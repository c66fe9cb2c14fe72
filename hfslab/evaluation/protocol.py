"""The rules of an experiment, and the splits that follow from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from hfslab._validation import check_choice, check_positive_integer
from hfslab.corpus.builtin import is_built_in
from hfslab.corpus.families import families_of
from hfslab.evaluation.dealing import Split, deal
from hfslab.evaluation.doubts import (
    check_class_sizes,
    check_copies,
    check_found_families,
    check_named_families,
)
from hfslab.evaluation.samples import Samples
from hfslab.hierarchy.credit import Credit

PROTOCOLS = ("paper", "held-out")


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
        The column of families. Rows with one value in it share a fold. Where it is blank, or the
        table has no column "family", `find_families` finds them. None gives plain folds, in which
        a relative in training may give the answer away.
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
        table, is_plain = samples.table.iloc[order], self.groups is None
        if self.groups not in (None, "family"):
            check_choice("groups", self.groups, table.columns)
        # On plain folds, the families that the table names still count in an interval.
        families = families_of(table, self.groups or "family", guess=not is_plain)
        kept_together = np.arange(len(order)) if is_plain else families
        if self.split is None:
            splits, notes = self._folds(samples, table, kept_together)
        else:
            splits, notes = self._fixed_split(table, kept_together)
        notes += check_copies(samples.texts.to_numpy()[order], kept_together, samples.noun)
        splits = [(order[train], order[test]) for train, test in splits if len(test)]
        return Division(splits, families[np.argsort(order)], notes)

    def _folds(
        self, samples: Samples, table: pd.DataFrame, families: np.ndarray
    ) -> tuple[list[Split], list[str]]:
        if check_positive_integer("folds", self.folds) < 2:
            raise ValueError("folds is 1: a held-out figure needs 2 or more")
        classes = samples.classes[samples.order]
        notes = check_class_sizes(samples, self.folds)
        is_named = self.groups in table.columns
        if self.groups is not None:
            named = families_of(table, self.groups, guess=False)
            notes += check_named_families(table, self.groups, named, self.folds)
            notes += check_found_families(table, self.groups, families, classes, self.folds)
        has_families = is_named or np.bincount(families).max() > 1
        return deal(
            classes, families if has_families else None, self.folds, self.random_state
        ), notes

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
