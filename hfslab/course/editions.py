"""Three editions of a lesson from its one source: the learner's, the solved, and nbgrader's."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import ClearSolutions

from hfslab._files import SOURCES
from hfslab.course.copies import saved_notebooks, write_new
from hfslab.course.guards import split_guards
from hfslab.course.sources import exercises, lesson_sources, read, runnable_sources, tagged
from hfslab.exercises.catalogue import without_hidden_tests, without_markers

_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\([\w./]+\.ipynb[^)]*\)")
_CONFIG = b"""c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "hfslab"
c.Execute.timeout = 300
# A blank investigation is marked by the instructor, and should not raise an error.
c.ClearSolutions.code_stub = {"python": "...  # YOUR CODE HERE"}
"""
POINTS = {"by hand": 1, "function": 2, "investigation": 2}


def for_learner(source: Path) -> NotebookNode:
    """The lesson with blanks that let "Run all" finish, and no guards or hidden tests."""
    return without_guards(with_guards(source))


def with_guards(source: Path) -> NotebookNode:
    """What the build and the tests run: the learner's edition, with the guards still in it."""
    notebook = read(source)
    for task in exercises(notebook):
        stub = "# Your code here. Say what you found in a comment."
        if re.search(r"^ +### BEGIN SOLUTION", task.cell.source, re.M):
            stub = "raise NotImplementedError  # your code here"
        elif task.check:
            stub = f"{task.variable} = ...  # your answer here"
        clear = ClearSolutions(code_stub={"python": stub}, enforce_metadata=False)
        clear.preprocess_cell(task.cell, {"language": "python"}, 0)
    cells = []
    for cell in notebook.cells:
        cell.source = without_hidden_tests(cell.source)
        cells.append(cell)
        if _may_have_guards(cell):
            _, cell.source, closing = split_guards(cell.source)
            if closing:
                guard = new_code_cell(closing, id=f"{cell.id}-guard", metadata={"tags": ["guard"]})
                cells.append(guard)
    notebook.cells = cells
    return notebook


def without_guards(notebook: NotebookNode) -> NotebookNode:
    """Take the guards out of a notebook, whether or not it has been run."""
    for cell in filter(_may_have_guards, notebook.cells):
        cell.source = split_guards(cell.source)[0]
    notebook.cells = [c for c in notebook.cells if c.source.strip() and not tagged(c, "guard")]
    return notebook


def solved(source: Path) -> NotebookNode:
    """The lesson with its answers in place."""
    notebook = without_guards(read(source))
    for cell in notebook.cells:
        cell.source = without_markers(without_hidden_tests(cell.source))
    return notebook


def _may_have_guards(cell: NotebookNode) -> bool:
    """An assert in an answer or in a test cell is no guard."""
    exempt = {"exercise", "points"} & cell.metadata.keys() or "HIDDEN TESTS" in cell.source
    return cell.cell_type == "code" and not exempt and not tagged(cell, "guard")


def for_nbgrader(source: Path) -> NotebookNode:
    """The lesson as the source of an assignment. The instructor marks the investigations."""
    notebook = without_guards(read(source))
    for task in exercises(notebook):
        (kind, cell, check), name = task, f"exercise-{task.name.replace('.', '-')}"
        if check is None:
            _mark(cell, name, solution=True, points=POINTS[kind])
            continue
        exercise, variable = task.name, task.variable
        if kind == "by hand":
            cell.source = f"{variable} = ...  # your answer here\n{cell.source}"
        check.source += (
            "\n### BEGIN HIDDEN TESTS\nfrom hfslab.exercises import grade\n"
            f'grade("{exercise}", {variable})\n### END HIDDEN TESTS'
        )
        _mark(cell, f"{name}-answer", solution=True)
        _mark(check, name, solution=False, points=POINTS[kind])
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # an assignment travels without the other notebooks
            cell.source = _LOCAL_LINK.sub(r"\1", cell.source)
    return notebook


def export_solutions(folder: Path) -> str:
    """Write every lesson with its answers in place."""
    files = {
        source.relative_to(SOURCES).with_suffix(".ipynb").as_posix(): _bytes(solved(source))
        for source in runnable_sources()
    }
    return write_new(folder, files | saved_notebooks("reference/*.ipynb"))


def export_course(folder: Path) -> str:
    """Write an nbgrader course, with an assignment for each lesson that has exercises."""
    files = {"nbgrader_config.py": _CONFIG}
    for source in lesson_sources():
        if exercises(notebook := for_nbgrader(source)):
            files[f"source/lesson{source.name[:2]}/{source.stem}.ipynb"] = _bytes(notebook)
    return write_new(folder, files)


def _mark(cell: NotebookNode, name: str, *, solution: bool, points: int | None = None) -> None:
    grade = {"grade": False} if points is None else {"grade": True, "points": points}
    fixed = {"schema_version": 3, "task": False, "locked": not solution}
    cell.metadata.nbgrader = {"grade_id": name, "solution": solution, **grade, **fixed}


def _bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
