"""From a text to its terms: sentences, tags, stop words and lemmas.

NLTK, TextBlob and LemmInflect are imported where they are used. They take a second to load, which
a run with a warm cache need not pay.
"""

import re
import warnings
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

Tagger = Callable[[list[str]], Iterable[tuple[str, str]]]
Lemmatizer = Callable[[str, str], str]

#: The paper's parts of speech: nouns, adjectives and verbs.
KEPT_TAGS = (
    "NN",
    "NNS",
    "NNP",
    "NNPS",
    "JJ",
    "JJR",
    "JJS",
    "VB",
    "VBD",
    "VBG",
    "VBN",
    "VBP",
    "VBZ",
)

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:-[^\W_]+)*")
_PARTS_OF_SPEECH = {"N": "NOUN", "J": "ADJ", "V": "VERB"}


@cache
def _tokenizer() -> Any:
    from nltk.tokenize import RegexpTokenizer

    return RegexpTokenizer(r"\w+(?:-\w+)*|[^\w\s]")


def split_sentences(
    text: str, tokenize: Callable[[str], list[str]] | None = None
) -> list[list[str]]:
    """The tokens of each sentence. Hyphenated words stay whole.

    A sentence in capitals, as many patent offices print titles, is put in lower case first.

    >>> split_sentences("SOLAR CELLS. A thin-film LED glows.")
    [['solar', 'cells', '.'], ['A', 'thin-film', 'LED', 'glows', '.']]
    """
    tokenize = tokenize or _tokenizer().tokenize
    return [tokenize(s.lower() if s.isupper() else s) for s in _SENTENCE_END.split(text)]


def tag(tokens: list[str]) -> list[tuple[str, str]]:
    """Tag a sentence with the lexicon that comes with TextBlob, so that nothing is downloaded.

    >>> tag(["The", "accessories", "rotated"])
    [('The', 'DT'), ('accessories', 'NNS'), ('rotated', 'VBN')]
    """
    return [_tag_word(token, position == 0) for position, token in enumerate(tokens)]


@lru_cache(maxsize=1 << 17)
def _tag_word(token: str, starts_sentence: bool) -> tuple[str, str]:
    # TextBlob's tagger looks at the word and at whether it comes first, never at its neighbours.
    return token, _tagger().find_tags([token] if starts_sentence else [".", token])[-1][1]


@cache
def _tagger() -> Any:
    """TextBlob's parser, with its lexicon read. It leaves that file for Python to close."""
    from textblob.en import parser

    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        parser.lexicon.load()
    return parser


def in_lexicon(word: str) -> bool:
    """Whether the tagger knows this word, in this letter case."""
    return word in _tagger().lexicon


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

    split: Callable[[str], list[list[str]]]
    tag: Tagger
    word: re.Pattern[str]
    stop_words: frozenset[str]


RECIPE = Recipe(split_sentences, tag, _WORD, ENGLISH_STOP_WORDS)


def make_analyzer(
    tagger: Tagger,
    lemmatizer: Lemmatizer,
    tags: Collection[str],
    stop_words: Collection[str],
    recipe: Recipe = RECIPE,
) -> Callable[[str], list[str]]:
    """A function from a text to its terms, in order and with repeats."""

    @lru_cache(maxsize=1 << 17)
    def term_of(token: str, part: str) -> str | None:
        word = token.lower()
        if part not in tags or word in stop_words:
            return None
        if len(word) < 2 or not recipe.word.fullmatch(word):
            return None
        lemma = lemmatizer(word, part)
        return None if lemma in stop_words else lemma

    def analyze(text: str) -> list[str]:
        sentences = map(tagger, recipe.split(text))
        return [term for tagged in sentences for pair in tagged if (term := term_of(*pair))]

    return analyze
