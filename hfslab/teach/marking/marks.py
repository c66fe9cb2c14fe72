"""Adding up: each student's status and total, from the marker's points and the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hfslab.teach.marking import doubts, results, submissions
from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.decisions import most_points
from hfslab.teach.marking.doubts import Doubt
from hfslab.teach.marking.ledger import HELD, LATE, NOTHING, TOTAL, UPLOAD, Entry, Ledger, latest
from hfslab.teach.marking.lms.cells import GradeCell, Verdict, cell_for
from hfslab.teach.marking.notebooks import places_of_answer
from hfslab.teach.marking.options import Options
from hfslab.teach.marking.people import Student
from hfslab.teach.marking.results import Result
from hfslab.teach.marking.roster import Roster
from hfslab.teach.marking.running.marker import Score
from hfslab.teach.marking.spreadsheets import number_in
from hfslab.teach.marking.submissions import Receipt

MARKED, WAITING, NOT_RUN = "marked", "waiting to be read", "not run yet"
_NOT_SENT = {Verdict.CONFLICT: "in conflict", Verdict.KEPT: "kept", Verdict.LOCKED: "locked"}


@dataclass(frozen=True)
class Line:
    """One part of one student's work. It has no points until someone has read it."""

    part: Part
    points: float | None
    message: str = ""  # the marker's


@dataclass
class Mark:
    """Where one student stands. There is a `total` only when it is final."""

    student: Student
    version: str
    entries: Sequence[Entry]
    receipt: Receipt | None = None
    result: Result | None = None
    state: str = "missing"
    late: bool = False
    lines: list[Line] = field(default_factory=list)
    automatic: float | None = None
    written: float | None = None
    penalty: float | None = None
    total: float | None = None
    doubts: list[Doubt] = field(default_factory=list)  # those that are not settled
    cell: GradeCell | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        """As marks.csv gives it: the state, and whether the work came late."""
        state = self.state
        if self.doubts:
            state = f"held back: {'; '.join(doubt.cause for doubt in self.doubts)}"
        elif self.cell and self.cell.verdict in _NOT_SENT:
            state = f"{_NOT_SENT[self.cell.verdict]}: {self.cell.conflict}"
        if not self.late:
            return state
        return LATE if state == MARKED else f"{LATE}, {state}"

    @property
    def conflict(self) -> GradeCell | None:
        """The cell, if a person has yet to choose between its mark and ours."""
        return self.cell if self.cell and self.cell.verdict is Verdict.CONFLICT else None

    @property
    def is_kept(self) -> bool:
        """Whether a person chose the system's mark over ours."""
        return bool(self.cell and self.cell.verdict is Verdict.KEPT)

    @property
    def is_unread(self) -> bool:
        """Whether a report needs a reader."""
        return self.state == WAITING and self.given(TOTAL) is None

    def decision(self, part: str) -> Entry | None:
        """What a person has entered for this version of the work."""
        return latest(self.entries, part, self.version)

    def given(self, part: str) -> float | None:
        """The points that a person gave to this version."""
        decision = self.decision(part)
        return decision.points if decision else None

    def reopened(self, part: str) -> Entry | None:
        """The points of another version, if nobody has decided on this one."""
        earlier = latest(self.entries, part)
        if earlier is None or earlier.points is None or self.decision(part):
            return None
        return earlier


def marks_of_class(
    assignment: Assignment, roster: Roster, options: Options, ledger: Ledger
) -> list[Mark]:
    """With a sheet, the class is those on it, and anybody who has handed in."""
    marks = []
    for student in map(assignment.register.student, assignment.register.students):
        is_expected = student.id in roster.rows if roster.sheet else not student.is_anonymous
        has_sent = submissions.folder_of(assignment, student.id).is_dir()
        has_entries = ledger.entries[student.id] and not student.is_anonymous
        if is_expected or has_sent or has_entries:
            marks.append(mark_of(assignment, student, roster, options, ledger))
    return marks


