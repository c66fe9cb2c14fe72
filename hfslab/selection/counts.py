"""Class counts: how many documents of each class contain each term."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hfslab._types import MatrixLike
from hfslab.hierarchy.labels import Labels
from hfslab.hierarchy.paths import Path

_BLOCK = 1 << 20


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
        ours, theirs = self._widened(classes), other._widened(classes)
        return ClassCounts(classes, ours.counts + theirs.counts, ours.sizes + theirs.sizes)

    def _widened(self, classes: list[Path]) -> "ClassCounts":
        """The same counts, with zeros for those of `classes` that they lack."""
        position = {path: column for column, path in enumerate(classes)}
        new_columns = [position[path] for path in self.classes]
        move = sparse.eye_array(len(classes), dtype=np.int32, format="csr")[new_columns].tocsc()
        return ClassCounts(classes, self.counts @ move, self.sizes @ move)


def presence(X: sparse.csr_array) -> sparse.csr_array:
    """1 where a document contains a term. `X` must store no zeros."""
    return sparse.csr_array((np.ones(X.nnz, dtype=np.int32), X.indices, X.indptr), shape=X.shape)


class Tally:
    """Sums of a documents-by-terms matrix, ready to be added up into the classes of any level.

    A document counts once in each class that its labels reach, and once in a shared ancestor.
    Documents with the same set of labels fall in the same classes at every level. So they are added
    up once, by set, and each level then has only a few sets to add.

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


class Cells(NamedTuple):
    """Some counts that are not zero, each with its term (its row) and its class (its column)."""

    counts: np.ndarray
    terms: np.ndarray
    classes: np.ndarray
    n_terms: int

    def sum_by_term(self, values: np.ndarray) -> np.ndarray:
        """Add up a value for each cell into a sum for each term."""
        return np.bincount(self.terms, values, minlength=self.n_terms)


def nonzero_counts(counts: sparse.csc_array) -> Iterator[Cells]:
    """The counts that are not zero, a block at a time, so that working on them takes little room.

    >>> [cells] = nonzero_counts(sparse.csc_array([[4, 0], [1, 2]]))
    >>> cells.classes.tolist(), cells.sum_by_term(cells.counts).tolist()
    ([0, 0, 1], [4.0, 3.0])
    """
    n_terms, n_classes = counts.shape
    for start in range(0, counts.nnz, _BLOCK):
        stop = min(start + _BLOCK, counts.nnz)
        # The cells are stored class by class, and `indptr` says where each class starts.
        cells_a_class = np.diff(counts.indptr.clip(start, stop))
        classes = np.repeat(np.arange(n_classes), cells_a_class)
        values = counts.data[start:stop].astype(float)
        yield Cells(values, counts.indices[start:stop], classes, n_terms)


def check_class_counts(
    counts: MatrixLike, class_sizes: ArrayLike
) -> tuple[sparse.csc_array, np.ndarray]:
    """The counts as a sparse table that stores no zeros, and the sizes, if the two fit together."""
    sizes = np.asarray(class_sizes, dtype=float)
    shape = np.shape(counts)
    if len(shape) != 2 or sizes.shape != shape[1:]:
        raise ValueError(
            f"counts has shape {shape} and class_sizes {sizes.shape}: "
            "they must be (terms, classes) and (classes,)"
        )
    table = sparse.csc_array(counts if sparse.issparse(counts) else np.asarray(counts, dtype=float))
    if not table.data.all():
        table = table.copy()
        table.eliminate_zeros()
    if not (table.data.min(initial=0) >= 0 and sizes.min(initial=0) >= 0):
        raise ValueError("counts and class_sizes must not be negative or missing")
    used = np.flatnonzero(np.diff(table.indptr))
    largest = np.zeros(len(sizes))
    largest[used] = np.maximum.reduceat(table.data, table.indptr[used])
    if (largest > sizes).any():
        column = np.argmax(largest > sizes)
        raise ValueError(
            f"a count of {largest[column]:g} exceeds the size of its class, {sizes[column]:g} "
            f"(column {column}): count documents, not occurrences"
        )
    return table, sizes
