"""Multinomial logistic regression for hundreds of classes, in a few passes over the documents.

scikit-learn's solvers take neither shared-out labels nor weights that related classes have in
common, and they need minutes where this needs seconds.

The constants were chosen on validation documents, which docs/classify.md lists.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

#: Documents by features: sparse for terms, dense for embeddings.
Features: TypeAlias = sparse.csr_array | np.ndarray

#: A pass takes 16 steps or more, if that leaves a batch 32 documents. Over 512 is no faster.
_STEPS_A_PASS, _SMALLEST_BATCH, _LARGEST_BATCH = 16, 32, 512
#: A class that a document gets this nearly right is left alone, which keeps each step sparse.
#: Twice this was a little faster on the validation patents, and a little less accurate.
_NEAR_ENOUGH = 0.005
#: With drift, a document's turn strays from its place by about this share of the corpus. In strict
#: order the model would forget the older classes.
_STRAY = 0.3
#: Every document moves the intercepts, so they take far shorter steps than a term's weights.
_INTERCEPT_RATE = 0.01
#: AdaGrad's sum of squares starts here, so that one document cannot give a rare term much weight.
_FIRST_SQUARES = 2.0
_SMALL_TABLE = 1_000_000  # cells


@dataclass(frozen=True)
class Schedule:
    """How often, how fast and in what order documents are learnt."""

    epochs: int
    learning_rate: float
    drift: bool
    rng: np.random.Generator

    def rate(self, epoch: int) -> float:
        """The size of an epoch's steps, which falls in a straight line."""
        return self.learning_rate * (1 - epoch / self.epochs)

    def set_aside(self, n_documents: int) -> "Schedule":
        """A schedule for learning so many documents in another thread.

        It takes its random numbers with it, so that no result depends on which thread is first.
        """
        other = deepcopy(self)
        self.rng.normal(size=self.epochs * n_documents)
        return other

    def batches(self, n_documents: int) -> list[np.ndarray]:
        """The rows of each step of one pass: shuffled, or with drift roughly oldest first."""
        places = np.arange(n_documents) if self.drift else np.zeros(n_documents)
        order = np.argsort(self.rng.normal(places, n_documents * _STRAY))
        size = np.clip(n_documents // _STEPS_A_PASS, _SMALLEST_BATCH, _LARGEST_BATCH)
        return [order[start : start + size] for start in range(0, n_documents, size)]


class Softmax:
    """A classifier in training. The scores are ``X @ weights @ lineage + intercepts``.

    `weights` has a column for each class and for each ancestor that some classes share, and
    `lineage` adds to a class's score those of its ancestors. So a rare class learns from its kin.

    It learns by AdaGrad: a feature's step is its gradient, divided by the root of the sum of all
    its squared gradients so far. Rare terms therefore keep learning after common ones have settled.
    """

    def __init__(self, n_features: int, lineage: sparse.csr_array, sizes: np.ndarray) -> None:
        self.lineage, self._turned_lineage = lineage, lineage.T
        self.weights = np.zeros((n_features, lineage.shape[0]), dtype=np.float32)
        self.intercepts = np.log(sizes + 0.1, dtype=np.float32) / 2  # halfway to the priors
        self._squares = np.full(n_features, _FIRST_SQUARES, dtype=np.float32)

    def learn(
        self,
        X: Features,
        targets: sparse.csr_array,
        schedule: Schedule,
        report: Callable[[int], object] | None = None,
    ) -> None:
        """Go on learning, by lowering the cross-entropy a batch at a time.

        A row of `targets` shares a document out among the classes. `report` is told the size of
        each batch.
        """
        # Rows of a small table are picked far faster if it is dense.
        table = targets.toarray() if np.prod(targets.shape) < _SMALL_TABLE else None
        for epoch in range(schedule.epochs):
            for rows in schedule.batches(X.shape[0]):
                wanted = targets[rows].toarray() if table is None else table[rows]
                self._step(X[rows], wanted, schedule.rate(epoch))
                if report:
                    report(len(rows))

    def _step(self, X: Features, targets: np.ndarray, rate: float) -> None:
        shares = targets.sum(axis=1)  # below 1 if some of a document's labels lie elsewhere
        class_errors = self._probabilities(X) * shares - targets.T
        self.intercepts -= class_errors.sum(axis=1) * _INTERCEPT_RATE
        errors = self.lineage @ class_errors  # an ancestor answers for the classes under it
        if isinstance(X, np.ndarray):
            self._descend_dense(X.T @ errors.T, rate)
        else:
            worth_mending = _cells_beyond(errors, _NEAR_ENOUGH * shares)
            self._descend_sparse(X.T.tocsr() @ worth_mending.T.tocsr(), rate)

    def _probabilities(self, X: Features) -> np.ndarray:
        """Classes by documents."""
        scores = self._turned_lineage @ (X @ self.weights).T + self.intercepts[:, None]
        probabilities = np.exp(scores - scores.max(axis=0))
        probabilities /= probabilities.sum(axis=0)
        return probabilities

    def _descend_dense(self, gradient: np.ndarray, rate: float) -> None:
        self._squares += (gradient**2).sum(axis=1)
        self.weights -= gradient * (rate / np.sqrt(self._squares))[:, None]

    def _descend_sparse(self, gradient: sparse.csr_array, rate: float) -> None:
        """As `_descend_dense`, for only the cells that the gradient holds."""
        cells_in_row = np.diff(gradient.indptr)
        features = np.flatnonzero(cells_in_row)
        repeats = cells_in_row[features]
        self._squares[features] += np.add.reduceat(gradient.data**2, gradient.indptr[features])
        rates = rate / np.sqrt(self._squares[features])
        cells = np.repeat(features * gradient.shape[1], repeats) + gradient.indices
        np.add.at(self.weights.ravel(), cells, gradient.data * np.repeat(-rates, repeats))


def without_small(weights: np.ndarray, smallest: float) -> sparse.csr_array:
    """The weights that are worth keeping, rounded to the 16 bits in which they are saved.

    >>> without_small(np.array([[0.01, -0.5]]), 0.05).toarray()
    array([[ 0. , -0.5]], dtype=float32)
    """
    kept = _cells_beyond(weights, smallest)
    kept.data = rounded(kept.data)
    return kept


def rounded(values: np.ndarray) -> np.ndarray:
    """The values to three digits or so, which 16 bits hold exactly."""
    return values.astype(np.float16).astype(np.float32)


def _cells_beyond(table: np.ndarray, limit: float | np.ndarray) -> sparse.csr_array:
    """The cells that lie further from 0 than `limit`. SciPy would find them far more slowly."""
    beyond = table > limit
    beyond |= table < -limit
    cells = np.flatnonzero(beyond)
    row_starts = np.searchsorted(cells, np.arange(len(table) + 1) * table.shape[1])
    columns = cells % table.shape[1]
    parts = table.take(cells), columns.astype(np.int32), row_starts.astype(np.int32)
    return sparse.csr_array(parts, shape=table.shape)
