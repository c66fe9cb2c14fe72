"""Reading one cell of an export: its codes, its text or its id."""

import html
import re
import unicodedata
from functools import lru_cache

from hfslab.hierarchy import IPC

_EMPTY = {"", "-", "n/a", "na", "nan", "none", "null", "<na>", "#n/a"}

# After a code: "(2006.01)" or "(EP,US)" with any flags that trail it, flags such as "(F, I)", or
# the date and flags of WIPO's long form. A flag must not pass for a section.
_ANNOTATION = re.compile(
    r"[(\[]\s*(?:\d{4}\.?\d\d(?:\.?\d\d)?|[A-Z]{2}(?:\s*,\s*[A-Z]{2})*)\s*[)\]]"
    r"(?:[ ]+[A-Z]\b(?![ ]?\d))*"
    r"|(?<=[\d)])[ ]*\([A-Z](?:,[ ]?[A-Z])*\)"
    r"|(?<=\d)[ ]+(?:19|20)\d{6}(?:[A-Z][A-Z\d]*)?\b",
    re.IGNORECASE,
)
_BETWEEN_CODES = re.compile(
    r"""[;,|\n\r\[\]{}()'"]|(?<=[\s/])(?=[A-HY]\d\d ?[A-Z])""", re.IGNORECASE
)

# Attributes must have values, so that "a<b and c>d" is not taken for a tag.
_TAG = re.compile(
    r"""</?([a-z][\w:-]*)(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>|<!--[^<>]*-->""",
    re.IGNORECASE,
)
_INLINE = {"a", "b", "em", "font", "i", "mark", "small", "span", "strong", "sub", "sup", "u"}
_ENTITY = re.compile(r"&#?\w+;")
_NUMBER_THEN_ANOTHER = re.compile(r"([A-Z]{2}\w*\d\w*)[\s,]+[A-Z]{2}\w*\d{4}")


def read_codes(cell: str) -> tuple[list[str], list[str]]:
    """A cell's symbols, canonical and each once, and the pieces that are not symbols.

    >>> read_codes("h01l027/18 (2006.01);; H01L 27/18 A61K, 14-02")
    (['H01L 27/18', 'A61K'], ['14-02'])
    """
    cell = _ANNOTATION.sub(";", unicodedata.normalize("NFKC", cell))
    pieces = [piece.strip(" \t/") for piece in _BETWEEN_CODES.split(cell)]
    symbols = {piece: _symbol(piece) for piece in pieces if piece.casefold() not in _EMPTY}
    unread = [piece for piece, symbol in symbols.items() if symbol is None]
    return list(dict.fromkeys(filter(None, symbols.values()))), unread


@lru_cache(maxsize=1 << 14)
def _symbol(piece: str) -> str | None:
    try:
        return str(IPC.parse(piece, cpc=True))
    except ValueError:
        return None


def read_text(cell: str) -> str:
    """A cell as one line of plain text.

    >>> read_text("<p>H<sub>2</sub>O &amp; oil</p><p>if a<b and c>d</p>")
    'H2O & oil if a<b and c>d'
    """
    text = _TAG.sub(lambda tag: "" if (tag[1] or "").lower() in _INLINE else " ", cell)
    text = " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())
    return "" if text.casefold() in _EMPTY else unicodedata.normalize("NFC", text)


def read_id(cell: str) -> str:
    """The first publication number in a cell that may list several."""
    first = " ".join(re.split(r"[\n\r;]", cell)[0].split())
    return match[1] if (match := _NUMBER_THEN_ANOTHER.match(first)) else first
