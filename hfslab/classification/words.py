"""The features that a `Filer` reads: words and pairs of words, weighted by TF-IDF.

There is no tagger here, so 100,000 abstracts take seconds and one takes no time to start.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from hfslab._parallel import progress
from hfslab.text.technical import RECIPE

# Punctuation is a token too, so that no pair spans it.
_TOKEN = re.compile(r"[^\W_]+|[.,;:!?()]")
_OPENING = re.compile(r"(.{0,150}?)(?:\. |\.?$)")
#: A pair repeats what its words say, so it counts for less.
_PAIR_WEIGHT = 0.6


def tokens_of(text: str) -> list[str]:
    """A text's words, numbers and punctuation, in lower case."""
    return _TOKEN.findall(text.casefold())


def opening_of(text: str) -> str:
    """The first sentence, if it is as short as a title.

    >>> opening_of("Door lock. A bolt slides."), opening_of("A very long sentence " * 10)
    ('Door lock', '')
    """
    return match[1] if (match := _OPENING.match(" ".join(text[:400].split()))) else ""


@lru_cache(maxsize=1 << 16)
def _term(token: str) -> str:
    """A token less its plural ending, or "" if it says nothing of the subject."""
    if len(token) < 2 or token.isdigit() or token in RECIPE.stop_words:
        return ""
    if len(token) < 4 or not token.endswith("s") or token.endswith(("ss", "us", "is")):
        return token
    return re.sub("ie$", "y", re.sub("(ss|x|ch|sh)e$", r"\1", token[:-1]))


def _with_pairs(words: list[str]) -> list[str]:
    return [*filter(None, words), *(f"{a} {b}" for a, b in pairwise(words) if a and b)]


def terms_of(text: str) -> list[str]:
    """A text's terms. Those of its title count three times.

    >>> terms_of("Batteries. The solid anodes")
    ['battery', 'solid', 'anode', 'solid anode', 'battery', 'battery']
    """
    body, title = (_with_pairs(list(map(_term, tokens_of(t)))) for t in (text, opening_of(text)))
    return body + 2 * title


def spellings(text: str) -> dict[str, str]:
    """For each term of a text, how the text first writes it."""
    tokens = tokens_of(text)
    terms = list(map(_term, tokens))
    written = [token if term else "" for token, term in zip(tokens, terms, strict=True)]
    return dict(zip(_with_pairs(terms)[::-1], _with_pairs(written)[::-1], strict=True))


class Words:
    """A vocabulary, and the weight of each of its terms."""

    def __init__(self, terms: Sequence[str], weights: np.ndarray) -> None:
        self.terms, self.weights = np.array(terms, dtype=object), weights

    @classmethod
    def learn(cls, texts: Sequence[str], label: str | None = None) -> tuple[Self, sparse.csr_array]:
        """The vocabulary of the texts, and their vectors. `label` is that of a progress bar."""
        if not any(map(terms_of, texts)):
            raise ValueError("these texts are empty, or hold only numbers and stop words")
        counter = CountVectorizer(analyzer=terms_of, min_df=1 + len(texts) // 40_000, dtype="f")
        counts = counter.fit_transform(progress(texts, label))
        terms = np.array(sorted(counter.vocabulary_), dtype=object)
        is_pair = np.array([" " in term for term in terms])
        kept = ~is_pair | (counts.getnnz(axis=0) >= max(3, len(texts) // 10_000))
        counts = counts[:, kept]
        weights = TfidfTransformer().fit(counts).idf_ * np.where(is_pair[kept], _PAIR_WEIGHT, 1)
        words = cls(terms[kept], weights.astype(np.float32))
        return words, words._weigh(counts)

    def vectors(self, texts: Sequence[str]) -> sparse.csr_array:
        """A row of length 1 for each text, or of zeros if it has no known term."""
        return self._weigh(self._counter.transform(texts))

    @cached_property
    def _counter(self) -> CountVectorizer:
        return CountVectorizer(analyzer=terms_of, vocabulary=self.terms, dtype="f")

    def _weigh(self, counts: sparse.csr_matrix) -> sparse.csr_array:
        counts.data = (1 + np.log(counts.data)) * self.weights[counts.indices]
        return sparse.csr_array(normalize(counts, copy=False))
