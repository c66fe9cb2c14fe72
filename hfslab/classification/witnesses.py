"""The models that give evidence about a document. Calibration decides how far each is trusted."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from hfslab.classification.calibration import Evidence
from hfslab.classification.cascade import Cascade
from hfslab.classification.neighbours import Neighbours
from hfslab.classification.second_opinion import SecondOpinion
from hfslab.classification.softmax import Features, Schedule
from hfslab.classification.targets import Targets

#: A class whose description has a cosine of c with a document gains a factor of exp(6c). On folds
#: of the Amazon benchmark's training part, that added four points on rare classes.
_BY_DESCRIPTION = 6.0


class Witnesses(NamedTuple):
    """All that was learnt from some documents."""

    cascade: Cascade
    second_opinion: SecondOpinion | None
    neighbours: Neighbours | None
    n_neighbors: int
    sizes: np.ndarray  # each leaf's shares of the documents, added up
    firsts: np.ndarray  # how many documents list each leaf first
    descriptions: sparse.csr_array | None  # leaves by features

    @classmethod
    def gather(
        cls,
        cascade: Cascade,
        X: Features,
        targets: Targets,
        rows: np.ndarray,
        n_neighbors: int,
        schedule: Schedule,
    ) -> Self:
        """Fit the other witnesses to the `rows` that the cascade has learnt from."""
        X, shares, main = X[rows], targets.shares[rows], targets.main[rows]
        n_leaves = len(targets.tree)
        second_opinion = None
        if SecondOpinion.suits(X, main, n_leaves):
            second_opinion = SecondOpinion.learn(X, main, n_leaves, schedule)
        neighbours = Neighbours.of(X, shares) if n_neighbors else None
        n_documents = rows[: targets.n_documents].sum()
        sizes = shares[:n_documents].sum(axis=0)
        firsts = np.bincount(main[:n_documents], minlength=n_leaves).astype(np.float32)
        descriptions = None
        if n_documents < len(main):
            descriptions = normalize(sparse.csr_array(shares[n_documents:].T @ X[n_documents:]))
        return cls(cascade, second_opinion, neighbours, n_neighbors, sizes, firsts, descriptions)

    def evidence(self, X: Features) -> Evidence:
        """What each says of every leaf."""
        linear = self.cascade.probabilities(X)
        if self.neighbours:
            votes = self.neighbours.votes(X, self.n_neighbors)
        else:
            votes = np.zeros_like(linear)
        if self.second_opinion:
            second = self.second_opinion.probabilities(X)
        else:
            second = self._agreement(linear, votes)
        if self.descriptions is not None:
            cosines = sparse.csr_array(normalize(X)) @ self.descriptions.T
            second = normalize(second * np.exp(_BY_DESCRIPTION * cosines.toarray()), "l1")
        return Evidence(linear, second, votes, self.sizes, self.firsts)

    def _agreement(self, linear: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """In place of a second opinion: the leaves that the cascade and the votes both favour.

        Higher levels see only each one's total for a branch, which hides whether they mean the same
        leaf. The numbers are those of one flat blend, fitted on the validation patents.
        """
        prior = (self.firsts + 0.1) / (self.sizes + 0.1) ** 1.3
        favour = linear**0.8 * (1 + 150 * votes) ** 0.87 * prior
        return favour / favour.sum(axis=1, keepdims=True)
