"""Multinomial logistic regression for hundreds of classes, in a few passes over the documents.

scikit-learn's solvers take neither shared-out labels nor weights that related classes have in
common, and they need minutes where this needs seconds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

_BATCH = (32, 512)
#: A class that a document gets this nearly right is left alone, which keeps each step sparse.
_NEAR_ENOUGH = 0.01
#: With drift, a document's turn strays from its place by about this share of the corpus.
_STRAY = 0.3
_INTERCEPT_RATE = 0.01


@dataclass(frozen=True)
class Schedule:
    """How often, how fast and in what order documents are learnt."""

    epochs: int
    learning_rate: float
    drift: bool
    rng: np.random.Generator


class Softmax:
    """A classifier in training. The scores are ``X @ weights @ lineage + intercepts``.

    `weights` has a column for each class and for each ancestor that some classes share, and
    `lineage` adds to a class's score those of its ancestors. So a rare class learns from its kin.
    """

    def __init__(self, n_features: int, lineage: sparse.csr_array, sizes: np.ndarray) -> None:
        self.lineage = lineage
        self.weights = np.zeros((n_features, lineage.shape[0]), dtype=np.float32)
        self.intercepts = np.log(sizes + 0.1, dtype=np.float32) / 2  # halfway to the priors
        self._squares = np.ones(n_features, dtype=np.float32)

    def learn(
        self, X: Any, targets: sparse.csr_array, schedule: Schedule, done: Callable[[int], Any]
    ) -> None:
        """Go on learning, by mini-batch AdaGrad on the cross-entropy.

        A row of `targets` shares a document out among the classes. `done` hears each batch's size.
        """
        n = X.shape[0]
        size = np.clip(n // 16, *_BATCH)
        for epoch in range(schedule.epochs):
            order = np.argsort(schedule.rng.normal(np.arange(n) * schedule.drift, n * _STRAY))
            rate = schedule.learning_rate * (1 - epoch / schedule.epochs)
            for start in range(0, n, size):
                rows = order[start : start + size]
                self._step(X[rows], targets[rows].toarray(), rate)
                done(len(rows))

    def _step(self, X: Any, targets: np.ndarray, rate: float) -> None:
        scores = self.lineage.T @ (X @ self.weights).T + self.intercepts[:, None]
        shares = targets.sum(axis=1)
        errors = np.exp(scores - scores.max(axis=0))
        errors *= shares / errors.sum(axis=0)
        errors -= targets.T
        self.intercepts -= errors.sum(axis=1) * _INTERCEPT_RATE
        errors = self.lineage @ errors
        if not sparse.issparse(X):
            step = X.T @ errors.T
            self._squares += np.einsum("ij,ij->i", step, step)
            self.weights -= step * (rate / np.sqrt(self._squares))[:, None]
            return
        # SciPy would take several times as long to find these cells in the dense table.
        wrong = np.flatnonzero(np.abs(errors) > _NEAR_ENOUGH * shares)
        columns, rows = np.divmod(wrong.astype(np.int32), len(shares))
        entries = errors.take(wrong), (rows, columns)
        step = X.T.tocsr() @ sparse.csr_array(entries, shape=errors.T.shape)
        counts = np.diff(step.indptr)
        present = np.flatnonzero(counts)
        self._squares[present] += np.add.reduceat(step.data**2, step.indptr[present])
        step.data *= np.repeat(-rate / np.sqrt(self._squares[present]), counts[present])
        cells = np.repeat(present * step.shape[1], counts[present]) + step.indices
        np.add.at(self.weights.ravel(), cells, step.data)
