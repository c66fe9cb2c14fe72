"""PRDC: a document described by how well other documents' dictionaries compress it.

After Zhang and Watanabe, "Documents Representation Based on Independent Compressibility Feature
Space", ICAART 2010. The details of LZ78, the ratio, the stop-word rule and the use of an SVD in
place of their independent component analysis are our reconstruction.
"""

import re
import warnings
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from hfslab._validation import check_choice, check_positive_integer, check_texts
from hfslab.selection import ranking

_SEGMENT = re.compile(r"[^\W\d_]+")


def segments(text: str) -> list[str]:
    """The runs of letters in a text, in lower case."""
    return _SEGMENT.findall(text.lower())


def lz78(text: str) -> list[str]:
    """A text's dictionary, in the order that its phrases are learned.

    A phrase grows a letter at a time, and is stored as soon as it is new. One that is unfinished
    at the end of a segment is dropped.

    >>> lz78("abab abc")
    ['a', 'b', 'ab', 'abc']
    """
    phrases: dict[str, None] = {}
    for segment in segments(text):
        phrase = ""
        for letter in segment:
            phrase += letter
            if phrase not in phrases:
                phrases[phrase], phrase = None, ""
    return list(phrases)


def encode(segment: str, dictionary: Collection[str]) -> list[str]:
    """Cut a segment into the longest phrases of an LZ78 dictionary. An unknown letter stands alone.

    >>> encode("cab", {"a", "b", "ab", "abc"})
    ['c', 'ab']
    """
    codes = [""]
    for letter in segment:
        # Every start of an LZ78 phrase is a phrase too, so the longest match never looks back.
        if codes[-1] + letter in dictionary or not codes[-1]:
            codes[-1] += letter
        else:
            codes.append(letter)
    return codes if segment else []


def compression_ratio(text: str, dictionary: Collection[str]) -> float:
    """Codes over letters: lower means better compressed. It is 1 for a text without letters.

    >>> compression_ratio("abab cab", lz78("abab abc")) == 4 / 7
    True
    """
    words, phrases = segments(text), set(dictionary)
    return sum(len(encode(w, phrases)) for w in words) / sum(map(len, words)) if words else 1.0


def independence(ratios: Any, rank: int) -> np.ndarray:
    r"""Each dictionary's column norm in the unmixing matrix of an ICA of the ratios.

    ICA whitens and then rotates, and a rotation keeps these norms. So with the centred ratios
    :math:`U \Sigma V^T`, they are :math:`\sqrt{n \sum_{k \le rank} V_{jk}^2 / \sigma_k^2}`.
    """
    ratios = np.asarray(ratios, dtype=float)
    _, strengths, directions = np.linalg.svd(ratios - ratios.mean(axis=0), full_matrices=False)
    # Constant columns leave rounding error, which must not pass for a direction.
    rank = min(rank, int(np.sum(strengths > max(1e-10 * strengths[0], 1e-12))))
    return np.sqrt(len(ratios) * ((directions[:rank] / strengths[:rank, None]) ** 2).sum(axis=0))


class _Segmented:
    """Texts as counts of their distinct segments, so that each segment is encoded once."""

    def __init__(self, texts: list[str]) -> None:
        counter = CountVectorizer(analyzer=segments)
        # The extra text keeps the vocabulary from being empty.
        self.counts = counter.fit_transform([*texts, "a"])[:-1]
        self.words: list[str] = counter.get_feature_names_out().tolist()
        self.letters = np.array(list(map(len, self.words)))
        # Longest first, so that the segments with a letter at any position come first too.
        self._order = np.argsort(-self.letters, kind="stable")
        self._alphabet = {letter: i for i, letter in enumerate(set("".join(self.words)))}
        self._by_position: list[list[int]] = [[] for _ in range(self.letters.max())]
        for word in self._order:
            for column, letter in zip(self._by_position, self.words[word], strict=False):
                column.append(self._alphabet[letter])

    def codes(self, dictionaries: Sequence[Sequence[str]]) -> np.ndarray:
        """The length of `encode` for each segment under each dictionary, all segments at once."""
        columns = list(map(np.array, self._by_position))
        codes = np.zeros((len(self.words), len(dictionaries)), dtype=int)
        for d, phrases in enumerate(dictionaries):
            # step[phrase, letter] is the phrase one letter longer, or 0. Phrase 0 is the empty one.
            number = {phrase: i for i, phrase in enumerate(["", *phrases])}
            step = np.zeros((len(number), len(self._alphabet)), dtype=np.int32)
            for phrase in phrases:
                if phrase[-1] in self._alphabet:
                    step[number[phrase[:-1]], self._alphabet[phrase[-1]]] = number[phrase]
            state = np.zeros(len(self.words), dtype=np.int32)
            for letters in columns:
                state = state[: len(letters)]
                longer = step[state, letters]
                codes[self._order[: len(letters)], d] += (state == 0) | (longer == 0)
                state = np.where(longer, longer, step[0, letters])
        return codes

    def ratios(self, codes: np.ndarray, kept: Any = True) -> np.ndarray:
        """The ratio of each text under each dictionary, over the `kept` segments."""
        kept = np.broadcast_to(kept, len(self.words))
        letters = (self.counts @ (self.letters * kept))[:, None]
        return np.where(letters, self.counts @ (codes * kept[:, None]) / np.maximum(letters, 1), 1)


