"""nbgrader's gradebook.db: entering a course in it, and reading the marks that a person gave."""

import os
import sysconfig
import warnings
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import ComputeChecksums, LockCells, SaveCells

from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.register import Register

COURSE_ID = "hfslab"
_FILE = "gradebook.db"
_URL = f"sqlite:///{_FILE}"

#: A student's id, and the name of a question or a step.
Key = tuple[str, str]


@dataclass(frozen=True)
class Given:
    """What a person entered for one student and one part, outside the ledger."""

    points: float | None = None
    comment: str = ""
    version: str = ""  # written.csv's digest of the answer
    read_again: bool = False  # written.csv says that the answer has changed since


@contextmanager
def opened(course: Path) -> Iterator[Gradebook]:
    """The course's gradebook. It is opened from its own folder, whose name may be no URL."""
    find_alembic()
    with chdir(course), Gradebook(_URL, COURSE_ID) as gradebook:
        yield gradebook


def find_alembic() -> None:
    """nbgrader runs `alembic` by name, and this environment may not have been activated."""
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.environ.get("PATH", "").split(os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", "")])


def enter_course(course: Path, register: Register) -> None:
    """Enter the students, and the assignments that are new, as `generate_assignment` would."""
    masters = {name: Assignment(course, register, name) for name in register.sources}
    with opened(course) as gradebook:
        for student in map(register.student, register.students):
            entered = gradebook.update_or_create_student(register.folder_of(student.id))
            entered.last_name = entered.last_name or student.name or None
            addresses = [name for name in [student.id, *student.aliases] if "@" in name]
            entered.email = entered.email or next(iter(addresses), None)
        gradebook.db.commit()
        with_cells = {
            assignment.name for assignment in gradebook.assignments if assignment.notebooks
        }
        for name in masters.keys() - with_cells:
            gradebook.update_or_create_assignment(name)
            _save_cells(masters[name].master, name, Path(masters[name].file_name).stem)


def given_in_formgrader(assignment: Assignment) -> dict[Key, Given]:
    """The points and comments that a person entered in nbgrader."""
    if not (assignment.course / _FILE).exists():
        return {}
    found = {}
    with opened(assignment.course) as gradebook:
        for student_id in assignment.register.students:
            try:
                notebook = gradebook.find_submission_notebook(*_place(assignment, student_id))
            except MissingEntry:
                continue
            by_hand = [g for g in notebook.grades if g.manual_score is not None or g.extra_credit]
            points = {grade.name: grade.score for grade in by_hand}
            comments = {comment.name: comment.manual_comment for comment in notebook.comments}
            for part in assignment.parts:
                comment = comments.get(part.grade_id) or comments.get(f"{part.grade_id}-answer")
                given = Given(points.get(part.grade_id), comment or "")
                if given != Given():
                    found[student_id, part.name] = given
    return found


def enter_bake_off(assignment: Assignment, points: Mapping[str, float]) -> None:
    """Enter each entry's points as nbgrader's automatic score, which a person's overrules."""
    assert assignment.entry
    waiting = []
    with opened(assignment.course) as gradebook:
        for student_id, earned in points.items():
            try:
                place = _place(assignment, student_id)
                grade = gradebook.find_grade(assignment.entry.grade_id, *place)
            except MissingEntry:
                waiting.append(student_id)
            else:
                grade.auto_score, grade.needs_manual_grade = earned, False
        gradebook.db.commit()
    if waiting:
        warnings.warn(
            f"the marks of {', '.join(waiting)} are not in nbgrader's gradebook: "
            f"run `nbgrader autograde {assignment.name}`, and then the bake-off again",
            stacklevel=2,
        )


def _place(assignment: Assignment, student_id: str) -> tuple[str, str, str]:
    notebook = Path(assignment.file_name).stem
    return notebook, assignment.name, assignment.register.folder_of(student_id)


def _save_cells(master: NotebookNode, assignment: str, notebook: str) -> None:
    resources = {"nbgrader": {"assignment": assignment, "notebook": notebook, "db_url": _URL}}
    master = deepcopy(master)
    for step in (LockCells(), ComputeChecksums(), SaveCells()):
        step.preprocess(master, resources)
