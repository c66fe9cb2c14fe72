"""Marking one assignment of a term, from a download to the files that go back."""

import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from hfslab._writing import whole_file
from hfslab.teach.marking import bakeoff, gradebook, pages, similarity, submissions
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.lms import canvas, uploads
from hfslab.teach.marking.lms.class_list import read_sheet
from hfslab.teach.marking.marks import WAITING, Mark, marks_of_class
from hfslab.teach.marking.options import Options, options_for, remember, remembered_sheet
from hfslab.teach.marking.people import Sheet, SheetRow
from hfslab.teach.marking.register import Register
from hfslab.teach.marking.results import Result, mark_all
from hfslab.teach.marking.spreadsheets import write_spreadsheet
from hfslab.teach.marking.written import Written


def mark_term(
    course: Path,
    name: str,
    download: Path | None,
    sheet_path: Path | None,
    changes: Mapping[str, object],
    report: Callable[[str], object],
) -> str:
    """Mark what is new or changed, write `returns/NAME/`, and say what to do next."""
    assignment = open_assignment(course, name)
    returns = course / "returns" / name
    options = options_for(assignment, changes)
    sheet, rows = _sheet(assignment, sheet_path, options.column)
    Written(returns / "written.csv", assignment)  # a slip in it is named before the long part
    if download and download.resolve() != assignment.course / "submitted":
        submissions.collect(assignment, download, rows)
    submissions.check_numbers(assignment, rows)
    assignment.register.save(course)
    remember(assignment, options, sheet_path)
    results = _run(assignment, options, returns, report)

    marks = marks_of_class(assignment, results, rows, options, returns / "written.csv")
    said = [_summary(assignment, marks, results)]
    if sheet:
        final = uploads.write_upload(assignment, sheet, rows, marks, returns)
        said.append(_upload_advice(assignment, sheet, final, returns))
    _write_marks(marks, returns / "marks.csv")
    uploads.write_feedback(assignment, sheet, rows, marks, returns / "feedback.zip")
    _write_page(pages.reading(assignment, marks), returns / "read.html")
    if waiting := sum(mark.state == WAITING for mark in marks):
        said.insert(
            1,
            f"Read the {waiting} waiting in {returns / 'read.html'}, type their points into "
            "written.csv beside it, and run this again.",
        )
    said.append(_compare(assignment, results, returns / "alike.html"))
    said.append(f"Each student's status and points are in {returns / 'marks.csv'}.")
    return "\n".join(said)


def bake_off_for_nbgrader(
    course: Path, changes: Mapping[str, object], report: Callable[[str], object]
) -> pd.DataFrame:
    """Run the entries in `submitted/`, and enter their points in nbgrader's gradebook."""
    register = _register(course)
    assignments = [Assignment(course, register, name) for name in register.sources]
    assignment = next((found for found in assignments if found.entry), None)
    if not (assignment and assignment.entry):
        raise ValueError(f"no assignment in {course} has an entry for a bake-off")
    options = options_for(assignment, changes)
    remember(assignment, options, None)
    returns = course / "returns" / assignment.name
    results = _run(assignment, options, returns, report)
    shutil.copyfile(returns / "leaderboard.csv", course / "leaderboard.csv")
    scores = {
        student_id: r.marked.scores[assignment.entry.name] for student_id, r in results.items()
    }
    readable = {
        student_id: score.points
        for student_id, score in scores.items()
        if not results[student_id].fault
    }
    gradebook.enter_bake_off(assignment, readable)
    return pd.read_csv(course / "leaderboard.csv", dtype={"entry": str})


def open_assignment(course: Path, name: str) -> Assignment:
    """An assignment of a graded course."""
    register = _register(course)
    if name not in register.sources:
        raise ValueError(f"{course} has no {name}: choose from {', '.join(register.sources)}")
    return Assignment(course, register, name)


def _register(course: Path) -> Register:
    register = Register.of(course)
    if not register.sources:
        raise ValueError(f"{course} is no graded course: write one with `hfslab graded`")
    return register


def _sheet(
    assignment: Assignment, path: Path | None, column: str
) -> tuple[Sheet | None, dict[str, SheetRow]]:
    """The sheet that was given, now or last time, and its rows by the id on the register."""
    if path is None and not remembered_sheet(assignment).exists():
        return None, {}
    sheet = read_sheet(path or remembered_sheet(assignment), assignment.titles, column)
    if sheet.system == "canvas" and not column:
        _warn_of_anothers_column(assignment, sheet.top[0][sheet.mark_column])
    ids = assignment.register.enrol([row.student for row in sheet.rows], by_name=True)
    return sheet, dict(zip(ids, sheet.rows, strict=True))


