"""The features that a `Filer` reads: words and pairs of words, weighted by TF-IDF.

There is no tagger here, so 100,000 abstracts take seconds and one takes no time to start.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from hfslab._parallel import progress_bar
from hfslab.text.languages import is_english, lemma_of, stop_words_of
from hfslab.text.technical import RECIPE
from hfslab.text.tokens import ENGLISH, STORED_ENGLISH, Tokeniser, is_long_enough, is_unspaced

# Punctuation is a token too, so that no pair spans it.
_TOKENISER = Tokeniser(r"\w+", punctuation=r"[.,;:!?()]")
_OPENING = re.compile(r"(.{0,150}?)(?:\. |\.?$)")
#: A pair repeats what its words say, so it counts for less.
_PAIR_WEIGHT = 0.6
#: A word is kept if more than one text in 40,000 has it, and a pair if one in 10,000 has, and at
#: least 3. That holds the built-in patents to about 50,000 terms.
_TEXTS_A_WORD, _TEXTS_A_PAIR, _FEWEST_WITH_A_PAIR = 40_000, 10_000, 3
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
    words = [_word(token, language) for token in tokens_of(text, language)]
    terms = _with_pairs(words, language)
    if not is_english(language):
        terms += [piece for word in words for piece in _pieces(word)]
    if titled:
        terms += 2 * terms_of(opening_of(text), False, language)
    return terms


def spellings(text: str, language: str) -> dict[str, str]:
    """For each term of a text, how the text first writes it. A piece is written as its word."""
    tokens = tokens_of(text, language)
    words = [_word(token, language) for token in tokens]
    found: dict[str, str] = {}
    for word, token in zip(words, tokens, strict=True):
        for term in (word, *_pieces(word)):
            found.setdefault(term, token)
    for pair, written in zip(pairwise(words), pairwise(tokens), strict=True):
        found.setdefault(" ".join(pair), " ".join(written))
    return found


@lru_cache(maxsize=1 << 16)
def _word(token: str, language: str) -> str:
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


def _pieces(word: str) -> Iterator[str]:
    if not is_unspaced(word):
        edged = f"<{word}>"
        for start in range(len(edged) - _PIECE + 1):
            yield _PIECE_MARK + edged[start : start + _PIECE]


def _is_word(term: str) -> bool:
    return " " not in term and not term.startswith(_PIECE_MARK)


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

    @classmethod
    def learn(
        cls, texts: Sequence[str], titled: bool, language: str, label: str | None = None
    ) -> tuple[Self, sparse.csr_array]:
        """The vocabulary of the texts, and their vectors. `label` is that of a progress bar."""
        n_texts_with = _common_terms(texts, language, label)
        if not n_texts_with:
            raise ValueError("these texts are empty, or hold only numbers and stop words")
        terms = sorted(n_texts_with)
        frequencies = np.array([n_texts_with[term] for term in terms])
        idf = np.log((1 + len(texts)) / (1 + frequencies)) + 1  # as scikit-learn smooths it
        weights = idf * [1 if _is_word(term) else _PAIR_WEIGHT for term in terms]
        words = cls(terms, weights.astype(np.float32), titled, language)
        return words, words.vectors(progress_bar(texts, label and "Counting"))

    def vectors(self, texts: Iterable[str]) -> sparse.csr_array:
        """A row of length 1 for each text, or of zeros if it has no known term."""
        counts = self._counter.transform(texts)
        counts.data = (1 + np.log(counts.data)) * self.weights[counts.indices]
        return sparse.csr_array(normalize(counts, copy=False))


def _common_terms(texts: Sequence[str], language: str, label: str | None) -> dict[str, int]:
    """The terms that are worth keeping, each with the number of texts that have it.

    Counting these first, and the matrix afterwards, spares the memory of a million rare pairs.
    """
    n_texts_with: Counter[str] = Counter()
    for text in progress_bar(texts, label):
        n_texts_with.update(set(terms_of(text, False, language)))
    for_a_word = 1 + len(texts) // _TEXTS_A_WORD
    for_a_pair = max(_FEWEST_WITH_A_PAIR, len(texts) // _TEXTS_A_PAIR)
    return {
        term: n
        for term, n in n_texts_with.items()
        if n >= (for_a_word if _is_word(term) else for_a_pair)
    }
