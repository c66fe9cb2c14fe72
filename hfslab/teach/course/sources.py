"""Finding the sources, and reading one as a notebook."""

import re
from html import escape
from pathlib import Path
from typing import NamedTuple

import jupytext
import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from hfslab._files import SOURCES
from hfslab.exercises.catalogue import CHECK_CALL, CHECKS, key_of, load, text_of
from hfslab.exercises.kinds import Settings
from hfslab.teach.course.notebooks import BOOK_ONLY, tagged

_KEPT_METADATA = ("exercise", "name", "points", "tags")
_IN_A_BODY = re.compile(r"^ +#+ *BEGIN SOLUTION", re.M)


class Task(NamedTuple):
    """An exercise's kind, its cell, and the cell that checks it."""

    kind: str
    cell: NotebookNode
    check: NotebookNode | None

    @property
    def name(self) -> str:
        """The exercise's id."""
        return self.cell.metadata.exercise

    @property
    def variable(self) -> str:
        """The name that holds the answer, if it is checked."""
        return dict(CHECK_CALL.findall(self.check.source))[self.name] if self.check else ""

    def blank(self) -> None:
        """Put a stub in place of the solution. Running it raises no error."""
        stub = "# Your code here. Say what you found in a comment."
        if _IN_A_BODY.search(self.cell.source):
            stub = "raise NotImplementedError  # your code here"
        elif self.check:
            stub = f"{self.variable} = ...  # your answer here"
        clear = ClearSolutions(code_stub={"python": stub}, enforce_metadata=False)
        try:
            clear.preprocess_cell(self.cell, {"language": "python"}, 0)
        except RuntimeError as error:
            raise ValueError(f"exercise {self.name}: {error}") from error


def sources_in(folder: Path, pattern: str = "*.py") -> list[Path]:
    """The sources in a folder, without their checks. A name that starts with _ is no source."""
    found = sorted(folder.glob(pattern))
    return [p for p in found if not p.name.endswith(CHECKS) and not p.name.startswith("_")]


def lesson_sources() -> list[Path]:
    """The source file of each numbered lesson, in order."""
    return sources_in(SOURCES, "[0-9][0-9]_*.py")


def project_sources() -> list[Path]:
    """The source file of each project, in order."""
    return sources_in(SOURCES / "projects")


def runnable_sources() -> list[Path]:
    """The lessons, the primers and the projects."""
    return [*lesson_sources(), *sources_in(SOURCES / "primers"), *project_sources()]


def data_of(source: Path) -> dict[str, bytes]:
    """The files that a source reads, by their path from its folder."""
    for name in (names := load(source).files):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise ValueError(f"FILES has {name}: move it into the folder of {source.name}")
    return {name: (source.parent / name).read_bytes() for name in names}


def read(source: Path, settings: Settings | None = None) -> NotebookNode:
    """A source as a notebook, with its guards, and its solutions between nbgrader's markers.

    Without `settings` it is the practice edition, and with them the graded one.
    """
    notebook = jupytext.reads(text_of(source), "py:percent" if source.suffix == ".py" else "md")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel})
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", _metadata(cell, source)
    other = "graded" if settings is None else "practice"
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, other)]
    lesson, exercise = load(source), ""
    for cell in reversed(notebook.cells):  # a task's text comes before its answer
        exercise = cell.metadata.get("exercise", exercise)
        cell.source = cell.source.replace("{{example}}", "{{" + exercise + "}}")
        cell.source = lesson.filled(cell.source, lesson.practice | dict(settings or {}))
        _fold(cell)
    _set_aside_for_the_book(notebook, source)
    return notebook


def is_test(cell: NotebookNode) -> bool:
    """Whether the cell is an ordinary nbgrader test: it has points or hidden tests of its own."""
    marked = "points" in cell.metadata or "BEGIN HIDDEN TESTS" in cell.source
    return marked and cell.cell_type == "code" and "exercise" not in cell.metadata


def exercises(notebook: NotebookNode) -> list[Task]:
    """The notebook's exercises, in order."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    checks = {name: cell for cell in code for name, _ in CHECK_CALL.findall(cell.source)}
    found = []
    for cell in notebook.cells:
        if name := cell.metadata.get("exercise"):
            task = Task("by hand" if name in checks else "investigation", cell, checks.get(name))
            if _IN_A_BODY.search(cell.source):
                task = task._replace(kind="function") if task.check else task
            found.append(task)
    return found


def _metadata(cell: NotebookNode, source: Path) -> NotebookNode:
    """What we read of a cell's metadata. nbgrader's own stands for an id and points."""
    theirs = cell.metadata.get("nbgrader", {})
    kept = {"points": theirs["points"]} if "points" in theirs else {}
    if theirs.get("solution"):
        kept["exercise"] = theirs["grade_id"]
    kept |= {k: v for k, v in cell.metadata.items() if k in _KEPT_METADATA}
    if "BEGIN SOLUTION" in cell.source and not isinstance(kept.get("exercise"), str):
        raise ValueError(
            f"{source.name} has a solution in a cell with no id. "
            f'Start that cell with a line such as: # %% exercise="{key_of(source)}.1"'
        )
    return nbformat.from_dict(kept)


def _set_aside_for_the_book(notebook: NotebookNode, source: Path) -> None:
    """Move the book's own text into the metadata, where no notebook's reader sees it."""
    for cell in [cell for cell in notebook.cells if tagged(cell, BOOK_ONLY)]:
        if cell.cell_type != "markdown":
            raise ValueError(f"{source.name} has code tagged {BOOK_ONLY}, which is for Markdown")
        notebook.metadata.setdefault("book_only", {})[cell.id] = cell.source
        notebook.cells.remove(cell)


def _fold(cell: NotebookNode) -> None:
    """Fold an aside or drawing code. The tags are for the book, and the rest for JupyterLab."""
    if tagged(cell, "aside") and cell.cell_type == "markdown":
        title, _, body = cell.source.partition("\n")
        summary = f"<summary><b>{escape(title.strip('#* '), quote=False)}</b></summary>"
        # The blank lines make each renderer read the body as Markdown again.
        cell.source = f"<details>\n{summary}\n\n{body.strip()}\n\n</details>"
    elif tagged(cell, "aside"):  # JupyterLab shows just the first line, which is its title
        cell.metadata.tags.append("hide-cell")
        cell.metadata.jupyter = NotebookNode(source_hidden=True, outputs_hidden=True)
    elif tagged(cell, "hide-input"):
        cell.metadata.jupyter = NotebookNode(source_hidden=True)
        cell.source = f"# Drawing code. Click to unfold it.\n{cell.source}"
