"""What an assignment asks and what each part is worth, read from its master copy."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from hfslab.exercises import Entry, Investigation, Report, RubricRow
from hfslab.exercises.catalogue import Lesson, checks_of, load
from hfslab.teach.course.assignments import MARK_CALL
from hfslab.teach.marking.register import Register


@dataclass(frozen=True)
class Part:
    """Something that earns points: a test, a written question or an entry for the bake-off."""

    name: str  # the exercise's id, or nbgrader's for a test that has none
    title: str
    cell: NotebookNode  # of the master copy
    exercise: Investigation | None = None

    @property
    def grade_id(self) -> str:
        """nbgrader's name for it."""
        return self.cell.metadata.nbgrader.grade_id

    @property
    def points(self) -> float:
        """What it is worth."""
        return self.cell.metadata.nbgrader.points

    @property
    def names(self) -> list[str]:
        """The variables that hold a report."""
        return list(self.exercise.names) if isinstance(self.exercise, Report) else []

    @property
    def rubric(self) -> list[RubricRow]:
        """The rows by which a report is marked."""
        return list(self.exercise.rubric) if isinstance(self.exercise, Report) else []


class Assignment:
    """One notebook of a course.

    Attributes
    ----------
    tests, questions : list of Part
        What the marker runs, and what a person reads.
    entry : Part or None
        The entry for the bake-off.
    """

    def __init__(self, course: Path, register: Register, name: str, notebook: str = "") -> None:
        self.course = course.resolve()
        self.register = register
        self.name = name
        self.source = self.course / register.sources[name] if name in register.sources else None
        self.file_name = f"{notebook or Path(register.sources[name]).stem}.ipynb"
        self.master = nbformat.read(self.course / "source" / name / self.file_name, 4)
        # The marker's own files. Those in brackets can be no student's.
        self.work_folder = self.course / "marking" / name
        self.tests: list[Part] = []
        self.questions: list[Part] = []
        self.entry: Part | None = None
        for cell in filter(is_grade, self.master.cells):
            part = self._part(cell)
            if isinstance(part.exercise, Entry):
                self.entry = part if is_solution(cell) else self.entry
            elif is_solution(cell) or cell.cell_type != "code":
                self.questions.append(part)
            elif part.points or part.exercise:
                self.tests.append(part)

    @cached_property
    def lesson(self) -> Lesson | None:
        """The checks that the course keeps for it."""
        return load(self.source) if self.source else None

    @property
    def parts(self) -> list[Part]:
        """Everything that earns points."""
        return [*self.tests, *filter(None, [self.entry]), *self.questions]

    @property
    def points(self) -> float:
        """What the whole is worth."""
        return sum(part.points for part in self.parts)

    @property
    def titles(self) -> list[str]:
        """What an instructor may have called it elsewhere: project1, or class_counts."""
        return [self.name, Path(self.file_name).stem.lstrip("0123456789_") or self.name]

    @cached_property
    def fingerprint(self) -> str:
        """This changes if an instructor mends the master or its checks."""
        digest = hashlib.sha256(nbformat.writes(self.master).encode())
        if self.source and checks_of(self.source).exists():
            digest.update(checks_of(self.source).read_bytes())
        return digest.hexdigest()

    def handout_of(self, student_id: str) -> NotebookNode:
        """The notebook as this student got it."""
        own = self.course / "handouts" / self.register.folder_of(student_id)
        for folder in (own, self.course / "handouts", self.course / "release"):
            if (path := folder / self.name / self.file_name).is_file():
                return nbformat.read(path, 4)
        return self.master

    def _part(self, cell: NotebookNode) -> Part:
        call = MARK_CALL.match(cell.source)
        name = call[1] if call else cell.metadata.get("exercise", cell.metadata.nbgrader.grade_id)
        text = "\n".join(c.source for c in self.master.cells if c.cell_type == "markdown")
        heading = re.search(rf"^#+ +{re.escape(name)} +(.*)", text, re.M)
        exercise = self.lesson.exercises.get(name) if self.lesson else None
        title = heading[1] if heading else ""
        above = self.master.cells[: self.master.cells.index(cell)]
        answers = [each.metadata.exercise for each in above if "exercise" in each.metadata]
        if answers and not (title or call or is_solution(cell)):
            title = f"(the test of {answers[-1]})"
        return Part(name, title, cell, exercise)


def open_assignment(course: Path, name: str) -> Assignment:
    """An assignment of a graded course."""
    register = Register.of(course)
    if not register.sources:
        raise ValueError(f"{course} is no graded course: write one with `hfslab graded`")
    if name not in register.sources:
        raise ValueError(f"{course} has no {name}: choose from {', '.join(register.sources)}")
    return Assignment(course, register, name)
