"""Class counts: how many documents of each class contain each term."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hfslab.hierarchy.labels import Labels
from hfslab.hierarchy.paths import Path


@dataclass(frozen=True)
class ClassCounts:
    """One level's counts. The counts of two batches of documents add up with ``+``.

    Attributes
    ----------
    classes : list of tuple
        The path of each class.
    counts : sparse matrix
        Terms by classes: the paper's n_ik.
    sizes : ndarray
        The documents in each class: the paper's n_k.
    """

    classes: list[Path]
    counts: sparse.csc_array
    sizes: np.ndarray

    def __add__(self, other: "ClassCounts") -> "ClassCounts":
        classes = sorted({*self.classes, *other.classes}, key=repr)
        position = {path: k for k, path in enumerate(classes)}
        (counts, sizes), (more_counts, more_sizes) = self._spread(position), other._spread(position)
        return ClassCounts(classes, counts + more_counts, sizes + more_sizes)

    def _spread(self, position: dict[Path, int]) -> tuple[sparse.csc_array, np.ndarray]:
        """The counts and sizes, with zeros for the classes in `position` that they lack."""
        n = len(self.classes)
        places = np.array([range(n), [position[path] for path in self.classes]], dtype=np.int32)
        move = sparse.csc_array((np.ones(n, np.int32), tuple(places)), shape=(n, len(position)))
        return self.counts @ move, self.sizes @ move


def presence(X: sparse.csr_array) -> sparse.csr_array:
    """1 where a document contains a term. `X` must store no zeros."""
    return sparse.csr_array((np.ones(X.nnz, dtype=np.int32), X.indices, X.indptr), shape=X.shape)


class Tally:
    """Sums of a documents-by-terms matrix, ready to be added up into the classes of any level.

    A document counts once in each class that its labels reach, and once in a shared ancestor.

    >>> labels = Labels([["H01L 27/18", "H01L 27/14"], ["G06F 16/10"]])
    >>> top = Tally(sparse.csr_array([[1, 0], [1, 1]]), labels).by(*labels.classes(1))
    >>> top.classes, top.sizes.tolist(), top.counts.toarray().tolist()
    ([('G',), ('H',)], [1, 1], [[1, 1], [1, 0]])
    """

    def __init__(self, values: sparse.csr_array, labels: Labels) -> None:
        self._by_set = labels.documents() @ values
        self._set_sizes = np.bincount(labels.set_of_document, minlength=labels.sets.shape[0])

    def by(self, classes: list[Path], membership: sparse.csr_array) -> ClassCounts:
        """Add up into classes, as given by `Labels.classes` or `Labels.leaves`."""
        return ClassCounts(classes, (membership @ self._by_set).T, membership @ self._set_sizes)
