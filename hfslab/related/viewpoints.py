"""MultiSOM: a self-organising map for each viewpoint on the same documents.

After "Intelligent patent analysis through the use of a neural network" (ACL Anthology W03-2002), of
which we had only the evaluation section. The training, the labels and zones, the rule by which maps
communicate, and the formulas of quality are our reconstruction.
"""

from collections.abc import Collection, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from minisom import MiniSom
from scipy import ndimage, sparse
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from hfslab._parallel import run_all
from hfslab._validation import check_counts, check_positive_integer

NOWHERE = -1


def train_map(prototypes: np.ndarray, points: np.ndarray, epochs: int, sigma: float) -> np.ndarray:
    """Batch-train a grid of prototypes, rows by columns by features, as sigma falls towards 1.

    >>> prototypes, points = np.array([[[0.0], [4.0]]]), np.array([[0.0], [1.0], [4.0]])
    >>> train_map(prototypes, points, epochs=1, sigma=1).ravel().round(6)
    array([1.314438, 2.08152 ])
    """
    som = MiniSom(
        *prototypes.shape,
        sigma=sigma,
        learning_rate=1,
        decay_function=_no_decay,
        sigma_decay_function="linear_decay_to_one",
    )
    som.get_weights()[:] = prototypes
    som.train_batch_offline(points, epochs)  # MiniSom's `train_batch` is sequential
    return np.asarray(som.get_weights())


def _no_decay(rate: float, step: int, steps: int) -> float:
    return rate


class ViewpointMap(BaseEstimator):
    """Lay documents out on a square grid, by the term counts of one viewpoint.

    Counts become unit TF-IDF vectors, are reduced by SVD, and are scaled to unit length again.
    Nodes are numbered row by row. A document that is empty in this viewpoint is on node -1.

    Parameters
    ----------
    side, n_components, epochs : int
    random_state : int, optional

    Attributes
    ----------
    nodes_ : ndarray
        The node of each training document.
    closeness_ : ndarray
        Its cosine to that node, clipped at 0.
    node_terms_ : ndarray
        For each node, the column of its members' heaviest term, or -1 if it is empty.
    zones_ : ndarray
        For each node, its zone of side-by-side nodes with that same term, or -1.
    """

    def __init__(
        self, side: int = 10, *, n_components: int = 100, epochs: int = 20, random_state: Any = 0
    ) -> None:
        self.side = side
        self.n_components = n_components
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train the map, and label its nodes."""
        for name in ("side", "n_components", "epochs"):
            check_positive_integer(name, getattr(self, name))
        X, rng = check_counts(self, X), check_random_state(self.random_state)
        if not X.nnz:
            raise ValueError("every document is empty in this viewpoint")
        self.tfidf_ = TfidfTransformer().fit(X)
        weights = self.tfidf_.transform(X)
        self.components_ = np.ones((1, 1))
        if X.shape[1] > 1:
            svd = TruncatedSVD(min(self.n_components, *X.shape), random_state=rng)
            with np.errstate(invalid="ignore", divide="ignore"):  # its share of a variance of 0
                svd.fit(weights)
            self.components_ = svd.components_[
                svd.singular_values_ > 1e-10 * svd.singular_values_[0]
            ]
        points = self._points(X)
        used = points[np.diff(X.indptr) > 0]
        start = used[rng.randint(len(used), size=(self.side, self.side))]
        trained = train_map(start, used, self.epochs, max(self.side / 2, 1))
        self.prototypes_ = trained.reshape(self.side**2, -1)

        self.nodes_ = self._nodes(X, points)
        cosines = np.sum(points * normalize(self.prototypes_)[self.nodes_], axis=1)
        self.closeness_ = cosines.clip(0) * (self.nodes_ != NOWHERE)
        summed = (_membership(self.nodes_, self.side**2) @ weights).sorted_indices()
        self.node_terms_ = np.where(np.diff(summed.indptr), summed.argmax(axis=1), NOWHERE)
        self.zones_ = _zones(self.node_terms_.reshape(self.side, self.side)).ravel()
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The nearest node of each document."""
        check_is_fitted(self)
        X = check_counts(self, X, reset=False)
        return self._nodes(X, self._points(X))

    def break_even(
        self, X: Any, sides: Iterable[int] = range(6, 25), n_jobs: int | None = None
    ) -> pd.DataFrame:
        """The `map_quality` of such a map at each side, with the ``chosen`` one marked.

        The paper chooses the size at which recall and precision are closest, not the highest F.
        """
        sides = list(sides)
        tasks = [(clone(self).set_params(side=side), X) for side in sides]
        rows = list(run_all(_quality, tasks, n_jobs, "Map sizes"))
        table = pd.DataFrame(rows, pd.Index(sides, name="side"), ["recall", "precision", "f"])
        return table.assign(chosen=table.index == (table.recall - table.precision).abs().idxmin())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _points(self, X: sparse.csr_array) -> np.ndarray:
        return normalize(self.tfidf_.transform(X) @ self.components_.T)

    def _nodes(self, X: sparse.csr_array, points: np.ndarray) -> np.ndarray:
        nearest = pairwise_distances_argmin(points, self.prototypes_)
        return np.where(np.diff(X.indptr), nearest, NOWHERE)


