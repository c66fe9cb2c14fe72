"""The paper's steps on one split: choose terms, weigh them, and classify."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.preprocessing import normalize

from hfslab.evaluation.classifiers import classify
from hfslab.evaluation.exam import NO_ANSWER, abstaining, has_features
from hfslab.evaluation.protocol import Split
from hfslab.evaluation.samples import Samples
from hfslab.selection import HierarchicalSelector
from hfslab.selection.pipelines import kept_columns, takes_label_lists
from hfslab.selection.scores import TermScores
from hfslab.selection.strategies import ChosenTerms, check_weights, within_reach


class Fold:
    """Every step learns from the training samples and nothing else.

    It remembers the steps that a new setting need not redo. Those are read-only results of pure
    functions, so threads may share a fold.
    """

    def __init__(
        self,
        samples: Samples,
        counts: sparse.csr_matrix,
        split: Split,
        weighting: Any,
        normalize: bool,
        classifier: Any,
        zero_vectors: str,
    ) -> None:
        self._given = samples, counts, split, weighting, normalize, classifier, zero_vectors
        self.samples, self.counts, (self.train, self.test) = samples, counts, split
        self.weighting, self.normalize = weighting, normalize
        self.classifier, self.zero_vectors = classifier, zero_vectors
        self.seen = counts[samples.documents[self.train]].getnnz(axis=0) > 0
        self.weights = cache(self._weigh)
        self._scores = lru_cache(maxsize=8)(self._score)
        self._answers = lru_cache(maxsize=64)(self._answer)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fold, self._given

    def run(self, selectors: Sequence[Any]) -> list[tuple[ChosenTerms, np.ndarray, np.ndarray]]:
        """For each selector: its terms, each test sample's class, and which are covered."""
        results = []
        for chosen in map(self.choose, selectors):
            columns = np.sort(chosen.terms[self.seen[chosen.terms]]).astype(np.intp)
            results.append((chosen, *self._answers(columns.tobytes())))
        return results

    @config_context(transform_output="default")
    def choose(self, selector: Any) -> ChosenTerms:
        """The terms that a selector picks from the training documents. None picks them all."""
        weights, samples = getattr(selector, "weights", None), self.samples
        trained = max(len(samples.paths[k]) for k in np.unique(samples.classes[self.train]))
        if isinstance(weights, Mapping) and trained < samples.depth:
            usable = within_reach(check_weights(weights, samples.depth), trained)
            selector = clone(selector).set_params(weights=usable)
        if type(selector) is HierarchicalSelector:
            params = selector.get_params()
            criterion, hierarchy = params.pop("criterion"), params.pop("hierarchy")
            hierarchy = tuple(hierarchy) if isinstance(hierarchy, list) else hierarchy
            return self._scores(criterion, hierarchy).choose(**params)
        if selector is None:
            terms = np.flatnonzero(self.seen)
        else:
            terms = kept_columns(self._fit(selector), self.counts[:1])
        return ChosenTerms(terms, np.zeros(len(terms), dtype=int))

    def _fit(self, estimator: Any) -> Any:
        """Fit a copy on the training documents, or on their samples if it takes one label each."""
        documents, labels = self.samples.documents[self.train], self.samples.labels(self.train)
        if takes_label_lists(estimator):
            lists: dict[int, list[Any]] = {}
            for document, label in zip(documents.tolist(), labels.tolist(), strict=True):
                lists.setdefault(document, []).append(label)
            return clone(estimator).fit(self.counts[list(lists)], list(lists.values()))
        if labels.dtype == object:  # such as tuples, which scikit-learn refuses as labels
            labels = self.samples.classes[self.train]
        return clone(estimator).fit(self.counts[documents], labels)

    @config_context(transform_output="default")
    def _weigh(self) -> sparse.csc_matrix:
        """Every term's weights, so that a new setting need only pick its columns."""
        return sparse.csc_matrix(self._fit(self.weighting).transform(self.counts))

    def _score(self, criterion: Any, hierarchy: Any) -> TermScores:
        selector = HierarchicalSelector(1, criterion=criterion, hierarchy=hierarchy)
        return self._fit(selector)._term_scores()

    @config_context(transform_output="default")
    def _answer(self, columns: bytes) -> tuple[np.ndarray, np.ndarray]:
        if not columns:
            return np.full(len(self.test), NO_ANSWER), np.zeros(len(self.test), dtype=bool)
        rows = self.weights()[:, np.frombuffer(columns, dtype=np.intp)].tocsr()
        rows = normalize(rows, copy=False) if self.normalize else rows
        samples = self.samples
        train, test = rows[samples.documents[self.train]], rows[samples.documents[self.test]]
        # A classifier breaks a tie by the order of its labels, so their numbers keep that order.
        by_name = np.array([*samples.by_name, NO_ANSWER])
        numbers = np.argsort(samples.by_name)[samples.classes[self.train]]
        paths = [samples.paths[k] for k in samples.by_name]
        answer = partial(classify, self.classifier, paths=paths)
        if self.zero_vectors == "guess":
            return by_name[answer(train, numbers, test)], has_features(test)
        answers = abstaining(answer, train, numbers, test)
        answered = np.not_equal(answers, None)  # type: ignore[call-overload]
        return by_name[np.where(answered, answers, NO_ANSWER).astype(int)], answered
