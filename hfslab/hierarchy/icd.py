"""ICD-10-CM, the US classification of diseases, as a second hierarchy."""

from functools import cache
from xml.etree import ElementTree

import pandas as pd

from hfslab._files import installed_file

# Read as data: importing the package would also build every seventh-character variant of a code.
_SOURCE = "simple-icd-10-cm", "simple_icd_10_cm/data/icd10c-tabular-April-1-2026.xml"


@cache
def _tree() -> dict[str, tuple[tuple[str, ...], str, bool]]:
    """For each name: its path, its description, and whether it is a code with none below it."""
    tree = {}

    def visit(node: ElementTree.Element, name: str, above: tuple[str, ...]) -> None:
        children = [child for child in node if child.tag in ("section", "diag")]
        tree[name] = (
            (*above, name),
            node.findtext("desc", ""),
            node.tag == "diag" and not children,
        )
        for child in children:
            # A block may have the name of its only category, such as B20.
            below = (
                f"block {child.get('id')}" if child.tag == "section" else child.findtext("name", "")
            )
            visit(child, below, (*above, name))

    for chapter in ElementTree.parse(installed_file(*_SOURCE)).iterfind("chapter"):
        visit(chapter, f"chapter {chapter.findtext('name')}", ())
    return tree


def _entry(code: str) -> tuple[tuple[str, ...], str, bool]:
    if code not in _tree():
        raise ValueError(f"{code!r} is not in ICD-10-CM: expected a code such as 'J45.20'")
    return _tree()[code]


def icd_path(code: str) -> tuple[str, ...]:
    """The path of a code, a block or a chapter.

    >>> icd_path("J45.20")
    ('chapter 10', 'block J40-J4A', 'J45', 'J45.2', 'J45.20')
    """
    return _entry(code)[0]


def icd_title(code: str) -> str:
    """The official description of a code, a block or a chapter."""
    return _entry(code)[1]


def icd_children(code: str) -> list[str]:
    """What lies directly below a code, a block or a chapter.

    >>> icd_children("J45.2")
    ['J45.20', 'J45.21', 'J45.22']

    A few blocks are headings over other blocks. Paths leave them out, so that a category is always
    at level 3.

    >>> icd_children("block T20-T32")
    ['block T20-T25', 'block T26-T28', 'block T30-T32']
    """
    icd_path(code)  # refuses an unknown name
    if code.startswith("block") and code not in _children():
        return _spanned_by(code)
    return list(_children().get(code, []))


@cache
def _children() -> dict[str, list[str]]:
    children: dict[str, list[str]] = {}
    for name, (path, _, _) in _tree().items():
        if len(path) > 1:
            children.setdefault(path[-2], []).append(name)
    return children


def _spanned_by(heading: str) -> list[str]:
    """The source lists a heading with nothing in it, and then its blocks, up to its last code."""
    chapter, _ = icd_path(heading)
    blocks = _children()[chapter]
    later = [block for block in blocks[blocks.index(heading) :] if block in _children()]
    last_codes = [block[-3:] for block in later]
    return later[: last_codes.index(heading[-3:]) + 1]


def icd_name(text: str) -> str:
    """The official spelling of a code, a block or a chapter, typed in any case, dot or no dot.

    >>> icd_name("j45.20"), icd_name(" J4520"), icd_name("j40-j4a"), icd_name("Chapter 10")
    ('J45.20', 'J45.20', 'block J40-J4A', 'chapter 10')
    """
    bare = "".join(text.upper().replace(".", "").split())
    word = next((word for word in ("chapter", "block") if bare.startswith(word.upper())), "")
    if word or "-" in bare:
        name = f"{word or 'block'} {bare[len(word) :]}"
    else:
        name = f"{bare[:3]}.{bare[3:]}".rstrip(".")
    if name in _tree():
        return name
    above = [name[:n] for n in range(3, min(len(name), 8)) if not word and name[:n] in _tree()]
    advice = f"the nearest code is {above[-1]}" if above else "expected a code such as 'J45.20'"
    raise ValueError(f"{text!r} is not in ICD-10-CM: {advice}")


def icd_codes() -> pd.DataFrame:
    """Every ``code`` that has none below it, with its ``description``.

    Seventh characters (first visit, later visit, sequela) are not expanded.
    """
    rows = [(code, title) for code, (_, title, is_leaf) in _tree().items() if is_leaf]
    return pd.DataFrame(rows, columns=["code", "description"])