def map_quality(weights: Any, nodes: Any) -> tuple[float, float, float]:
    """Recall, precision and F of the documents' grouping into nodes. No labels are needed.

    A term is *peculiar* to the nodes where its summed weight is largest. Its recall there is the
    share of its documents that are on the node, and its precision the share of the node's documents
    that have it. Each is averaged over a node's peculiar terms, then over the nodes that have any.

    >>> documents = [[1, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1], [0, 1, 1]]
    >>> np.round(map_quality(documents, [0, 0, 0, 1, 1]), 6)
    array([0.75    , 0.916667, 0.825   ])
    """
    weights, nodes = sparse.csr_array(weights, dtype=float), np.asarray(nodes)
    if len(nodes) != weights.shape[0]:
        raise ValueError(f"there are {weights.shape[0]} documents but {len(nodes)} nodes")
    members = _membership(nodes, max(nodes.max(), 0) + 1)
    summed, holders = (members @ weights).tocoo(), members @ (weights > 0)
    largest = summed.max(axis=0).toarray().ravel()
    peculiar = (summed.data > 0) & (summed.data >= largest[summed.col] * (1 - 1e-12))
    if not peculiar.any():
        return 0.0, 0.0, 0.0
    node, term = summed.row[peculiar], summed.col[peculiar]
    both = holders[node, term]
    shares = pd.DataFrame(
        {"r": both / holders.sum(axis=0)[term], "p": both / members.sum(axis=1)[node]}
    )
    recall, precision = shares.groupby(node).mean().mean().tolist()
    return recall, precision, 2 * recall * precision / (recall + precision)


def propagate(
    source: Any,
    closeness: Any,
    target: Any,
    active: Collection[int],
    negative: Collection[int] = (),
) -> pd.Series:
    """The activity of each target node, when some source nodes are active.

    It is the share of the node's documents, weighted by `closeness`, whose `source` node is
    `active`, less the share whose source node is `negative`. Empty target nodes are not listed.

    >>> propagate([0, 0, 0, 1, 1], [1, 0.5, 0.5, 1, 0.5], [0, 0, 1, 1, 1], active=[0]).tolist()
    [1.0, 0.25]
    """
    source, target = np.asarray(source), np.asarray(target)
    weight = np.clip(closeness, 0, None) * (source != NOWHERE)
    sign = np.isin(source, list(active)).astype(int) - np.isin(source, list(negative))
    sums = pd.DataFrame({"lit": weight * sign, "all": weight}).groupby(target).sum()
    return (sums["lit"] / sums["all"]).fillna(0).drop(NOWHERE, errors="ignore")


def _quality(som: ViewpointMap, X: Any) -> tuple[float, float, float]:
    som.fit(X)
    return map_quality(som.tfidf_.transform(X), som.nodes_)


def _membership(nodes: np.ndarray, n_nodes: int) -> sparse.csr_array:
    placed = np.flatnonzero(nodes != NOWHERE)
    entries = np.ones(len(placed)), (nodes[placed], placed)
    return sparse.csr_array(entries, shape=(n_nodes, len(nodes)))


def _zones(terms: np.ndarray) -> np.ndarray:
    zones = np.full(terms.shape, NOWHERE)
    for term in np.unique(terms[terms != NOWHERE]):
        patches, _ = ndimage.label(terms == term)  # 4-connected by default
        zones = np.where(patches, patches + zones.max(), zones)
    return zones
