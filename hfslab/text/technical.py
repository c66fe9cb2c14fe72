"""The parts of the "technical" recipe, which keeps the words that engineers search for."""

import re
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from hfslab.text import terms
from hfslab.text.lexicon import in_lexicon
from hfslab.text.tokens import ENGLISH, Tokeniser

#: On scikit-learn's stop list, but the name of a thing, or of a property, in technical writing.
_MEANINGFUL = (
    "amount back bill bottom call detail empty fill fire front full interest mill mine move name "
    "part side system thick thin top well"
)

# The US patent office writes &thgr; for a letter, ##STR2## for a drawing and .sub. for a subscript.
_CODE = re.compile(r"&#?\w+;|##\w+##|\b(?:STR|EQU|SPC|TBL)\d+\b|\.degree\.", re.IGNORECASE)
_SCRIPT = re.compile(r"\.su[bp]\.")
_TOKENISER = Tokeniser(r"\w+(?:-\w+|\.\d\w*)*")
# Anything with a letter in it, but for "2nd".
_WORD = re.compile(r"(?!\d+(?:st|nd|rd|th)$)(?=.*[^\W\d_])[^\W_]+(?:[-.][^\W_]+)*")
_ACRONYMS = re.compile(r"[A-Z\d]{2,}s")


def split_sentences(text: str, language: str = ENGLISH) -> list[list[str]]:
    """As `terms.split_sentences`, with H.264 whole, and without the patent office's codes.

    >>> split_sentences("H.264 at angle &thgr; in SiO.sub.2")
    [['H.264', 'at', 'angle', 'in', 'SiO2']]
    """
    return terms.split_sentences(_SCRIPT.sub("", _CODE.sub(" ", text)), language, _TOKENISER)


def tag(tokens: list[str]) -> list[tuple[str, str]]:
    """As `terms.tag`, but 5G is a noun, and a capital does not hide a plural.

    >>> tag(["5G", "Antennas", "LEDs"])
    [('5G', 'NN'), ('antennas', 'NNS'), ('LED', 'NN')]
    """
    return list(map(_tag_word, tokens))


@lru_cache(maxsize=1 << 17)
def _tag_word(token: str) -> tuple[str, str]:
    if _ACRONYMS.fullmatch(token):
        return token[:-1], "NN"
    if any(map(str.isdigit, token)) or (token.isupper() and len(token) <= 4):
        return token, "NN"
    is_name = in_lexicon(token) and not in_lexicon(token.lower())
    return terms.tag([token if is_name else token.lower()])[0]


RECIPE = terms.Recipe(split_sentences, tag, _WORD, ENGLISH_STOP_WORDS - set(_MEANINGFUL.split()))
