"""The classifiers that a study can name."""

import warnings
from collections.abc import Sequence
from functools import cache

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import ThreadpoolController

from hfslab._types import Matrix
from hfslab.classification import TreeClassifier
from hfslab.hierarchy.paths import Path

CLASSIFIERS = {
    # The primal solver is the faster one on vectors that repeat, as (patent, label) pairs do.
    "svm": LinearSVC(dual=False),
    "naive-bayes": MultinomialNB(alpha=0.1),
    "knn": KNeighborsClassifier(15, metric="cosine", weights="distance"),
    "logistic": LogisticRegression(C=10, max_iter=1000),
    # One of these for each parent class, in hiclass.
    "top-down": LinearSVC(random_state=0),
    "tree": TreeClassifier(),
}

_thread_pools = cache(ThreadpoolController)


def scales(classifier: str | BaseEstimator) -> bool:
    """Whether a classifier, or the one with this name, takes tens of thousands of classes."""
    return bool(_trees_in(CLASSIFIERS[classifier] if isinstance(classifier, str) else classifier))


def _trees_in(model: BaseEstimator) -> list[TreeClassifier]:
    parts = [model, *model.get_params().values()]
    return [part for part in parts if isinstance(part, TreeClassifier)]


def classify(
    classifier: str | BaseEstimator,
    train: Matrix,
    classes: np.ndarray,
    test: Matrix,
    paths: Sequence[Path],
) -> np.ndarray:
    """Learn `classes`, which are positions in `paths`, from `train`, and predict for `test`."""
    if len(set(classes)) == 1:
        return np.full(test.shape[0], classes[0])
    model = clone(CLASSIFIERS[classifier] if isinstance(classifier, str) else classifier)
    if classifier == "knn":
        model.n_neighbors = min(model.n_neighbors, len(classes))
    for tree in _trees_in(model):
        tree.set_params(hierarchy=paths.__getitem__)
    # On problems this small, BLAS threads cost far more than they gain on a busy machine.
    with warnings.catch_warnings(), _thread_pools().limit(limits=1, user_api="blas"):
        # Low coverage often leaves a class with one vector. That is no sign of a regression task.
        warnings.filterwarnings("ignore", "The number of unique classes is greater")
        if classifier == "top-down":
            return _top_down(model, train, classes, test, paths)
        return np.asarray(model.fit(train, classes).predict(test))


def _top_down(
    model: BaseEstimator, train: Matrix, classes: np.ndarray, test: Matrix, paths: Sequence[Path]
) -> np.ndarray:
    from hiclass import LocalClassifierPerParentNode

    # hiclass needs a name for each node that no other node has, and paths of one length. A short
    # path repeats its last node, and every path ends in its own position.
    depth = max(map(len, paths))
    if depth == 1:
        return np.asarray(model.fit(train, classes).predict(test))
    numbers: dict[Path, int] = {}
    rows = []
    for position, path in enumerate(paths):
        ancestors = [numbers.setdefault(path[:end], len(numbers)) for end in range(1, depth)]
        rows.append([*ancestors, position])
    tree = LocalClassifierPerParentNode(model).fit(train, np.array(rows).astype(str)[classes])
    return tree.predict(test)[:, -1].astype(int)
