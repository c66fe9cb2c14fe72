"""Chen and Chiu's selector."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from hfslab._validation import check_choice, check_counts, check_labels, check_positive_integer
from hfslab.hierarchy import Hierarchy
from hfslab.selection.base import TermSelector, warn_if_short
from hfslab.selection.counts import ClassCounts, Tally
from hfslab.selection.criteria import CRITERIA, Criterion
from hfslab.selection.strategies import STRATEGIES, Choice, choose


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
        "hp-entropy", "posterior-entropy", "chi2" or "information-gain". A callable is called as
        `hp_entropy` is, with sparse counts, and its lower scores are better.
    min_df : int
        Only terms in at least so many labelled documents may be chosen.
    hierarchy : callable, optional
        From a label to its path, top first. The default is the IPC.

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
    choice_ : Choice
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
        criterion: str | Criterion | Callable[[Any, np.ndarray], np.ndarray] = "hp-entropy",
        min_df: int = 1,
        hierarchy: Hierarchy | None = None,
    ) -> None:
        self.k = k
        self.strategy = strategy
        self.weights = weights
        self.criterion = criterion
        self.min_df = min_df
        self.hierarchy = hierarchy

    def fit(self, X: Any, y: Any) -> Self:
        """Choose terms from counts `X`. `y` has a label, or a list of labels, for each document."""
        self._count(X, y, reset=True, may_be_empty=False)
        return self._score()._choose(self.weights)

    def partial_fit(self, X: Any, y: Any) -> Self:
        """Add a batch of documents, with the same columns as the earlier ones, and choose again.

        The result is that of `fit` on all the batches. Classes, and even levels, may first appear
        in a later batch: until a level does, its weight is passed over, with a warning.
        """
        self._count(X, y, reset=not hasattr(self, "class_counts_"), may_be_empty=True)
        if not self.class_counts_:
            return self
        weights, depth = self.weights, len(self.class_counts_)
        if isinstance(weights, Mapping):
            later = [a for a in weights if isinstance(a, int) and a > depth]
            if later:
                warnings.warn(
                    f"weights has level {min(later)}, but the labels so far have levels 1 to "
                    f"{depth}. It counts once a batch reaches it.",
                    stacklevel=2,
                )
                seen = {level: w for level, w in weights.items() if level not in later}
                weights = seen if any(seen.values()) else None
        return self._score()._choose(weights)

    def reselect(self, **params: Any) -> Self:
        """Change `k`, `strategy`, `weights` or `min_df`, and choose again from the same scores."""
        check_is_fitted(self, "scores_")
        for name in params:
            check_choice("a parameter of reselect", name, ("k", "strategy", "weights", "min_df"))
        return self.set_params(**params)._choose(self.weights)

    def describe(self, terms: Any) -> pd.DataFrame:
        """The chosen terms in order, with their scores by level. `terms` names every column."""
        check_is_fitted(self, "selected_")
        columns = {
            "term": np.asarray(terms)[self.selected_],
            "documents": self.document_frequency_[self.selected_],
            **({} if self.strategy == "weighted" else {"chosen_by": self.choice_.levels}),
            **{f"level_{a}": scores[self.selected_] for a, scores in self.scores_.items()},
        }
        return pd.DataFrame(columns)

    def _criterion(self) -> Criterion:
        if isinstance(self.criterion, Criterion):
            return self.criterion
        if callable(self.criterion):
            known = (c for c in CRITERIA.values() if c.score is self.criterion)
            return next(known, Criterion(self.criterion))
        check_choice("criterion", self.criterion, CRITERIA)
        return CRITERIA[self.criterion]

    def _count(self, X: Any, y: Any, *, reset: bool, may_be_empty: bool) -> None:
        X = check_counts(self, X, reset=reset)
        labels = check_labels(y, X.shape[0], self.hierarchy, may_be_empty=may_be_empty)
        tally = Tally(self._criterion().tally(X), labels)
        if reset:
            self.class_counts_: dict[int, ClassCounts] = {}
            self.document_frequency_ = np.zeros(X.shape[1], dtype=int)
        labelled = labels.labelled
        occurrences = (X if labelled.all() else X[labelled]).indices
        self.document_frequency_ += np.bincount(occurrences, minlength=X.shape[1])
        for level in range(1, labels.depth + 1):
            new, old = tally.by(*labels.classes(level)), self.class_counts_.get(level)
            self.class_counts_[level] = old + new if old else new

    def _score(self) -> Self:
        score = self._criterion().score
        self.scores_ = {
            level: np.asarray(score(table.counts, table.sizes), dtype=float)
            for level, table in self.class_counts_.items()
        }
        for scores in self.scores_.values():
            if scores.shape != (self.n_features_in_,):
                raise ValueError(
                    f"criterion gave shape {scores.shape}: it must give one score for each of the "
                    f"{self.n_features_in_} terms"
                )
        return self

    def _choose(self, weights: Mapping[int, float] | None) -> Self:
        k = check_positive_integer("k", self.k)
        min_df = check_positive_integer("min_df", self.min_df)
        check_choice("strategy", self.strategy, STRATEGIES)
        sign = -1 if self._criterion().higher_is_better else 1
        costs = {a: np.where(np.isnan(s), np.inf, sign * s) for a, s in self.scores_.items()}
        candidates = np.flatnonzero(self.document_frequency_ >= min_df)
        self.choice_: Choice = choose(costs, candidates, k, self.strategy, weights)
        self.selected_ = self.choice_.terms
        warn_if_short(k, len(candidates), min_df)
        return self
