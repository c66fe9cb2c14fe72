"""From a table of documents to the (document, class) pairs that an experiment scores."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from hfslab._validation import check_table
from hfslab.hierarchy.labels import Hierarchy, Labels, Path, each_row, one_level_note, path_of
from hfslab.text import texts_of


@dataclass(frozen=True, eq=False)
class Vectors:
    """A vector is a pair of a document, by its position in `table`, and a class.

    Attributes
    ----------
    table : DataFrame
        The rows that have a label.
    texts : Series
        Their texts.
    documents, classes : arrays
        The two halves of each pair. A class is a position in `paths` and `names`.
    paths, names : lists
        Each class's path, and its label as the table spells it.
    own : list of sets
        The paths of all of each document's labels.
    order : array
        One order of the vectors for any order of the rows, so that folds and solvers repeat.
    notes : tuple of str
        What a reader of the figures should know.
    """

    table: pd.DataFrame
    texts: pd.Series
    documents: np.ndarray
    classes: np.ndarray
    paths: list[Path]
    names: list[Any]
    own: list[set[Path]]
    order: np.ndarray
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.classes)

    @property
    def depth(self) -> int:
        """The number of levels."""
        return max(map(len, self.paths))

    def labels(self, vectors: np.ndarray) -> np.ndarray:
        """The labels of some vectors, in the kind of array that scikit-learn expects."""
        plain = len(set(map(type, self.names))) == 1 and np.isscalar(self.names[0])
        names = np.array(self.names) if plain else pd.Series(self.names, dtype=object).to_numpy()
        return names[self.classes[vectors]]


def make_vectors(
    data: pd.DataFrame, hierarchy: Hierarchy | None, *, every_label: bool = False
) -> Vectors:
    """A vector for each document's one ``label``, or for every one of its ``labels``."""
    columns = check_table(data)
    if every_label:
        y = data["labels" if "labels" in columns else "label"]
    else:
        column = data["label" if "label" in columns else "labels"]
        y = [set(row[:1]) for row in each_row(column, hierarchy)]
    labels = Labels(y, hierarchy)
    table, notes = data[labels.labelled], []
    if not labels.paths:
        raise ValueError("these patents have 0 distinct labels: an experiment needs labelled rows")
    if missing := len(data) - len(table):
        notes.append(f"{missing:,} of {len(data):,} patents have no label: left out.")
    if len(labels.paths) == 1:
        notes.append("There is only one class, so there is nothing to tell apart.")
    if note := one_level_note(labels.paths, hierarchy):
        notes.append(note)

    pairs = labels.sets[labels.set_of[labels.labelled]].tocoo()
    documents, classes = pairs.row.astype(np.intp), pairs.col.astype(np.intp)
    own = _known_paths(table["labels"] if "labels" in columns else table["label"], hierarchy)
    texts = texts_of(table)
    order = np.lexsort((classes, pd.factorize(texts, sort=True)[0][documents]))
    return Vectors(
        table, texts, documents, classes, labels.paths, labels.names, own, order, tuple(notes)
    )


def _known_paths(column: Iterable[Any], hierarchy: Hierarchy | None) -> list[set[Path]]:
    """The paths of each row's labels, less those of further labels that the hierarchy lacks."""

    @cache
    def path(label: Any) -> set[Path]:
        with suppress(ValueError, TypeError):
            return {path_of(label, hierarchy, 0)}
        return set()

    return [set().union(*map(path, labels)) for labels in each_row(column, hierarchy)]
