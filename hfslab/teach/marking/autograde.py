"""The marker as a step of `nbgrader autograde`. A course's nbgrader_config.py names it."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell
from nbgrader.preprocessors import Execute
from nbgrader.utils import compute_checksum, is_grade

from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.notebooks import Cell, cells_of, choose, own_cells, places_of_answer
from hfslab.teach.marking.register import Register
from hfslab.teach.marking.running.kernel import Limits
from hfslab.teach.marking.running.marker import Marked, Score, mark_notebook

_NEW_CELL = {"markdown": new_markdown_cell, "raw": new_raw_cell}
_NO_LIMIT = 10**6  # seconds


class RunMarker(Execute):
    """Runs a submission, and puts below it a cell for each thing that nbgrader scores."""

    def preprocess(
        self, notebook: NotebookNode, resources: Any, km: Any = None
    ) -> tuple[NotebookNode, Any]:
        folder = Path(resources["metadata"]["path"]).resolve()  # autograded/STUDENT/ASSIGNMENT
        assignment, student_id = _whose(folder, resources["nbgrader"]["notebook"])
        paper = assignment.register.paper_of(assignment.name, student_id)
        if paper is None:
            raise ValueError(f"{student_id} was set no variant: name the folder as in handouts/")
        cells, handout = cells_of(notebook), assignment.handout_of(student_id)
        limits = Limits(seconds=self.timeout if (self.timeout or 0) > 0 else _NO_LIMIT)
        files = {path.relative_to(folder): path for path in folder.iterdir()}
        marked = mark_notebook(assignment, cells, handout, paper, limits, files)

        notebook.cells = [_as_run(cell, marked, place) for place, cell in enumerate(cells)]
        notebook.cells.append(new_markdown_cell("# Marks"))
        parts = {part.grade_id: part for part in assignment.parts}
        for cell in filter(is_grade, assignment.master.cells):
            part = parts.get(cell.metadata.nbgrader.grade_id)
            if part is None:  # it is worth nothing
                continue
            notebook.cells.append(new_markdown_cell(f"### {part.name} {part.title}"))
            if part in assignment.tests:
                notebook.cells.append(_tested(part, marked.scores[part.name]))
            else:
                notebook.cells.append(_to_be_read(assignment, part, cells, cells_of(handout)))
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the new cells have ids
        notebook.metadata.kernelspec = assignment.master.metadata.kernelspec
        return notebook, resources


def restore_name(assignment: str, student: str, notebooks: list[str]) -> None:
    """Rename a submission that was saved under another name, which nbgrader would skip."""
    folder = Path(notebooks[0]).resolve().parent
    found, student_id = _whose(folder)
    if not (expected := Path(notebooks[0]).with_name(found.file_name)).exists():
        handout = cells_of(found.handout_of(student_id))
        choose(list(map(Path, notebooks)), found, handout)[0].rename(expected)
        notebooks[:] = [str(expected)]  # nbgrader goes on with this very list


def _whose(folder: Path, notebook: str = "") -> tuple[Assignment, str]:
    course = folder.parents[2]
    register = Register.of(course)
    ids = {register.folder_of(student_id): student_id for student_id in register.students}
    student_id = ids.get(folder.parent.name, folder.parent.name)
    return Assignment(course, register, folder.name, notebook), student_id


def _as_run(cell: Cell, marked: Marked, place: int) -> NotebookNode:
    if cell.kind == "code":
        return new_code_cell(cell.text, outputs=marked.outputs.get(place, []))
    return _NEW_CELL.get(cell.kind, new_raw_cell)(cell.text)


def _tested(test: Part, score: Score) -> NotebookNode:
    """nbgrader gives a test that ends in a number that many points, and one that fails none."""
    if score.points:
        output = new_output(
            "execute_result", {"text/plain": f"{score.points:g}"}, execution_count=None
        )
    else:
        output = new_output(
            "error", ename="Not right", evalue=score.message, traceback=[score.message]
        )
    labels = {"nbgrader": deepcopy(test.cell.metadata.nbgrader)}
    return new_code_cell(f"# The test of {test.name}", outputs=[output], metadata=labels)


def _to_be_read(
    assignment: Assignment, part: Part, cells: list[Cell], handout: list[Cell]
) -> NotebookNode:
    """A written answer or an entry. To nbgrader, a cell that matches its checksum is blank."""
    if part is assignment.entry and assignment.lesson:
        name = assignment.lesson.variables[part.name]
        answer = [
            cell
            for cell in own_cells(cells, handout)
            if f"def {name}" in cell.text or f"{name} =" in cell.text
        ]
    else:
        answer = [cells[place] for place in places_of_answer(assignment, part, cells, handout)]
    labels = {"nbgrader": deepcopy(part.cell.metadata.nbgrader)}
    make = _NEW_CELL.get(part.cell.cell_type, new_code_cell)
    cell = make("\n\n".join(cell.text for cell in answer), metadata=labels)
    if not answer:
        cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return cell
