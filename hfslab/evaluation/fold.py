"""The paper's steps on one split: choose terms, weigh them, and classify."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import normalize

from hfslab.evaluation.classifiers import classify
from hfslab.evaluation.outcome import NO_ANSWER
from hfslab.evaluation.vectors import Vectors
from hfslab.selection import HierarchicalSelector
from hfslab.selection.base import TermSelector
from hfslab.selection.scores import TermScores
from hfslab.selection.strategies import Choice, check_weights, within_reach


@dataclass(frozen=True, eq=False)
class Fold:
    """Every step sees the `train` vectors and nothing else, and none changes any state."""

    counts: sparse.csr_matrix
    vectors: Vectors
    train: np.ndarray
    test: np.ndarray
    weighting: Any
    classifier: Any
    normalize: bool

    def fit(self, estimator: Any) -> Any:
        """Fit a copy on the training documents, or on their vectors if it takes one label each."""
        documents, labels = self.vectors.documents[self.train], self.vectors.labels(self.train)
        if _takes_label_lists(estimator):
            lists: dict[int, list[Any]] = {}
            for document, label in zip(documents.tolist(), labels.tolist(), strict=True):
                lists.setdefault(document, []).append(label)
            return clone(estimator).fit(self.counts[list(lists)], list(lists.values()))
        if labels.dtype == object:  # such as tuples, which scikit-learn refuses as labels
            labels = self.vectors.classes[self.train]
        return clone(estimator).fit(self.counts[documents], labels)

    def seen(self) -> np.ndarray:
        """Whether each term occurs in a training document."""
        return _frozen(self.counts[self.vectors.documents[self.train]].getnnz(axis=0) > 0)

    def weigh(self) -> sparse.csc_matrix:
        """Every term's weights, so that a new setting need only pick its columns."""
        weights = sparse.csc_matrix(self.fit(self.weighting).transform(self.counts))
        _frozen(weights.data)
        return weights

    def score(self, criterion: Any, hierarchy: Any) -> TermScores:
        """Every term's score at every level."""
        selector = HierarchicalSelector(1, criterion=criterion, hierarchy=hierarchy)
        return self.fit(selector)._term_scores()

    def reachable(self, weights: Any) -> Any:
        """The weights, less those of levels that only the test documents reach."""
        if not isinstance(weights, Mapping):
            return weights
        paths, depth = self.vectors.paths, self.vectors.depth
        trained = max(len(paths[k]) for k in np.unique(self.vectors.classes[self.train]))
        return weights if trained == depth else within_reach(check_weights(weights, depth), trained)

    def predict(self, weights: sparse.spmatrix) -> np.ndarray:
        """A class for each test vector that is not all zeros in these columns."""
        rows, documents = weights.tocsr(), self.vectors.documents
        rows.eliminate_zeros()
        covered = np.diff(rows.indptr)[documents] > 0
        train, test = self.train[covered[self.train]], self.test[covered[self.test]]
        predicted = np.full(len(self.test), NO_ANSWER)
        if len(train) and len(test):
            rows = normalize(rows, copy=False) if self.normalize else rows
            predicted[covered[self.test]] = classify(
                self.classifier,
                rows[documents[train]],
                self.vectors.classes[train],
                rows[documents[test]],
                self.vectors.paths,
            )
        return _frozen(predicted)


class Bench:
    """A fold that remembers the steps which a new setting need not redo.

    It keeps only read-only results of pure functions, so threads may share it.
    """

    def __init__(self, fold: Fold) -> None:
        self.fold = fold
        self.seen, self.weights = cache(fold.seen), cache(fold.weigh)
        self._scores = lru_cache(maxsize=8)(fold.score)
        self._predict = lru_cache(maxsize=64)(self._predict_from)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bench, (self.fold,)

    def run(self, selectors: Sequence[Any]) -> list[tuple[Choice, np.ndarray]]:
        """For each selector, its terms and a class for each test vector."""
        choices = list(map(self.choose, selectors))
        usable = (np.sort(choice.terms[self.seen()[choice.terms]]) for choice in choices)
        classes = (self._predict(columns.astype(np.intp).tobytes()) for columns in usable)
        return list(zip(choices, classes, strict=True))

    def choose(self, selector: Any) -> Choice:
        """The terms that a selector picks from the training documents. None picks them all."""
        weights = getattr(selector, "weights", None)
        if (usable := self.fold.reachable(weights)) is not weights:
            selector = clone(selector).set_params(weights=usable)
        if type(selector) is HierarchicalSelector:
            params = selector.get_params()
            return self._scores(params.pop("criterion"), params.pop("hierarchy")).choose(**params)
        if selector is None:
            terms = np.flatnonzero(self.seen())
        else:
            terms = _kept_columns(self.fold.fit(selector), self.fold.counts[:1])
        return Choice(terms, np.zeros(len(terms), dtype=int))

    def _predict_from(self, columns: bytes) -> np.ndarray:
        return self.fold.predict(self.weights()[:, np.frombuffer(columns, dtype=np.intp)])


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def _takes_label_lists(estimator: Any) -> bool:
    if isinstance(estimator, Pipeline):
        selectors = [step for _, step in estimator.steps if hasattr(step, "get_support")]
        return bool(selectors) and all(map(_takes_label_lists, selectors))
    return "hierarchy" in estimator.get_params(deep=False)


def _kept_columns(selector: Any, row: Any) -> np.ndarray:
    """The columns of `row` that a fitted selector, or a Pipeline with selectors in it, keeps."""
    if isinstance(selector, TermSelector):
        return selector.selected_
    if hasattr(selector, "get_support"):
        return selector.get_support(indices=True)
    columns = np.arange(row.shape[1])
    if isinstance(selector, Pipeline):
        for _, step in selector.steps:
            if step not in (None, "passthrough"):
                columns, row = columns[np.sort(_kept_columns(step, row))], step.transform(row)
    elif not hasattr(selector, "transform") or selector.transform(row).shape != row.shape:
        raise ValueError(
            f"{type(selector).__name__} does not choose among the terms, as a selector with "
            "get_support does. Put it in a Pipeline from texts to labels, and call hfslab.evaluate"
        )
    return columns
