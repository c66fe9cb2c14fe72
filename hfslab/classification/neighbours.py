"""Votes from the most similar training documents. They know classes too rare to fit."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from hfslab.classification.softmax import Features, rounded

#: A sparse feature is indexed under only this many documents: those in which it weighs most. So a
#: search takes a bounded time, however large the corpus. 1,000 lost 0.1 on the validation patents.
MAX_POSTINGS = 3000


class Neighbours(NamedTuple):
    """The training documents, for a search by cosine."""

    index: Features  # type: ignore[assignment]  # features by documents
    targets: sparse.csr_array  # documents by leaves

    @classmethod
    def of(cls, X: Features, targets: sparse.csc_array) -> Self:
        """Index the documents `X`."""
        if not sparse.issparse(X):
            return cls(normalize(X).T, targets.tocsr())
        index = sparse.csr_array(normalize(X).T)
        for feature in np.flatnonzero(np.diff(index.indptr) > MAX_POSTINGS):
            values = index.data[index.indptr[feature] : index.indptr[feature + 1]]
            lightest = np.argpartition(np.abs(values), -MAX_POSTINGS)[:-MAX_POSTINGS]
            values[lightest] = 0
        index.data = rounded(index.data)
        index.eliminate_zeros()
        return cls(index, targets.tocsr())

    def cosines(self, X: Features) -> sparse.csr_array:
        """The rows of `X` by the training documents."""
        X = normalize(X)
        if sparse.issparse(self.index):
            return sparse.csr_array(X) @ self.index
        return sparse.csr_array(X.astype(float) @ self.index)

    def votes(self, X: Features, k: int) -> np.ndarray:
        """The votes for each leaf. A neighbour's is the square of its lead over the k+1-th."""
        votes = self.cosines(X)
        for row in np.split(votes.data, votes.indptr[1:-1]):
            runner_up = np.partition(row, -k - 1)[-k - 1] if len(row) > k else 0
            lead = np.maximum(row - max(runner_up, 0), 0)
            row[:] = lead**2
        votes.eliminate_zeros()
        return (votes @ self.targets).toarray()
