"""Several labels for a document: every class whose probability reaches a threshold.

The probabilities are for a document's *first* label and add up to 1, so a further label seldom
has more than 0.3. Each level therefore learns its threshold, from held-out documents.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from hfslab.classification.tree import Tree

#: The thresholds that are tried. At the last, no class but the best can be chosen.
_CANDIDATES = np.append(np.geomspace(0.005, 0.5, 60), 1)


def chosen(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """One document's best class and all that reach the threshold, best first.

    >>> chosen(np.array([0.3, 0.1, 0.6]), 0.2).tolist(), chosen(np.array([0.4, 0.6]), 1).tolist()
    ([2, 0], [1])
    """
    nodes = np.union1d(np.flatnonzero(probabilities >= threshold), [probabilities.argmax()])
    return nodes[np.argsort(-probabilities[nodes], kind="stable")]


def learn_thresholds(
    batches: Iterable[tuple[np.ndarray, sparse.csr_array]], tree: Tree
) -> np.ndarray:
    """For each level, the threshold with the best micro-F1.

    A batch has some documents' probabilities for each leaf, and their true shares of each.
    """
    n_right = np.zeros((tree.depth, len(_CANDIDATES)))
    n_given = np.zeros((tree.depth, len(_CANDIDATES)))
    n_true = np.zeros((tree.depth, 1))
    for by_leaf, shares in batches:
        levels = zip(tree.totals(by_leaf), tree.totals(shares.toarray()), strict=True)
        for level, (probabilities, true_shares) in enumerate(levels):
            is_true = true_shares > 0
            is_best = probabilities == probabilities.max(axis=1, keepdims=True)
            claims = np.where(is_best, 1, probabilities)
            n_right[level] += _how_many_reach(claims[is_true])
            n_given[level] += _how_many_reach(claims[claims >= _CANDIDATES[0]])
            n_true[level] += is_true.sum()
    f1 = 2 * n_right / np.maximum(n_given + n_true, 1)
    # Of equally good thresholds, the middle one leaves the most room on both sides.
    best = [np.median(_CANDIDATES[scores == scores.max()]) for scores in f1]
    return np.array(best)


def _how_many_reach(claims: np.ndarray) -> np.ndarray:
    return (claims[:, None] >= _CANDIDATES).sum(axis=0)
