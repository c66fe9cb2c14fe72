"""Votes from the most similar training documents. They know classes too rare to fit."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

#: A sparse feature is indexed under only this many documents: those in which it weighs most.
#: So a search takes a bounded time, however large the corpus.
MAX_POSTINGS = 1000


class Neighbours(NamedTuple):
    """The training documents, for a search by cosine."""

    index: Any  # features by documents
    targets: sparse.csr_array  # documents by leaves

    @classmethod
    def of(cls, X: Any, targets: Any) -> Self:
        """Index the documents `X`."""
        if not sparse.issparse(X):
            return cls(normalize(X).T, targets.tocsr())
        index = sparse.csr_array(normalize(X).T)
        for feature in np.flatnonzero(np.diff(index.indptr) > MAX_POSTINGS):
            values = index.data[index.indptr[feature] : index.indptr[feature + 1]]
            values[np.argpartition(np.abs(values), -MAX_POSTINGS)[:-MAX_POSTINGS]] = 0
        index.eliminate_zeros()
        return cls(index, targets.tocsr())

    def votes(self, X: Any, k: int) -> np.ndarray:
        """The votes for each leaf. A neighbour's is the square of its lead over the k+1-th."""
        X = normalize(X)
        if sparse.issparse(self.index):
            cosines = sparse.csr_array(X) @ self.index
        else:
            cosines = sparse.csr_array(X.astype(float) @ self.index)
        for start, end in zip(cosines.indptr, cosines.indptr[1:], strict=False):
            row = cosines.data[start:end]
            floor = max(np.partition(row, -k - 1)[-k - 1], 0) if len(row) > k else 0
            row[:] = np.maximum(row - floor, 0) ** 2
        cosines.eliminate_zeros()
        return (cosines @ self.targets).toarray()
