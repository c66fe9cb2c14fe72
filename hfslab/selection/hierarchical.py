"""Chen and Chiu's selector."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from hfslab._types import LabelsLike, MatrixLike
from hfslab._validation import check_choice, check_counts, check_labels
from hfslab.hierarchy import Hierarchy
from hfslab.selection.base import TermSelector
from hfslab.selection.counts import ClassCounts, Tally
from hfslab.selection.criteria import Criterion, Score
from hfslab.selection.custom import as_criterion, score_terms
from hfslab.selection.scores import TermScores
from hfslab.selection.strategies import ChosenTerms, within_reach


class HierarchicalSelector(TermSelector):
    """Score every term at every level of a hierarchy, and keep `k` of them.

    Scores equal but for rounding error are tied, and a tie goes to the earlier column.

    Parameters
    ----------
    k : int
        How many terms to keep. If there are fewer, all are kept, with a warning.
    strategy : {"weighted", "proportional", "traditional"}
        Keep the best weighted sums of scores, or let each level fill its share of `k` from the
        deepest up, or use the deepest level alone.
    weights : dict, optional
        From level (1 is the top) to weight. A level that is left out weighs 0. None weighs all
        levels alike.
    criterion : str, callable or Criterion
        "hp-entropy", "posterior-entropy", "chi2" or "information-gain". Or your own function
        of ``(counts, class_sizes)``, for a NumPy table of terms by classes, for one term's row, or
        for a sparse table. Its lower scores are better, unless a `Criterion` says otherwise.
    min_df : int
        Only terms in at least so many labelled documents may be chosen.
    hierarchy : callable, str or tuple, optional
        A function from a label to its path, top first; the separator between a label's levels;
        or a code's length at each level, such as (2, 4, 6). The default is the IPC.

    Attributes
    ----------
    selected_ : ndarray
        The chosen columns, in the order of choosing.
    scores_ : dict
        From level to the score of every term.
    class_counts_ : dict
        From level to its ``classes``, ``counts`` and ``sizes``.
    document_frequency_ : ndarray
        The number of labelled documents that contain each term.
    choice_ : ChosenTerms
        ``levels`` says which level chose each of ``selected_``; ``by_tie`` of them were picked by
        column order from ``tied`` terms with equal scores.

    Examples
    --------
    >>> X = [[1, 1, 0], [1, 0, 0], [0, 1, 1], [0, 0, 1]]
    >>> y = ["H01L 27/18", "H01L 27/14", "G06F 16/10", "G06F 16/20"]
    >>> HierarchicalSelector(k=2, criterion="chi2").fit(X, y).get_support(indices=True)
    array([0, 2])
    """

    def __init__(
        self,
        k: int = 1000,
        *,
        strategy: str = "weighted",
        weights: Mapping[int, float] | None = None,
        criterion: str | Criterion | Score = "hp-entropy",
        min_df: int = 1,
        hierarchy: Hierarchy | None = None,
    ) -> None:
        self.k = k
        self.strategy = strategy
        self.weights = weights
        self.criterion = criterion
        self.min_df = min_df
        self.hierarchy = hierarchy

    def fit(self, X: MatrixLike, y: LabelsLike) -> Self:
        """Choose terms from counts `X`. `y` has a label, or a list of labels, for each document."""
        criterion = as_criterion(self.criterion)
        self._count(criterion, X, y, reset=True, may_be_empty=False)
        return self._score(criterion)._choose(self.weights)

    def partial_fit(self, X: MatrixLike, y: LabelsLike) -> Self:
        """Add a batch of documents, with the same columns as the earlier ones, and choose again.

        The result is that of `fit` on all the batches. Classes, and even levels, may first appear
        in a later batch: until a level does, its weight is passed over, with a warning.
        """
        criterion = as_criterion(self.criterion)
        self._count(criterion, X, y, reset=not hasattr(self, "class_counts_"), may_be_empty=True)
        if not self.class_counts_:
            return self
        weights, depth = self.weights, len(self.class_counts_)
        if isinstance(weights, Mapping):
            if (usable := within_reach(weights, depth)) != weights:
                warnings.warn(
                    f"weights has level {max(weights)}, but the labels so far have levels 1 to "
                    f"{depth}. It counts once a batch reaches it.",
                    stacklevel=2,
                )
            weights = usable
        return self._score(criterion)._choose(weights)

    def reselect(self, **params: object) -> Self:
        """Change `k`, `strategy`, `weights` or `min_df`, and choose again from the same scores."""
        check_is_fitted(self, "scores_")
        for name in params:
            check_choice("a parameter of reselect", name, ("k", "strategy", "weights", "min_df"))
        return self.set_params(**params)._choose(self.weights)

    def describe(self, terms: Sequence[str] | np.ndarray) -> pd.DataFrame:
        """The chosen terms in order, with their scores by level. `terms` names every column."""
        check_is_fitted(self, "selected_")
        if len(terms) != self.n_features_in_:
            raise ValueError(
                f"terms has {len(terms):,} names, but there are {self.n_features_in_:,} columns: "
                "give the vectoriser's get_feature_names_out()"
            )
        columns = {
            "term": np.asarray(terms)[self.selected_],
            "documents": self.document_frequency_[self.selected_],
        }
        if self.strategy != "weighted":
            columns["chosen_by"] = self.choice_.levels
        for level, scores in self.scores_.items():
            columns[f"level_{level}"] = scores[self.selected_]
        return pd.DataFrame(columns)

    def _count(
        self, criterion: Criterion, X: MatrixLike, y: LabelsLike, *, reset: bool, may_be_empty: bool
    ) -> None:
        X = check_counts(self, X, reset=reset)
        labels = check_labels(y, X.shape[0], self.hierarchy, may_be_empty=may_be_empty)
        tally = Tally(criterion.tally(X), labels)
        if reset:
            self.class_counts_: dict[int, ClassCounts] = {}
            self.document_frequency_ = np.zeros(X.shape[1], dtype=int)
        labelled = labels.labelled
        occurrences = (X if labelled.all() else X[labelled]).indices
        self.document_frequency_ += np.bincount(occurrences, minlength=X.shape[1])
        for level in range(1, labels.depth + 1):
            new, old = tally.by(*labels.classes(level)), self.class_counts_.get(level)
            self.class_counts_[level] = old + new if old else new

    def _score(self, criterion: Criterion) -> Self:
        self.scores_ = {
            level: score_terms(criterion, table.counts, table.sizes)
            for level, table in self.class_counts_.items()
        }
        for scores in self.scores_.values():
            if scores.shape != (self.n_features_in_,):
                raise ValueError(
                    f"criterion gave shape {scores.shape}: it must give one score for each of the "
                    f"{self.n_features_in_} terms"
                )
        return self

    def _term_scores(self) -> TermScores:
        sign = -1 if as_criterion(self.criterion, check=False).higher_is_better else 1
        costs = sign * np.array(list(self.scores_.values()))
        costs[np.isnan(costs)] = np.inf
        return TermScores(costs, self.document_frequency_.copy())

    def _choose(self, weights: Mapping[int, float] | None) -> Self:
        scores = self._term_scores()
        self.choice_: ChosenTerms = scores.choose(self.k, self.strategy, weights, self.min_df)
        self.selected_ = self.choice_.terms
        return self
