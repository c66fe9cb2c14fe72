"""Testing the whole recipe on folds of its own training documents, for a promise to rest on.

The classifier holds some documents out anyway, to calibrate on. But in a small table they are few,
and the model that then learns them too is bolder than the one that they tested.
"""

import warnings
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from hfslab._parallel import progress_bar
from hfslab.classification.classifier import TreeClassifier
from hfslab.classification.record import Record
from hfslab.evaluation.dealing import deal
from hfslab.hierarchy.paths import path_of

_FOLDS = 5
#: So many held-out families bring a promise's bound within about two points of the precision.
_ENOUGH = 4000


class Training(NamedTuple):
    """What a classifier learnt from. The rows after those of `families` are a taxonomy's names."""

    vectors: sparse.csr_array
    labels: list[list[Hashable]]
    families: np.ndarray


def rehearse(classifier: TreeClassifier, training: Training) -> Record:
    """Each document's answers from a copy of the classifier that has not seen its family."""
    vectors, labels, families = training
    documents = np.flatnonzero([bool(row) for row in labels[: len(families)]])
    names = np.arange(len(families), len(labels))
    truths = pd.Series([path_of(labels[row][0], classifier.hierarchy) for row in documents])
    families, depth = families[documents], classifier.depth_
    confidence = np.full((len(documents), depth), np.nan)
    right = np.zeros(confidence.shape, dtype=bool)
    tested = np.zeros(len(documents), dtype=bool)

    classes = truths.factorize()[0]
    if np.bincount(classes).max() < _FOLDS:  # scikit-learn will not spread such classes
        classes = np.zeros_like(classes)
    folds = deal(classes, families, _FOLDS, 0) if len(set(families)) >= _FOLDS else []
    for train, test in progress_bar(folds, "Testing" if classifier.verbose else None):
        if len(set(families[tested])) >= _ENOUGH or not len(test):
            continue
        rows = np.append(documents[train], names)
        copy = clone(classifier).set_params(verbose=False)
        with warnings.catch_warnings(action="ignore"):  # training has said it all
            copy.fit(vectors[rows], [labels[row] for row in rows], families[train], len(names))
        for at, belief in zip(test, copy.beliefs(vectors[documents[test]]), strict=True):
            for level in range(1, depth + 1):
                [best] = belief.best(min(level, copy.depth_), 1)
                confidence[at, level - 1] = best.probability
                right[at, level - 1] = best.path == truths[at][:level]
        tested[test] = True
    return Record(confidence[tested], right[tested], families[tested])
