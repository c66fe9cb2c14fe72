"""`written.csv`: the points and comments that a person gives. Nothing here ever changes one.

The marker adds a row for each answer that waits to be read. A person may add rows too: for a step,
to overrule the marker; for ``late``, to set the penalty; or for ``total``.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.notebooks import Cell
from hfslab.teach.marking.people import folded, letters_of
from hfslab.teach.marking.spreadsheets import number_in, read_spreadsheet, write_spreadsheet

LATE, TOTAL = "late", "total"
COLUMNS = ("question", "id", "name", "points", "comment", "out_of", "read_again", "version")
_NEEDED = ("question", "id", "points", "comment")
_READ_AGAIN = "changed since you marked it: read it, then clear this cell"

#: A student's id, and the name of a question or a step.
Key = tuple[str, str]


@dataclass(frozen=True)
class Given:
    """What a person entered for one student and one question."""

    points: float | None = None
    comment: str = ""
    read_again: bool = False  # the answer has changed since


def version_of(cells: Iterable[Cell]) -> str:
    """A short digest of an answer. Its letter keeps a spreadsheet from reading it as a number."""
    text = "\0".join(sorted(cell.text for cell in cells))
    return f"v{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def _saved(path: Path) -> float:
    return path.stat().st_mtime


class Written:
    """The file's rows. Creating one reads the file, and refuses a slip in it."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path = path
        self.assignment = assignment
        self.out_of = {part.name: part.points for part in assignment.parts}
        self.out_of |= {LATE: assignment.points, TOTAL: assignment.points}
        self.owners = assignment.register.owners()
        self.namesakes = assignment.register.namesakes(assignment.register.students)
        self.header = list(COLUMNS)
        self.rows: dict[Key, list[str]] = {}
        self.at = {name: place for place, name in enumerate(COLUMNS)}
        if path.exists():
            self._read()
        for workbook in map(path.with_suffix, (".xlsx", ".ods", ".numbers")):
            if workbook.exists() and path.exists() and _saved(workbook) > _saved(path):
                raise ValueError(f"{workbook} is newer than {path.name}: save it as that CSV file")

    def given(self) -> dict[Key, Given]:
        """What has been entered."""
        found = {}
        for key, cells in self.rows.items():
            points, comment, again = (
                cells[self.at[c]] for c in ("points", "comment", "read_again")
            )
            if points or comment:
                found[key] = Given(number_in(points), comment, bool(again))
        return found

    def update(self, waiting: Iterable[Key], versions: Mapping[Key, str]) -> None:
        """Add a row for each waiting answer, and flag the rows whose answer is another one now."""
        before = [list(cells) for cells in self.rows.values()]
        for key in waiting:
            self.rows.setdefault(key, [""] * len(self.header))
        for (student_id, question), cells in self.rows.items():
            then = cells[self.at["version"]]
            now = versions.get((student_id, question), then)
            if then and then != now and cells[self.at["points"]]:
                cells[self.at["read_again"]] = _READ_AGAIN
            ours = {"question": question, "id": student_id, "version": now}
            ours["name"] = self.assignment.register.student(student_id).name
            ours["out_of"] = f"{self.out_of[question]:g}"
            for column, value in ours.items():
                cells[self.at[column]] = value
        if list(self.rows.values()) != before or not self.path.exists():
            write_spreadsheet(self.path, [self.header, *self.rows.values()])

    def _read(self) -> None:
        table = read_spreadsheet(self.path, COLUMNS, data=self.out_of)
        if doubts := [note for note in table.notes if "may hide a row" in note]:
            raise ValueError(f"{self.path} has {doubts[0]} Mend its quotation marks")
        self.header = list(table.header)
        for name in COLUMNS:
            place = table.first_of(name)
            if place is None and name in _NEEDED:
                raise ValueError(f"{self.path} has lost its column {name!r}: put the header back")
            if place is None:
                place = len(self.header)
                self.header.append(name)
            self.at[name] = place
        for line, cells in table.rows:
            cells = cells + [""] * (len(self.header) - len(cells))
            where = f"line {line} of {self.path}"
            question = self._question(cells[self.at["question"]], where)
            student_id = self._student(cells[self.at["id"]], cells[self.at["name"]], where)
            self._check_points(cells[self.at["points"]], self.out_of[question], where)
            if (student_id, question) in self.rows:
                raise ValueError(f"{where} is a second row for {question} of {student_id}")
            self.rows[student_id, question] = cells

    def _question(self, cell: str, where: str) -> str:
        for name in self.out_of:
            if folded(name) == folded(cell):
                return name
        raise ValueError(f"{where} has the question {cell!r}: use one of {', '.join(self.out_of)}")

    def _student(self, cell: str, name: str, where: str) -> str:
        """A spreadsheet drops an id's leading zeros, and makes 1.2E+11 of a long one."""
        exact = self.owners[folded(cell)]
        with_zeros = [owner for n in range(1, 20) for owner in self.owners["0" * n + cell] if cell]
        namesakes = self.namesakes[letters_of(name)] if name else []
        # With both 7 and 007 in the class, only the name tells which one 7 was.
        by_both = [student_id for student_id in exact + with_zeros if student_id in namesakes]
        for fitting in (by_both, exact, with_zeros, namesakes):
            if len(set(fitting)) == 1:
                return fitting[0]
        raise ValueError(f"{where} has the id {cell!r}, which is nobody's: copy it from marks.csv")

    def _check_points(self, cell: str, out_of: float, where: str) -> None:
        points = number_in(cell)
        if cell and (points is None or not 0 <= points <= out_of):
            raise ValueError(f"{where} has the points {cell!r}: give a number from 0 to {out_of:g}")
