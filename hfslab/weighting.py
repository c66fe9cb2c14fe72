"""TFICF: term frequency times inverse class frequency."""

import warnings
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from hfslab._types import LabelsLike, MatrixLike
from hfslab._validation import LearnsFromCounts, check_choice, check_counts, check_labels
from hfslab.hierarchy import Hierarchy
from hfslab.selection.counts import Tally, presence


class TficfTransformer(LearnsFromCounts, OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    r"""Weigh term counts by the paper's equation 4, with the natural log and no normalisation.

    .. math:: \mathrm{tf} \cdot \ln \frac{\text{leaf classes}}{\text{leaf classes with the term}}

    A term in every class weighs 0, and so does one that `fit` never saw. A leaf class is a label
    with no other label below it.

    Parameters
    ----------
    tf : {"count", "max"}
        "max" divides each count by the largest one in its row.
    hierarchy : callable or str, optional
        From a label to its path, top first, or a separator. The default is the IPC.

    Attributes
    ----------
    icf_ : ndarray
        The inverse class frequency of each term.

    Examples
    --------
    >>> X, y = [[2, 1], [0, 3]], ["H01L 27/18", "G06F 16/10"]
    >>> TficfTransformer().fit_transform(X, y).toarray().round(3)
    array([[1.386, 0.   ],
           [0.   , 0.   ]])
    """

    def __init__(self, *, tf: str = "count", hierarchy: Hierarchy | None = None) -> None:
        self.tf = tf
        self.hierarchy = hierarchy

    def fit(self, X: MatrixLike, y: LabelsLike | None) -> Self:
        """Learn in how many leaf classes each term occurs."""
        check_choice("tf", self.tf, ("count", "max"))
        X = check_counts(self, X)
        labels = check_labels(y, X.shape[0], self.hierarchy)
        leaves = Tally(presence(X), labels).by(*labels.leaves())
        with_term = np.bincount(leaves.counts.indices, minlength=X.shape[1])
        self.icf_ = np.log(len(leaves.classes) / np.maximum(with_term, 1)) * (with_term > 0)
        return self

    def fit_transform(
        self, X: MatrixLike, y: LabelsLike | None = None, **params: object
    ) -> sparse.csr_matrix:
        """Fit and transform. A warning says if that leaves many documents with no weight."""
        weights = self.fit(X, y).transform(X)
        if note := blanking_note(check_counts(self, X, reset=False), weights):
            warnings.warn(f"{note} Use scikit-learn's TfidfTransformer instead.", stacklevel=2)
        return weights

    def transform(self, X: MatrixLike) -> sparse.csr_matrix:
        """The weights, as a sparse matrix that stores no zeros."""
        check_is_fitted(self)
        weights = sparse.csr_matrix(check_counts(self, X, reset=False), dtype=float, copy=True)
        if self.tf == "max":
            weights = normalize(weights, norm="max", copy=False)
        weights.data *= self.icf_[weights.indices]
        weights.eliminate_zeros()
        return weights


def blanking_note(counts: sparse.sparray, weights: sparse.spmatrix) -> str | None:
    """The cause, if TFICF has turned over one in ten training documents into zero vectors."""
    blank = np.count_nonzero(counts.sum(axis=1)) - np.count_nonzero(weights.sum(axis=1))
    if counts.shape[0] < 20 or blank <= counts.shape[0] / 10:
        return None
    return (
        f"TFICF leaves {blank / counts.shape[0]:.0%} of the training documents with no weight at "
        "all: it gives 0 to a term that occurs in every class, and with few classes most terms do."
    )
