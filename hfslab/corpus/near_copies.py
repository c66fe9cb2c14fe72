"""The search for texts that are nearly the same, in a time that grows only with their number."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

#: A text is looked up by its weightiest words, and a word is filed under the texts in which it
#: weighs most. The best few texts that turn up are compared in full. These sizes find every
#: near-copy that comparing all pairs does in the corpora exp1 and exp2.
_WORDS_A_TEXT, _TEXTS_A_WORD, _COMPARED = 32, 100, 20
_BLOCK = 1000


def near_copies(vectors: sparse.csr_array, similarity: float) -> np.ndarray:
    """A number for each unit row. Two rows share one if their cosine is above `similarity`."""
    n = vectors.shape[0]
    links = [np.empty((2, 0), dtype=int)]
    for these, those in _likely_pairs(vectors):
        cosines = (vectors[these] * vectors[those]).sum(axis=1)
        links.append(np.array([these, those])[:, cosines > similarity])
    return linked(n, *np.hstack(links))


def linked(n: int, these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Number `n` rows, alike for those that a chain of links joins."""
    graph = sparse.coo_array((np.ones(len(these)), (these, those)), shape=(n, n))
    return connected_components(graph, directed=False)[1]


def _likely_pairs(vectors: sparse.csr_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    is_shared = np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1
    if not is_shared.any():
        return
    keys = normalize(_largest(vectors[:, is_shared], _WORDS_A_TEXT))
    index = _largest(sparse.csr_array(keys.T), _TEXTS_A_WORD)
    for start in range(0, vectors.shape[0], _BLOCK):
        found = _largest(keys[start : start + _BLOCK] @ index, _COMPARED).tocoo()
        yield found.row + start, found.col


def _largest(matrix: sparse.csr_array, n: int) -> sparse.csr_array:
    """A copy with only the `n` largest values of each row."""
    matrix = sparse.csr_array(matrix, copy=True)
    for row in np.flatnonzero(np.diff(matrix.indptr) > n):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(values, -n)[:-n]] = 0
    matrix.eliminate_zeros()
    return matrix
