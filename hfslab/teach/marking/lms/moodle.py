"""Moodle's grading worksheet, and the names in its zips.

Moodle translates its headers, so the worksheet's columns are known by their values and order.
"""

import re
from datetime import datetime
from typing import NamedTuple

from hfslab.exports.table import Table
from hfslab.teach.marking.people import PARTICIPANT, Sheet, SheetRow, Student
from hfslab.teach.marking.spreadsheets import number_in

HEADERS = ("Identifier", "Full name", "Status", "Grade")
_PARTICIPANT = re.compile(r"[^\W\d_][^\d@]*?(\d+)")
_DATE_OR_NONE = re.compile(r"-|.*\d[:.]\d\d.*")
_ADDRESS = re.compile(r"\S+@\S+")
_SUBMISSION = re.compile(r"(?P<name>[^_/]+)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?")
_STATUSES = ("submitted", "draft", "no submission", "reopened")


class SentFile(NamedTuple):
    """What Moodle writes in the path of a submitted file."""

    sender: str  # their name
    number: str
    name: str  # the student's own for the file


def is_worksheet(table: Table) -> bool:
    """Whether each row starts with a participant's number, and has a date."""
    numbered = all(map(_PARTICIPANT.fullmatch, table.column(0)))
    return bool(table.rows) and numbered and bool(_date_columns(table))


def students_in(table: Table) -> list[Student]:
    """A student's id is their address, or else their name, or else their number."""
    grade = _grade_column(table)
    status = table.first_of("Status") or (grade or 3) - 1
    columns = [at for at in range(2, status) if _tells_apart(table, at)]
    columns.sort(key=lambda at: not any(map(_ADDRESS.fullmatch, table.column(at))))
    students = []
    for _, cells in table.rows:
        is_anonymous = status < 2
        name = PARTICIPANT + _number(cells) if is_anonymous else cells[1]
        student_id, *aliases = [cells[at] for at in columns if cells[at]] or [name]
        students.append(Student(student_id, name, aliases))
    return students


def read_worksheet(table: Table, saved: datetime) -> Sheet:
    """The worksheet of one assignment."""
    grade = _grade_column(table)
    if grade is None:
        raise ValueError(
            f"{table.source} has no maximum grade, as when an assignment has a scale. In its "
            "settings, set the Grade's type to Point, and download the worksheet again"
        )
    graded = table.first_of("Last modified (grade)") or _date_columns(table)[-1]
    handed_in = table.first_of("Last modified (submission)")
    status, changeable = table.first_of("Status"), table.first_of("Grade can be changed")
    rows = []
    for student, (_, cells) in zip(students_in(table), table.rows, strict=True):
        said = cells[status].lower() if status else ""
        known = next((word for word in _STATUSES if said.startswith(word)), "")
        row = SheetRow(
            student,
            _number(cells),
            # The comments stay behind, because an empty one would erase Moodle's own.
            cells=cells[: graded + 1],
            mark=cells[grade],
            status=known or "unknown",
            late=bool(re.search(r"\blate\b", said)),
            locked=bool(changeable and cells[changeable].lower() == "no"),
            handed_in=cells[handed_in] if handed_in else "",
        )
        rows.append(row)
    out_of = number_in(table.column(grade + 1)[0]) or 0
    return Sheet("moodle", [table.header[: graded + 1]], rows, grade, out_of, saved)


def sender_of(path: str) -> SentFile | None:
    """The parts of a file's path, in a zip with folders or in a flat one.

    >>> sender_of("Ann ONeil_8_assignsubmission_file/1_class_counts.ipynb")
    SentFile(sender='Ann ONeil', number='8', name='1_class_counts.ipynb')
    """
    match = _SUBMISSION.search(path)
    return SentFile(match["name"], match["number"], path[match.end() :]) if match else None


def feedback_name(name: str, number: str) -> str:
    """The name under which Moodle gives a page to that participant."""
    plain = re.sub(r'[_/\\:*?"<>|]', " ", name).strip()
    return f"{plain}_{number}_assignsubmission_file_feedback.html"


def _number(cells: list[str]) -> str:
    return re.findall(r"\d+", cells[0])[0]


def _date_columns(table: Table) -> list[int]:
    places = range(len(table.header))
    return [at for at in places if all(map(_DATE_OR_NONE.fullmatch, table.column(at)))]


def _grade_column(table: Table) -> int | None:
    """It is the one before the maximum, which is the same in all rows."""
    start = table.first_of("Grade") or 2
    for at in range(start + 1, _date_columns(table)[-1] - 1):
        first, *others = table.column(at)
        is_maximum = number_in(first) is not None and set(others) <= {first}
        if is_maximum and number_in(table.column(at + 1)[0]) is None:
            return at - 1
    return None


def _tells_apart(table: Table, at: int) -> bool:
    """Whether no two students share a value of the column, as they might a department."""
    filled = [cell for cell in table.column(at) if cell]
    return len(set(filled)) == len(filled)
