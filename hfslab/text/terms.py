"""From a text to its terms: sentences, tags, stop words and lemmas.

LemmInflect is imported where it is used. It takes a second to load, which a run with a warm cache
need not pay.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from hfslab.text.languages import is_english, lemma_of
from hfslab.text.lexicon import english_parser
from hfslab.text.tokens import ENGLISH, Tokeniser, is_long_enough, without_marks

Tagger = Callable[[list[str]], Iterable[tuple[str, str]]]
Lemmatizer = Callable[[str, str], str]

_NOUNS = ("NN", "NNS", "NNP", "NNPS")
_ADJECTIVES = ("JJ", "JJR", "JJS")
_VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
#: The paper's parts of speech.
KEPT_TAGS = _NOUNS + _ADJECTIVES + _VERBS

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_TOKENISER = Tokeniser(r"\w+(?:-\w+)*", letters=r"\w")  # to which ½ and ² are no letters
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:-[^\W_]+)*")
_PARTS_OF_SPEECH = {"N": "NOUN", "J": "ADJ", "V": "VERB"}


def split_sentences(
    text: str, language: str = ENGLISH, tokeniser: Tokeniser = _TOKENISER
) -> list[list[str]]:
    """The tokens of each sentence. Hyphenated words stay whole.

    A sentence in capitals, as many patent offices print titles, is put in lower case first.

    >>> split_sentences("SOLAR CELLS. A thin-film LED glows.")
    [['solar', 'cells', '.'], ['A', 'thin-film', 'LED', 'glows', '.']]
    """
    sentences = []
    for sentence in _SENTENCE_END.split(text):
        sentence = sentence.lower() if sentence.isupper() else sentence
        sentences.append(tokeniser.split(sentence, language))
    return sentences


def tag(tokens: list[str]) -> list[tuple[str, str]]:
    """Tag a sentence with the lexicon that comes with TextBlob, so that nothing is downloaded.

    >>> tag(["The", "accessories", "rotated"])
    [('The', 'DT'), ('accessories', 'NNS'), ('rotated', 'VBN')]
    """
    return [_tag_word(token, position == 0) for position, token in enumerate(tokens)]


@lru_cache(maxsize=1 << 17)
def _tag_word(token: str, starts_sentence: bool) -> tuple[str, str]:
    # TextBlob's tagger looks at the word and at whether it comes first, never at its neighbours.
    return token, english_parser().find_tags([token] if starts_sentence else [".", token])[-1][1]


def lemmatize(word: str, tag: str) -> str:
    """The dictionary form of a lower-case word, by LemmInflect.

    It guesses at an unknown word only if that is a plural. Its other guesses would turn
    "corresponding" into "correspondy".

    >>> lemmatize("accessories", "NNS"), lemmatize("corresponding", "JJ")
    ('accessory', 'corresponding')
    """
    from lemminflect import getLemma

    plural = tag in ("NNS", "NNPS") and word.endswith("s")
    lemmas = getLemma(word, _PARTS_OF_SPEECH.get(tag[:1], "NOUN"), lemmatize_oov=plural)
    return str(lemmas[0]) if lemmas else word


class Recipe(NamedTuple):
    """How a text is split and tagged, what counts as a word, and which words are dropped."""

    split: Callable[[str, str], list[list[str]]]
    tag: Tagger
    word: re.Pattern[str]
    stop_words: frozenset[str]


RECIPE = Recipe(split_sentences, tag, _WORD, ENGLISH_STOP_WORDS)


class Steps(NamedTuple):
    """All that decides a text's terms. A tagger or a lemmatizer of None is the language's own."""

    recipe: Recipe
    language: str
    tagger: Tagger | None
    lemmatizer: Lemmatizer | None
    tags: frozenset[str]
    stop_words: frozenset[str]


def make_analyzer(steps: Steps) -> Callable[[str], list[str]]:
    """A function from a text to its terms, in order and with repeats."""
    recipe, language, tagger, lemmatizer, tags, stop_words = steps
    if is_english(language):
        tagger, lemmatizer = tagger or recipe.tag, lemmatizer or lemmatize

    @lru_cache(maxsize=1 << 17)
    def term_of(token: str, part: str) -> str | None:
        word = token.lower()
        if part not in tags or word in stop_words:
            return None
        if not (is_long_enough(word) and recipe.word.fullmatch(without_marks(word))):
            return None
        lemma = lemmatizer(word, part) if lemmatizer else lemma_of(token, language)
        return None if lemma in stop_words else lemma

    def analyze(text: str) -> list[str]:
        sentences = map(tagger or _all_nouns, recipe.split(text, language))
        return [term for tagged in sentences for pair in tagged if (term := term_of(*pair))]

    return analyze


def _all_nouns(tokens: list[str]) -> list[tuple[str, str]]:
    """We have no tagger for other languages, so every word that is no stop word is kept."""
    return [(token, "NN") for token in tokens]
