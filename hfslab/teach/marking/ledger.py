"""The ledger: all that people have decided in a term, and every mark that was written for upload.

It is one SQLite table. Rows are only ever added, so a later entry outranks an earlier one and
never erases it.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, field, replace
from datetime import UTC, datetime

from hfslab.teach.marking.assignment import Assignment

# What an entry can be about, apart from a step or a question.
LATE = "late"  # the penalty, in points
TOTAL = "total"
HELD = "held"  # a doubt that a person has set aside
CONFLICT = "conflict"  # whose mark is to stand in Canvas or Moodle
UPLOAD = "upload"  # the marker's own note of a mark that it wrote

#: The version of the work of somebody who has handed nothing in.
NOTHING = "nothing"

_FORMAT = 1
_SECONDS_TO_WAIT = 60  # for another writer
_COLUMNS = "student, part, version, who, points, comment, choice, about, at"
_SCHEMA = [
    f"CREATE TABLE entries (number INTEGER PRIMARY KEY, assignment, {_COLUMNS})",
    "CREATE TRIGGER kept BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'append only'); END",
    "CREATE TRIGGER fixed BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'append only'); END",
    f"PRAGMA user_version = {_FORMAT}",
]


@dataclass(frozen=True)
class Entry:
    """One decision, on one part of one version of one student's work."""

    student: str
    part: str
    version: str
    who: str
    points: float | None = None
    comment: str = ""
    choice: str = ""  # a rubric's ticks, as in "full,half,none"; or "ours", "theirs" or "accept"
    about: str = ""  # the doubt, the conflict, the column, or the row that it was imported from
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    number: int = field(default=0, compare=False)  # its place in the ledger


class Ledger:
    """One assignment's entries. Get it from `opened`."""

    def __init__(self, connection: sqlite3.Connection, assignment: str) -> None:
        self._connection = connection
        self._assignment = assignment
        #: Each student's, oldest first.
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        query = f"SELECT {_COLUMNS}, number FROM entries WHERE assignment = ? ORDER BY number"
        for row in connection.execute(query, [assignment]):
            stored = dict(row)
            stored["at"] = datetime.fromisoformat(row["at"])
            self.entries[row["student"]].append(Entry(**stored))

    def add(self, entry: Entry) -> Entry:
        """Append an entry, and return it with its number."""
        *values, at, _ = astuple(entry)
        row = [self._assignment, *values, at.isoformat()]
        query = f"INSERT INTO entries (assignment, {_COLUMNS}) VALUES ({', '.join('?' * len(row))})"
        numbered = replace(entry, number=self._connection.execute(query, row).lastrowid or 0)
        self.entries[entry.student].append(numbered)
        return numbered


@contextmanager
def opened(assignment: Assignment) -> Iterator[Ledger]:
    """The ledger, with no other writer meanwhile. What is added is kept whole, or not at all."""
    path = assignment.course / "ledger.sqlite"
    try:
        with closing(sqlite3.connect(path, _SECONDS_TO_WAIT)) as connection, connection:
            connection.row_factory = sqlite3.Row
            connection.execute("BEGIN IMMEDIATE")
            (stored_format,) = connection.execute("PRAGMA user_version").fetchone()
            if stored_format > _FORMAT:
                raise ValueError(f"{path} is from a later hfslab: upgrade this one")
            if not stored_format:
                for statement in _SCHEMA:
                    connection.execute(statement)
            yield Ledger(connection, assignment.name)
    except sqlite3.Error as error:
        raise ValueError(f"{path} cannot be used: {error}") from error


def latest(entries: Sequence[Entry], part: str, version: str | None = None) -> Entry | None:
    """The last of a student's entries on a part, for one version of the work or for any."""
    fitting = [entry for entry in entries if entry.part == part]
    if version:
        fitting = [entry for entry in fitting if entry.version == version]
    return fitting[-1] if fitting else None
