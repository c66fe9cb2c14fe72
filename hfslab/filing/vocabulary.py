"""Choosing a vocabulary and counting it, in one reading of the texts.

The counts are those of `terms_of`. But a corpus has millions of pairs of words, nearly all rare, so
here each word gets a number, and a pair is spelt out only if it is kept.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from hfslab._parallel import progress_bar
from hfslab.filing.words import TITLE_REPEATS, Words, opening_of, pieces_of, tokens_of, word_of
from hfslab.text.languages import is_english
from hfslab.text.tokens import is_unspaced

#: A word is kept if more than one text in 40,000 has it, and a pair if one in 10,000 has, and at
#: least 3. That holds the built-in patents to about 50,000 terms.
_TEXTS_A_WORD, _TEXTS_A_PAIR, _FEWEST_WITH_A_PAIR = 40_000, 10_000, 3
#: A pair repeats what its words say, so it counts for less. So does a piece of a word.
_PAIR_WEIGHT = 0.6
_MOST_WORDS, _BATCH = 2**31 - 1, 5000


def learn_words(
    texts: Sequence[str], titled: bool, language: str, label: str | None = None
) -> tuple[Words, sparse.csr_array]:
    """The vocabulary of the texts, and their vectors. `label` is that of a progress bar."""
    n = len(texts)
    openings = map(opening_of, texts) if titled else []
    words, word_counts, pair_counts = _read(chain(progress_bar(texts, label), openings), language)

    for_a_word = 1 + n // _TEXTS_A_WORD
    for_a_pair = max(_FEWEST_WITH_A_PAIR, n // _TEXTS_A_PAIR)
    kept = _in_enough_texts(word_counts, n, for_a_word)
    if not len(kept):
        raise ValueError("these texts are empty, or hold only numbers and stop words")
    terms, parts = [words[number] for number in kept], [word_counts[:, kept]]
    n_words = len(terms)

    kept = _in_enough_texts(pair_counts, n, for_a_pair)
    for first, second in zip(*np.divmod(kept, _MOST_WORDS), strict=True):
        terms.append(f"{words[first]} {words[second]}")
    parts.append(_in_columns(pair_counts, kept))
    del pair_counts  # to make room

    if not is_english(language) and any(map(pieces_of, words)):
        cutter = CountVectorizer(analyzer=pieces_of, dtype=np.float32)
        piece_counts = word_counts @ sparse.csr_array(cutter.fit_transform(words))
        kept = _in_enough_texts(piece_counts, n, for_a_pair)
        terms += cutter.get_feature_names_out()[kept].tolist()
        parts.append(piece_counts[:, kept])

    order = np.array(sorted(range(len(terms)), key=terms.__getitem__))
    counts = sparse.hstack(parts, format="csr")[:, order]
    del parts, word_counts
    n_texts_with = np.bincount(counts.indices[: counts.indptr[n]], minlength=len(terms))
    idf = np.log((1 + n) / (1 + n_texts_with)) + 1  # as scikit-learn smooths it
    weights = idf * np.where(order < n_words, 1, _PAIR_WEIGHT)
    vocabulary = Words(sorted(terms), weights.astype(np.float32), titled, language)
    if titled:
        counts = counts[:n] + TITLE_REPEATS * counts[n:]
    counts.sort_indices()
    return vocabulary, vocabulary.weigh(counts)


def _read(
    texts: Iterator[str], language: str
) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """The words, and each text's counts of them and of their pairs.

    The pair of the words numbered a and b is in column ``a * _MOST_WORDS + b``.
    """
    numbers = _WordNumbers(language)
    of_words, of_pairs = [], []
    while batch := list(islice(texts, _BATCH)):
        # A blank ends each text, so that no pair spans two.
        by_text = [[*map(numbers.__getitem__, tokens_of(text, language)), 0] for text in batch]
        in_order = np.concatenate(by_text)
        rows = np.repeat(np.arange(len(batch)), list(map(len, by_text)))
        places = rows[in_order > 0].astype(np.int32), in_order[in_order > 0].astype(np.int32)
        of_words.append(_counts(places, (len(batch), _MOST_WORDS)))
        can_pair = np.array(numbers.can_pair)[in_order]
        starts = np.flatnonzero(can_pair[:-1] & can_pair[1:])
        pairs = in_order[starts] * _MOST_WORDS + in_order[starts + 1]
        of_pairs.append(_counts((rows[starts], pairs), (len(batch), _MOST_WORDS**2)))
    word_counts = sparse.vstack(of_words, format="csr")
    word_counts.resize((word_counts.shape[0], len(numbers.of_word)))
    return list(numbers.of_word), word_counts, sparse.vstack(of_pairs, format="csr")


class _WordNumbers(dict[str, int]):
    """From a token to the number of its word. A token that is no word gets 0."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.of_word = {"": 0}
        self.can_pair = [False]

    def __missing__(self, token: str) -> int:
        word = word_of(token, self.language)
        if word not in self.of_word:
            self.of_word[word] = len(self.of_word)
            self.can_pair.append(not is_unspaced(word))  # such words come in pairs already
        self[token] = self.of_word[word]
        return self[token]


def _counts(places: tuple[np.ndarray, np.ndarray], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(places[0]), dtype=np.float32), places), shape=shape)


def _in_enough_texts(counts: sparse.csr_array, n_texts: int, least: int) -> np.ndarray:
    """The columns that `least` of the first rows have."""
    found = np.sort(counts.indices[: counts.indptr[n_texts]])
    ahead = found[least - 1 :]
    return np.unique(ahead[ahead == found[: len(ahead)]])


def _in_columns(counts: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    """``counts[:, kept]``, for which SciPy would list every one of the columns."""
    columns = pd.Index(kept).get_indexer(counts.indices).astype(np.int32)
    rows = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
    is_kept = columns >= 0
    places = rows[is_kept], columns[is_kept]
    return sparse.csr_array((counts.data[is_kept], places), shape=(counts.shape[0], len(kept)))
