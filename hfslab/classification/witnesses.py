"""The models that give evidence about a document. Calibration decides how far each is trusted."""

from typing import NamedTuple, Self

import numpy as np

from hfslab.classification.calibration import Evidence
from hfslab.classification.cascade import Cascade
from hfslab.classification.neighbours import Neighbours
from hfslab.classification.second_opinion import SecondOpinion
from hfslab.classification.softmax import Features, Schedule
from hfslab.classification.targets import Targets


class Witnesses(NamedTuple):
    """All that was learnt from some documents."""

    cascade: Cascade
    second_opinion: SecondOpinion | None
    neighbours: Neighbours | None
    n_neighbors: int
    sizes: np.ndarray  # each leaf's shares of the documents, added up
    firsts: np.ndarray  # how many documents list each leaf first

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
        firsts = np.bincount(main, minlength=n_leaves).astype(np.float32)
        return cls(cascade, second_opinion, neighbours, n_neighbors, shares.sum(axis=0), firsts)

    def evidence(self, X: Features) -> Evidence:
        """What each says of every leaf. With no second opinion, the cascade speaks twice."""
        linear = self.cascade.probabilities(X)
        second = self.second_opinion.probabilities(X) if self.second_opinion else linear
        if self.neighbours:
            votes = self.neighbours.votes(X, self.n_neighbors)
        else:
            votes = np.zeros_like(linear)
        return Evidence(linear, second, votes, self.sizes, self.firsts)
