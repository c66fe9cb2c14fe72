"""How the way from the root to a leaf is cut into forks, each with a few hundred options at most.

One wide fork is more accurate than several nested ones, so a fork spans as many levels as its
width allows. For the IPC the first chooses among all the subclasses at once.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from hfslab.classification.softmax import Features
from hfslab.classification.tree import Tree

#: Enough for the IPC's 650 or so subclasses.
MAX_OPTIONS = 700
#: The most cells in one fork's dense table: 200 MB. With very many features, forks get narrower.
MAX_CELLS = 50_000_000
_NARROWEST = 16
#: How much an ancestor's weights count in an option's score, beside the option's own. Where classes
#: have two or three documents, 1 gained 0.8 points over 0.5. On 35,000 patents it lost 0.1.
_INHERITED, _INHERITED_BY_RARE = 0.5, 1.0
#: Options are rare if they have fewer documents than this on average.
_RARE = 20
#: Siblings are bundled by where they lie along so many axes.
_AXES = 16


class Fork(NamedTuple):
    """Some leaves, shared out among options: ``options[i]`` is that of ``leaves[i]``."""

    leaves: np.ndarray
    options: np.ndarray

    @property
    def width(self) -> int:
        """The number of options."""
        return int(self.options.max()) + 1

    def members(self, n_leaves: int) -> sparse.csr_array:
        """The 0/1 matrix of all leaves by these options."""
        ones = np.ones(len(self.leaves), dtype=np.float32)
        return sparse.csr_array((ones, (self.leaves, self.options)), shape=(n_leaves, self.width))

    def targets(self, shares: sparse.csc_array) -> tuple[np.ndarray, sparse.csr_array]:
        """The documents that have some of these leaves, and their shares of each option."""
        entries = shares[:, self.leaves].tocoo()
        documents, rows = np.unique(entries.row, return_inverse=True)
        places = rows.astype(np.int32), self.options[entries.col]
        by_option = sparse.csr_array((entries.data, places), shape=(len(documents), self.width))
        return documents, by_option

    def lineage(self, tree: Tree, n_documents: int) -> sparse.csr_array:
        """Whose weights count in each option's score, which is a column.

        There is a row for each option, then one for each node with several options under it, but
        not all of them.
        """
        _, first_places = np.unique(self.options, return_index=True)
        first_leaves = self.leaves[first_places]
        inherited = _INHERITED_BY_RARE if n_documents < _RARE * self.width else _INHERITED
        blocks = [np.eye(self.width, dtype=np.float32)]
        for level in range(1, tree.depth):
            node_of_option = tree.node_of(first_leaves, level)
            nodes, n_options = np.unique(node_of_option, return_counts=True)
            shared = nodes[(n_options > 1) & (n_options < self.width)]
            is_under = shared[:, None] == node_of_option
            blocks.append(is_under * np.float32(inherited))
        lineage = np.vstack(blocks)
        # So that steps are as long in a deep fork as in a flat one.
        column_length = np.sqrt(np.sum(lineage**2) / self.width)
        return sparse.csr_array(lineage / column_length)


def plan_forks(tree: Tree, X: Features, shares: sparse.csc_array) -> list[Fork]:
    """The forks that lead to every leaf, the top one first."""
    widest = int(np.clip(MAX_CELLS // X.shape[1], _NARROWEST, MAX_OPTIONS))
    forks = []
    undecided = [np.arange(len(tree))]
    while undecided:
        candidates = _fork_for_each_level(tree, undecided.pop())
        narrow_enough = [fork for fork in candidates if fork.width <= widest]
        fork = narrow_enough[-1] if narrow_enough else _bundled(candidates[0], X, shares, widest)
        forks.append(fork)
        for option in np.flatnonzero(np.bincount(fork.options) > 1):
            undecided.append(fork.leaves[fork.options == option])
    return forks


def _fork_for_each_level(tree: Tree, leaves: np.ndarray) -> list[Fork]:
    """The ways to divide these leaves by their nodes of one level, top first."""
    forks = []
    for level in range(1, tree.depth + 1):
        _, options = np.unique(tree.node_of(leaves, level), return_inverse=True)
        forks.append(Fork(leaves, options))
    dividing = [fork for fork in forks if fork.width > 1]
    return dividing or forks  # a tree of one leaf has nothing to divide


def _bundled(fork: Fork, X: Features, shares: sparse.csc_array, widest: int) -> Fork:
    """Deal too many siblings into equal bundles, with similar ones together."""
    centroids = (shares @ fork.members(shares.shape[1])).T @ X
    directions, lengths, _ = randomized_svd(normalize(centroids), _AXES, random_state=0)
    points = normalize(directions * lengths)
    # A k-d tree lists its points so that near ones are mostly side by side.
    place_in_line = np.argsort(KDTree(points, leafsize=1).indices)
    n_bundles = min(widest, int(np.ceil(fork.width / widest)))
    bundle_of_option = place_in_line * n_bundles // fork.width
    return Fork(fork.leaves, bundle_of_option[fork.options])
