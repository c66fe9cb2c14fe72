"""What the classifier believes about one document, and the ways to read it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hfslab.classification import label_sets
from hfslab.classification.cascade import Cascade
from hfslab.classification.softmax import Features
from hfslab.classification.tree import Tree
from hfslab.hierarchy.paths import Path


class Suggestion(NamedTuple):
    """A class, and its place among those that it is listed with."""

    level: int
    rank: int
    path: Path
    probability: float


class Belief:
    """One document's probability for every node of the tree. `TreeClassifier.beliefs` gives it."""

    def __init__(
        self, document: Features, leaf_probabilities: np.ndarray, tree: Tree, cascade: Cascade
    ) -> None:
        self._document, self._tree, self._cascade = document, tree, cascade
        self._by_level = tree.totals(leaf_probabilities)

    def best(self, level: int, n: int, under: Path = ()) -> list[Suggestion]:
        """The `n` most probable classes of a level, or of those that lie `under` a path."""
        leaves = self._tree.leaves_under(under)
        first, last = self._tree.node_of(np.array([leaves.start, leaves.stop - 1]), level)
        probabilities = self._by_level[level - 1][first : last + 1]
        return self._suggestions(first + _highest(probabilities, n), level)

    def reaching(self, level: int, threshold: float) -> list[Suggestion]:
        """The best class of a level, and every other whose probability reaches the threshold."""
        return self._suggestions(label_sets.chosen(self._by_level[level - 1], threshold), level)

    def deepest_sure(self, confidence: float) -> Suggestion | None:
        """The best class of the deepest level at which it is this probable, if there is one."""
        for level in range(self._tree.depth, 0, -1):
            [best] = self.best(level, 1)
            if best.probability >= confidence:
                return best
        return None

    def strengths(self, path: Path) -> pd.Series:
        """How strongly each of the document's features speaks for a class, strongest first."""
        document = sparse.csr_array(self._document, copy=True)
        document.sum_duplicates()
        document.eliminate_zeros()
        leaves = self._tree.leaves_under(path)
        strengths = self._cascade.feature_strengths(document, self._by_level[-1], leaves)
        by_feature = pd.Series(strengths, index=document.indices)
        return by_feature.sort_values(ascending=False, kind="stable")

    def _suggestions(self, nodes: np.ndarray, level: int) -> list[Suggestion]:
        found = []
        for rank, node in enumerate(nodes, start=1):
            probability = min(self._by_level[level - 1][node], 1.0)  # a sum may round to above 1
            found.append(Suggestion(level, rank, self._tree.path(node, level), probability))
        return found


def _highest(values: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n highest values, highest first."""
    positions = np.arange(len(values))
    if n < len(values):
        positions = np.sort(np.argpartition(-values, n - 1)[:n])
    return positions[np.argsort(-values[positions], kind="stable")]
