"""Documents that have no feature left. The paper neither learns from them nor answers for them."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from hfslab._types import Matrix

#: From training rows, their labels and test rows to a label for each test row.
Classify = Callable[[Matrix, np.ndarray, Matrix], np.ndarray]


def has_features(X: Matrix) -> np.ndarray:
    """Whether each row has a feature that is not zero. Rows that are not numbers all count."""
    is_table_of_numbers = getattr(X, "ndim", 1) == 2 and np.asarray(X).dtype.kind in "biuf"
    if sparse.issparse(X) or is_table_of_numbers:
        return np.asarray((X != 0).sum(axis=1)).ravel() > 0
    return np.ones(len(X), dtype=bool)


def abstaining(classify: Classify, train: Matrix, labels: np.ndarray, test: Matrix) -> np.ndarray:
    """``classify(train, labels, test)`` without the zero vectors, whose answer is None."""
    learn, ask = has_features(train), has_features(test)
    answers = np.full(len(ask), None)
    if learn.any() and ask.any():
        if len(set(labels[learn])) == 1:
            answers[ask] = labels[learn][:1]
        else:
            answers[ask] = classify(train[learn], labels[learn], test[ask])
    return answers
