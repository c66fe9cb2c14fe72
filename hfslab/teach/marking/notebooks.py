"""Reading a student's notebook: which file it is, which cells are theirs, and their answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from hfslab.teach.marking.assignment import Assignment, Part

_HEADING = re.compile(r"^#+ +(\S+)", re.M)


class Unreadable(Exception):
    """A submission that cannot be marked. The message is the cause."""


class OfAnotherAssignment(Unreadable):
    """A sound notebook, but not this assignment's."""


@dataclass(frozen=True)
class Cell:
    """All that the marker takes from a cell."""

    kind: str  # "code", "markdown" or "raw"
    text: str
    grade_id: str = ""  # a help where it has survived, and never needed
    pictures: tuple[tuple[str, str], ...] = ()  # those pasted in: each one's type, and its base64


def as_text(text: str) -> str:
    """JSON can hold half an emoji, which no file can. It becomes a question mark."""
    return text.encode(errors="replace").decode()


def cells_of(notebook: NotebookNode) -> list[Cell]:
    """The cells that are not empty."""
    cells = []
    for cell in notebook.cells:
        labels = cell.get("metadata", {}).get("nbgrader") or {}
        text = as_text(cell.get("source", "")).replace("\r\n", "\n").strip("\n")
        pasted = (cell.get("attachments") or {}).values()
        pictures = tuple((kind, str(data)) for each in pasted for kind, data in each.items())
        if text.strip():
            cells.append(Cell(cell.cell_type, text, str(labels.get("grade_id", "")), pictures))
    return cells


def own_cells(cells: Sequence[Cell], handout: Sequence[Cell]) -> list[Cell]:
    """The cells that the student added, or changed by more than white space."""
    given = {"".join(cell.text.split()) for cell in handout}
    return [cell for cell in cells if "".join(cell.text.split()) not in given]


def choose(
    files: Sequence[Path], assignment: Assignment, handout: Sequence[Cell]
) -> tuple[Path, list[Cell]]:
    """The notebook, under whatever name, that answers most of the assignment."""
    notebooks = {path: cells for path in files if (cells := read_cells(path)) is not None}
    if not files:
        raise Unreadable("its folder is empty")
    if not notebooks:
        names = ", ".join(path.name for path in files)
        if not any(".ipynb" in path.name.lower() for path in files):
            raise Unreadable(f"no notebook came, only {names}")
        raise Unreadable(f"{names} is damaged, or is not a Jupyter notebook")
    steps = assignment.lesson.variables.values() if assignment.lesson else []

    def defined(cells: Sequence[Cell]) -> int:
        code = "\n".join(cell.text for cell in cells if cell.kind == "code")
        return sum(_defines(code, name) for name in steps)

    def merit(path: Path) -> tuple[int, bool, int, bool]:
        own = own_cells(notebooks[path], handout)
        is_ours = defined(notebooks[path]) > 0
        length = sum(len(cell.text) for cell in own)
        return defined(own), is_ours, length, path.name == assignment.file_name

    best = max(notebooks, key=merit)
    has_our_cells = len(own_cells(notebooks[best], handout)) < len(notebooks[best]) / 2
    if steps and not defined(notebooks[best]) and not has_our_cells:
        raise OfAnotherAssignment(f"{best.name} has none of the steps of {assignment.name}")
    # Two assignments may have a step of the same name, but their cells' labels differ.
    theirs, ours = _exercise_labels(notebooks[best]), _exercise_labels(handout)
    if theirs and ours and not theirs & ours and defined(notebooks[best]) < len(steps) / 2:
        raise OfAnotherAssignment(f"{best.name} is another assignment's notebook")
    return best, notebooks[best]


def places_of_answer(
    assignment: Assignment, question: Part, cells: Sequence[Cell], handout: Sequence[Cell]
) -> list[int]:
    """Where a written answer is. It is better to show the reader a cell too many than too few.

    Those are the cells that use its names, and the student's own under its heading. In an
    assignment with one question, so is any prose of theirs. A blank answer is nowhere.
    """
    own = set(own_cells(cells, handout))
    our_headings = {word for cell in handout for word in _headings(cell)}
    places, section = [], ""
    for place, cell in enumerate(cells):
        for word in _headings(cell):
            section = word if word in our_headings else section
        is_named = cell.kind == "code" and set(question.names) & set(re.findall(r"\w+", cell.text))
        is_prose = len(assignment.questions) == 1 and cell.kind != "code"
        is_theirs = cell in own and (section == question.name or is_prose)
        if is_named or is_theirs or cell.grade_id == question.grade_id:
            places.append(place)
    return places if any(cells[place] in own for place in places) else []


def read_cells(path: Path) -> list[Cell] | None:
    """The cells of a file, or None if it is no notebook."""
    try:
        # Not nbformat.read, which also complains of faults that do not matter here.
        notebook = nbformat.reader.reads(path.read_text(encoding="utf-8-sig"))
        return cells_of(nbformat.convert(notebook, 4))
    except Exception:  # a damaged file raises errors of many kinds
        return None


def _exercise_labels(cells: Sequence[Cell]) -> set[str]:
    return {cell.grade_id for cell in cells if cell.grade_id.startswith("exercise-")}


def _defines(code: str, name: str) -> bool:
    return bool(re.search(rf"\b(def|class) +{name}\b|^\s*{name} *[=:]", code, re.M))


def _headings(cell: Cell) -> list[str]:
    """The first word of each heading, which for an exercise is its id."""
    return _HEADING.findall(cell.text) if cell.kind == "markdown" else []