def mark_of(
    assignment: Assignment, student: Student, roster: Roster, options: Options, ledger: Ledger
) -> Mark:
    """One student's mark, from the kept result of their work. Nothing is run."""
    folder, row = submissions.folder_of(assignment, student.id), roster.rows.get(student.id)
    mark = Mark(student, submissions.version_of(folder), ledger.entries[student.id])
    raised: list[Doubt] = []
    if mark.version != NOTHING:
        mark.receipt, mark.state = submissions.receipt_in(folder), NOT_RUN
        mark.late = mark.receipt.late or bool(row and row.late)
        result = results.kept(assignment, student.id)
        if result and result.version == mark.version:
            raised += _add_up_the_parts(mark, assignment, result)
    if row and row.status == "draft" and not options.count_drafts and mark.receipt:
        mark.state, raised = "draft", []
    raised += _reopened(mark, assignment)
    if not (mark.result and mark.result.fault):
        raised += doubts.about_the_download(mark.receipt, row, options)
    mark.doubts = [doubt for doubt in raised if not _is_settled(doubt, mark)]

    if not mark.doubts:
        _total_up(mark, options)
    if mark.total is not None and roster.sheet and row:
        scaled = round(mark.total * roster.sheet.out_of / (assignment.points or 1), 2)
        mark.cell = cell_for(roster.sheet, row, scaled, mark.version, mark.entries)
    elif row and (sent := latest(mark.entries, UPLOAD)) and number_in(row.mark) == sent.points:
        mark.notes.append(f"the sheet still has our earlier {row.mark}, which no upload removes")
    return mark


def _add_up_the_parts(mark: Mark, assignment: Assignment, result: Result) -> list[Doubt]:
    mark.result, mark.notes = result, [*result.notes, *result.marked.stops]
    if result.fault:
        mark.state = f"unreadable: {result.fault}"
        return []
    automatic: list[float | None] = []
    written: list[float | None] = []
    blank = []
    for part in assignment.parts:
        score, is_question = result.marked.scores.get(part.name), part in assignment.questions
        if is_question and not places_of_answer(assignment, part, result.cells, result.handout):
            blank.append(part)
            score = Score(0, "It is blank.")
        line = Line(part, score.points, score.message) if score else Line(part, None)
        if (given := mark.given(part.name)) is not None:
            # The marker's complaint would contradict a person who found the answer right.
            is_overruled = is_question or given == part.points
            line = Line(part, given, "" if is_overruled else line.message)
            if not is_question:
                mark.notes.append(f"the points of {part.name} were given by hand")
        elif part in blank:
            mark.notes.append(f"{part.name} is blank")
        mark.lines.append(line)
        (written if is_question else automatic).append(line.points)

    if None not in automatic:  # or else a run was stopped before its bake-off
        mark.automatic, mark.state = sum(points or 0 for points in automatic), WAITING
        if None not in written:
            mark.written, mark.state = sum(points or 0 for points in written), MARKED
    return list(doubts.about_the_work(assignment, result, blank))


def _reopened(mark: Mark, assignment: Assignment) -> list[Doubt]:
    """What was decided on other work. A report that waits to be read needs no doubt besides."""
    unread = {line.part.name for line in mark.lines if line.points is None}
    is_read = any(mark.given(question.name) is not None for question in assignment.questions)
    found = []
    for part in most_points(assignment):
        earlier = mark.reopened(part)
        if earlier is None or part in unread:
            continue
        if part == TOTAL and earlier.version == NOTHING and is_read:
            mark.notes.append(f"the total of {earlier.points:g} for missing work has lapsed")
            continue
        what = "when nothing had come" if earlier.version == NOTHING else "for other work"
        cause = f"{part} was given {earlier.points:g} {what}: give the same, or clear it"
        found.append(Doubt(cause, (part,), needs_points=part == LATE))
    return found


def _is_settled(doubt: Doubt, mark: Mark) -> bool:
    accepted = [e.about for e in mark.entries if (e.part, e.version) == (HELD, mark.version)]
    if doubt.cause in accepted:
        return True
    all_are_given = all(mark.given(part) is not None for part in doubt.parts)
    return bool(doubt.parts) and (all_are_given or mark.given(TOTAL) is not None)


def _total_up(mark: Mark, options: Options) -> None:
    if (by_hand := mark.given(TOTAL)) is not None:
        mark.total = by_hand
        mark.notes.append("the total was given by hand")
        mark.state = MARKED if mark.state == WAITING else mark.state
    elif mark.state == MARKED:
        earned = (mark.automatic or 0) + (mark.written or 0)
        if (penalty := mark.given(LATE)) is not None:
            mark.penalty = min(penalty, earned)
        elif mark.late and options.late_penalty:
            mark.penalty = round(earned * options.late_penalty / 100, 2)
        mark.total = round(earned - (mark.penalty or 0), 2)
