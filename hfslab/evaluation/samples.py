"""From a table of documents to the (document, class) pairs that an experiment scores."""

from collections.abc import Hashable
from functools import cache, partial
from itertools import compress
from numbers import Real

import numpy as np
import pandas as pd

from hfslab._validation import check_table
from hfslab.hierarchy.labels import Labels, each_row, one_level_note
from hfslab.hierarchy.paths import Hierarchy, Path
from hfslab.hierarchy.tables import labels_of, path_if_any
from hfslab.text import texts_of


class Samples:
    """A sample for each document's main ``label``, or with `pairs` for each of its ``labels``.

    Attributes
    ----------
    table, texts : DataFrame and Series
        The rows that have a label, and their texts.
    documents, classes : arrays
        For each sample, its position in `table`, and that of its class in `paths` and `names`.
    by_name : list
        The classes, in the order in which scikit-learn sorts their labels.
    own : list of dicts
        All of each document's labels, by path, the main one first.
    order : array
        One order of the samples for any order of the rows, so that folds and solvers repeat.
    """

    def __init__(self, data: pd.DataFrame, hierarchy: Hierarchy | None, pairs: bool = False):
        columns = check_table(data)
        main = data["label" if "label" in columns else "labels"]
        every = data["labels" if "labels" in columns else "label"]
        path_of_label = cache(partial(path_if_any, hierarchy))
        rows = labels_of(data, hierarchy)
        has_main = [
            any(pd.isna(x) is not True for x in row[:1]) for row in each_row(main, hierarchy)
        ]
        mains = [set(row[:1] if has else ()) for row, has in zip(rows, has_main, strict=True)]
        labels = Labels(every if pairs else mains, hierarchy)
        self.noun = "patents" if hierarchy is None else "documents"
        if not labels.paths:
            raise ValueError(f"these {self.noun} have no label: an experiment needs labelled rows")
        self.paths, self.names, self.depth = labels.paths, labels.names, labels.depth
        self.by_name = sorted(range(len(self.names)), key=lambda k: _sort_key(self.names[k]))
        self.is_labelled = labels.labelled
        self.table = data[self.is_labelled]
        self.texts = texts_of(self.table)
        found = labels.sets[labels.set_of_document[labels.labelled]].tocoo()
        self.documents, self.classes = found.row.astype(np.intp), found.col.astype(np.intp)
        alphabetical = pd.factorize(self.texts, sort=True)[0]
        self.order = np.lexsort((self.classes, alphabetical[self.documents]))

        self.own: list[dict[Path, Hashable]] = [{} for _ in range(len(self.table))]
        for document, k in zip(self.documents.tolist(), self.classes.tolist(), strict=True):
            self.own[document][self.paths[k]] = self.names[k]
        for own, row in zip(self.own, compress(rows, labels.labelled), strict=True):
            own |= {path: label for label in row if (path := path_of_label(label))}

        self.notes = []
        if missing := len(data) - len(self.table):
            self.notes.append(f"{missing:,} of {len(data):,} {self.noun} have no label: left out.")
        if len(self.paths) == 1:
            self.notes.append("There is only one class, so there is nothing to tell apart.")
        if note := one_level_note(self.paths, hierarchy):
            self.notes.append(note)

    def __len__(self) -> int:
        return len(self.classes)

    def labels(self, samples: np.ndarray) -> np.ndarray:
        """The labels of some samples, in the kind of array that scikit-learn expects."""
        plain = len(set(map(type, self.names))) == 1 and np.isscalar(self.names[0])
        names = np.array(self.names) if plain else pd.Series(self.names, dtype=object).to_numpy()
        return names[self.classes[samples]]


def _sort_key(label: Hashable) -> tuple[float, str]:
    return (float(label), "") if isinstance(label, Real) else (0, str(label))
