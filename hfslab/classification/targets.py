"""Labels as what a classifier learns from: a share of each document for each class."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from hfslab._validation import check_labels
from hfslab.classification.tree import Tree
from hfslab.hierarchy.paths import Hierarchy

#: The first label takes this share of a document, and all its labels share the rest alike. On the
#: validation patents, 0.5 put the first label in the top three less often.
MAIN_SHARE = 0.2


class Targets(NamedTuple):
    """The labels of the documents that have any."""

    classes: np.ndarray  # the labels, sorted
    tree: Tree
    labelled: np.ndarray  # the rows of these documents
    shares: sparse.csc_array  # documents by leaves: each row adds up to 1
    main: np.ndarray  # the leaf of each document's first label
    n_documents: int  # the rows after these describe classes


def read_targets(
    y: ArrayLike, n_rows: int, hierarchy: Hierarchy | None, n_descriptions: int = 0
) -> Targets:
    """Resolve `y`, which has a label, a list of labels or None for each document."""
    labels = check_labels(_unless_continuous(y), n_rows, hierarchy)
    names = pd.Series(labels.names)  # its index is the position in labels.paths
    try:
        names = names.sort_values()
    except TypeError:  # labels of mixed kinds keep the order of their paths
        names = names.astype(object)
    tree = Tree([labels.paths[position] for position in names.index])
    path_of_leaf = names.index.to_numpy()[tree.order]
    leaf_of_path = np.argsort(path_of_leaf)

    labelled = np.flatnonzero(labels.labelled)
    label_sets = labels.set_of_document[labelled]
    main = leaf_of_path[labels.first[label_sets]]
    has_leaf = labels.sets[label_sets][:, path_of_leaf].astype(np.float32)
    is_main = sparse.eye_array(len(tree), format="csr")[main]
    shares = MAIN_SHARE * is_main + (1 - MAIN_SHARE) * normalize(has_leaf, "l1")
    shares = sparse.csc_array(shares, dtype=np.float32)
    return Targets(names.to_numpy(), tree, labelled, shares, main, len(labelled) - n_descriptions)


def _unless_continuous(y: ArrayLike) -> ArrayLike:
    """`y`, after scikit-learn's own checks if it is one column of numbers."""
    if not hasattr(y, "__array__"):
        return y
    array = np.asarray(y)
    is_one_column = array.shape[1:] in ((), (1,))
    if array.dtype.kind in "biufc" and is_one_column:
        y = column_or_1d(array, warn=True)
        check_classification_targets(y)
    return y
