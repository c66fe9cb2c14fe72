"""Canvas's gradebook, and the names in its zip of submissions. Both follow its source code."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from hfslab.exports.cells import without_point
from hfslab.exports.headers import key
from hfslab.exports.table import Table
from hfslab.teach.marking.people import Sheet, SheetRow, Student
from hfslab.teach.marking.spreadsheets import number_in

HEADERS = ("Student", "LastName", "ID", "SIS User ID", "SIS Login ID", "Section")
_ALIASES = ("SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
_TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")


class SentFile(NamedTuple):
    """What Canvas writes in the name of a submitted file."""

    user_id: str
    late: bool
    name: str  # the student's own


def is_gradebook(table: Table) -> bool:
    """Whether the table starts as Canvas's does."""
    starts = [key(cell) for cell in table.header[:3]]
    has_its_columns = starts[:2] == ["student", "id"] or starts == ["lastname", "firstname", "id"]
    return has_its_columns and table.first_of("Section") is not None


def students_in(table: Table) -> list[tuple[Student, list[str]]]:
    """Each student with their row. Canvas's other rows and its test student are left out."""
    id_column = _column(table, "ID")
    alias_columns = [at for name in _ALIASES if (at := table.first_of(name)) is not None]
    found = []
    for _, cells in table.rows:
        aliases = [without_point(cells[at]) for at in alias_columns if cells[at]]
        if not cells[id_column] or any(map(_TEST_STUDENTS_LOGIN.fullmatch, aliases)):
            continue
        name = ", ".join(filter(None, cells[:id_column]))
        canvas_id = without_point(cells[id_column])
        found.append((Student(canvas_id, name, aliases, canvas_id), cells))
    return found


def read_gradebook(table: Table, saved: datetime, titles: Sequence[str], column: str) -> Sheet:
    """The gradebook with one assignment's column: `column`, or one that has a title of ours."""
    marks = _assignment_column(table, titles, column)
    width = _column(table, "Section") + 1
    out_of = _points_possible(table, marks)
    top = [
        [*table.header[:width], table.header[marks]],
        ["Points Possible", *[""] * (width - 1), out_of],
    ]
    rows = [
        SheetRow(student, student.id, [*cells[:width], ""], mark=cells[marks])
        for student, cells in students_in(table)
    ]
    column_id = re.findall(r"\d+", table.header[marks])[-1]
    return Sheet("canvas", top, rows, width, number_in(out_of) or 0, saved, column_id)


def is_called(column: str, titles: Sequence[str]) -> bool:
    """Whether a column's header has one of these titles in it.

    >>> is_called("Project 1 (8)", ["project1"]), is_called("Project 10 (9)", ["project1"])
    (True, False)
    """
    name = key(column.rpartition(" (")[0])
    return any(re.search(rf"{key(title)}(?!\d)", name) for title in titles)


def sender_of(file_name: str, user_ids: Collection[str]) -> SentFile | None:
    """The parts of a name of the form name_[LATE_]userid_fileid_original.

    >>> sender_of("neilann_LATE_1004_900004_1_class_counts.ipynb", {"1004"})
    SentFile(user_id='1004', late=True, name='1_class_counts.ipynb')
    """
    parts = file_name.split("_")
    for at in range(1, len(parts) - 2):
        if parts[at].isdecimal() and parts[at + 1].isdecimal() and parts[at] in user_ids:
            late = at > 1 and parts[at - 1].lower() == "late"
            return SentFile(parts[at], late, "_".join(parts[at + 2 :]))
    return None


def file_id_of(file_name: str) -> int:
    """Canvas's number for a submitted file, which grows with each. It is 0 for another name.

    >>> file_id_of("neilann_LATE_1004_900004_1_class_counts.ipynb")
    900004
    """
    match = re.match(r"[^.]*?[^\d_]_\d+_(\d+)_", file_name)
    return int(match[1]) if match else 0


def _assignment_column(table: Table, titles: Sequence[str], column: str) -> int:
    columns = {at: m for at, cell in enumerate(table.header) if (m := _ASSIGNMENT.fullmatch(cell))}
    if column:
        fitting = [at for at, m in columns.items() if key(column) in map(key, (m[0], m[1], m[2]))]
    else:
        fitting = [at for at, match in columns.items() if is_called(match[0], titles)]
    if len(fitting) == 1:
        return fitting[0]
    if not columns:
        raise ValueError(
            f"{table.source} has no assignment: publish it in Canvas, and export again"
        )
    choices = ", ".join(repr(match[0]) for match in columns.values())
    raise ValueError(
        f"say with --column which assignment of {table.source} is {titles[0]}: {choices}. "
        "If none is, publish it in Canvas, and export the gradebook again"
    )


def _points_possible(table: Table, marks: int) -> str:
    """Canvas puts it above the students, in the user's language. A person may add rows below."""
    id_column = _column(table, "ID")
    rows = [cells for _, cells in table.rows]
    named = [cells for cells in rows if key(cells[0]) == key("Points Possible")]
    above = takewhile(lambda cells: not cells[id_column], rows)
    found = [cells[marks] for cells in named or above if number_in(cells[marks])]
    if len(found) != 1:
        raise ValueError(
            f"{table.source} does not say how many points {table.header[marks]!r} is out of: "
            "give it points in Canvas, and export the gradebook again"
        )
    return found[0]


def _column(table: Table, name: str) -> int:
    return [key(cell) for cell in table.header].index(key(name))
