"""Adding up: each student's status and total, from the marker's points and a person's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hfslab.grading.assignment import Assignment, Part
from hfslab.grading.marker import Score
from hfslab.grading.notebooks import places_of_answer
from hfslab.grading.people import SheetRow, Student
from hfslab.grading.results import Result
from hfslab.grading.written import LATE, TOTAL, Given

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
    comment: str = ""  # a person's, on the whole
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        """As marks.csv gives it: the state, and whether the work came late."""
        if not self.late:
            return self.state
        return LATE if self.state == "marked" else f"{LATE}, {self.state}"


@dataclass(frozen=True)
class Policy:
    """What the instructor has decided about late work and drafts."""

    late_penalty: float = 0  # percent of the points earned
    count_drafts: bool = False


def answer_places(assignment: Assignment, question: Part, result: Result) -> list[int]:
    """The places of the cells that answer a written question."""
    is_the_only = len(assignment.questions) == 1
    return places_of_answer(question, result.cells, result.handout, is_the_only)


def add_up(
    assignment: Assignment,
    student: Student,
    result: Result | None,
    row: SheetRow | None,
    given: Mapping[str, Given],
    policy: Policy,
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
        _take_off_for_lateness(mark, given.get(LATE, Given()), policy)
    if row and row.draft and not policy.count_drafts:
        mark.state, mark.total, mark.penalty = "draft", None, None

    whole = given.get(TOTAL, Given())
    mark.comment = " ".join(filter(None, [whole.comment, given.get(LATE, Given()).comment]))
    if whole.points is not None:
        mark.total = whole.points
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
    automatic, written = [], []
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


def _take_off_for_lateness(mark: Mark, by_hand: Given, policy: Policy) -> None:
    earned = (mark.automatic or 0) + (mark.written or 0)
    if by_hand.points is not None:
        mark.penalty = min(by_hand.points, earned)
    elif mark.late and policy.late_penalty:
        mark.penalty = round(earned * policy.late_penalty / 100, 2)
    mark.total = round(earned - (mark.penalty or 0), 2)
