"""Three editions of a lesson from its one source: the learner's, the solved, and nbgrader's."""

import re
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from hfslab._files import SOURCES
from hfslab.course.copies import saved_notebooks, write_new
from hfslab.exercises.tutor import without_markers

_CHECK = re.compile(r'check\("(\d+\.\d+)", (\w+)\)')
_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\([\w/]+\.ipynb[^)]*\)")
_CONFIG = b"""c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "hfslab"
c.Execute.timeout = 300
# A blank investigation is marked by the instructor, and should not raise an error.
c.ClearSolutions.code_stub = {"python": "...  # YOUR CODE HERE"}
"""
POINTS = {"by hand": 1, "function": 2, "investigation": 2}


def lesson_sources() -> list[Path]:
    """The source file of each lesson, in order."""
    return sorted(SOURCES.glob("[0-9][0-9]_*.py"))


def read(source: Path) -> NotebookNode:
    """A source as a notebook, with its solutions still between nbgrader's markers."""
    notebook = jupytext.read(source)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel})
    for number, cell in enumerate(notebook.cells):
        folded = "hide-input" in cell.metadata.get("tags", ())
        cell.id, cell.metadata = f"cell-{number}", NotebookNode()
        if folded:  # the tag is for the book, and JupyterLab shows just the first line
            cell.metadata.update(tags=["hide-input"], jupyter={"source_hidden": True})
            cell.source = f"# Drawing code. Click to unfold it.\n{cell.source}"
    return notebook


def exercises(notebook: NotebookNode) -> list[tuple[str, NotebookNode, NotebookNode | None]]:
    """Each exercise's kind, its cell, and the cell that checks it."""
    found: list[tuple[str, NotebookNode, NotebookNode | None]] = []
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        if "### BEGIN SOLUTION" not in cell.source:
            continue
        if not _CHECK.fullmatch(following.source):
            found.append(("investigation", cell, None))
        else:
            kind = "function" if cell.source.startswith("def ") else "by hand"
            found.append((kind, cell, following))
    return found


def for_learner(source: Path) -> NotebookNode:
    """The lesson with blanks that let "Run all" finish."""
    notebook = read(source)
    for kind, cell, check in exercises(notebook):
        stub = "# Your code here. Say what you found in a comment."
        if kind == "function":
            stub = "raise NotImplementedError  # your code here"
        elif check is not None:
            stub = f"{_checked(check)[1]} = ...  # your answer here"
        clear = ClearSolutions(code_stub={"python": stub}, enforce_metadata=False)
        clear.preprocess_cell(cell, {"language": "python"}, 0)
    return notebook


def solved(source: Path) -> NotebookNode:
    """The lesson with its answers in place."""
    notebook = read(source)
    for _, cell, _ in exercises(notebook):
        cell.source = without_markers(cell.source)
    return notebook


def for_nbgrader(source: Path) -> NotebookNode:
    """The lesson as the source of an assignment. The instructor marks the investigations."""
    notebook = read(source)
    for number, (kind, cell, check) in enumerate(exercises(notebook), 1):
        name = f"exercise-{int(source.name[:2])}-{number}"
        if check is None:
            _mark(cell, name, solution=True, points=POINTS[kind])
            continue
        exercise, variable = _checked(check)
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
    files = {f"{source.stem}.ipynb": _bytes(solved(source)) for source in lesson_sources()}
    return write_new(folder, files | saved_notebooks("reference/*.ipynb"))


def export_course(folder: Path) -> str:
    """Write an nbgrader course, with an assignment for each lesson that has exercises."""
    files = {"nbgrader_config.py": _CONFIG}
    for source in lesson_sources():
        if exercises(notebook := for_nbgrader(source)):
            files[f"source/lesson{source.name[:2]}/{source.stem}.ipynb"] = _bytes(notebook)
    return write_new(folder, files)


def _checked(check: NotebookNode) -> tuple[str, str]:
    """The exercise and the variable in a check cell."""
    return _CHECK.findall(check.source)[0]


def _mark(cell: NotebookNode, name: str, *, solution: bool, points: int | None = None) -> None:
    grade = {"grade": False} if points is None else {"grade": True, "points": points}
    fixed = {"schema_version": 3, "task": False, "locked": not solution}
    cell.metadata.nbgrader = {"grade_id": name, "solution": solution, **grade, **fixed}


def _bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
