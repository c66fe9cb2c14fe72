"""The one tokeniser. Each recipe says what may stand inside a word, and this adds the scripts.

Python's ``\\w`` takes a vowel sign of Hindi for the end of a word, and a whole Chinese sentence for
one word. Here a letter keeps its combining marks. A script that is written without spaces gives
its characters and each pair of them, since most of its words are one or two characters long.
"""

import re
import unicodedata
from itertools import pairwise

import regex

ENGLISH = "en"
#: The language of what was stored before there were others: English, with no rule for scripts.
STORED_ENGLISH = "en-v1"

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_MARK = r"[\p{M}\u200c\u200d]"  # with the two joiners, which Persian and Indic words hold
_CHARACTER = regex.compile(rf"[\p{{L}}&&[{_SCRIPTS}]]{_MARK}*", regex.V1)


class Tokeniser:
    r"""Splits a text into words, which match the pattern `word`, and marks of `punctuation`.

    In that pattern, ``\w`` stands for one of the `letters`, with any combining marks.

    >>> Tokeniser(r"\w+(?:-\w+)*").split("thin-film किसान, 西红柿", "en")
    ['thin-film', 'किसान', ',', '西', '红', '柿', '西红', '红柿']
    """

    def __init__(
        self, word: str, punctuation: str = r"[^\w\s]", letters: str = r"\p{L}\p{N}_"
    ) -> None:
        def pattern(letter: str) -> str:
            return word.replace(r"\w", letter) + f"|{punctuation}"

        self._ascii = re.compile(pattern(r"\w"))  # the same, but faster
        self._stored = regex.compile(pattern(f"[{letters}]"))
        letter = f"(?:[[{letters}]--[{_SCRIPTS}]--{_MARK}]{_MARK}*)"
        self._any_script = regex.compile(f"(?:{_CHARACTER.pattern})+|{pattern(letter)}", regex.V1)

    def split(self, text: str, language: str) -> list[str]:
        """The text's tokens."""
        if text.isascii():
            return self._ascii.findall(text)
        if language == STORED_ENGLISH:
            return self._stored.findall(text)
        tokens = []
        # An é may be stored as one character or as two, and a Japanese letter in two widths. The
        # second form would also turn an English "m²" into "m2".
        text = unicodedata.normalize("NFC" if language == ENGLISH else "NFKC", text)
        for token in self._any_script.findall(text):
            if is_unspaced(token):
                characters = _CHARACTER.findall(token)
                tokens += characters
                tokens += [first + second for first, second in pairwise(characters)]
            else:
                tokens.append(token)
        return tokens


def is_unspaced(token: str) -> bool:
    """Whether a token is of a script that is written without spaces."""
    return not token.isascii() and bool(_CHARACTER.match(token))


def without_marks(token: str) -> str:
    """The token's letters alone, for tests such as `str.isalpha` that would stumble on a mark."""
    return token if token.isascii() else regex.sub(_MARK, "", token)


def is_long_enough(token: str) -> bool:
    """Whether a token can be a term. One letter cannot, but a Chinese or Korean syllable can."""
    return len(token) > 1 or is_unspaced(token) or "가" <= token <= "힣"
