"""A linear model of any number of classes: a logistic regression at each fork of the tree.

Only one fork's weights are ever dense, and only over its own documents' features.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from hfslab._parallel import in_threads, progress_bar
from hfslab.classification import runs
from hfslab.classification.forks import Fork, plan_forks
from hfslab.classification.softmax import Features, Schedule, Softmax, without_small
from hfslab.classification.targets import Targets

#: Smaller weights are dropped, at the top fork and at those below it. The second figure halves the
#: built-in model, and cost the validation patents no accuracy.
_SMALLEST, _SMALLEST_BELOW = 0.05, 0.15


class Cascade(NamedTuple):
    """All the forks side by side. A leaf's route is the options that lead to it."""

    weights: sparse.csr_array  # features by options and their ancestors
    intercepts: np.ndarray  # one for each option
    lineage: sparse.csr_array  # options and their ancestors, by options
    starts: np.ndarray  # the first option of each fork
    routes: sparse.csr_array  # leaves by options

    def probabilities(self, X: Features) -> np.ndarray:
        """The probability of each leaf: the product of those of the options on its route."""
        own_scores = safe_sparse_dot(X, self.weights, dense_output=True)
        # Row by row in memory, which the sums along each row need to be quick.
        scores = np.add(own_scores @ self.lineage, self.intercepts, order="C")
        option_logs = runs.log_softmax(scores, self.starts)
        return np.exp(option_logs @ self.routes.T, order="C")

    def feature_strengths(
        self, document: sparse.csr_array, leaf_probabilities: np.ndarray, leaves: slice
    ) -> np.ndarray:
        """What each stored value of one row adds to the score of the class with these leaves.

        A class above the leaves is reached by many routes, and the likely ones count for most.
        """
        likelihoods = leaf_probabilities[leaves] + 1e-30
        mean_route = likelihoods / likelihoods.sum() @ self.routes[leaves]
        weights = self.weights[document.indices] @ (self.lineage @ mean_route)
        return document.data * weights


class _Fitted(NamedTuple):
    """One fork's part of a cascade."""

    weights: sparse.csc_array
    intercepts: np.ndarray


def fit_cascades(
    X: Features, targets: Targets, held_out: np.ndarray, schedule: Schedule, label: str | None
) -> tuple[Cascade, Cascade]:
    """A trial cascade, which has not learnt the rows marked `held_out`, and the final one.

    The final one goes on from the trial, so two cost hardly more than one. `label` is that of a
    progress bar.
    """
    forks = plan_forks(targets.tree, X, targets.shares)
    cases = [fork.targets(targets.shares) for fork in forks]

    lineages = [
        fork.lineage(targets.tree, len(rows)) for fork, (rows, _) in zip(forks, cases, strict=True)
    ]

    sizes = [len(rows) for rows, _ in cases]

    def fit(work: tuple[range, Schedule]) -> list[tuple[_Fitted, _Fitted]]:
        numbers, its_schedule = work
        fitted = []
        for number in numbers:
            rows, shares = cases[number]
            smallest = _SMALLEST_BELOW if number else _SMALLEST
            its_rows = X if len(rows) == X.shape[0] else X[rows]  # which spares a large copy
            parts = its_rows, shares, held_out[rows], lineages[number]
            fitted.append(_fit_fork(*parts, smallest, its_schedule, bar.update))
        return fitted

    # The top fork is nearly half of the work, and nearly all in SciPy, so it can have a thread.
    the_top, the_others = (range(1), schedule.set_aside(sizes[0])), (range(1, len(forks)), schedule)
    with progress_bar(range(schedule.epochs * sum(sizes)), label) as bar:
        others, top = in_threads(fit, [the_others, the_top])
    trials, finals = map(list, zip(*top, *others, strict=True))
    del top, others
    return _side_by_side(trials, forks, lineages), _side_by_side(finals, forks, lineages)


def _fit_fork(
    X: Features,
    shares: sparse.csr_array,
    held_out: np.ndarray,
    lineage: sparse.csr_array,
    smallest: float,
    schedule: Schedule,
    report: Callable[[int], object],
) -> tuple[_Fitted, _Fitted]:
    """One fork's model without the held-out rows, and then with them."""
    n_all_features, features = X.shape[1], _features_in(X)
    if len(features) < n_all_features:
        X = X[:, features]
    model = Softmax(len(features), lineage, shares[~held_out].sum(axis=0))

    def as_it_stands() -> _Fitted:
        kept = without_small(model.weights, smallest).tocsc()
        parts = kept.data, features[kept.indices], kept.indptr
        weights = sparse.csc_array(parts, shape=(n_all_features, kept.shape[1]))
        return _Fitted(weights, model.intercepts.copy())

    model.learn(X[~held_out], shares[~held_out], schedule, report)
    trial = as_it_stands()
    model.learn(X[held_out], shares[held_out], schedule, report)
    return trial, as_it_stands()


def _features_in(X: Features) -> np.ndarray:
    """The columns in which some row has a value."""
    if isinstance(X, np.ndarray):
        return np.arange(X.shape[1], dtype=np.int32)
    return np.flatnonzero(np.bincount(X.indices)).astype(np.int32)


def _side_by_side(
    parts: list[_Fitted], forks: list[Fork], lineages: list[sparse.csr_array]
) -> Cascade:
    """Join the forks into one model. `parts` is emptied, so that its memory can be used again."""
    intercepts = np.hstack([part.intercepts for part in parts])
    weights = sparse.hstack([part.weights for part in parts], "csc")
    parts.clear()
    starts = np.cumsum([0] + [fork.width for fork in forks[:-1]])
    leaves = np.concatenate([fork.leaves for fork in forks])
    options = [fork.options + start for fork, start in zip(forks, starts, strict=True)]
    routes = Fork(leaves, np.concatenate(options)).members(n_leaves=len(forks[0].leaves))
    return Cascade(weights.tocsr(), intercepts, sparse.block_diag(lineages, "csr"), starts, routes)
