"""Patent families: one invention, granted several times in nearly the same words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

from hfslab.text import texts_of

_BLOCK = 500


def families_of(data: pd.DataFrame, column: str = "family", *, guess: bool = False) -> np.ndarray:
    """A number for each row of a table, which only the members of its family share.

    Rows with one value in `column` are a family, and a blank is no family. Without that column
    each row stands alone. With `guess`, rows with one title, or else one text, are then a family.

    >>> families_of(pd.DataFrame({"family": ["b", "", "b", None, "a"]})).tolist()
    [1, 2, 1, 3, 0]
    """
    if column in data.columns:
        return family_numbers(data[column])
    if guess:
        return family_numbers(_plain(data["title"] if "title" in data else texts_of(data)))
    return np.arange(len(data))


def family_column(data: pd.DataFrame) -> str | None:
    """The ``groups=`` that keeps families together, if the table names any."""
    return "family" if "family" in data.columns else None


def family_numbers(values: ArrayLike) -> np.ndarray:
    """The rule of `families_of`, for values that are in no table, such as ``groups=``."""
    names = pd.Series(values)
    numbers, named = pd.factorize(names.mask(names.astype(str).str.strip() == ""), sort=True)
    alone = numbers < 0
    numbers[alone] = len(named) + np.arange(alone.sum())
    return numbers


def find_families(patents: pd.DataFrame, similarity: float = 0.6) -> pd.Series:
    """Number the patents, so that the members of a family share a number.

    Two patents are relatives if their titles are the same in any letter case, or if the cosine of
    their sublinear TF-IDF vectors is above `similarity`. A relative's relative is in the family
    too. This is a guess from the text, not a patent office's record of priority claims.

    Examples
    --------
    >>> titles = ["Door lock", "DOOR LOCK", "Laser"]
    >>> find_families(pd.DataFrame({"title": titles, "abstract": ["Key", "Bolt", "Beam"]})).tolist()
    [0, 0, 1]
    """
    if not 0 < similarity < 1:
        raise ValueError(f"similarity is {similarity!r}: it must lie between 0 and 1")
    family = np.arange(len(patents))
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    vectors = tfidf.fit_transform(texts_of(patents))
    if "title" in patents:
        family = family_numbers(_plain(patents["title"]))
    # Joined block by block, because n copies of one text make n squared pairs.
    for these, those in _close_pairs(sparse.csr_array(vectors), similarity):
        links = np.ones(len(these)), (family[these], family[those])
        graph = sparse.coo_array(links, shape=(len(family), len(family)))
        family = connected_components(graph, directed=False)[1][family]
    return pd.Series(pd.factorize(family)[0], index=patents.index, name="family")


def _plain(texts: pd.Series) -> pd.Series:
    return texts.fillna("").astype(str).str.casefold().str.split().str.join(" ")


def _close_pairs(
    vectors: sparse.csr_array, similarity: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The pairs of unit rows with a product above `similarity`, a block of rows at a time.

    Nearly all the work of the full product goes on common words. A row's commonest words, up to a
    length of `spare`, can add no more than that to a cosine, so they are left out of the search.
    """
    spare = similarity / 2
    commonest_first = np.argsort(-np.bincount(vectors.indices, minlength=vectors.shape[1]))
    vectors = vectors[:, commonest_first].sorted_indices()
    running = np.cumsum(np.append(0, vectors.data**2))
    so_far = running[1:] - np.repeat(running[vectors.indptr[:-1]], np.diff(vectors.indptr))
    rare = vectors.copy()
    rare.data[so_far < spare**2] = 0
    rare.eliminate_zeros()
    by_word = vectors.T.tocsr()
    for start in range(0, vectors.shape[0], _BLOCK):
        found = (rare[start : start + _BLOCK] @ by_word).tocoo()
        likely = (found.data > similarity - spare) & (found.col < found.row + start)
        these, those = found.row[likely] + start, found.col[likely]
        close = (vectors[these] * vectors[those]).sum(axis=1) > similarity
        yield these[close], those[close]
