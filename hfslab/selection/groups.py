"""Bundles of terms that are spread over the tree in the same way."""

import warnings
from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from hfslab._types import LabelsLike, MatrixLike, Seed
from hfslab._validation import (
    LearnsFromCounts,
    check_choice,
    check_counts,
    check_labels,
    check_positive_integer,
)
from hfslab.hierarchy import Hierarchy
from hfslab.hierarchy.labels import Labels
from hfslab.selection.counts import Tally
from hfslab.selection.strategies import deeper_is_heavier


class TermGroups(LearnsFromCounts, TransformerMixin, BaseEstimator):
    """Merge the terms into `k` groups, and make each group one feature.

    A term's *profile* is its share in each class of every level. k-means puts terms with like
    profiles together, and a feature is the weighted sum of its group's columns. A term's weight is
    its profile's distance from that of a term spread evenly, times the root of its column's sum.
    Grouping by class shares is Baker and McCallum's distributional clustering. The use of the
    tree, and the weights, are ours. It works best on TF-IDF, and takes any non-negative matrix.

    Parameters
    ----------
    k : int
        How many groups to make. If there are fewer distinct profiles, each is a group, with a
        warning.
    weights : dict, optional
        From level (1 is the top) to its weight in the profiles. A level that is left out weighs 0.
        None gives each level its number as its weight.
    min_df : int
        Only terms in at least so many labelled documents join a group.
    norm : "l2" or None
        Whether `transform` scales each row to length 1.
    hierarchy : callable or str, optional
        From a label to its path, top first, or the separator in a label. The default is the IPC.
    random_state : int, RandomState or None
        The seed of k-means.

    Attributes
    ----------
    groups_ : ndarray
        The group of each term, or -1 for a term that is in none.
    components_ : sparse array, groups by terms
        Each term's weight in its group.
    members_ : list of ndarray
        The columns of each group, from the one that adds most to the feature down. The groups are
        in that order too.

    Examples
    --------
    >>> terms = ["anode", "pixel", "cathode", "lens"]
    >>> X = [[2, 0, 1, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 2, 0, 0], [0, 1, 0, 1]]
    >>> groups = TermGroups(k=2).fit(X, ["H01M", "H01M", "G02B", "G02B", "G02B"])
    >>> groups.get_feature_names_out(terms).tolist()
    ['anode+cathode', 'pixel+lens']
    >>> groups.transform([[0, 0, 3, 0]])
    array([[1., 0.]])
    """

    def __init__(
        self,
        k: int = 100,
        *,
        weights: Mapping[int, float] | None = None,
        min_df: int = 2,
        norm: str | None = "l2",
        hierarchy: Hierarchy | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.k = k
        self.weights = weights
        self.min_df = min_df
        self.norm = norm
        self.hierarchy = hierarchy
        self.random_state = random_state

    def fit(self, X: MatrixLike, y: LabelsLike) -> Self:
        """Group the columns of `X`. `y` has a label, or a list of labels, for each document."""
        k = check_positive_integer("k", self.k)
        min_df = check_positive_integer("min_df", self.min_df)
        check_choice("norm", self.norm, ("l2", None))
        X = check_counts(self, X).astype(float)
        labels = check_labels(y, X.shape[0], self.hierarchy)
        weights = deeper_is_heavier(self.weights, labels.depth)

        labelled = X[labels.labelled]
        frequency = np.bincount(labelled.indices, minlength=X.shape[1])
        totals = labelled.sum(axis=0)
        profiles, distance = _profiles(X, totals, labels, weights)
        strength = distance * np.sqrt(totals)
        terms = np.flatnonzero((frequency >= min_df) & (strength > 0))
        if not len(terms):
            raise ValueError(
                f"no term in min_df={min_df} or more documents tells one class from another: "
                "give more documents, of two or more classes"
            )
        # A term pulls on its cluster's centre with the square of what it adds to the feature.
        pull = labelled.power(2).sum(axis=0) * strength**2
        found = _cluster(profiles[terms], pull[terms], k, self.random_state)

        adds = pd.Series((strength * totals)[terms], index=terms)
        ranked = [
            group.sort_values(ascending=False, kind="stable") for _, group in adds.groupby(found)
        ]
        ranked.sort(key=lambda group: -group.sum())
        self.members_ = [group.index.to_numpy() for group in ranked]
        self.groups_ = np.full(X.shape[1], -1)
        for number, members in enumerate(self.members_):
            self.groups_[members] = number
        self.components_ = sparse.csr_array(
            (strength[terms], (self.groups_[terms], terms)), shape=(len(ranked), X.shape[1])
        )
        if len(ranked) < k:
            warnings.warn(
                f"k={k} is greater than the {len(ranked)} distinct profiles among the terms in "
                f"min_df={min_df} or more documents. Each will be a group.",
                stacklevel=2,
            )
        return self

    def transform(self, X: MatrixLike) -> np.ndarray:
        """Each group's weighted sum of the columns of `X`: dense, documents by groups."""
        check_is_fitted(self, "components_")
        sums = (check_counts(self, X, reset=False) @ self.components_.T).toarray()
        return normalize(sums, copy=False) if self.norm else sums

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Each group's three leading terms, joined by "+". `input_features` names every column."""
        check_is_fitted(self, "components_")
        terms = _check_feature_names_in(self, input_features).astype(str)
        return np.array(["+".join(terms[members[:3]]) for members in self.members_], dtype=object)


def _profiles(
    X: sparse.csr_array, totals: np.ndarray, labels: Labels, weights: Mapping[int, float]
) -> tuple[sparse.csr_array, np.ndarray]:
    """The profiles, terms by classes, and their distances from that of a term spread evenly."""
    tally = Tally(X, labels)
    levels = [tally.by(*labels.classes(level)) for level in weights]
    even = np.concatenate([level.sizes for level in levels]) / labels.labelled.sum()
    by_class = np.repeat(list(weights.values()), [len(level.sizes) for level in levels])
    # The same share says more in a small class. Chi-square's square root trusts that too far.
    scale = np.sqrt(by_class / by_class.max()) / even**0.25
    shares = sparse.hstack([level.counts for level in levels], format="csr")
    shares.data = shares.data / np.repeat(totals, np.diff(shares.indptr)) * scale[shares.indices]
    centre = even * scale
    # Expanded, because subtracting the centre from every row would make the matrix dense.
    squared = shares.power(2).sum(axis=1) - 2 * (shares @ centre) + centre @ centre
    return shares, np.sqrt(np.where(squared > 1e-12 * (centre @ centre), squared, 0))


def _cluster(
    profiles: sparse.csr_array, pull: np.ndarray, k: int, random_state: Seed
) -> np.ndarray:
    """A cluster for each row. One with more `pull` draws its cluster's centre nearer."""
    from sklearn.cluster import KMeans  # here, so that `import hfslab` does not wait for it

    # k-means takes only 32-bit indices, which csr_matrix, unlike csr_array, chooses when it can.
    rows = sparse.csr_matrix((profiles.data, profiles.indices, profiles.indptr), profiles.shape)
    means = KMeans(min(k, len(pull)), n_init=1, random_state=random_state)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer than k clusters: `fit` says so
        return means.fit_predict(rows, sample_weight=pull)
