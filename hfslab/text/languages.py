"""Which language some texts are in, and the stop words and lemmas of those other than English.

The libraries are imported where they are used, so that English texts never wait for them.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import inf

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from hfslab.text.lexicon import in_lexicon
from hfslab.text.tokens import ENGLISH, STORED_ENGLISH, Tokeniser, is_unspaced, without_marks

_WORDS = Tokeniser(r"\w+")
#: So many texts, and so many characters of each, are enough to tell a language.
_SAMPLE, _START = 200, 300
#: Of the words of three letters or more, about 30% are stop words in English prose, and under 5%
#: are English stop words in another language.
_STOP_SHARE = 0.15
#: A list of English keywords has no stop words, but the dictionary knows nearly all of it.
_LEXICON_SHARE = 0.75
#: The detector must favour another language by this much, in natural logarithms. A short technical
#: phrase in English gets up to about 15 for a wrong one, and four words of German get 39.
_CLEAR_LEAD = 20
#: Languages within this of each other cannot be told apart.
_NO_LEAD = 5
#: Latin, Nigerian Pidgin and "no language", which it names for English jargon and for codes.
_TAKEN_FOR_ENGLISH = ("la", "pcm", "zxx")
#: simplemma's codes, where they are not the detector's.
_LEMMAS_AS = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
#: The lists of bm25s that hold only words such as "der" and "mit". The stop-words package covers
#: more languages, but drops "trabajo", "état" and "год" too.
_SHORT_LISTS = {
    "da": "DANISH", "de": "GERMAN", "es": "SPANISH", "fr": "FRENCH", "it": "ITALIAN",
    "nl": "DUTCH", "no": "NORWEGIAN", "pt": "PORTUGUESE", "ru": "RUSSIAN", "sv": "SWEDISH",
}  # fmt: skip


def language_of(texts: Sequence[str]) -> str:
    """The ISO 639 code of the language that most of the texts are in. In doubt it is English.

    >>> language_of(["Die Frau kauft Reis."]), language_of(["anode", "lithium separator"])
    ('de', 'en')
    """
    # The sample is the same for any order of the texts.
    starts = sorted(text[:_START] for text in texts)
    sample = "\n".join(starts[:: len(starts) // _SAMPLE + 1])
    if _is_plainly_english(sample):
        return ENGLISH
    scores = _scores(sample)
    best = max(scores, key=scores.__getitem__)
    is_clear = scores[best] - scores[ENGLISH] > _CLEAR_LEAD
    return best if is_clear and best not in _TAKEN_FOR_ENGLISH else ENGLISH


def reads_as(text: str, language: str) -> bool:
    """Whether one text is in this language, as far as can be told."""
    scores = _scores(text)
    return language in scores and max(scores.values()) - scores[language] < _NO_LEAD


def chosen_language(language: str | None, texts: Sequence[str]) -> str:
    """The language that a caller has named, or else that of the texts."""
    if language is None:
        return language_of(texts)
    if language != ENGLISH and language not in _scores(""):
        raise ValueError(f"language is {language!r}: give a code of ISO 639, such as 'de' or 'zh'")
    return language


def is_english(language: str) -> bool:
    """Whether the English stop words, tags and plural rules apply."""
    return language in (ENGLISH, STORED_ENGLISH)


@cache
def stop_words_of(language: str) -> frozenset[str]:
    """Another language's stop words. About 30 languages have any."""
    from bm25s import stopwords
    from stop_words import safe_get_stop_words

    if language in _SHORT_LISTS:
        return frozenset(getattr(stopwords, f"STOPWORDS_{_SHORT_LISTS[language]}"))
    return frozenset(word.lower() for word in safe_get_stop_words(language))


@lru_cache(maxsize=1 << 17)
def lemma_of(word: str, language: str) -> str:
    """A word's dictionary form in lower case. About 50 languages have a dictionary.

    Give the word as it was written, for in German a capital marks a noun.

    >>> lemma_of("Frauen", "de"), lemma_of("Reis", "de"), lemma_of("kauft", "de")
    ('frau', 'reis', 'kaufen')
    """
    from simplemma import lemmatize

    try:
        return lemmatize(word, _LEMMAS_AS.get(language, language)).lower()
    except ValueError:  # there is no dictionary of this language
        return word.lower()


def _is_plainly_english(text: str) -> bool:
    words = [token for token in _WORDS.split(text.lower(), ENGLISH) if _is_telling(token)]
    if sum(word in ENGLISH_STOP_WORDS for word in words) >= _STOP_SHARE * len(words):
        return True
    return sum(map(in_lexicon, words)) >= _LEXICON_SHARE * len(words)


def _scores(text: str) -> dict[str, float]:
    """The detector's log-probability of each language. Written Wu and Cantonese are Chinese."""
    import py3langid

    scores = dict(py3langid.rank(text.encode(errors="replace").decode()))
    scores["zh"] = max(scores["zh"], scores.pop("wuu", -inf), scores.pop("yue", -inf))
    return scores


def _is_telling(token: str) -> bool:
    """Words of one or two letters are shared by many languages, and numbers by all."""
    return is_unspaced(token) or (len(token) > 2 and without_marks(token).isalpha())
