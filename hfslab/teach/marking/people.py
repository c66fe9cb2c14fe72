"""A student, and a sheet of students from a learning management system."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime

#: With a number, the id of someone whom Moodle's anonymous marking hides.
PARTICIPANT = "Participant "

_PLAIN = re.compile(r"\w([\w.@-]{0,78}\w)?")
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


@dataclass(frozen=True)
class Student:
    """Someone on a class list. `aliases` are their other identifiers: a login, an address."""

    id: str
    name: str = ""
    aliases: list[str] = field(default_factory=list)
    canvas_id: str = ""

    @property
    def is_anonymous(self) -> bool:
        """Whether they are known only by a number, which holds for one assignment."""
        return self.id.startswith(PARTICIPANT)

    def identifiers(self) -> set[str]:
        """The id and the aliases, in the form in which they are compared."""
        return {folded(identifier) for identifier in [self.id, *self.aliases] if identifier}


@dataclass(frozen=True)
class SheetRow:
    """One student's row of a Canvas gradebook or a Moodle worksheet."""

    student: Student
    number: str  # what the system writes in the names of this student's files
    cells: list[str]  # what must go back with a mark
    mark: str = ""  # as it stands in the system
    #: Moodle's "submitted", "draft" or "no submission"; or "unknown", as in another language.
    status: str = ""
    late: bool = False
    locked: bool = False  # Moodle takes no mark for it
    handed_in: str = ""  # when, in Moodle's words


@dataclass(frozen=True)
class Sheet:
    """What a system says of one assignment, and the form in which it takes marks back."""

    system: str  # "canvas" or "moodle"
    top: list[list[str]]  # the rows above the students'
    rows: list[SheetRow]
    mark_column: int
    out_of: float
    saved: datetime  # when it was downloaded, going by its file
    column_id: str = ""  # Canvas's number for the assignment


def folded(identifier: str) -> str:
    """An identifier without its case, and with its accents composed."""
    return unicodedata.normalize("NFKC", identifier).casefold().strip()


def letters_of(name: str) -> str:
    """A name's letters in sorted order, which every system's way of writing it keeps.

    >>> letters_of("O'Neil, Ann") == letters_of("Ann ONeil")
    True
    """
    return "".join(sorted(letter for letter in folded(name) if letter.isalnum()))


def file_name_for(text: str) -> str:
    """A name that every file system takes: the text itself if that will do.

    >>> file_name_for("ann@example.org"), file_name_for("O'Neil"), file_name_for("con")
    ('ann@example.org', 'O_Neil-a803de', 'con-1143da')
    """
    if _PLAIN.fullmatch(text) and not RESERVED_ON_WINDOWS.fullmatch(text):
        return text
    readable = re.sub(r"\W+", "_", unicodedata.normalize("NFC", text)).strip("_")[:40]
    return f"{readable or 'x'}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
