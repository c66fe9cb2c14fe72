"""The step of `nbgrader autograde` that runs a submission. nbgrader_config.py names it."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_locked

from hfslab.course.assignments import MARK_CALL
from hfslab.course.register import Register
from hfslab.exercises.catalogue import load


class Mark(Execute):
    """Run a notebook with the tests of its student's variant.

    A cell that hangs or kills the kernel fails, and the notebook is run again without it.
    """

    def preprocess(
        self, notebook: NotebookNode, resources: Any, km: Any = None
    ) -> tuple[NotebookNode, Any]:
        self.interrupt_on_timeout = False
        self.shutdown_kernel = "immediate"
        self.skip_cells_with_tag = "\0"  # to nbgrader, a test that was skipped has passed
        lost: dict[int, str] = {}
        while True:
            run = deepcopy(notebook)
            for index, cell in enumerate(run.cells):
                cell.source = _code(cell, resources, lost.get(index))
            try:
                super().preprocess(run, resources)
                break
            except (CellTimeoutError, DeadKernelError) as error:
                if self._running in lost:
                    raise
                hung = isinstance(error, CellTimeoutError)
                lost[self._running] = (
                    f"ran for over {self.timeout} s" if hung else "killed the kernel"
                )
        for cell, original in zip(run.cells, notebook.cells, strict=True):
            cell.source = original.source
            if is_grade(cell) and cell.cell_type == "code":  # a warning is no failure
                cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        return run, resources

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        self._running = index
        return super().preprocess_cell(cell, resources, index)


def _code(cell: NotebookNode, resources: Any, fate: str | None) -> str:
    """What is run for a cell. `fate` is what it did the last time, if it had to be stopped."""
    failure = f"raise RuntimeError('This cell {fate}.')"
    if not (is_locked(cell) and (call := MARK_CALL.match(cell.source))):
        return failure if fate else cell.source
    student, assignment = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
    course = Path(resources["metadata"]["path"]).resolve().parents[2]  # autograded/STUDENT/NAME
    register = Register.of(course)
    papers = register.papers.get(assignment)
    if papers is not None and student not in papers:
        raise ValueError(f"{student} was set no variant: name the folder as in handouts/")
    source = course / register.sources[assignment]
    arguments = {"source": str(source), **(papers[student] if papers else {})}
    code = f"from hfslab.exercises.marking import mark\nmark({call[1]!r}, **{arguments!r})"
    if fate:  # marking a missing answer fails, and puts ours in its place for the later steps
        return f"print('Your answer {fate}.')\n{load(source).variables[call[1]]} = None\n{code}"
    return code + cell.source[call.end() :]
