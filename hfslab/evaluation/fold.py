"""One split into training and test patents, with the steps that a new setting need not redo."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.preprocessing import normalize

from hfslab.evaluation.classifiers import classify
from hfslab.hierarchy.labels import Path
from hfslab.selection import HierarchicalSelector
from hfslab.selection.base import TermSelector
from hfslab.selection.strategies import Choice, check_weights

ZERO_VECTOR = -1
_REMEMBERED = 64


@dataclass(eq=False)
class Fold:
    """Selection, weighting and the classifier see the `train` vectors and nothing else.

    A vector is a (patent, class) pair, and a class is a position in `paths`. `train` and `test`
    are positions in `patents` and `classes`.
    """

    counts: sparse.csr_matrix
    patents: np.ndarray
    classes: np.ndarray
    paths: list[Path]
    names: np.ndarray
    train: np.ndarray
    test: np.ndarray
    weighting: Any
    classifier: Any
    normalize: bool
    _scored: dict[Any, HierarchicalSelector] = field(default_factory=dict)
    _predictions: dict[bytes, np.ndarray] = field(default_factory=dict)

    def run(self, selector: Any) -> tuple[Choice, np.ndarray]:
        """Choose terms, and predict a class for each test vector."""
        choice = self.choose(selector)
        columns = np.sort(choice.terms[self._seen[choice.terms]])
        if (key := columns.tobytes()) not in self._predictions:
            if len(self._predictions) == _REMEMBERED:
                del self._predictions[next(iter(self._predictions))]
            self._predictions[key] = self._predict(columns)
        return choice, self._predictions[key]

    @cached_property
    def _labels(self) -> dict[int, list[Any]]:
        """The labels of each training patent."""
        labels: dict[int, list[Any]] = {}
        for patent, k in zip(self.patents[self.train], self.classes[self.train], strict=True):
            labels.setdefault(patent, []).append(self.names[k])
        return labels

    def _fit(self, estimator: Any) -> Any:
        """Fit on the training patents, or on their vectors if it knows nothing of label lists."""
        if "hierarchy" in estimator.get_params():
            return estimator.fit(self.counts[list(self._labels)], list(self._labels.values()))
        return estimator.fit(self.counts[self.patents[self.train]], self.classes[self.train])

    @cached_property
    def _seen(self) -> np.ndarray:
        """Whether each term occurs in a training patent."""
        return self.counts[list(self._labels)].getnnz(axis=0) > 0

    @cached_property
    def _weights(self) -> sparse.csc_matrix:
        # Weighing every term once lets a new setting just pick its columns.
        return sparse.csc_matrix(self._fit(clone(self.weighting)).transform(self.counts))

    @cached_property
    def _depths(self) -> tuple[int, int]:
        """The number of levels in training, and in all the patents."""
        depths = np.array(list(map(len, self.paths)))
        return int(depths[self.classes[self.train]].max()), int(depths.max())

    def _without_unseen_levels(self, selector: Any) -> Any:
        """Pass over the weights of levels that only the test patents reach."""
        (seen, every), weights = self._depths, getattr(selector, "weights", None)
        if seen == every or not isinstance(weights, Mapping):
            return selector
        usable = {a: w for a, w in check_weights(weights, every).items() if a <= seen}
        return clone(selector).set_params(weights=usable or {seen: 1})

    def choose(self, selector: Any) -> Choice:
        """The terms that a selector picks from the training patents. None picks them all."""
        selector = self._without_unseen_levels(selector)
        if type(selector) is HierarchicalSelector:
            params = selector.get_params()
            key = params.pop("criterion"), params.pop("hierarchy")
            if key in self._scored:
                return self._scored[key].reselect(**params).choice_
            self._scored[key] = self._fit(clone(selector))
            return self._scored[key].choice_
        if selector is None:
            terms = np.flatnonzero(self._seen)
        elif isinstance(fitted := self._fit(clone(selector)), TermSelector):
            terms = fitted.selected_
        else:
            terms = fitted.get_support(indices=True)
        return Choice(terms, np.zeros(len(terms), dtype=int))

    def _predict(self, columns: np.ndarray) -> np.ndarray:
        vectors = self._weights[:, columns].tocsr()
        vectors.eliminate_zeros()
        covered = np.diff(vectors.indptr)[self.patents] > 0
        train, test = self.train[covered[self.train]], self.test[covered[self.test]]
        predicted = np.full(len(self.test), ZERO_VECTOR)
        if len(train) and len(test):
            vectors = normalize(vectors, copy=False) if self.normalize else vectors
            predicted[covered[self.test]] = classify(
                self.classifier,
                vectors[self.patents[train]],
                self.classes[train],
                vectors[self.patents[test]],
                self.paths,
            )
        return predicted
