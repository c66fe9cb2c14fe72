"""Running a solved lesson for what its saved notebook lacks: widgets, and what solutions show."""

from nbformat import NotebookNode, v4

from hfslab.teach.course.build import PLACEHOLDER, WIDGET, execute, tidy
from hfslab.teach.course.editions import answered, lesson_of
from hfslab.teach.course.notebooks import NOTEBOOK_ONLY, tagged
from hfslab.teach.course.routes import Page
from hfslab.teach.course.sources import exercises

#: From an investigation's id to the outputs of its solution.
Results = dict[str, list[NotebookNode]]

# With a page's text, figures and styles, this keeps it under 2 MB.
_BYTES_A_PAGE = 1_200_000
_RECORD = "from hfslab.teach.publishing.book.recording import show_recordings\nshow_recordings{}"


def enliven(notebook: NotebookNode, page: Page, most_states: int, most_seconds: float) -> Results:
    """Put a recording in each widget's place, and return the investigations' results."""
    tidy(notebook)  # an instructor's own may have been saved from JupyterLab
    shown = [cell for cell in notebook.cells if not tagged(cell, NOTEBOOK_ONLY)]
    slots = {cell.id: found for cell in shown if (found := _placeholders(cell))}
    solutions = lesson_of(page).solutions
    investigations = {
        task.cell.id: task.name
        for task in exercises(notebook)
        if task.kind == "investigation" and task.cell.cell_type == "code" and task.name in solutions
    }
    if not slots and not investigations:
        return {}
    most_bytes = _BYTES_A_PAGE // max(1, sum(map(len, slots.values())))
    cells = _run(page, {*slots, *investigations}, (most_states, most_seconds, most_bytes))
    for cell_id, places in slots.items():
        widgets = [output for output in cells[cell_id].outputs if "widget" in _remarks(output)]
        if len(widgets) != len(places):
            raise ValueError(f"{page.name} shows other widgets than when it was saved: build it")
        for place, widget in zip(places, widgets, strict=True):
            place.data = widget.data
    return {name: cells[cell_id].outputs for cell_id, name in investigations.items()}


def _run(page: Page, wanted: set[str], caps: tuple[int, float, int]) -> dict[str, NotebookNode]:
    """Run up to the last wanted cell. Each widget is recorded before a later cell can move it."""
    notebook, cells = answered(page), []
    last = max(place for place, cell in enumerate(notebook.cells) if cell.id in wanted)
    for cell in notebook.cells[: last + 1]:
        cells.append(cell)
        if cell.id in wanted:
            cells.append(v4.new_code_cell(_RECORD.format(caps), metadata={"tags": ["record"]}))
    notebook.cells = cells
    execute(notebook, page.read_files())

    recordings: dict[str, str] = {}
    for cell in notebook.cells:
        if tagged(cell, "record"):
            recordings |= cell.outputs[-1].data["application/json"]
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if view := output.get("data", {}).get(WIDGET):
            output.metadata.widget = True
            if view["model_id"] in recordings:
                output.data = NotebookNode({"text/html": recordings[view["model_id"]]})
    tidy(notebook)
    return {cell.id: cell for cell in notebook.cells}


def _remarks(output: NotebookNode) -> NotebookNode:
    return output.get("metadata", NotebookNode())


def _placeholders(cell: NotebookNode) -> list[NotebookNode]:
    outputs = cell.get("outputs", [])
    return [o for o in outputs if o.get("data", {}).get("text/markdown") == PLACEHOLDER]
