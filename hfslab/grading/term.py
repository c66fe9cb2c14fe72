"""Marking one assignment of a term, from a download to the files that go back."""

import json
import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import pandas as pd

from hfslab._writing import whole_file
from hfslab.grading import bakeoff, gradebook, pages, similarity, submissions, uploads
from hfslab.grading.assignment import Assignment
from hfslab.grading.class_list import read_sheet
from hfslab.grading.kernel import Limits
from hfslab.grading.marks import WAITING, Mark, Policy, add_up, answer_places
from hfslab.grading.people import Sheet, SheetRow
from hfslab.grading.register import Register
from hfslab.grading.results import Result, mark_all
from hfslab.grading.tables import write_table
from hfslab.grading.written import TOTAL, Given, Key, Written, version_of

Report = Callable[[str], object]


@dataclass(frozen=True)
class Options:
    """An assignment's options. They are remembered, so a second run need not repeat them."""

    column: str = ""  # of Canvas's gradebook
    late_penalty: float = 0
    count_drafts: bool = False
    seconds: float = Limits.seconds
    megabytes: float = Limits.megabytes
    patents: int = bakeoff.PATENTS


OPTIONS = [option.name for option in fields(Options)]


def mark_term(
    course: Path,
    name: str,
    download: Path | None = None,
    sheet_path: Path | None = None,
    report: Report = print,
    **changes: object,
) -> str:
    """Mark what is new or changed, write `returns/NAME/`, and say what to do next."""
    assignment = open_assignment(course, name)
    returns = course / "returns" / name
    options = _options(assignment, changes)
    sheet, rows = _sheet(assignment, sheet_path, options.column)
    Written(returns / "written.csv", assignment)  # a slip in it is named before the long part
    _remember(assignment, options, sheet_path)
    if download and download.resolve() != assignment.course / "submitted":
        submissions.collect(assignment, download, rows)
    results = _run(assignment, options, returns, report)

    marks, given = _add_up(assignment, results, rows, options, returns / "written.csv")
    said = [_summary(assignment, marks, results)]
    if sheet:
        insisted = [known for known, question in given if question == TOTAL]
        final = uploads.write_upload(assignment, sheet, rows, marks, insisted, returns)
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


def bake_off_for_nbgrader(course: Path, report: Report = print, **changes: object) -> pd.DataFrame:
    """Run the entries in `submitted/`, and enter their points in nbgrader's gradebook."""
    register = _register(course)
    assignments = [Assignment(course, register, name) for name in register.sources]
    assignment = next((found for found in assignments if found.entry), None)
    if not (assignment and assignment.entry):
        raise ValueError(f"no assignment in {course} has an entry for a bake-off")
    options = _options(assignment, changes)
    _remember(assignment, options, None)
    returns = course / "returns" / assignment.name
    results = _run(assignment, options, returns, report)
    shutil.copyfile(returns / "leaderboard.csv", course / "leaderboard.csv")
    scores = {known: r.marked.scores[assignment.entry.name] for known, r in results.items()}
    readable = {known: score.points for known, score in scores.items() if not results[known].fault}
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


def _kept(assignment: Assignment, name: str) -> Path:
    """A file of the marker's own. No student's folder can have brackets in its name."""
    return assignment.course / "marking" / assignment.name / f"({name})"


def _options(assignment: Assignment, changes: Mapping[str, object]) -> Options:
    kept = _kept(assignment, "options")
    options = Options(**json.loads(kept.read_bytes())) if kept.exists() else Options()
    options = replace(options, **changes)  # type: ignore[arg-type]
    if not 0 <= options.late_penalty <= 100:
        raise ValueError(f"a late penalty is a percentage, which {options.late_penalty:g} is not")
    Limits(options.seconds, options.megabytes)
    return options


def _remember(assignment: Assignment, options: Options, sheet_path: Path | None) -> None:
    files = {"options": json.dumps(asdict(options)).encode()}
    if sheet_path:
        files["sheet"] = sheet_path.read_bytes()
    _kept(assignment, "options").parent.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with whole_file(_kept(assignment, name)) as file:
            file.write(content)
    assignment.register.save(assignment.course)


