"""The graded edition: an nbgrader course in which every student has a variant of their own."""

import os
import random
import sysconfig
import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from nbformat.v4 import new_markdown_cell
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from hfslab.course.assignments import handout, master
from hfslab.course.copies import write_new
from hfslab.course.editions import CONFIG, as_bytes
from hfslab.course.register import Register, deal, derive
from hfslab.course.sources import data_of, project_sources
from hfslab.exercises.catalogue import checks_of, key_of, load

GRADED_CONFIG = f"{CONFIG}c.ClearSolutions.enabled = False  # source/ has its blanks already\n"
_MASTER = (
    "**Do not hand this copy out.** It only tells nbgrader what the cells are worth. "
    "Each student is marked on the task in their own copy, which is in `handouts/`."
)
_YOURS = (
    "**This copy is for {student}.** Its numbers and rules are yours alone, and it is marked on "
    "them: code that is right for the practice edition, or for a neighbour, is wrong here. Each "
    "step earns its marks on its own, whether or not the earlier ones are right. Keep this file's "
    "name, and write your answers in the cells given."
)


def write_graded(
    course: Path, students: pd.DataFrame, secret: str, own: Sequence[Path] = ()
) -> str:
    """Write the course from the projects, or from an instructor's `own` sources.

    Run again, it adds the new students and assignments, and changes nothing that is there.
    """
    register = Register.of(course)
    if not register.seal and (course / "nbgrader_config.py").exists():
        raise ValueError(f"{course} holds another nbgrader course: choose a new folder")
    register.unlock(secret)
    known = {student.lower(): student for student in register.students}
    for student in students.id:
        if known.get(student.lower(), student) != student:
            raise ValueError(f"{student} is already on the register as {known[student.lower()]}")
    register.students += [student for student in students.id if student.lower() not in known]
    for source in own or project_sources():
        _adopt(course, register, source, source.stem if own else f"project{key_of(source)[1:]}")

    files = {"nbgrader_config.py": GRADED_CONFIG.encode()}
    for assignment in register.sources:
        files |= _assignment(course, register, assignment, derive(secret, assignment))
    register.save(course)
    write_new(course, files)
    _enter_in_gradebook(course, register, students)
    return (
        f"{course} has {', '.join(register.sources)} for {len(register.students)} students. "
        f"Give each student their own folder from {course / 'handouts'}."
    )


def _adopt(course: Path, register: Register, source: Path, assignment: str) -> None:
    """Keep a copy of the source and its checks, so that no upgrade can change a term's marks."""
    folder = "projects" if source in project_sources() else assignment
    place = Path(register.sources.setdefault(assignment, f"masters/{folder}/{source.name}"))
    files = {path.name: path.read_bytes() for path in (source, checks_of(source)) if path.exists()}
    write_new(course / place.parent, files | data_of(source))
    for name, content in files.items():
        if (kept := course / place.parent / name).read_bytes() != content:
            warnings.warn(f"{name} has changed, but the course keeps to {kept}", stacklevel=2)


def _assignment(course: Path, register: Register, assignment: str, key: str) -> dict[str, bytes]:
    """Deal its variants to the students who have none yet, and make the files that are missing."""
    source = course / register.sources[assignment]
    lesson, name, data = load(source), f"{source.stem}.ipynb", data_of(source)
    public = source.parent.name == "projects"  # students have these checks in the package
    notebook = master(source, lesson.practice, public)
    notebook.cells.insert(0, new_markdown_cell(_MASTER, id="master"))
    files = {f"source/{assignment}/{n}": c for n, c in (data | {name: as_bytes(notebook)}).items()}
    papers = register.papers.setdefault(assignment, {})
    for place, student in enumerate(register.students):
        seed = random.Random(f"{key} {student}").randrange(2**32)
        papers.setdefault(student, {"variant": deal(lesson.variants, place, key), "seed": seed})
        folder = f"handouts/{student}/{assignment}"
        if not (course / folder / name).exists():
            notebook = handout(source, papers[student]["variant"], public)
            if lesson.variants:
                yours = _YOURS.format(student=f"`{student}`")
                notebook.cells.insert(1, new_markdown_cell(yours, id="yours"))
            files[f"{folder}/{name}"] = as_bytes(notebook)
        files |= {f"{folder}/{n}": content for n, content in data.items()}
    return files


def _enter_in_gradebook(course: Path, register: Register, students: pd.DataFrame) -> None:
    find_alembic()
    directory = CourseDirectory(root=str(course.resolve()), course_id="hfslab")
    with Gradebook(directory.db_url, directory.course_id) as gradebook:
        entered = {assignment.name for assignment in gradebook.assignments if assignment.notebooks}
        for row in students.filter(["id", "first_name", "last_name", "email"]).to_dict("records"):
            gradebook.update_or_create_student(row.pop("id"), **row)
    config = Config({"ClearSolutions": {"enabled": False}})
    for directory.assignment_id in sorted(register.sources.keys() - entered):
        generate = GenerateAssignment(coursedir=directory, config=config, force=True)
        try:
            generate.start()
        except NbGraderException as error:
            raise ValueError(f"nbgrader refused {directory.assignment_id}: {error}") from error


def find_alembic() -> None:
    """nbgrader runs `alembic` by name, and this environment may not have been activated."""
    os.environ["PATH"] = os.pathsep.join(
        [sysconfig.get_path("scripts"), os.environ.get("PATH", "")]
    )
