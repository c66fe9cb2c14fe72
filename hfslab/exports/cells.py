"""Reading one cell of an export: its text, its id or its codes."""

import html
import re
import unicodedata

from hfslab.exports.codes import EMPTY, read_column
from hfslab.exports.services import SERVICES

# Attributes must have values, so that "a<b and c>d" is not taken for a tag.
_TAG = re.compile(
    r"""<(/?)([a-z][\w:-]*)((?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*)\s*(/?)>"""
    r"|<!--[^<>]*-->",
    re.IGNORECASE,
)
_INLINE = {"a", "b", "em", "font", "i", "mark", "small", "span", "strong", "sub", "sup", "u"}
#: Tags that are markup even if nothing closes them. <P> and <Br> may be elements, as in GaN<P>.
_UNPAIRED = re.compile(r"p|br|BR|(?i:div|hr|img|li|ol|ul|span|strong|sub|sup|td|tr)")
_ENTITY = re.compile(r"&#?\w+;")
_NUMBER_THEN_ANOTHER = re.compile(r"([A-Z]{2}\w*\d\w*)[\s,]+[A-Z]{2}\w*\d{4}")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")  # what a spreadsheet leaves of a long number
_PREFIX = re.compile("|".join(rf"^(?:{s.prefix})(?: |$)" for s in SERVICES if s.prefix))

# A stand-in for a text is made of these words alone, with at least one that denies.
_DENIAL = re.compile(
    "no|not|none|without|missing|unavailable|untitled|unknown|empty|keine?|nicht|ohne|non|pas|"
    "aucun|sans|sin|暂?无(?:摘要)?|(?:要約)?なし"
)
_FILLER = re.compile(
    "abstract|title|summary|text|data|english|available|provided|found|given|published|supplied|"
    "applicable|currently|yet|is|was|has|been|there|an?|the|for|in|this|document|patent|"
    "application|publication|record|zusammenfassung|titel|verfügbar|vorhanden|abrégé|résumé|titre|"
    "disponible|de?|resumen"
)


def read_codes(cell: str) -> tuple[list[str], list[str]]:
    """A cell's symbols, canonical and each once, and the pieces that are not symbols.

    >>> read_codes("h01l027/18 (2006.01);; H01L 27/18 A61K, 14-02")
    (['H01L 27/18', 'A61K'], ['14-02'])
    """
    codes = read_column([cell])
    return codes.symbols[0], codes.unread[0]


def read_text(cell: str) -> str:
    """A cell as one line of plain text.

    >>> read_text("<p>H<sub>2</sub>O &amp; InP<Fe></p><p>if a<b and c>d</p>")
    'H2O & InP<Fe> if a<b and c>d'
    """
    text = _without_tags(cell) if "<" in cell else cell
    text = " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())
    return "" if text.casefold() in EMPTY else unicodedata.normalize("NFC", text)


def _without_tags(cell: str) -> str:
    closed = {tag[2].lower() for tag in _TAG.finditer(cell) if tag[1]}

    def replace(tag: re.Match[str]) -> str:
        _, name, attributes, slash = tag.groups("")
        opens_paragraph = name == "P" and not cell[max(tag.start() - 1, 0) : tag.start()].isalnum()
        is_markup = attributes or slash or name.lower() in closed or _UNPAIRED.fullmatch(name)
        if name and not (is_markup or opens_paragraph):
            return tag[0]
        return "" if name.lower() in _INLINE else " "

    return _TAG.sub(replace, cell)


def read_patent_text(cell: str) -> str:
    """A title or an abstract, without what a service puts before it or in its place.

    >>> read_patent_text("(EP1234567) Kite"), read_patent_text("[No abstract available]")
    ('Kite', '')
    """
    text = _PREFIX.sub("", read_text(cell))
    return "" if is_stand_in(text) else text


def is_stand_in(text: str) -> bool:
    """Whether a text only says that there is none."""
    if len(text) > 100:
        return False
    words = re.findall(r"\b[^\W\d_]+\b", text.casefold())
    telling = [word for word in words if not _FILLER.fullmatch(word)]
    return bool(telling) and all(map(_DENIAL.fullmatch, telling))


def read_id(cell: str) -> str:
    """The first publication number in a cell that may list several."""
    first = " ".join(re.split(r"[\n\r;|]", cell)[0].split())
    if first.casefold() in EMPTY or _ROUNDED.fullmatch(first):
        return ""
    return match[1] if (match := _NUMBER_THEN_ANOTHER.match(first)) else without_point(first)


def without_point(cell: str) -> str:
    """A whole number without the ".0" that it gains in a column with a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell)
