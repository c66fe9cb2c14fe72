"""A corpus under a protocol: the bench on which every selector is tried."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer

from hfslab._parallel import run_all
from hfslab._validation import check_choice
from hfslab.evaluation.classifiers import CLASSIFIERS, scales
from hfslab.evaluation.counting import count_all, count_by_fold, in_columns, learns_only_terms
from hfslab.evaluation.fold import Bench, Fold
from hfslab.evaluation.metrics import Credit
from hfslab.evaluation.models import with_hierarchy
from hfslab.evaluation.outcome import NO_ANSWER, Outcome, judge
from hfslab.evaluation.splits import split
from hfslab.evaluation.vectors import make_vectors
from hfslab.hierarchy.labels import Hierarchy, path_of
from hfslab.selection import HierarchicalSelector
from hfslab.selection.custom import as_criterion
from hfslab.text import TermVectorizer
from hfslab.weighting import TficfTransformer, blanking_note

PROTOCOLS = ("paper", "held-out")
WEIGHTINGS = {
    "tficf": TficfTransformer(),
    "tficf-max": TficfTransformer(tf="max"),
    "tfidf": TfidfTransformer(sublinear_tf=True, norm=None),
}
#: A flat linear classifier holds classes by terms, and trains once for each class.
MAX_CLASSES = 5000
#: From this many classes times training vectors, its eleven settings take minutes.
_SLOW = 10_000_000
_FASTER = (
    'The classifier "tree" takes any number, and is much faster. Or let tidy_patents cut the '
    "labels at a higher level and drop rare classes"
)


class Study:
    """Patents, their term counts and their folds, ready to try selectors on.

    Parameters
    ----------
    patents : DataFrame
        With ``title`` and ``abstract``, or ``text``, and with ``labels`` or ``label``.
    protocol : {"paper", "held-out"}
        "paper" makes a vector for each (patent, label) pair, then selects, trains and scores on
        the same vectors. "held-out" makes stratified folds of the patents by their one ``label``,
        and fits the vocabulary, selection, weighting and the classifier inside each.
    weighting : {"tficf", "tficf-max", "tfidf"}
        Equation 4, the same with counts divided by the patent's largest, or sublinear TF-IDF.
    normalize : bool
        Whether vectors are scaled to unit length after selection.
    classifier : str or estimator
        "svm" (linear), "naive-bayes", "knn", "logistic", "top-down", "tree", or any from
        scikit-learn. It learns from, and predicts for, the non-zero vectors.
    credit : sequence or callable, optional
        As in `hierarchical_accuracy`.
    folds : int
        How many, when held out.
    groups : str, optional
        A column of `patents`, such as "family". Rows that share a value in it share a fold.
    hierarchy : callable or str, optional
        From a label to its path, top first, or a separator. The default is the IPC.
    vectorizer : estimator, optional
        Turns texts into counts. The default is `TermVectorizer`.
    random_state : int
        Seeds the folds. They do not depend on the order of the rows.
    n_jobs : int, optional
        How many joblib workers share term extraction, folds and settings.

    Attributes
    ----------
    patents : DataFrame
        The patents that have a label.
    terms : array
        The term of each column.
    splits : list
        For each fold, the positions of its training and test vectors.
    depth : int
        The number of levels.
    notes : list of str
        What was left out, and anything else that a reader of the figures should know.
    """

    def __init__(
        self,
        patents: pd.DataFrame,
        protocol: str = "paper",
        *,
        weighting: str = "tficf",
        normalize: bool = True,
        classifier: Any = "svm",
        credit: Credit = None,
        folds: int = 5,
        groups: str | None = None,
        hierarchy: Hierarchy | None = None,
        vectorizer: Any = None,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        check_choice("protocol", protocol, PROTOCOLS)
        check_choice("weighting", weighting, WEIGHTINGS)
        if isinstance(classifier, str):
            check_choice("classifier", classifier, CLASSIFIERS)
        self.protocol, self.hierarchy, self.n_jobs = protocol, hierarchy, n_jobs
        self._credit = credit
        self._vectors = vectors = make_vectors(patents, hierarchy, every_label=protocol == "paper")
        self.patents, self.depth, self.notes = vectors.table, vectors.depth, list(vectors.notes)
        if len(vectors.paths) > MAX_CLASSES and not scales(classifier):
            raise ValueError(
                f"these patents have {len(vectors.paths):,} distinct labels, and an experiment "
                f"with a flat classifier takes 1 to {MAX_CLASSES:,}. {_FASTER}"
            )
        if protocol == "paper":
            self.splits = [(vectors.order, vectors.order)]
        else:
            self.splits, notes = split(vectors, folds, groups, random_state)
            self.notes += notes
        work = len(vectors.paths) * sum(len(train) for train, _ in self.splits)
        if work > _SLOW and not scales(classifier) and classifier not in ("knn", "naive-bayes"):
            self.notes.append(
                f"This will take minutes: every setting trains a model for each of "
                f"{len(vectors.paths):,} labels. {_FASTER}."
            )

        self._vectorizer = TermVectorizer(n_jobs=n_jobs) if vectorizer is None else vectorizer
        if protocol == "paper" or learns_only_terms(self._vectorizer):
            self.counts, self.terms = count_all(self._vectorizer, vectors.texts)
            counts = [self.counts] * len(self.splits)
        else:
            training = [(train, vectors.labels(train)) for train, _ in self.splits]
            counts, self.terms = count_by_fold(self._vectorizer, vectors.texts, training)
        steps = with_hierarchy(WEIGHTINGS[weighting], hierarchy), classifier, normalize
        self._benches = [
            Bench(Fold(own, vectors, train, test, *steps))
            for own, (train, test) in zip(counts, self.splits, strict=True)
        ]
        if weighting != "tfidf" and len(vectors.paths) > 1:
            rows = np.unique(vectors.documents[self.splits[0][0]])
            if note := blanking_note(counts[0][rows], self._benches[0].weights().tocsr()[rows]):
                self.notes.append(f'{note} Choose the weighting "tfidf" instead.')

    @cached_property
    def counts(self) -> sparse.csr_matrix:
        """The term counts of all the patents, to look at. A fold fits a vectoriser of its own."""
        return in_columns(self.terms, *count_all(self._vectorizer, self._vectors.texts))

    def evaluate(self, selector: Any = None) -> Outcome:
        """Try a scikit-learn feature selector, or a Pipeline of them. None keeps every term."""
        return next(self.evaluate_all([selector]))

    def evaluate_all(
        self, selectors: Sequence[Any], progress: str | None = None
    ) -> Iterator[Outcome]:
        """Yield the outcome of each selector. `progress` is the label of a progress bar."""
        selectors, workers = list(map(self._prepare, selectors)), effective_n_jobs(self.n_jobs)
        # Another process starts each task from nothing, so it gets as much of a fold as leaves no
        # worker idle. Here, small tasks cost nothing and keep the progress bar moving.
        parts = len(selectors) if workers == 1 else -(-workers // len(self._benches))
        size = max(1, -(-len(selectors) // max(parts, 1)))
        batches = [selectors[start : start + size] for start in range(0, len(selectors), size)]
        tasks = [(bench, batch) for bench in self._benches for batch in batches]
        results = list(chain.from_iterable(run_all(Bench.run, tasks, self.n_jobs, progress)))
        for position in range(len(selectors)):
            choices, classes = zip(*results[position :: len(selectors)], strict=True)
            predicted = np.empty(len(self._vectors), dtype=np.intp)
            predicted[np.concatenate([test for _, test in self.splits])] = np.concatenate(classes)
            yield Outcome(judge(self._vectors, self.splits, predicted, self._credit), list(choices))

    def leeway(self, selector: HierarchicalSelector) -> float:
        """How much the weights can matter, given the selector's other parameters.

        It is the largest share of the first fold's terms that changes when all the weight moves
        from the deepest level to another.
        """
        selector, chosen = clone(self._prepare(selector)), []
        for level in range(self.depth, 0, -1):
            chosen.append(self._benches[0].choose(selector.set_params(weights={level: 1})).terms)
        return max(len(np.setdiff1d(terms, chosen[0])) for terms in chosen) / max(len(chosen[0]), 1)

    def score(self, predictions: Iterable[Any]) -> Outcome:
        """Score labels predicted elsewhere, one for each vector. None is a zero vector."""
        vectors = self._vectors
        position = {path: k for k, path in enumerate(vectors.paths)}
        classes = [
            NO_ANSWER if label is None else position.get(path_of(label, self.hierarchy, row))
            for row, label in enumerate(predictions)
        ]
        if len(classes) != len(vectors) or None in classes:
            raise ValueError(f"give {len(vectors)} predictions, each a label of these patents")
        return Outcome(judge(vectors, self.splits, np.array(classes), self._credit), [])

    def _prepare(self, selector: Any) -> Any:
        # A criterion is checked here, once, because a worker's warning would not reach the caller.
        if type(selector) is HierarchicalSelector and callable(selector.criterion):
            selector = clone(selector).set_params(criterion=as_criterion(selector.criterion))
        return with_hierarchy(selector, self.hierarchy)