def _sheet(
    assignment: Assignment, path: Path | None, column: str
) -> tuple[Sheet | None, dict[str, SheetRow]]:
    """The sheet that was given, now or last time, and its rows by the id on the register."""
    if path is None and not (path := _kept(assignment, "sheet")).exists():
        return None, {}
    sheet = read_sheet(path, assignment.titles, column)
    ids = assignment.register.enrol([row.student for row in sheet.rows], by_name=True)
    return sheet, dict(zip(ids, sheet.rows, strict=True))


def _run(
    assignment: Assignment, options: Options, returns: Path, report: Report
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
    limits = Limits(options.seconds, options.megabytes)
    report(f"Marking {assignment.name}: {len(senders)} handed in.")
    results = mark_all(assignment, register.students, limits, draw.job if draw else None, report)
    returns.mkdir(parents=True, exist_ok=True)
    if draw and assignment.entry:
        report("Scoring the entries against the supplied systems.")
        board, scores = bakeoff.run_bake_off(assignment, draw, results)
        for known, score in scores.items():
            results[known].marked.scores[assignment.entry.name] = score
        cells = board.astype(object).where(board.notna(), None).to_numpy().tolist()
        write_table(returns / "leaderboard.csv", [list(board.columns), *cells])
    return results


def _add_up(
    assignment: Assignment,
    results: Mapping[str, Result],
    rows: Mapping[str, SheetRow],
    options: Options,
    written_path: Path,
) -> tuple[list[Mark], dict[Key, Given]]:
    """The class's marks. With a sheet, the class is those on it and anybody who has handed in."""
    register = assignment.register
    given = gradebook.given_in_formgrader(assignment)
    written = Written(written_path, assignment)  # again, for it may have been saved meanwhile
    answered, versions = _answers(assignment, results, written)
    unread = [key for key in answered if given.get(key, Given()).points is None]
    drafts = {known for known, row in rows.items() if row.draft and not options.count_drafts}
    written.update([key for key in unread if key[0] not in drafts], versions)
    for key, entered in written.given().items():
        earlier = given.get(key, Given())
        points = earlier.points if entered.points is None else entered.points
        given[key] = replace(entered, points=points, comment=entered.comment or earlier.comment)

    policy = Policy(options.late_penalty, options.count_drafts)
    marks = []
    for known in register.students:
        if known in rows or known in results or not rows:
            theirs = {
                question: entered for (who, question), entered in given.items() if who == known
            }
            student = register.student(known)
            marks.append(
                add_up(assignment, student, results.get(known), rows.get(known), theirs, policy)
            )
    if off_the_sheet := [known for known in register.students if rows and known not in rows]:
        warnings.warn(
            f"not on the sheet, so not in the upload: {', '.join(off_the_sheet)}", stacklevel=2
        )
    return marks, given


def _answers(
    assignment: Assignment, results: Mapping[str, Result], written: Written
) -> tuple[list[Key], dict[Key, str]]:
    """The written answers that are not blank, and the version of all that a person could mark."""
    readable = {known: result for known, result in results.items() if not result.fault}
    answered, versions = [], {}
    for known, result in readable.items():
        for question in written.out_of:
            versions[known, question] = version_of(result.own_cells)
    for part in assignment.questions:
        for known, result in readable.items():
            places = answer_places(assignment, part, result)
            versions[known, part.name] = version_of(result.cells[place] for place in places)
            if places:
                answered.append((known, part.name))
    return answered, versions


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
    write_table(path, [header, *rows])


def _compare(assignment: Assignment, results: Mapping[str, Result], path: Path) -> str:
    readable = {known: result for known, result in results.items() if not result.fault}
    works = {known: similarity.work_of(r.own_cells, r.handout) for known, r in readable.items()}
    published = similarity.published_by(assignment.lesson)
    pairs = similarity.alike_pairs(works, published)
    shares = {known: similarity.like_published(work, published) for known, work in works.items()}
    like_ours = {known: share for known, share in shares.items() if share >= similarity.ALIKE}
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
    column = sheet.top[0][sheet.mark_column]
    scaled = (
        f", scaled to {sheet.out_of:g}" if sheet.out_of not in (None, 0, assignment.points) else ""
    )
    return (
        f"{returns / f'{sheet.system}.csv'} has the {final} final marks, under {column!r}{scaled}. "
        "Upload it first, and feedback.zip after it."
    )
