"""A linear model of any number of classes: a chain of choices, each among a few hundred.

One flat choice is more accurate than several nested ones, so a choice spans as many levels as its
width allows. Only one choice's weights are ever dense, and only over its own documents' features.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd, safe_sparse_dot

from hfslab._parallel import progress
from hfslab.classification import runs
from hfslab.classification.softmax import Schedule, Softmax
from hfslab.classification.tree import Tree

MAX_OPTIONS = 700
#: The most cells in one choice's dense table. With very many features, choices get narrower.
MAX_CELLS = 50_000_000
#: How much an ancestor's weights count in an option's score, beside the option's own.
_INHERITED = 0.5
#: Smaller weights are dropped. Most are, at no cost in accuracy.
_SMALLEST = 0.05


class Choice(NamedTuple):
    """Some leaves, shared out among options: ``options[i]`` is that of ``leaves[i]``."""

    leaves: np.ndarray
    options: np.ndarray

    def members(self, n_leaves: int) -> sparse.csr_array:
        """The 0/1 matrix of all leaves by these options."""
        ones = np.ones(len(self.leaves), dtype=np.float32)
        shape = n_leaves, self.options.max() + 1
        return sparse.csr_array((ones, (self.leaves, self.options)), shape=shape)

    def targets(self, by_leaf: sparse.csc_array) -> tuple[np.ndarray, sparse.csr_array]:
        """The documents that have some of these leaves, and their shares of each option."""
        pairs = by_leaf[:, self.leaves].tocoo()
        documents, rows = np.unique(pairs.row, return_inverse=True)
        entries = pairs.data, (rows.astype(np.int32), self.options[pairs.col])
        return documents, sparse.csr_array(entries, shape=(len(documents), self.options.max() + 1))


class Cascade(NamedTuple):
    """All the choices side by side. A leaf's route is the options that lead to it."""

    weights: sparse.csr_array  # features by options and their ancestors
    intercepts: np.ndarray
    lineage: sparse.csr_array  # options and their ancestors, by options
    starts: np.ndarray  # the first option of each choice
    routes: sparse.csr_array  # leaves by options

    def probabilities(self, X: Any) -> np.ndarray:
        """The probability of each leaf: the product of those of the options on its route."""
        scores = safe_sparse_dot(X, self.weights, dense_output=True) @ self.lineage
        logs = runs.log_softmax(np.add(scores, self.intercepts, order="C"), self.starts)
        return np.exp(logs @ self.routes.T, order="C")

    def strengths(
        self, x: sparse.csr_array, leaves: np.ndarray, classes: list[slice]
    ) -> np.ndarray:
        """For each run of leaves, what each stored value of the one row `x` adds to its score.

        A class above the leaves is reached by many routes. The likely ones count for most, by the
        probabilities in `leaves`.
        """
        routes = np.empty((self.routes.shape[1], len(classes)), dtype=np.float32)
        for column, under in enumerate(classes):
            likely = leaves[under] + 1e-30
            routes[:, column] = likely / likely.sum() @ self.routes[under]
        return x.data * (self.weights[x.indices] @ (self.lineage @ routes)).T


