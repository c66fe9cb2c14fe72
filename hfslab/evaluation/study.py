"""`Study`: the paper's pipeline, which redoes only the steps that a new selector changes."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from math import ceil

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.feature_extraction.text import TfidfTransformer

from hfslab._parallel import run_all
from hfslab._validation import check_choice, check_table
from hfslab.evaluation.classifiers import CLASSIFIERS, scales
from hfslab.evaluation.counting import count_all, count_by_fold, in_columns, learns_only_terms
from hfslab.evaluation.fold import Fold, Steps
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.protocol import Protocol, protocol_for
from hfslab.evaluation.scorer import Scorer
from hfslab.hierarchy.credit import Credit
from hfslab.hierarchy.estimators import with_hierarchy
from hfslab.hierarchy.labels import Labels
from hfslab.hierarchy.paths import Hierarchy
from hfslab.selection import HierarchicalSelector
from hfslab.selection.custom import as_criterion
from hfslab.text import TermVectorizer
from hfslab.weighting import TficfTransformer, blanking_note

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
    protocol : {"paper", "held-out"}, optional
        "paper" makes a vector for each (patent, label) pair, then selects, trains and scores on
        the same vectors. "held-out" makes stratified folds of the patents by their one ``label``,
        and fits the vocabulary, selection, weighting and the classifier inside each. The default
        is "paper" for the corpora exp1 and exp2, or rows of them, and otherwise "held-out".
    weighting : {"tficf", "tficf-max", "tfidf"}
        Equation 4, the same with counts divided by the patent's largest, or sublinear TF-IDF.
    normalize : bool
        Whether vectors are scaled to unit length after selection.
    classifier : str or estimator
        "svm" (linear), "naive-bayes", "knn", "logistic", "top-down", "tree", or any from
        scikit-learn.
    credit, folds, split, groups, zero_vectors, random_state
        As in `Protocol`. ``zero_vectors="guess"`` is the rule of `evaluate`.
    hierarchy : callable, str or tuple, optional
        As in `HierarchicalSelector`. The default is the IPC.
    vectorizer : estimator, optional
        Turns texts into counts. The default is `TermVectorizer`.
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
    scored : str
        Such as "scored on the training patents".
    notes : list of str
        What was left out, and anything else that a reader of the figures should know.
    """

    def __init__(
        self,
        patents: pd.DataFrame,
        protocol: str | None = None,
        *,
        weighting: str = "tficf",
        normalize: bool = True,
        classifier: str | BaseEstimator = "svm",
        credit: Credit = None,
        folds: int = 5,
        split: str | None = None,
        groups: str | None = "family",
        zero_vectors: str = "abstain",
        hierarchy: Hierarchy | None = None,
        vectorizer: BaseEstimator | None = None,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        check_table(patents)
        protocol = protocol_for(patents, protocol)
        check_choice("weighting", weighting, WEIGHTINGS)
        if isinstance(classifier, str):
            check_choice("classifier", classifier, CLASSIFIERS)
        self.protocol, self.hierarchy, self.n_jobs = protocol, hierarchy, n_jobs
        held_out = protocol == "held-out"
        rules = Protocol(held_out, folds, random_state, split, groups, zero_vectors, credit)
        self._scorer = scorer = Scorer(patents, hierarchy, rules)
        samples, self.splits, self.notes = scorer.samples, scorer.splits, scorer.notes
        self.scored = f"scored on {'held-out' if held_out else 'the training'} {samples.noun}"
        self.patents, self.depth = samples.table, samples.depth
        if not scales(classifier):
            self._check_size(classifier)

        self._vectorizer = TermVectorizer(n_jobs=n_jobs) if vectorizer is None else vectorizer
        if not held_out or learns_only_terms(self._vectorizer):
            self.counts, self.terms = count_all(self._vectorizer, samples.texts)
            counts = [self.counts] * len(self.splits)
        else:
            training = [(train, samples.labels(train)) for train, _ in self.splits]
            counts, self.terms = count_by_fold(self._vectorizer, samples.texts, training)
        weigher = with_hierarchy(WEIGHTINGS[weighting], hierarchy)
        steps = Steps(weigher, normalize, classifier, zero_vectors)
        self._folds = [
            Fold(samples, its_counts, its_split, steps)
            for its_counts, its_split in zip(counts, self.splits, strict=True)
        ]
        if weighting != "tfidf" and len(samples.paths) > 1:
            self._check_weighting(self._folds[0])

    @cached_property
    def counts(self) -> sparse.csr_matrix:
        """The term counts of all the patents, to look at. A fold fits a vectoriser of its own."""
        return in_columns(self.terms, *count_all(self._vectorizer, self._scorer.samples.texts))

    def evaluate(self, selector: BaseEstimator | None = None) -> Outcome:
        """Try a scikit-learn feature selector, or a Pipeline of them. None keeps every term."""
        return next(self.evaluate_all([selector]))

    def evaluate_all(
        self, selectors: Sequence[BaseEstimator | None], progress: str | None = None
    ) -> Iterator[Outcome]:
        """Yield the outcome of each selector. `progress` is the label of a progress bar."""
        selectors, workers = list(map(self._prepare, selectors)), effective_n_jobs(self.n_jobs)
        # Another process starts each task from nothing, so it gets as much of a fold as leaves no
        # worker idle. Here, small tasks cost nothing and keep the progress bar moving.
        parts = len(selectors) if workers == 1 else ceil(workers / len(self._folds))
        size = max(1, ceil(len(selectors) / max(parts, 1)))
        batches = [selectors[start : start + size] for start in range(0, len(selectors), size)]
        tasks = [(fold, batch) for fold in self._folds for batch in batches]
        results = list(chain.from_iterable(run_all(Fold.run, tasks, self.n_jobs, progress)))
        scorer = self._scorer
        for position in range(len(selectors)):  # the results run fold by fold
            choices, classes, covered = zip(*results[position :: len(selectors)], strict=True)
            answers = scorer.gather(classes, int), scorer.gather(covered, bool)
            yield replace(scorer.score(*answers, scorer.samples), choices=list(choices))

    def sway_of_weights(self, selector: HierarchicalSelector) -> float:
        """How much the weights can matter, given the selector's other parameters.

        It is the largest share of the first fold's terms that changes when all the weight moves
        from the deepest level to another.
        """
        selector, chosen = clone(self._prepare(selector)), []
        for level in range(self.depth, 0, -1):
            selector.set_params(weights={level: 1})
            chosen.append(self._folds[0].choose(selector).terms)
        most_changed = max(len(np.setdiff1d(terms, chosen[0])) for terms in chosen)
        return most_changed / max(len(chosen[0]), 1)

    def score(self, predictions: Iterable[Hashable]) -> Outcome:
        """Score labels predicted elsewhere, one for each vector. None is a zero vector."""
        labels, scorer = Labels(list(predictions), self.hierarchy), self._scorer
        one_each = len(labels) == len(scorer.tested) and labels.sets.sum(axis=1).max() <= 1
        if not (one_each and set(labels.paths) <= set(scorer.samples.paths)):
            noun = scorer.samples.noun
            raise ValueError(f"give {len(scorer.tested)} predictions, each a label of these {noun}")
        return scorer.score(labels.first[labels.set_of_document], labels.labelled, labels)

    def _check_weighting(self, fold: Fold) -> None:
        rows = np.unique(fold.samples.documents[fold.train])
        with warnings.catch_warnings(action="ignore"):  # the notes have said it all
            weights = fold.weights().tocsr()
        if note := blanking_note(fold.counts[rows], weights[rows]):
            self.notes.append(f'{note} Choose the weighting "tfidf" instead.')

    def _check_size(self, classifier: str | BaseEstimator) -> None:
        labels, noun = len(self._scorer.samples.paths), self._scorer.samples.noun
        if labels > MAX_CLASSES:
            raise ValueError(
                f"these {noun} have {labels:,} distinct labels, and an experiment "
                f"with a flat classifier takes 1 to {MAX_CLASSES:,}. {_FASTER}"
            )
        work = labels * sum(len(train) for train, _ in self.splits)
        if work > _SLOW and classifier not in ("knn", "naive-bayes"):
            self.notes.append(
                f"This will take minutes: every setting trains a model for each of "
                f"{labels:,} labels. {_FASTER}."
            )

    def _prepare(self, selector: BaseEstimator | None) -> BaseEstimator | None:
        # A criterion is checked here, once, because a worker's warning would not reach the caller.
        if isinstance(selector, HierarchicalSelector) and callable(selector.criterion):
            selector = clone(selector).set_params(criterion=as_criterion(selector.criterion))
        return with_hierarchy(selector, self.hierarchy)
