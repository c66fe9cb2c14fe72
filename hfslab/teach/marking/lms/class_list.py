"""The instructor's list of students: Canvas's, Moodle's, or a plain table."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from hfslab.exports.cells import without_point
from hfslab.exports.table import Table
from hfslab.teach.marking.lms import canvas, moodle
from hfslab.teach.marking.people import Sheet, Student, folded
from hfslab.teach.marking.spreadsheets import read_spreadsheet

#: The headers over an identifier in a plain table. The first that is filled in gives the id.
_IDS = ("id", "student id", "student number", "username", "login", "email", "email address")
_MORE_IDS = ("id number",)
_FIRST_NAMES = ("first name", "given name", "forename")
_LAST_NAMES = ("last name", "family name", "surname")
_FULL_NAMES = ("name", "full name", "student", "student name")
_HEADERS = (*_IDS, *_FIRST_NAMES, *_LAST_NAMES, *_FULL_NAMES, *canvas.HEADERS, *moodle.HEADERS)


def read_students(path: Path) -> list[Student]:
    """The students on a list of any of the three kinds."""
    table = read_spreadsheet(path, _HEADERS)
    if canvas.is_gradebook(table):
        students = [student for student, _ in canvas.students_in(table)]
    elif moodle.is_worksheet(table):
        students = moodle.students_in(table)
    else:
        students = _plain_list(table)
    _check(students, path)
    return students


def read_sheet(path: Path, titles: Sequence[str], column: str = "") -> Sheet:
    """The file in which Canvas or Moodle takes an assignment's marks back."""
    table = read_spreadsheet(path, _HEADERS)
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    if canvas.is_gradebook(table):
        sheet = canvas.read_gradebook(table, saved, titles, column)
    elif moodle.is_worksheet(table):
        sheet = moodle.read_worksheet(table, saved)
    else:
        raise ValueError(
            f"{path} is neither a Canvas gradebook nor a Moodle grading worksheet, so it cannot "
            "take marks back. Leave --sheet out to get just marks.csv"
        )
    _check([row.student for row in sheet.rows], path)
    return sheet


def _plain_list(table: Table) -> list[Student]:
    """A table with an id or an address for each student, as Moodle's participants list is too."""
    found = [table.first_of(name) for name in (*_IDS, *_MORE_IDS)]
    id_columns = [at for at in found if at is not None and any(table.column(at))]
    name_columns = [
        at for at in (table.first_of(*_FIRST_NAMES), table.first_of(*_LAST_NAMES)) if at is not None
    ]
    if (full_name := table.first_of(*_FULL_NAMES)) is not None and len(name_columns) < 2:
        name_columns = [full_name]
    if not id_columns:  # in another language, only the addresses can be recognised
        columns = range(len(table.header))
        id_columns = [at for at in columns if all("@" in cell for cell in table.column(at))][:1]
        if "@" in "".join(table.header):
            id_columns = []
    if table.rows and not id_columns:
        raise ValueError(
            f"{table.source} needs a header with a column called id or email. "
            f"Its first row is {', '.join(table.header)[:200]}"
        )

    students = []
    for line, cells in table.rows:
        student_id, *aliases = (without_point(cells[at]) for at in id_columns)
        if not student_id:
            raise ValueError(f"line {line} of {table.source} has no {table.header[id_columns[0]]}")
        name = " ".join(cells[at] for at in name_columns).strip()
        students.append(Student(student_id, name, [alias for alias in aliases if alias]))
    return students


def _check(students: Sequence[Student], path: Path) -> None:
    if not students:
        raise ValueError(f"{path} has a header but no students")
    times = Counter(folded(student.id) for student in students)
    for student in students:
        if times[folded(student.id)] > 1:
            advice = ": export it with e-mail addresses" if student.id == student.name else ""
            raise ValueError(f"{path} lists {student.id} twice{advice}")
