"""Who is in the class for one assignment, by its sheet. A copy of the newest sheet is kept."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from hfslab._writing import whole_file
from hfslab.teach.marking import ledger, submissions
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.lms.class_list import read_sheet
from hfslab.teach.marking.people import PARTICIPANT, Sheet, SheetRow, Student, folded

_FILE = "(sheet)"


@dataclass(frozen=True)
class Roster:
    """A sheet, and its rows by the id on the register. An assignment need not have one."""

    sheet: Sheet | None = None
    rows: Mapping[str, SheetRow] = field(default_factory=dict)
    path: Path | None = None


def roster_of(assignment: Assignment, column: str, given: Path | None = None) -> Roster:
    """Read the sheet that is given or else the kept one, and enrol its students."""
    kept = assignment.work_folder / _FILE
    if given and kept.exists() and given.stat().st_mtime < kept.stat().st_mtime:
        if given.read_bytes() != kept.read_bytes():
            warnings.warn(f"{given} is older than the last sheet, which is used", stacklevel=2)
        given = None
    path = given or kept
    if not (given or kept.exists()):
        return Roster()
    sheet = read_sheet(path, assignment.titles, column)
    students = [row.student for row in sheet.rows]
    if sheet.system == "moodle":
        students = _by_their_numbers(assignment, sheet)
    ids = assignment.register.enrol(students)
    return Roster(sheet, dict(zip(ids, sheet.rows, strict=True)), path)


def remember(assignment: Assignment, roster: Roster) -> None:
    """Keep the sheet with its date, and its students. Those who were anonymous keep their marks."""
    assignment.register.save(assignment.course)
    for student_id, row in roster.rows.items():
        hidden = PARTICIPANT + row.number
        if hidden != student_id and hidden in assignment.register.students:
            _reveal(assignment, hidden, student_id)
    if roster.path and roster.sheet and roster.path != assignment.work_folder / _FILE:
        with whole_file(assignment.work_folder / _FILE) as file:
            file.write(roster.path.read_bytes())
        saved = roster.path.stat()
        os.utime(assignment.work_folder / _FILE, ns=(saved.st_atime_ns, saved.st_mtime_ns))


def _by_their_numbers(assignment: Assignment, sheet: Sheet) -> list[Student]:
    """Moodle's number stays with a person for an assignment, even if their address changes."""
    register, owners = assignment.register, assignment.register.owners()
    folders = {one: submissions.folder_of(assignment, one) for one in register.students}
    receipts = {one: submissions.receipt_in(folder) for one, folder in folders.items()}
    senders = {receipt.number: one for one, receipt in receipts.items() if receipt.number}
    students = []
    for row in sheet.rows:
        listed = row.student
        known = {one for name in listed.identifiers() for one in owners[name]}
        for student_id in known:
            if (number := receipts[student_id].number) not in ("", row.number):
                raise _of_another_assignment(student_id, row.number, f"was {number}")
        sender = register.student(senders[row.number]) if row.number in senders else None
        if sender and not sender.is_anonymous and sender.id not in known:
            has_their_name = folded(listed.name) == folded(sender.name)
            has_their_work = row.handed_in and row.handed_in == receipts[sender.id].handed_in
            if not (listed.is_anonymous or has_their_name or has_their_work):
                raise _of_another_assignment(listed.id, row.number, f"{sender.id} was")
            is_a_new_address = not (known or listed.is_anonymous)
            listed = replace(sender, aliases=[listed.id] if is_a_new_address else [])
        students.append(listed)
    return students


def _of_another_assignment(student_id: str, number: str, before: str) -> ValueError:
    return ValueError(
        f"the sheet is of another assignment than the zip: {student_id} is number {number} in "
        f"it, and {before} in the zip. If only an address has changed, give `hfslab graded` a list "
        "with the old one under id and the new one under email"
    )


def _reveal(assignment: Assignment, hidden: str, student_id: str) -> None:
    """Hand a participant's entries and work to the student. Doing it again changes nothing."""
    with ledger.opened(assignment) as book:
        for entry in book.entries[hidden]:
            theirs = replace(entry, student=student_id)
            if theirs not in book.entries[student_id]:
                book.add(theirs)
    submissions.move(assignment, hidden, student_id)
