"""How the classifier did on documents that it had not seen. A promise of precision rests on it."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from hfslab.classification.tree import Tree


class Record(NamedTuple):
    """A row for each held-out document. The first two arrays have a column for each level."""

    confidence: np.ndarray  # the probability of the best class
    right: np.ndarray  # whether the document's first label lies under that class
    families: np.ndarray

    @classmethod
    def of(
        cls,
        batches: Iterable[np.ndarray],
        true_leaves: np.ndarray,
        families: np.ndarray,
        tree: Tree,
    ) -> Self:
        """From the documents' probabilities for each leaf, a batch at a time."""
        confidence, best = [np.empty((0, tree.depth))], [np.empty((0, tree.depth), dtype=int)]
        for by_leaf in batches:
            levels = tree.totals(by_leaf)
            confidence.append(np.column_stack([level.max(axis=1) for level in levels]))
            best.append(np.column_stack([level.argmax(axis=1) for level in levels]))
        truth = np.column_stack([tree.node_of(true_leaves, n) for n in range(1, tree.depth + 1)])
        return cls(np.vstack(confidence), np.vstack(best) == truth, families)
