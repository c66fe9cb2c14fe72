"""Adding up: each student's status and total, from the marker's points and a person's."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.gradebook import given_in_formgrader
from hfslab.teach.marking.notebooks import places_of_answer
from hfslab.teach.marking.options import Options
from hfslab.teach.marking.people import SheetRow, Student
from hfslab.teach.marking.results import Result
from hfslab.teach.marking.running.marker import Score
from hfslab.teach.marking.written import LATE, TOTAL, Given, Key, Written, version_of

WAITING = "waiting to be read"


@dataclass(frozen=True)
class Line:
    """One part of one student's work. It has no points until someone has read it."""

    part: Part
    points: float | None
    message: str = ""  # the marker's
    comment: str = ""  # a person's


@dataclass
class Mark:
    """Where one student stands. There is a `total` only when it is final."""

    student: Student
    result: Result | None
    state: str = "missing"
    late: bool = False
    lines: list[Line] = field(default_factory=list)
    automatic: float | None = None
    written: float | None = None
    penalty: float | None = None
    total: float | None = None
    is_by_hand: bool = False  # a person gave the total
    comment: str = ""  # a person's, on the whole
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        """As marks.csv gives it: the state, and whether the work came late."""
        if not self.late:
            return self.state
        return LATE if self.state == "marked" else f"{LATE}, {self.state}"


def answer_places(assignment: Assignment, question: Part, result: Result) -> list[int]:
    """The places of the cells that answer a written question."""
    is_the_only = len(assignment.questions) == 1
    return places_of_answer(question, result.cells, result.handout, is_the_only)


def marks_of_class(
    assignment: Assignment,
    results: Mapping[str, Result],
    rows: Mapping[str, SheetRow],
    options: Options,
    written_path: Path,
) -> list[Mark]:
    """Everyone's mark. With a sheet, the class is those on it, and anybody who has handed in."""
    register = assignment.register
    drafts = {
        student_id for student_id, row in rows.items() if row.draft and not options.count_drafts
    }
    readable = {student_id: result for student_id, result in results.items() if not result.fault}
    given = _given_by_people(assignment, readable, drafts, Written(written_path, assignment))
    off_the_sheet = [
        student_id for student_id in register.students if rows and student_id not in rows
    ]
    if off_the_sheet:
        names = ", ".join(off_the_sheet)
        warnings.warn(f"not on the sheet, so not in the upload: {names}", stacklevel=2)

    marks = []
    for student_id in register.students:
        if student_id in results or student_id not in off_the_sheet:
            student = register.student(student_id)
            result, row = results.get(student_id), rows.get(student_id)
            marks.append(_add_up(assignment, student, result, row, given[student_id], options))
    return marks


def _given_by_people(
    assignment: Assignment, results: Mapping[str, Result], drafts: set[str], written: Written
) -> dict[str, dict[str, Given]]:
    """By student and question. On the way, written.csv gets its rows for the new answers."""
    in_nbgrader = given_in_formgrader(assignment)
    waiting = []
    versions: dict[Key, str] = {}
    for student_id, result in results.items():
        whole = version_of(result.own_cells)
        versions |= {(student_id, name): whole for name in written.out_of}
    for question in assignment.questions:
        for student_id, result in results.items():
            key, places = (student_id, question.name), answer_places(assignment, question, result)
            versions[key] = version_of(result.cells[place] for place in places)
            if places and student_id not in drafts and in_nbgrader.get(key, Given()).points is None:
                waiting.append(key)
    written.update(waiting, versions)

    given: dict[str, dict[str, Given]] = defaultdict(dict)
    for (student_id, name), entered in [*in_nbgrader.items(), *written.given().items()]:
        earlier = given[student_id].get(name, Given())
        points = earlier.points if entered.points is None else entered.points
        comment = entered.comment or earlier.comment
        given[student_id][name] = Given(points, comment, entered.read_again)
    return given


def _add_up(
    assignment: Assignment,
    student: Student,
    result: Result | None,
    row: SheetRow | None,
    given: Mapping[str, Given],
    options: Options,
) -> Mark:
    """One student's mark. `given` is what a person entered for them, by question."""
    mark = Mark(student, result)
    if result:
        mark.late = result.receipt.late or bool(row and row.late)
        mark.notes = [*result.notes, *result.marked.stops]
    if result and result.fault:
        mark.state = f"unreadable: {result.fault}"
    elif result:
        _add_up_the_parts(mark, assignment, result, given)
    if mark.state == "marked":
        _take_off_for_lateness(mark, given.get(LATE, Given()), options)
    if row and row.draft and not options.count_drafts:
        mark.state, mark.total, mark.penalty = "draft", None, None

    whole = given.get(TOTAL, Given())
    mark.comment = " ".join(filter(None, [whole.comment, given.get(LATE, Given()).comment]))
    if whole.points is not None:
        mark.total, mark.is_by_hand = whole.points, True
        mark.notes.append("the total was given by hand")
        if mark.state == WAITING:
            mark.state = "marked"
    for question, entered in given.items():
        if entered.read_again:
            mark.notes.append(f"{question} has changed since it was given its points by hand")
            mark.total = None
            mark.state = WAITING if mark.state == "marked" else mark.state
    return mark


def _add_up_the_parts(
    mark: Mark, assignment: Assignment, result: Result, given: Mapping[str, Given]
) -> None:
    automatic: list[float | None] = []
    written: list[float | None] = []
    for part in assignment.parts:
        entered = given.get(part.name, Given())
        score = result.marked.scores.get(part.name)
        is_question = part in assignment.questions
        if is_question and not answer_places(assignment, part, result):
            score = Score(0, "It is blank.")
            mark.notes.append(f"{part.name} is blank")
        points, message = (score.points, score.message) if score else (None, "")
        if entered.points is not None:
            points = entered.points
            if not is_question:
                mark.notes.append(f"the points of {part.name} were given by hand")
        mark.lines.append(Line(part, points, message, entered.comment))
        (written if is_question else automatic).append(points)

    mark.automatic = sum(points or 0 for points in automatic)
    if None in written:
        mark.state = WAITING
    else:
        mark.state, mark.written = "marked", sum(points or 0 for points in written)


def _take_off_for_lateness(mark: Mark, by_hand: Given, options: Options) -> None:
    earned = (mark.automatic or 0) + (mark.written or 0)
    if by_hand.points is not None:
        mark.penalty = min(by_hand.points, earned)
    elif mark.late and options.late_penalty:
        mark.penalty = round(earned * options.late_penalty / 100, 2)
    mark.total = round(earned - (mark.penalty or 0), 2)
