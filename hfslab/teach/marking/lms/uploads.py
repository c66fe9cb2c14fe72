"""The files that Canvas and Moodle take back: the marks, and the zip of feedback."""

import json
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from hfslab._writing import whole_file
from hfslab.teach.marking import pages
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.lms import moodle
from hfslab.teach.marking.marks import Mark
from hfslab.teach.marking.people import Sheet, SheetRow
from hfslab.teach.marking.spreadsheets import number_in, write_spreadsheet


def write_upload(
    assignment: Assignment,
    sheet: Sheet,
    rows: Mapping[str, SheetRow],
    marks: Sequence[Mark],
    folder: Path,
) -> int:
    """Write the final marks on the sheet's scale, and say how many there are.

    A student without one gets no row, because an empty cell would erase a mark in Canvas. Nor does
    one whose mark in the sheet is not ours, unless a person has given the total here.
    """
    history = assignment.work_folder / "(uploaded).json"
    sent: dict[str, list[float]] = json.loads(history.read_bytes()) if history.exists() else {}
    scale = sheet.out_of / assignment.points if sheet.out_of and assignment.points else 1
    lines = []
    for mark in marks:
        row = rows.get(mark.student.id)
        if row is None or mark.total is None:
            continue
        scaled = round(mark.total * scale, 2)
        ours = sent.setdefault(mark.student.id, [])
        is_a_persons = row.mark and number_in(row.mark) not in [*ours, scaled]
        if is_a_persons and not mark.is_by_hand:
            mark.notes.append(f"not uploaded: the sheet already has {row.mark}, which is not ours")
            warnings.warn(
                f"{mark.student.id} keeps the {row.mark} that the sheet has. To replace it, clear "
                "it there, or add a row for `total` to written.csv",
                stacklevel=2,
            )
            continue
        if scaled not in ours:
            ours.append(scaled)
        cells = list(row.cells)
        cells[sheet.mark_column] = f"{scaled:.2f}"
        lines.append(cells)
    with whole_file(history) as file:
        file.write(json.dumps(sent).encode())
    write_spreadsheet(folder / f"{sheet.system}.csv", [*sheet.top, *lines])
    return len(lines)


def write_feedback(
    assignment: Assignment,
    sheet: Sheet | None,
    rows: Mapping[str, SheetRow],
    marks: Sequence[Mark],
    path: Path,
) -> None:
    """A page for each student who has handed in, under the name that their system expects."""
    with whole_file(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for mark in marks:
            if mark.result is None or mark.state == "draft":
                continue
            receipt, row = mark.result.receipt, rows.get(mark.student.id)
            page = pages.feedback(assignment, mark)
            if receipt.system == "canvas":
                # Canvas gives feedback the name of the submitted file, so it must be a notebook.
                sent_as = receipt.sent_as
                name = sent_as.get(mark.result.file_name) or next(iter(sent_as.values()), "")
                if name.lower().endswith(".ipynb"):
                    archive.writestr(name, pages.as_notebook(page))
            elif row and sheet and sheet.system == "moodle":
                archive.writestr(moodle.feedback_name(row.student.name, row.number), page)
            elif receipt.system == "moodle":
                archive.writestr(moodle.feedback_name(receipt.sender, receipt.number), page)
            else:
                archive.writestr(f"{assignment.register.folder_of(mark.student.id)}.html", page)
