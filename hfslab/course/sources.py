"""Finding the sources, and reading one as a notebook."""

import re
from html import escape
from pathlib import Path
from typing import NamedTuple

import jupytext
import nbformat
from nbformat import NotebookNode

from hfslab._files import SOURCES
from hfslab.exercises.catalogue import CHECK_CALL, CHECKS, load
from hfslab.exercises.kinds import Settings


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


def read(source: Path, settings: Settings | None = None) -> NotebookNode:
    """A source as a notebook, with its guards, and its solutions between nbgrader's markers.

    Without `settings` it is the practice edition, and with them the graded one.
    """
    notebook = jupytext.reads(
        source.read_text(encoding="utf-8-sig"), "py:percent" if source.suffix == ".py" else "md"
    )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel})
    for number, cell in enumerate(notebook.cells):
        kept = {k: v for k, v in cell.metadata.items() if k in ("exercise", "points", "tags")}
        cell.id, cell.metadata = f"cell-{number}", nbformat.from_dict(kept)
    other = "graded" if settings is None else "practice"
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, other)]
    lesson, exercise = load(source), ""
    for cell in reversed(notebook.cells):  # a task's text comes before its answer
        exercise = cell.metadata.get("exercise", exercise)
        cell.source = cell.source.replace("{{example}}", "{{" + exercise + "}}")
        cell.source = lesson.filled(cell.source, lesson.practice | dict(settings or {}))
        _fold(cell)
    return notebook


def tagged(cell: NotebookNode, tag: str) -> bool:
    """Whether the cell has the tag."""
    return tag in cell.metadata.get("tags", ())


def exercises(notebook: NotebookNode) -> list[Task]:
    """The notebook's exercises, in order."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    checks = {name: cell for cell in code for name, _ in CHECK_CALL.findall(cell.source)}
    found = []
    for cell in notebook.cells:
        if name := cell.metadata.get("exercise"):
            task = Task("by hand" if name in checks else "investigation", cell, checks.get(name))
            if re.search(r"^ +### BEGIN SOLUTION", cell.source, re.M):
                task = task._replace(kind="function") if task.check else task
            found.append(task)
    return found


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
