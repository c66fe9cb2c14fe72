"""The instructor's list of students."""

import re
import warnings
from pathlib import Path

import pandas as pd

from hfslab.exports.cells import without_point
from hfslab.exports.columns import choose
from hfslab.exports.headers import Role, Wanted
from hfslab.exports.notes import DAMAGED
from hfslab.exports.table import read_table

#: nbgrader's columns, and the headers that may stand over each.
_COLUMNS = {
    "id": Role("id", ("id", "student id", "username")),
    "first_name": Role("first_name", ("first name", "given name", "forename")),
    "last_name": Role("last_name", ("last name", "family name", "surname")),
    "email": Role("email", ("email", "email address")),
}
_ID = re.compile(r"\w([\w.@-]*\w)?")


def read_students(path: Path) -> pd.DataFrame:
    """A class list in nbgrader's form, from a table with a column `id`, and perhaps names."""
    wanted = Wanted("student", list(_COLUMNS.values()), ["id"], is_data=lambda cell: False)
    table = read_table(path, wanted, "utf-8", None)
    found = {name: at for name, role in _COLUMNS.items() if (at := choose(table, role)) is not None}
    if "id" not in found:
        raise table.refusal(f"{path} needs a column called id, filled in for every student")
    students = pd.DataFrame({name: table.column(at) for name, at in found.items()})
    if any(DAMAGED in cell for cell in students.to_numpy().flat):
        raise ValueError(f"{path} is not UTF-8: save it as CSV UTF-8, or as a workbook")
    students["id"] = ids = students.id.map(without_point)
    for (line, _), student, repeated in zip(
        table.rows, ids, ids.str.lower().duplicated(), strict=True
    ):
        if not _ID.fullmatch(student):
            raise ValueError(
                f"the id {student!r} in line {line} cannot name a folder: use letters, digits "
                "and . _ @ -"
            )
        if repeated:
            raise ValueError(f"{path} lists {student} twice")
    for note in table.notes + table.outside:
        warnings.warn(note, stacklevel=2)
    return students