def _warn_of_anothers_column(assignment: Assignment, header: str) -> None:
    """A gradebook's only assignment is taken for this one, but the export may be an old one."""
    if canvas.is_called(header, assignment.titles):
        return
    for name in assignment.register.sources:
        if canvas.is_called(
            header, Assignment(assignment.course, assignment.register, name).titles
        ):
            warnings.warn(
                f"the sheet's only assignment, {header!r}, seems to be {name}. Before you upload "
                f"the marks of {assignment.name}, export the gradebook again for --sheet",
                stacklevel=2,
            )


def _run(
    assignment: Assignment, options: Options, returns: Path, report: Callable[[str], object]
) -> dict[str, Result]:
    """Every submission's result. An entry's points are among its scores."""
    register, submitted = assignment.register, assignment.course / "submitted"
    senders = {path.parent.name for path in submitted.glob(f"*/{assignment.name}")}
    if not senders:
        raise ValueError(f"nothing has been handed in: give a zip, or fill {submitted}")
    for stranger in sorted(senders - set(map(register.folder_of, register.students))):
        warnings.warn(
            f"{submitted / stranger} is nobody's on the register, and is left out", stacklevel=2
        )

    draw = bakeoff.draw_for(assignment, options.patents) if assignment.entry else None
    report(f"Marking {assignment.name}: {len(senders)} handed in.")
    results = mark_all(
        assignment, register.students, options.limits, draw.job if draw else None, report
    )
    returns.mkdir(parents=True, exist_ok=True)
    if draw and assignment.entry:
        report("Scoring the entries against the supplied systems.")
        board, scores = bakeoff.run_bake_off(assignment, draw, results)
        for student_id, score in scores.items():
            results[student_id].marked.scores[assignment.entry.name] = score
        cells = board.astype(object).where(board.notna(), None).to_numpy().tolist()
        write_spreadsheet(returns / "leaderboard.csv", [list(board.columns), *cells])
    return results


def _write_marks(marks: Sequence[Mark], path: Path) -> None:
    header = ["id", "name", "status", "automatic", "written", "total", "late_penalty", "notes"]
    rows = [
        [
            m.student.id,
            m.student.name,
            m.status,
            m.automatic,
            m.written,
            m.total,
            m.penalty,
            "; ".join(m.notes),
        ]
        for m in marks
    ]
    write_spreadsheet(path, [header, *rows])


def _compare(assignment: Assignment, results: Mapping[str, Result], path: Path) -> str:
    readable = {student_id: result for student_id, result in results.items() if not result.fault}
    works = {
        student_id: similarity.work_of(r.own_cells, r.handout) for student_id, r in readable.items()
    }
    published = similarity.published_by(assignment.lesson)
    pairs = similarity.alike_pairs(works, published)
    shares = {
        student_id: similarity.like_published(work, published) for student_id, work in works.items()
    }
    like_ours = {
        student_id: share for student_id, share in shares.items() if share >= similarity.ALIKE
    }
    _write_page(pages.alike(assignment, works, pairs, like_ours), path)
    return f"Pairs that are alike: {len(pairs)}. Like our solutions: {len(like_ours)}. See {path}."


def _write_page(page: str, path: Path) -> None:
    with whole_file(path) as file:
        file.write(page.encode(errors="replace"))


def _summary(assignment: Assignment, marks: Sequence[Mark], results: Mapping[str, Result]) -> str:
    changes = Counter(
        result.change or "unchanged" for result in results.values() if not result.fault
    )
    statuses = Counter(mark.status.partition(":")[0] for mark in marks)
    ran = ", ".join(f"{changes[kind]} {kind}" for kind in ("new", "changed", "unchanged"))
    stand = "; ".join(f"{number} {status}" for status, number in statuses.most_common())
    return f"\nSubmissions: {ran}.\n{assignment.name}, out of {assignment.points:g}: {stand}."


def _upload_advice(assignment: Assignment, sheet: Sheet, final: int, returns: Path) -> str:
    if not final:
        return "No mark is final yet, so there is nothing to upload."
    upload = returns / f"{sheet.system}.csv"
    column = sheet.top[0][sheet.mark_column]
    scaled = (
        f", scaled to {sheet.out_of:g}" if sheet.out_of not in (None, 0, assignment.points) else ""
    )
    return (
        f"{upload} has the final marks ({final}), under {column!r}{scaled}. "
        "Upload it first, and feedback.zip after it."
    )
