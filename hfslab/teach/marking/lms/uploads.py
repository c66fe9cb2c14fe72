"""The files that Canvas and Moodle take back: the marks, and the zip of feedback."""

import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path

from hfslab.teach.marking import pages
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.ledger import UPLOAD
from hfslab.teach.marking.lms import moodle
from hfslab.teach.marking.lms.cells import Verdict
from hfslab.teach.marking.marks import Mark
from hfslab.teach.marking.roster import Roster
from hfslab.teach.marking.spreadsheets import number_in, write_spreadsheet


def with_verdict(marks: Sequence[Mark], *verdicts: Verdict) -> list[Mark]:
    """The final marks of which one of these is true."""
    return [mark for mark in marks if mark.cell and mark.cell.verdict in verdicts]


def last_upload_if_unchanged(marks: Sequence[Mark]) -> list[Mark]:
    """The marks of the last upload, if this run has nothing to add to it or to change in it.

    So running the command twice does not empty a file that is yet to be uploaded.
    """
    entries = [entry for mark in marks for entry in mark.entries]
    last = max(entries, key=lambda entry: entry.number, default=None)
    if not last or last.part != UPLOAD or with_verdict(marks, Verdict.OURS):
        return []
    unchanged = []
    for mark in with_verdict(marks, Verdict.UNKNOWN):
        assert mark.cell and mark.cell.written
        if (mark.cell.written.points, mark.cell.written.version) != (mark.cell.ours, mark.version):
            return []
        if mark.cell.written.at == last.at:
            unchanged.append(mark)
    return unchanged


def write_upload(roster: Roster, ours: Sequence[Mark], path: Path) -> int:
    """Write the marks that the system does not have yet, and say how many there are.

    Nobody else gets a row, because an empty cell would erase a mark in Canvas.
    """
    assert roster.sheet
    lines = []
    for mark in ours:
        if mark.cell and number_in(mark.cell.theirs) != mark.cell.ours:
            cells = list(roster.rows[mark.student.id].cells)
            cells[roster.sheet.mark_column] = f"{mark.cell.ours:.2f}"
            lines.append(cells)
    write_spreadsheet(path, [*roster.sheet.top, *lines])
    return len(lines)


def write_feedback(
    assignment: Assignment, roster: Roster, marks: Sequence[Mark], path: Path
) -> None:
    """A page for each of these students, under the name that their system expects."""
    by_hand = []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for mark in marks:
            row, page = roster.rows.get(mark.student.id), pages.feedback(assignment, mark)
            if row and roster.sheet and roster.sheet.system == "moodle":
                archive.writestr(moodle.feedback_name(row.student.name, row.number), page)
            elif name := _name_in_canvas(mark):
                archive.writestr(name, pages.as_notebook(page))
            else:
                archive.writestr(f"{assignment.register.folder_of(mark.student.id)}.html", page)
                by_hand += [mark.student.id] if row else []
    if by_hand:
        warnings.warn(
            f"Canvas has no notebook of {', '.join(by_hand)} to put feedback on: send them their "
            "pages from feedback.zip yourself",
            stacklevel=2,
        )


def _name_in_canvas(mark: Mark) -> str:
    """Canvas gives feedback the name of a submitted file, so that file must be a notebook."""
    if not (mark.receipt and mark.receipt.system == "canvas"):
        return ""
    sent_as = mark.receipt.sent_as
    if mark.result and mark.result.file_name in sent_as:
        return sent_as[mark.result.file_name]
    return next((name for name in sent_as.values() if name.lower().endswith(".ipynb")), "")
