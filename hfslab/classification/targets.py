"""Labels as what a classifier learns from: a share of each document for each class."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from hfslab._validation import check_labels
from hfslab.classification.tree import Tree
from hfslab.hierarchy.labels import Hierarchy

#: The first label takes this share of a document, and all its labels share the rest alike.
MAIN_SHARE = 0.5


class Targets(NamedTuple):
    """`shares` and `main` are of the `labelled` documents, and refer to the tree's leaves."""

    classes: np.ndarray
    tree: Tree
    labelled: np.ndarray
    shares: sparse.csc_array
    main: np.ndarray


def read_targets(y: Any, n_documents: int, hierarchy: Hierarchy | None) -> Targets:
    """Resolve `y`, which has a label, a list of labels or None for each document."""
    array = np.asarray(y if hasattr(y, "__array__") else None)
    if array.dtype.kind in "biufc" and array.shape[1:] in ((), (1,)):
        y = column_or_1d(array, warn=True)
        check_classification_targets(y)
    labels = check_labels(y, n_documents, hierarchy)
    names = pd.Series(labels.names)
    try:
        names = names.sort_values()
    except TypeError:  # labels of mixed kinds keep the order of their paths
        names = names.astype(object)
    tree = Tree([labels.paths[position] for position in names.index])
    path_of_leaf = names.index.to_numpy()[tree.order]

    labelled = np.flatnonzero(labels.labelled)
    sets = labels.set_of[labelled]
    main = np.argsort(path_of_leaf)[labels.first[sets]]
    every = normalize(labels.sets[sets][:, path_of_leaf].astype(np.float32), "l1")
    first = sparse.csr_array((np.ones(len(sets)), (np.arange(len(sets)), main)), shape=every.shape)
    shares = sparse.csc_array(MAIN_SHARE * first + (1 - MAIN_SHARE) * every, dtype=np.float32)
    return Targets(names.to_numpy(), tree, labelled, shares, main)