def _plan(tree: Tree, X: Any, targets: sparse.csc_array) -> list[Choice]:
    """The choices that lead to every leaf, the top one first."""
    width = int(np.clip(MAX_CELLS // X.shape[1], 16, MAX_OPTIONS))
    choices, undecided = [], [np.arange(len(tree))]
    while undecided:
        leaves = undecided.pop()
        cuts = [_ranks(tree.node_of(leaves, level)) for level in range(1, tree.depth + 1)]
        cuts = [cut for cut in cuts if cut.any()] or cuts
        if narrow := [cut for cut in cuts if cut.max() < width]:
            options = narrow[-1]
        else:
            centroids = (targets @ Choice(leaves, cuts[0]).members(len(tree))).T @ X
            options = _bundles(centroids, width)[cuts[0]]
        choices.append(Choice(leaves, options))
        undecided += [leaves[options == k] for k in np.flatnonzero(np.bincount(options) > 1)]
    return choices


def fit_cascades(
    X: Any,
    targets: sparse.csc_array,
    tree: Tree,
    held_out: np.ndarray,
    schedule: Schedule,
    label: str | None,
) -> list[Cascade]:
    """The cascade before it has learnt the documents that are marked `held_out`, and after.

    `label` is that of a progress bar.
    """
    choices = _plan(tree, X, targets)
    lineages = [_lineage(tree, choice) for choice in choices]
    fitted = []
    total = schedule.epochs * sum(len(choice.targets(targets)[0]) for choice in choices)
    with progress(range(total), label) as bar:
        for choice, lineage in zip(choices, lineages, strict=True):
            rows, shares = choice.targets(targets)
            stages = _fit_choice(X[rows], shares, held_out[rows], lineage, schedule, bar.update)
            fitted.append(list(stages))

    starts = np.cumsum([0, *(lineage.shape[1] for lineage in lineages[:-1])])
    leaves = np.concatenate([choice.leaves for choice in choices])
    options = np.concatenate([c.options + start for c, start in zip(choices, starts, strict=True)])
    routes = Choice(leaves, options).members(len(tree))
    frame = sparse.block_diag(lineages, "csr"), starts, routes
    cascades = []
    for stage in zip(*fitted, strict=True):
        weights, intercepts = zip(*stage, strict=True)
        cascades.append(Cascade(sparse.hstack(weights).tocsr(), np.hstack(intercepts), *frame))
    return cascades


def _fit_choice(
    X: Any,
    shares: sparse.csr_array,
    held_out: np.ndarray,
    lineage: sparse.csr_array,
    schedule: Schedule,
    done: Callable[[int], Any],
) -> Iterator[tuple[sparse.csc_array, np.ndarray]]:
    """Yield the pruned weights and the intercepts, without the held-out rows and then with."""
    shape = X.shape[1], lineage.shape[0]
    features = np.arange(shape[0], dtype=np.int32)
    if sparse.issparse(X):
        features = features[np.bincount(X.indices, minlength=shape[0]) > 0]
        X = X[:, features]
    model = Softmax(len(features), lineage, shares[~held_out].sum(axis=0))
    for rows in (~held_out, held_out):
        model.learn(X[rows], shares[rows], schedule, done)
        cells = np.flatnonzero((model.weights > _SMALLEST) | (model.weights < -_SMALLEST))
        kept, columns = np.divmod(cells, shape[1])
        entries = model.weights.take(cells), (features[kept], columns.astype(np.int32))
        yield sparse.csc_array(entries, shape=shape), model.intercepts.copy()


def _lineage(tree: Tree, choice: Choice) -> sparse.csr_array:
    """A row for each option, then one for each node that has some of the options under it."""
    firsts = choice.leaves[np.unique(choice.options, return_index=True)[1]]
    parts = [np.eye(len(firsts), dtype=np.float32)]
    for level in range(1, tree.depth):
        nodes = tree.node_of(firsts, level)
        found, sizes = np.unique(nodes, return_counts=True)
        under = found[(sizes > 1) & (sizes < len(firsts)), None] == nodes
        parts.append(under * np.float32(_INHERITED))
    lineage = np.vstack(parts)
    # Steps are as long in a deep choice as in a flat one.
    return sparse.csr_array(lineage / np.sqrt(np.sum(lineage**2) / len(firsts)))


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _bundles(centroids: Any, width: int) -> np.ndarray:
    """Deal too many siblings into equal bundles, with similar ones together."""
    n = centroids.shape[0]
    left, sizes, _ = randomized_svd(normalize(centroids), 16, random_state=0)
    place = np.argsort(KDTree(normalize(left * sizes), leafsize=1).indices)
    return place * min(width, -(-n // width)) // n
