"""The features that a `Filer` reads: words and pairs of words, weighted by TF-IDF.

There is no tagger here, so 100,000 abstracts take seconds and one takes no time to start.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from hfslab._parallel import progress_bar
from hfslab.text.technical import RECIPE

# Punctuation is a token too, so that no pair spans it.
_TOKEN = re.compile(r"[^\W_]+|[.,;:!?()]")
_OPENING = re.compile(r"(.{0,150}?)(?:\. |\.?$)")
#: A pair repeats what its words say, so it counts for less.
_PAIR_WEIGHT = 0.6
#: A word is kept if more than one text in 40,000 has it, and a pair if one in 10,000 has, and at
#: least 3. That holds the built-in patents to about 50,000 terms.
_TEXTS_A_WORD, _TEXTS_A_PAIR, _FEWEST_WITH_A_PAIR = 40_000, 10_000, 3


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
    singular = token[:-1]
    singular = re.sub("(ss|x|ch|sh)e$", r"\1", singular)  # boxes
    return re.sub("ie$", "y", singular)  # batteries


def _with_pairs(words: list[str]) -> list[str]:
    """The words that are not blank, then each two of them that stand side by side."""
    pairs = [f"{first} {second}" for first, second in pairwise(words) if first and second]
    return [word for word in words if word] + pairs


def terms_of(text: str, titled: bool = True) -> list[str]:
    """A text's terms. If it is `titled`, those of its opening count three times.

    >>> terms_of("Batteries. The solid anodes")
    ['battery', 'solid', 'anode', 'solid anode', 'battery', 'battery']
    """
    terms = _with_pairs(list(map(_term, tokens_of(text))))
    if titled:
        terms += 2 * terms_of(opening_of(text), titled=False)
    return terms


def spellings(text: str) -> dict[str, str]:
    """For each term of a text, how the text first writes it."""
    tokens = tokens_of(text)
    terms = list(map(_term, tokens))
    written = [token if term else "" for token, term in zip(tokens, terms, strict=True)]
    found: dict[str, str] = {}
    for term, spelling in zip(_with_pairs(terms), _with_pairs(written), strict=True):
        found.setdefault(term, spelling)
    return found


class Words:
    """A vocabulary, the weight of each of its terms, and whether texts open with a title."""

    def __init__(self, terms: Sequence[str], weights: np.ndarray, titled: bool = True) -> None:
        self.terms, self.weights, self.titled = np.array(terms, dtype=object), weights, titled

    def __setstate__(self, stored: dict[str, object]) -> None:
        vars(self).update({"titled": True} | stored)  # in version 1, every text was

    @classmethod
    def learn(
        cls, texts: Sequence[str], label: str | None = None, titled: bool = True
    ) -> tuple[Self, sparse.csr_array]:
        """The vocabulary of the texts, and their vectors. `label` is that of a progress bar."""
        n_texts_with = _common_terms(texts, label)
        if not n_texts_with:
            raise ValueError("these texts are empty, or hold only numbers and stop words")
        terms = sorted(n_texts_with)
        frequencies = np.array([n_texts_with[term] for term in terms])
        idf = np.log((1 + len(texts)) / (1 + frequencies)) + 1  # as scikit-learn smooths it
        weights = idf * [_PAIR_WEIGHT if " " in term else 1 for term in terms]
        words = cls(terms, weights.astype(np.float32), titled)
        return words, words.vectors(progress_bar(texts, label and "Counting"))

    def vectors(self, texts: Iterable[str]) -> sparse.csr_array:
        """A row of length 1 for each text, or of zeros if it has no known term."""
        counts = self._counter.transform(texts)
        counts.data = (1 + np.log(counts.data)) * self.weights[counts.indices]
        return sparse.csr_array(normalize(counts, copy=False))

    @cached_property
    def _counter(self) -> CountVectorizer:
        analyzer = partial(terms_of, titled=self.titled)
        return CountVectorizer(analyzer=analyzer, vocabulary=self.terms, dtype=np.float32)


def _common_terms(texts: Sequence[str], label: str | None) -> dict[str, int]:
    """The terms that are worth keeping, each with the number of texts that have it.

    Counting these first, and the matrix afterwards, spares the memory of a million rare pairs.
    """
    n_texts_with: Counter[str] = Counter()
    for text in progress_bar(texts, label):
        n_texts_with.update(set(terms_of(text, titled=False)))
    for_a_word = 1 + len(texts) // _TEXTS_A_WORD
    for_a_pair = max(_FEWEST_WITH_A_PAIR, len(texts) // _TEXTS_A_PAIR)
    return {
        term: n
        for term, n in n_texts_with.items()
        if n >= (for_a_pair if " " in term else for_a_word)
    }