class CompressionVectorizer(TransformerMixin, BaseEstimator):
    """Turn raw texts into unit vectors of compression ratios, one for each dictionary.

    Parameters
    ----------
    n_dictionaries : int
        How many to keep, if the texts supply so many distinct ones.
    selection : {"independent", "random"}
        The paper clusters the texts with random dictionaries, draws a candidate from each cluster,
        and keeps the most independent. "random" is plain PRDC.
    n_initial, n_clusters, rank : int
        The random dictionaries, the clusters, and the components of that choice.
    stop_threshold : float, optional
        Leave out the segments whose root-mean-square ratio is below this.
    center : bool
        Subtract each dictionary's training mean before scaling. This option is ours.
    random_state : int, optional

    Attributes
    ----------
    dictionaries_ : list
        The phrases of each dictionary.
    sources_ : ndarray
        The training text that each was built from.
    segment_ratios_ : dict
        From each training segment to its root-mean-square ratio.
    """

    def __init__(
        self,
        n_dictionaries: int = 20,
        *,
        selection: str = "independent",
        n_initial: int = 20,
        n_clusters: int = 100,
        rank: int = 20,
        stop_threshold: float | None = None,
        center: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.n_dictionaries = n_dictionaries
        self.selection = selection
        self.n_initial = n_initial
        self.n_clusters = n_clusters
        self.rank = rank
        self.stop_threshold = stop_threshold
        self.center = center
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Choose the dictionaries."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> np.ndarray:
        """Choose the dictionaries, and return the texts' vectors."""
        check_choice("selection", self.selection, ("independent", "random"))
        for name in ("n_dictionaries", "n_initial", "n_clusters", "rank"):
            check_positive_integer(name, getattr(self, name))
        texts, rng = check_texts(X), check_random_state(self.random_state)
        corpus = _Segmented(texts)
        sizes = corpus.counts.getnnz(axis=1)
        shuffled = [row for row in rng.permutation(len(texts)).tolist() if sizes[row]]
        if not shuffled:
            raise ValueError("these texts have no letters, so no dictionary can be built")

        if self.selection == "random":
            pool = _dictionaries(texts, shuffled, self.n_dictionaries)
        else:
            initial = _dictionaries(texts, shuffled, self.n_initial)
            vectors = normalize(corpus.ratios(corpus.codes(list(initial.values()))))[shuffled]
            with warnings.catch_warnings():  # copies of a text can leave a cluster empty
                warnings.simplefilter("ignore", ConvergenceWarning)
                kmeans = KMeans(min(self.n_clusters, len(shuffled)), random_state=rng)
                clusters = kmeans.fit_predict(vectors)
            drawn = [rng.choice(np.array(shuffled)[clusters == c]) for c in np.unique(clusters)]
            pool = _dictionaries(texts, sorted(drawn), len(drawn))
        codes = corpus.codes(list(pool.values()))
        best = np.arange(len(pool))
        if self.selection == "independent":
            scores = independence(corpus.ratios(codes)[shuffled], self.rank)
            best = ranking(-scores)[: self.n_dictionaries]

        self.sources_ = np.array(list(pool))[best]
        self.dictionaries_ = [pool[row] for row in self.sources_]
        codes = codes[:, best]
        self.segment_ratios_ = dict(
            zip(corpus.words, _root_mean_square(corpus, codes), strict=True)
        )
        ratios = self._ratios(corpus, codes)
        self.mean_ = ratios.mean(axis=0) * self.center
        return normalize(ratios - self.mean_)

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """The vectors of new texts."""
        check_is_fitted(self)
        corpus = _Segmented(check_texts(X))
        return normalize(self._ratios(corpus, corpus.codes(self.dictionaries_)) - self.mean_)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """A name for each dictionary, from the row of its source text."""
        check_is_fitted(self)
        return np.array([f"dictionary_{row}" for row in self.sources_], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _ratios(self, corpus: _Segmented, codes: np.ndarray) -> np.ndarray:
        return corpus.ratios(codes, _root_mean_square(corpus, codes) >= (self.stop_threshold or 0))


def _root_mean_square(corpus: _Segmented, codes: np.ndarray) -> np.ndarray:
    return np.sqrt(np.mean(codes**2, axis=1)) / corpus.letters


def _dictionaries(texts: list[str], rows: Iterable[int], most: int) -> dict[int, list[str]]:
    """The first distinct dictionaries of those rows."""
    found: dict[frozenset[str], tuple[int, list[str]]] = {}
    for row in rows:
        phrases = lz78(texts[row])
        found.setdefault(frozenset(phrases), (row, phrases))
        if len(found) == most:
            break
    return dict(found.values())
