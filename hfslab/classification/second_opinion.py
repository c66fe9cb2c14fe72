"""A second linear model, which heeds the terms that are concentrated in few classes.

Where subjects have words of their own, as newsgroups have, it is up to four points better than
the cascade. Where most classes are tiny it is worse. Calibration finds out which is the case.
"""

import warnings
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import entr, softmax
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from hfslab.classification.forks import MAX_CELLS
from hfslab.classification.softmax import Features, Schedule, Softmax, without_small

#: With the 530 classes of a Wikipedia set and the 640 subclasses of patents, it doubled the time
#: to fit and gained nothing.
MAX_CLASSES = 400
#: An SVM is the better learner, and takes about 10 seconds for so many values times classes.
#: Beyond that, logistic regression stands in.
MAX_SVM_WORK = 150_000_000
#: An SVM's scores lie near -1 and 1. Times this they are about as bold as log-probabilities.
_SVM_BOLDNESS = 5.0
_SMALLEST = 0.02
#: What a term keeps of its weight even if it is spread evenly over the classes.
_FLOOR = 0.1


def concentration(X: sparse.csr_array, classes: np.ndarray) -> np.ndarray:
    """A weight for each term: ``0.1 + (1 - H / log C) * n / (n + 1)``. The formula is ours.

    n documents have the term, and H is their entropy over the C classes, each scaled to the same
    size. It is a soft relative of TFICF.

    >>> concentration(sparse.csr_array([[1, 1], [0, 1]]), np.array([0, 1])).round(2).tolist()
    [0.6, 0.1]
    """
    _, class_of_row, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    places = np.arange(len(classes)), class_of_row
    share_of_class = sparse.csr_array((1 / sizes[class_of_row], places))
    has_term = X != 0
    spread = normalize(has_term.T @ share_of_class, "l1").tocsr()
    spread.data = entr(spread.data)
    evenness = spread.sum(axis=1) / np.log(len(sizes))
    n = has_term.sum(axis=0)
    return _FLOOR + (1 - evenness) * n / (n + 1)


class SecondOpinion(NamedTuple):
    """A flat linear model of the first label, on features weighted by their concentration."""

    term_weights: np.ndarray
    weights: sparse.csr_array  # features by leaves
    intercepts: np.ndarray

    @staticmethod
    def suits(X: Features, main: np.ndarray, n_leaves: int) -> bool:
        """Whether the features are terms, and the classes neither too few nor too many."""
        fits = n_leaves <= MAX_CLASSES and X.shape[1] * n_leaves <= MAX_CELLS
        return fits and sparse.issparse(X) and len(np.unique(main)) > 1

    @classmethod
    def learn(
        cls, X: sparse.csr_array, main: np.ndarray, n_leaves: int, schedule: Schedule
    ) -> Self:
        """Fit it to documents whose first labels are the leaves in `main`."""
        term_weights = concentration(X, main).astype(np.float32)
        X = _weighted(X, term_weights)
        if X.nnz * n_leaves <= MAX_SVM_WORK:
            weights, intercepts = _svm(X, main, n_leaves, schedule)
        else:
            weights, intercepts = _logistic_regression(X, main, n_leaves, schedule)
        return cls(term_weights, without_small(weights, _SMALLEST), intercepts)

    def probabilities(self, X: Features) -> np.ndarray:
        """The probability of each leaf."""
        scores = _weighted(sparse.csr_array(X), self.term_weights) @ self.weights
        return softmax(scores.toarray() + self.intercepts, axis=1)


def _weighted(X: sparse.csr_array, term_weights: np.ndarray) -> sparse.csr_array:
    # LinearSVC takes only indices of 32 bits.
    indices, starts = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    values = X.data * term_weights[indices]
    return normalize(sparse.csr_array((values, indices, starts), shape=X.shape))


def _svm(
    X: sparse.csr_array, main: np.ndarray, n_leaves: int, schedule: Schedule
) -> tuple[np.ndarray, np.ndarray]:
    seed = int(schedule.rng.integers(2**31))
    # 0.1 is LIBLINEAR's own tolerance for this solver, and several times faster than the default.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # they may be rare
        svm = LinearSVC(dual=True, tol=0.1, random_state=seed).fit(X, main)
    weights = np.zeros((X.shape[1], n_leaves), dtype=np.float32)
    intercepts = np.full(n_leaves, -1, dtype=np.float32)  # a plain no, for a leaf that it never saw
    signs = [-1, 1] if len(svm.classes_) == 2 else 1  # two classes share one row of weights
    weights[:, svm.classes_] = svm.coef_.T * signs
    intercepts[svm.classes_] = svm.intercept_ * signs
    return weights * _SVM_BOLDNESS, intercepts * _SVM_BOLDNESS


def _logistic_regression(
    X: sparse.csr_array, main: np.ndarray, n_leaves: int, schedule: Schedule
) -> tuple[np.ndarray, np.ndarray]:
    each_alone = sparse.eye_array(n_leaves, dtype=np.float32, format="csr")
    targets = each_alone[main]
    model = Softmax(X.shape[1], each_alone, targets.sum(axis=0))
    model.learn(X, targets, schedule)
    return model.weights, model.intercepts
