"""The paper's steps on one split: choose terms, weigh them, and classify."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import normalize

from hfslab.evaluation.classifiers import classify
from hfslab.evaluation.dealing import Split
from hfslab.evaluation.samples import Samples
from hfslab.evaluation.scorer import NO_ANSWER
from hfslab.evaluation.zero_vectors import abstaining, has_features
from hfslab.hierarchy import Hierarchy
from hfslab.selection import HierarchicalSelector
from hfslab.selection.criteria import Criterion
from hfslab.selection.pipelines import kept_columns, takes_label_lists
from hfslab.selection.scores import TermScores
from hfslab.selection.strategies import ChosenTerms, check_weights, within_reach


class Steps(NamedTuple):
    """What follows selection, as `Study` was told."""

    weighting: BaseEstimator
    normalize: bool
    classifier: str | BaseEstimator
    zero_vectors: str


class Tried(NamedTuple):
    """What came of one selector in one fold."""

    chosen: ChosenTerms
    classes: np.ndarray  # the answer for each test sample
    covered: np.ndarray


class Fold:
    """Every step learns from the training samples and nothing else.

    It remembers the steps that a new setting need not redo. Those are read-only results of pure
    functions, so threads may share a fold.
    """

    def __init__(
        self, samples: Samples, counts: sparse.csr_matrix, split: Split, steps: Steps
    ) -> None:
        self.samples, self.counts, self.steps = samples, counts, steps
        self.train, self.test = split
        self.seen = counts[samples.documents[self.train]].getnnz(axis=0) > 0
        self.weights = cache(self._weigh)
        self._scores = lru_cache(maxsize=8)(self._score)
        self._answers = lru_cache(maxsize=64)(self._answer)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process starts with nothing remembered."""
        return Fold, (self.samples, self.counts, (self.train, self.test), self.steps)

    def run(self, selectors: Sequence[BaseEstimator | None]) -> list[Tried]:
        """Choose terms with each selector, and classify the test samples by them."""
        results = []
        for chosen in map(self.choose, selectors):
            columns = np.sort(chosen.terms[self.seen[chosen.terms]]).astype(np.intp)
            classes, covered = self._answers(columns.tobytes())  # bytes, which a cache can hash
            results.append(Tried(chosen, classes, covered))
        return results

    @config_context(transform_output="default")
    def choose(self, selector: BaseEstimator | None) -> ChosenTerms:
        """The terms that a selector picks from the training documents. None picks them all."""
        weights, samples = getattr(selector, "weights", None), self.samples
        trained = max(len(samples.paths[k]) for k in np.unique(samples.classes[self.train]))
        if isinstance(weights, Mapping) and trained < samples.depth:
            usable = within_reach(check_weights(weights, samples.depth), trained)
            selector = clone(selector).set_params(weights=usable)
        if selector is not None and type(selector) is HierarchicalSelector:
            params = selector.get_params()
            criterion, hierarchy = params.pop("criterion"), params.pop("hierarchy")
            hierarchy = tuple(hierarchy) if isinstance(hierarchy, list) else hierarchy
            return self._scores(criterion, hierarchy).choose(**params)
        if selector is None:
            terms = np.flatnonzero(self.seen)
        else:
            terms = kept_columns(self._fit(selector), self.counts[:1])
        return ChosenTerms(terms, np.zeros(len(terms), dtype=int))

    def _fit(self, estimator: BaseEstimator) -> BaseEstimator:
        """Fit a copy on the training documents, or on their samples if it takes one label each."""
        documents, labels = self.samples.documents[self.train], self.samples.labels(self.train)
        if takes_label_lists(estimator):
            lists: dict[int, list[Hashable]] = {}
            for document, label in zip(documents.tolist(), labels.tolist(), strict=True):
                lists.setdefault(document, []).append(label)
            return clone(estimator).fit(self.counts[list(lists)], list(lists.values()))
        if labels.dtype == object:  # such as tuples, which scikit-learn refuses as labels
            labels = self.samples.classes[self.train]
        return clone(estimator).fit(self.counts[documents], labels)

    @config_context(transform_output="default")
    def _weigh(self) -> sparse.csc_matrix:
        """Every term's weights, so that a new setting need only pick its columns."""
        return sparse.csc_matrix(self._fit(self.steps.weighting).transform(self.counts))

    def _score(self, criterion: str | Criterion, hierarchy: Hierarchy | None) -> TermScores:
        selector = HierarchicalSelector(1, criterion=criterion, hierarchy=hierarchy)
        return self._fit(selector)._term_scores()

    @config_context(transform_output="default")
    def _answer(self, columns: bytes) -> tuple[np.ndarray, np.ndarray]:
        if not columns:
            return np.full(len(self.test), NO_ANSWER), np.zeros(len(self.test), dtype=bool)
        rows = self.weights()[:, np.frombuffer(columns, dtype=np.intp)].tocsr()
        rows = normalize(rows, copy=False) if self.steps.normalize else rows
        samples = self.samples
        train, test = rows[samples.documents[self.train]], rows[samples.documents[self.test]]
        # A classifier breaks a tie by the order of its labels, so their numbers keep that order.
        by_name = np.array([*samples.by_name, NO_ANSWER])
        numbers = np.argsort(samples.by_name)[samples.classes[self.train]]
        paths = [samples.paths[k] for k in samples.by_name]
        answer = partial(classify, self.steps.classifier, paths=paths)
        if self.steps.zero_vectors == "guess":
            return by_name[answer(train, numbers, test)], has_features(test)
        answers = abstaining(answer, train, numbers, test)
        answered = np.not_equal(answers, None)  # type: ignore[call-overload]
        return by_name[np.where(answered, answers, NO_ANSWER).astype(int)], answered
