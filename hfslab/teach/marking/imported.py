"""Bringing into the ledger what people entered elsewhere: in Formgrader, or in a `written.csv`.

Both are left as they are. A mark is entered once, and again only if a person changes it there.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from hfslab.teach.marking import decisions, gradebook, ledger, submissions
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.gradebook import Given, Key
from hfslab.teach.marking.ledger import NOTHING, TOTAL, UPLOAD, Entry, Ledger, latest
from hfslab.teach.marking.lms.downloads import files_in
from hfslab.teach.marking.notebooks import (
    Unreadable,
    cells_of,
    choose,
    own_cells,
    places_of_answer,
    read_cells,
)
from hfslab.teach.marking.people import folded
from hfslab.teach.marking.register import Register
from hfslab.teach.marking.spreadsheets import number_in, read_spreadsheet

_WRITTEN, _FORMGRADER = "written.csv", "Formgrader"
_COLUMNS = ("question", "id", "points", "comment", "name", "out_of", "read_again", "version")
_NEEDED = _COLUMNS[:4]
#: The version of work that has since been replaced.
_EARLIER = "earlier"


def bring_in(assignment: Assignment) -> None:
    """Enter whatever is new. If written.csv cannot be read whole, nothing is entered."""
    path = assignment.course / "returns" / assignment.name / _WRITTEN
    sources = {_FORMGRADER: gradebook.given_in_formgrader(assignment)}
    if path.exists():
        sources[_WRITTEN] = _read_written(path, assignment)
    with ledger.opened(assignment) as book:
        for source, found in sources.items():
            _enter(assignment, book, source, found)
        _enter_uploads(assignment, book)


def _enter(assignment: Assignment, book: Ledger, source: str, found: Mapping[Key, Given]) -> None:
    entered = {
        (entry.student, entry.part): entry
        for entries in book.entries.values()
        for entry in entries
        if entry.who == source
    }
    for (student, part), given in found.items():
        before = entered.get((student, part))
        about = json.dumps([given.points, given.comment, given.read_again])
        if before and before.about == about:
            continue
        version = _version(assignment, source, student, part, given)
        entry = Entry(student, part, version, source, given.points, given.comment, about=about)
        standing = latest(book.entries[student], part, version)
        if standing and standing.who != source:  # what this source is silent on stays
            entry = replace(entry, comment=entry.comment or standing.comment)
            # Nor does a changed comment bring back the points that were overruled since.
            if given.points is None or (before and json.loads(before.about)[0] == given.points):
                entry = replace(entry, points=standing.points, choice=standing.choice)
        book.add(entry)
    for (student, part), before in entered.items():
        is_withdrawn = (student, part) not in found and before.about
        if is_withdrawn and latest(book.entries[student], part) is before:
            book.add(Entry(student, part, before.version, source))


def _version(assignment: Assignment, source: str, student: str, part: str, given: Given) -> str:
    """The version that is here now, unless the mark seems to have been given to another."""
    folder = submissions.folder_of(assignment, student)
    if given.read_again:
        return _EARLIER
    if (part, given.points) == (TOTAL, 0):  # written.csv did not record that work was missing
        return _EARLIER if folder.is_dir() else NOTHING
    with suppress(Unreadable):
        handout = cells_of(assignment.handout_of(student))
        _, cells = choose(files_in(folder), assignment, handout)
        answer = own_cells(cells, handout)
        read = assignment.course / "autograded" / folder.parent.name / assignment.name
        if source == _FORMGRADER and (shown := read_cells(read / assignment.file_name)):
            return _EARLIER if own_cells(answer, shown) else submissions.version_of(folder)
        for question in assignment.questions:
            if question.name == part:
                answer = [
                    cells[at] for at in places_of_answer(assignment, question, cells, handout)
                ]
        text = "\0".join(sorted(cell.text for cell in answer))
        if given.version not in ("", f"v{hashlib.sha256(text.encode()).hexdigest()[:8]}"):
            return _EARLIER
    return submissions.version_of(folder)


def _enter_uploads(assignment: Assignment, book: Ledger) -> None:
    """A term without a ledger listed the marks that it had written for each student."""
    path = assignment.work_folder / "(uploaded).json"
    if path.exists():
        at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        for student, marks in json.loads(path.read_bytes()).items():
            if marks and not latest(book.entries[student], UPLOAD):
                book.add(Entry(student, UPLOAD, _EARLIER, "hfslab", marks[-1], at=at))


def _read_written(path: Path, assignment: Assignment) -> dict[Key, Given]:
    for workbook in map(path.with_suffix, (".xlsx", ".ods", ".numbers")):
        if workbook.exists() and workbook.stat().st_mtime > path.stat().st_mtime:
            raise ValueError(f"{workbook} is newer than {path.name}: save it as that CSV file")
    most = decisions.most_points(assignment)
    table = read_spreadsheet(path, _COLUMNS, data=most)
    if doubts := [note for note in table.notes if "may hide a row" in note]:
        raise ValueError(f"{path} has {doubts[0]} Mend its quotation marks")
    places = {name: table.first_of(name) for name in _COLUMNS}
    if lost := [name for name in _NEEDED if places[name] is None]:
        raise ValueError(f"{path} has lost its column {lost[0]!r}: put the header back")

    found = {}
    for line, cells in table.rows:
        row = {name: "" if at is None else cells[at] for name, at in places.items()}
        try:
            part = decisions.part_called(assignment, row["question"])
            key = _student(assignment.register, row["id"], row["name"]), part
            _check_row(row, most[part])
            if key in found:
                raise ValueError(f"it is a second row for {part} of {key[0]}")
        except ValueError as error:
            raise ValueError(f"line {line} of {path}: {error}") from None
        points, read_again = number_in(row["points"]), bool(row["read_again"])
        found[key] = Given(points, row["comment"], row["version"], read_again)
    return {key: given for key, given in found.items() if given.points is not None or given.comment}


def _check_row(row: Mapping[str, str], most: float) -> None:
    points = number_in(row["points"])
    if row["points"] and (points is None or not 0 <= points <= most):
        raise ValueError(f"it has the points {row['points']!r}: give a number from 0 to {most:g}")
    is_shifted = row["out_of"] and number_in(row["out_of"]) != most
    is_shifted = is_shifted or not re.fullmatch(r"(v[0-9a-f]{8})?", row["version"])
    if is_shifted or row["comment"].isdecimal():
        raise ValueError("a comma seems to have split a cell: put that cell in quotation marks")


def _student(register: Register, cell: str, name: str) -> str:
    """A spreadsheet drops an id's leading zeros. With both 7 and 007, the name tells which."""
    fitting = [one for one in register.students if folded(one).lstrip("0") == cell.lstrip("0")]
    if len(fitting) > 1:
        fitting = [one for one in fitting if register.student(one).name == name]
    return fitting[0] if len(fitting) == 1 else register.find(cell)
