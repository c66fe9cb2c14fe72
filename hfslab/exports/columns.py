"""Telling which column of an export holds what."""

import re
from collections.abc import Sequence

#: For each role, the headers that fill it, best first, with only their letters and digits.
_KNOWN = {
    "id": (
        "displaykey applicationid publicationnumber publicationnumbers patentid id patentnumber "
        "publicationno patentno documentid lensid applicationnumber number patent"
    ),
    "title": "title patenttitle inventiontitle titles titel titre",
    "text": "abstract patentabstract abstracts abstracttext zusammenfassung abrégé",
    "IPC": (
        "ipc ipcr ipcrclassifications ipcclassifications ipccodes ipcs classificationsipcr "
        "internationalpatentclassification cib"
    ),
    "CPC": "cpc cpcclassifications cpccodes classificationscpc cooperativepatentclassification",
    "labels": "labels label codes classifications classification",
}
#: Failing those, a header with one of these words, such as "Main IPC" or "Abstract (English)".
_WORDS = {
    "title": {"title"},
    "text": {"abstract"},
    "IPC": {"ipc", "ipcr"},
    "CPC": {"cpc"},
}
#: Failing those too, a header that might just as well stand over the user's own notes.
_LAST_RESORT = {"text": "summary text"}
_NOT_CONTENT = {"count", "version", "date", "language", "lang", "length", "sequence", "has"}
_ARGUMENTS = {"IPC": "code", "CPC": "code", "labels": "code"}


def _key(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


def _candidates(header: list[str], role: str) -> list[int]:
    found = _named(header, _KNOWN[role]) or mentioning(header, role)
    return found or _named(header, _LAST_RESORT.get(role, ""))


def _named(header: list[str], names: str) -> list[int]:
    """The columns with the first of the names that the header has."""
    keys = list(map(_key, header))
    best = next((name for name in names.split() if name in keys), None)
    return [column for column, key in enumerate(keys) if key == best]


def mentioning(header: list[str], role: str) -> list[int]:
    """The columns whose header has the role's word in it."""
    spaced = (
        re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", cell).casefold() for cell in header
    )
    words = [set(re.findall(r"[^\W_]+", cell)) for cell in spaced]
    wanted = _WORDS.get(role, set())
    return [i for i, w in enumerate(words) if w & wanted and len(w) < 5 and not w & _NOT_CONTENT]


def header_score(row: list[str], named: Sequence[str]) -> int:
    """How many of the columns that we look for a row names. The caller's own count the most."""
    row = [cell for cell in row if 0 < len(cell) < 200]
    if len(row) < 2:
        return 0
    keys = set(map(_key, row))
    found = {column for role in _KNOWN for column in _candidates(row, role)[:1]}
    return len(found) + 10 * sum(_key(name) in keys for name in named)


def find_column(header: list[str], role: str, name: str | None = None) -> int | None:
    """The column of that name, or else the one that fills the role. Ambiguity is an error."""
    if name is None:
        found = _candidates(header, role)
    else:
        found = [i for i, cell in enumerate(header) if cell == name]
        found = found or [i for i, cell in enumerate(header) if cell and _key(cell) == _key(name)]
        if not found:
            raise ValueError(f"there is no column {name!r}: {listing(header)}")
    if len(found) > 1:
        raise ValueError(
            f"the columns {[header[i] for i in found]} could each hold the {role}: rename one, or "
            f"name the {_ARGUMENTS.get(role, role)} column"
        )
    return found[0] if found else None


def listing(header: list[str]) -> str:
    """The header, for a message."""
    names = [repr(cell[:30]) for cell in header if cell]
    return "the columns are " + ", ".join(names[:15]) + " …" * (len(names) > 15)
