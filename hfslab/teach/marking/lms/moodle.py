"""Moodle's grading worksheet, and the names in its zips.

Moodle translates its headers, so the worksheet's columns are known by their values and order.
"""

import re
import warnings

from hfslab.exports.headers import key
from hfslab.exports.table import Table
from hfslab.teach.marking.people import Sheet, SheetRow, Student
from hfslab.teach.marking.spreadsheets import number_in

HEADERS = ("Identifier", "Full name", "Status", "Grade")
_PARTICIPANT = re.compile(r"[^\W\d_][^\d@]*?(\d+)")
_DATE_OR_NONE = re.compile(r"-|.*\d[:.]\d\d.*")
_ADDRESS = re.compile(r"\S+@\S+")
_SUBMISSION = re.compile(r"(?P<name>[^_/]+)_(?P<number>\d+)_assignsubmission_[a-z]+")


def is_worksheet(table: Table) -> bool:
    """Whether each row starts with a participant's number, and has a maximum grade and a date."""
    numbered = all(map(_PARTICIPANT.fullmatch, table.column(0)))
    return bool(table.rows) and numbered and _layout(table) is not None


def read_worksheet(table: Table) -> Sheet:
    """The worksheet of one assignment. A student's id is their address, or else their name."""
    layout = _layout(table)
    if layout is None:
        raise ValueError(f"{table.source} is not a grading worksheet as Moodle writes it")
    grade, modified = layout
    status = table.first_of("Status")
    if key(table.header[0]) != "identifier":
        status = None
        warnings.warn(
            f"{table.source} is not in English, so late work and drafts cannot be told from the "
            "rest. Download it with Moodle set to English if they matter.",
            stacklevel=2,
        )
    identity = range(2, grade - 1 if status is None else status)
    addresses_first = sorted(identity, key=lambda at: not any(map(_is_address, table.column(at))))

    rows = []
    for _, cells in table.rows:
        anonymous = identity.stop < 2
        name = cells[0] if anonymous else cells[1]
        ids = [cells[at] for at in addresses_first if _tells_apart(table, at) and cells[at]]
        state = "" if status is None else cells[status].lower()
        row = SheetRow(
            Student(ids[0] if ids else name, name, ids[1:]),
            number=re.findall(r"\d+", cells[0])[0],
            # The comments stay behind, because an empty one would erase Moodle's own.
            cells=cells[: modified + 1],
            mark=cells[grade],
            late=bool(re.search(r"\blate\b", state)),
            draft=state.startswith("draft"),
        )
        rows.append(row)
    out_of = number_in(table.column(grade + 1)[0])
    return Sheet("moodle", [table.header[: modified + 1]], rows, grade, out_of)


def sender_of(path: str) -> tuple[str, str] | None:
    """The name and the participant's number in a file's path.

    >>> sender_of("Ann ONeil_8_assignsubmission_file/1_class_counts.ipynb")
    ('Ann ONeil', '8')
    """
    match = _SUBMISSION.search(path)
    return (match["name"], match["number"]) if match else None


def feedback_name(name: str, number: str) -> str:
    """The name under which Moodle gives a page to that participant."""
    plain = re.sub(r'[_/\\:*?"<>|]', " ", name).strip()
    return f"{plain}_{number}_assignsubmission_file_feedback.html"


def _layout(table: Table) -> tuple[int, int] | None:
    """The columns of the grade and of its date. The maximum, the same in all rows, lies between."""
    columns = [table.column(at) for at in range(len(table.header))]
    dates = [at for at, cells in enumerate(columns) if all(map(_DATE_OR_NONE.fullmatch, cells))]
    for at in range(3, len(columns) - 2):
        is_maximum = len(set(columns[at])) == 1 and re.fullmatch(r"\d+([.,]\d+)?", columns[at][0])
        follows_the_grade = number_in(columns[at + 1][0]) is None
        if is_maximum and follows_the_grade and dates and dates[-1] > at + 1:
            return at - 1, dates[-1]
    return None


def _is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell))


def _tells_apart(table: Table, at: int) -> bool:
    """Whether no two students share a value of the column, as they might a department."""
    filled = [cell for cell in table.column(at) if cell]
    return len(set(filled)) == len(filled)
