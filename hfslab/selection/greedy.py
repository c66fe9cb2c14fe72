"""Forward selection that knows the hierarchy, and gains nothing from a redundant term."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from hfslab._types import LabelsLike, MatrixLike
from hfslab._validation import check_counts, check_labels, check_positive_integer
from hfslab.hierarchy import Hierarchy
from hfslab.hierarchy.labels import Labels
from hfslab.selection.base import TermSelector, warn_if_short
from hfslab.selection.ridge import forward_ridge
from hfslab.selection.strategies import deeper_is_heavier


class GreedySelector(TermSelector):
    """Add, one at a time, the term that best explains what the chosen terms cannot yet.

    Every class of every level is a 0/1 target, scaled by its level's weight. Each step adds the
    term that most lowers the error of a ridge regression on those targets. The method is ours,
    not the paper's. Memory grows with the non-zero counts and with k squared, never with the
    square of the vocabulary. Only the 25,000 terms that are best alone compete, or 25 k if that
    is more.

    Parameters
    ----------
    k : int
        How many terms to keep. If there are fewer, all are kept, with a warning.
    weights : dict, optional
        From level (1 is the top) to weight. None gives each level its number as its weight. A
        label that stops early is in no class of the deeper levels.
    alpha : float
        The ridge penalty. A larger one asks more documents of a term.
    min_df : int
        Only terms in at least so many labelled documents may be chosen.
    hierarchy : callable or str, optional
        From a label to its path, top first, or a separator. The default is the IPC.

    Attributes
    ----------
    selected_ : ndarray
        The chosen columns in order. Its start is what a smaller k would choose, from the same
        competitors.
    gains_ : ndarray
        The share of the targets' variance that each of them explained.

    Examples
    --------
    The first two terms say the same, so the second step passes over the copy.

    >>> X = [[1, 1, 0], [1, 1, 0], [0, 0, 1], [0, 0, 0]]
    >>> GreedySelector(k=2).fit(X, ["G06F", "G06F", "H01L", "H04N"]).get_support(indices=True)
    array([0, 2])
    """

    def __init__(
        self,
        k: int = 100,
        *,
        weights: Mapping[int, float] | None = None,
        alpha: float = 0.25,
        min_df: int = 1,
        hierarchy: Hierarchy | None = None,
    ) -> None:
        self.k = k
        self.weights = weights
        self.alpha = alpha
        self.min_df = min_df
        self.hierarchy = hierarchy

    def fit(self, X: MatrixLike, y: LabelsLike) -> Self:
        """Choose terms from counts `X`. `y` has a label, or a list of labels, for each document."""
        k = check_positive_integer("k", self.k)
        min_df = check_positive_integer("min_df", self.min_df)
        if not self.alpha > 0:
            raise ValueError(f"alpha is {self.alpha!r}: it must be above 0")
        X = check_counts(self, X)
        labels = check_labels(y, X.shape[0], self.hierarchy)
        weights = deeper_is_heavier(self.weights, labels.depth)

        X, targets = X[labels.labelled], _targets(labels, weights)
        candidates = np.flatnonzero(np.bincount(X.indices, minlength=X.shape[1]) >= min_df)
        warn_if_short(k, len(candidates), min_df)
        features = _damped(X)[:, candidates]
        order, self.gains_ = forward_ridge(features, targets, min(k, len(candidates)), self.alpha)
        self.selected_ = candidates[order]
        return self

    def describe(self, terms: Sequence[str] | np.ndarray) -> pd.DataFrame:
        """The chosen terms in order, with their gains. `terms` names every column."""
        self.get_feature_names_out(terms)  # refuses a list of another length
        return pd.DataFrame({"term": np.asarray(terms)[self.selected_], "gain": self.gains_})


def _targets(labels: Labels, weights: Mapping[int, float]) -> sparse.csr_array:
    """Labelled documents by the classes of every level. Errors are squared, hence the root."""
    levels = []
    for level, weight in weights.items():
        _, membership = labels.classes(level)
        levels.append(membership * np.sqrt(weight))
    by_label_set = sparse.vstack(levels).T.tocsr()
    return by_label_set[labels.set_of_document[labels.labelled]]


def _damped(X: sparse.csr_array) -> sparse.csr_array:
    """The square root of sublinear TF-IDF, because presence is steadier than count.

    The rows have length 1 on average, which gives `alpha` one meaning for short and long texts.
    Giving each row length 1 would let terms that are never chosen shrink those that are.
    """
    # Rounded up, because sublinear TF turns negative for a fraction of an occurrence.
    weights = TfidfTransformer(sublinear_tf=True, norm=None).fit_transform(X.astype(float).ceil())
    weights = sparse.csr_array(weights)
    return weights.sqrt() / (np.sqrt(weights.sum(axis=1)).mean() or 1)
