"""The book's edition of a saved notebook: hints and solutions to unfold, and widgets that work."""

import re
from pathlib import Path

from nbformat import NotebookNode, v4

from hfslab._files import NOTEBOOKS
from hfslab.course.build import PLACEHOLDER, WIDGET, execute
from hfslab.course.editions import solved
from hfslab.course.sources import exercises, tagged
from hfslab.exercises.tutor import find, solution_code

#: How a recorded widget's HTML starts.
RECORDING = '<div class="hfs-live'
# With a page's text, figures and styles, this keeps it under 2 MB.
_BYTES_A_PAGE = 1_200_000


def fold_answers(notebook: NotebookNode) -> None:
    """Put hints and a solution under each exercise, and take out the checks: they need a kernel."""
    tasks = exercises(notebook)
    for task in tasks:
        hints = find(task.name).hints
        folds = [_fold(f"Hint {n} of {len(hints)}", text) for n, text in enumerate(hints, 1)]
        folds.append(_fold("Solution", f"```python\n{solution_code(task.name)}\n```"))
        place = notebook.cells.index(task.cell) + 1
        notebook.cells.insert(place, v4.new_markdown_cell("\n".join(folds)))
    checks = [task.check for task in tasks if task.check and "\n" not in task.check.source]
    notebook.cells = [cell for cell in notebook.cells if cell not in checks]


def _fold(title: str, markdown: str) -> str:
    return f'<details class="hfs-fold"><summary>{title}</summary>\n\n{markdown}\n\n</details>\n'


def title_asides(notebook: NotebookNode) -> None:
    """Name a folded code cell by its first line, as JupyterLab does."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and tagged(cell, "aside"):
            title = cell.source.partition("\n")[0].lstrip("# ")
            prompts = {"code_prompt_show": title, "code_prompt_hide": title}
            cell.metadata.mystnb = cell.metadata.get("mystnb", {}) | prompts


def enliven(notebook: NotebookNode, source: Path, most_states: int, most_seconds: float) -> None:
    """Run the solved lesson up to its last widget, and put a recording in each widget's place."""
    saved = {cell.id: slots for cell in notebook.cells if (slots := _placeholders(cell))}
    if not saved:
        return
    most_bytes = _BYTES_A_PAGE // sum(map(len, saved.values()))
    run = solved(source)
    last = max((i for i, cell in enumerate(run.cells) if cell.id in saved), default=0)
    run.cells[last + 1 :] = [
        v4.new_code_cell(
            "from hfslab.publishing.book.recording import show_recordings\n"
            f"show_recordings({most_states}, {most_seconds}, {most_bytes})"
        )
    ]
    outputs = {cell.id: cell.get("outputs", []) for cell in execute(run).cells}
    recordings = outputs[run.cells[-1].id][-1].data["application/json"]
    for cell, slots in saved.items():
        views = [o.data[WIDGET] for o in outputs.get(cell, []) if WIDGET in o.get("data", ())]
        if len(views) != len(slots):
            raise ValueError(f"{source.name} has changed since it was saved: run `make notebooks`")
        for slot, view in zip(slots, views, strict=True):
            if view["model_id"] in recordings:
                slot.data = {"text/html": recordings[view["model_id"]]}


def borrow_recordings(notebook: NotebookNode, saved: Path, book: Path) -> None:
    """Put in the widgets from the notebook's page of a built book, if that has them all."""
    page = book / saved.relative_to(NOTEBOOKS.parent).with_suffix(".html")
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    recordings = re.findall(f"{RECORDING}.*?</script></div>", text, re.S)
    slots = [slot for cell in notebook.cells for slot in _placeholders(cell)]
    if len(recordings) == len(slots):
        for slot, recording in zip(slots, recordings, strict=True):
            slot.data = {"text/html": recording}


def _placeholders(cell: NotebookNode) -> list[NotebookNode]:
    outputs = cell.get("outputs", [])
    return [o for o in outputs if o.get("data", {}).get("text/markdown") == PLACEHOLDER]
