"""Canvas's gradebook, and the names in its zip of submissions. Both follow its source code."""

import re
from collections.abc import Collection, Sequence

from hfslab.exports.cells import without_point
from hfslab.exports.headers import key
from hfslab.exports.table import Table
from hfslab.teach.marking.people import Sheet, SheetRow, Student
from hfslab.teach.marking.spreadsheets import number_in

HEADERS = ("Student", "LastName", "ID", "SIS User ID", "SIS Login ID", "Section")
_ALIASES = ("SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
_TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")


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
        found.append((Student(without_point(cells[id_column]), name, aliases), cells))
    return found


def read_gradebook(table: Table, titles: Sequence[str], column: str = "") -> Sheet:
    """The gradebook with one assignment's column: `column`, or one that has a title of ours."""
    marks = _assignment_column(table, titles, column)
    width = _column(table, "Section") + 1
    top, out_of = [[*table.header[:width], table.header[marks]]], None
    for _, cells in table.rows:
        if not cells[_column(table, "ID")] and number_in(cells[marks]) is not None:
            out_of = number_in(cells[marks])
            top.append(["Points Possible", *[""] * (width - 1), cells[marks]])
    rows = [
        SheetRow(student, student.id, [*cells[:width], ""], mark=cells[marks])
        for student, cells in students_in(table)
    ]
    return Sheet("canvas", top, rows, mark_column=width, out_of=out_of)


def is_called(column: str, titles: Sequence[str]) -> bool:
    """Whether a column's header has one of these titles in it.

    >>> is_called("Project 1 (8)", ["project1"]), is_called("Project 10 (9)", ["project1"])
    (True, False)
    """
    name = key(column.rpartition(" (")[0])
    return any(re.search(rf"{key(title)}(?!\d)", name) for title in titles)


def sender_of(file_name: str, user_ids: Collection[str]) -> tuple[str, bool] | None:
    """The user id in a name of the form name_[LATE_]userid_fileid_original, and its lateness.

    >>> sender_of("neilann_LATE_1004_900004_1_class_counts.ipynb", {"1004"})
    ('1004', True)
    """
    parts = file_name.split("_")
    for at in range(1, len(parts) - 2):
        if parts[at] in user_ids and parts[at + 1].isdecimal():
            return parts[at], at > 1 and parts[at - 1].lower() == "late"
    return None


def _assignment_column(table: Table, titles: Sequence[str], column: str) -> int:
    columns = {at: m for at, cell in enumerate(table.header) if (m := _ASSIGNMENT.fullmatch(cell))}
    if column:
        fitting = [at for at, m in columns.items() if key(column) in map(key, (m[0], m[1], m[2]))]
    elif len(columns) == 1:
        fitting = list(columns)
    else:
        fitting = [at for at, match in columns.items() if is_called(match[0], titles)]
    if len(fitting) == 1:
        return fitting[0]
    if not columns:
        raise ValueError(
            f"{table.source} has no assignment: publish it in Canvas, and export again"
        )
    choices = ", ".join(repr(match[0]) for match in columns.values())
    raise ValueError(f"say with --column which assignment of {table.source} this is: {choices}")


def _column(table: Table, name: str) -> int:
    return [key(cell) for cell in table.header].index(key(name))
