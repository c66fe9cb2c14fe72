"""The features that a `Filer` reads: words and pairs of words, weighted by TF-IDF.

There is no tagger here, so 100,000 abstracts take seconds and one takes no time to start.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from hfslab.text.languages import is_english, lemma_of, stop_words_of
from hfslab.text.technical import RECIPE
from hfslab.text.tokens import ENGLISH, STORED_ENGLISH, Tokeniser, is_long_enough, is_unspaced

# Punctuation is a token too, so that no pair spans it.
_TOKENISER = Tokeniser(r"\w+", punctuation=r"[.,;:!?()]")
_OPENING = re.compile(r"(.{0,150}?)(?:\. |\.?$)")
#: How many more times the terms of a title count.
TITLE_REPEATS = 2
#: Other languages join and inflect words more than a dictionary can follow, so each run of this
#: many letters in a word is a term too. Such a piece starts with a mark, and counts as a pair does.
_PIECE, _PIECE_MARK = 5, "~"


def tokens_of(text: str, language: str) -> list[str]:
    """A text's words, numbers and punctuation. In English they are in lower case."""
    text = text.casefold() if is_english(language) else text
    return _TOKENISER.split(text.replace("_", " "), language)


def opening_of(text: str) -> str:
    """The first sentence, if it is as short as a title.

    >>> opening_of("Door lock. A bolt slides."), opening_of("A very long sentence " * 10)
    ('Door lock', '')
    """
    return match[1] if (match := _OPENING.match(" ".join(text[:400].split()))) else ""


def terms_of(text: str, titled: bool = True, language: str = ENGLISH) -> list[str]:
    """A text's terms. If it is `titled`, those of its opening count three times.

    >>> terms_of("Batteries. The solid anodes")
    ['battery', 'solid', 'anode', 'solid anode', 'battery', 'battery']
    >>> terms_of("die Gärten", titled=False, language="de")
    ['garten', '~<gart', '~garte', '~arten', '~rten>']
    """
    words = [word_of(token, language) for token in tokens_of(text, language)]
    terms = _with_pairs(words, language)
    if not is_english(language):
        terms += [piece for word in words for piece in pieces_of(word)]
    if titled:
        terms += TITLE_REPEATS * terms_of(opening_of(text), False, language)
    return terms


def spellings(text: str, language: str) -> dict[str, str]:
    """For each term of a text, how the text first writes it. A piece is written as its word."""
    tokens = tokens_of(text, language)
    words = [word_of(token, language) for token in tokens]
    found: dict[str, str] = {}
    for word, token in zip(words, tokens, strict=True):
        for term in (word, *pieces_of(word)):
            found.setdefault(term, token)
    for pair, written in zip(pairwise(words), pairwise(tokens), strict=True):
        found.setdefault(" ".join(pair), " ".join(written))
    return found


@lru_cache(maxsize=1 << 16)
def word_of(token: str, language: str) -> str:
    """A token in its dictionary form, or "" if it says nothing of the subject."""
    if token.isdigit() or not is_long_enough(token):
        return ""
    if is_english(language):
        return "" if token in RECIPE.stop_words else _singular(token)
    return "" if token.lower() in stop_words_of(language) else lemma_of(token, language)


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    singular = re.sub("(ss|x|ch|sh)e$", r"\1", word[:-1])  # boxes
    return re.sub("ie$", "y", singular)  # batteries


def _with_pairs(words: list[str], language: str) -> list[str]:
    """The words that are not blank, then each two of them that stand side by side."""
    terms = [word for word in words if word]
    if language != STORED_ENGLISH and not "".join(words).isascii():
        words = ["" if is_unspaced(word) else word for word in words]  # which come in pairs already
    return terms + [f"{first} {second}" for first, second in pairwise(words) if first and second]


def pieces_of(word: str) -> list[str]:
    """Each run of five letters in a word, whose two ends count as letters."""
    edged = "" if is_unspaced(word) else f"<{word}>"
    starts = range(len(edged) - _PIECE + 1)
    return [_PIECE_MARK + edged[start : start + _PIECE] for start in starts]


class Words:
    """A vocabulary and its weights, the texts' language, and whether they open with a title."""

    def __init__(
        self, terms: Sequence[str], weights: np.ndarray, titled: bool, language: str
    ) -> None:
        self.terms, self.weights = np.array(terms, dtype=object), weights
        self.titled, self.language = titled, language
        analyzer = partial(terms_of, titled=titled, language=language)
        self._counter = CountVectorizer(analyzer=analyzer, vocabulary=self.terms, dtype=np.float32)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        # In version 1 every text had a title, and until version 3 every text was English.
        titled, language = stored.get("titled", True), stored.get("language", STORED_ENGLISH)
        Words.__init__(self, stored["terms"], stored["weights"], titled, language)

    def vectors(self, texts: Iterable[str]) -> sparse.csr_array:
        """A row of length 1 for each text, or of zeros if it has no known term."""
        return self.weigh(self._counter.transform(texts))

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Turn counts of the terms into vectors, in place."""
        counts.data = (1 + np.log(counts.data)) * self.weights[counts.indices]
        return sparse.csr_array(normalize(counts, copy=False))
