"""The pages that people read: a student's feedback, the written answers, and what is alike.

The templates escape all that they are given, so a student's text stays text.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import nbformat
import nh3
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from hfslab.exercises import Report
from hfslab.exercises.feedback import prose
from hfslab.teach.marking import similarity
from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.marks import Mark, answer_places
from hfslab.teach.marking.notebooks import Cell
from hfslab.teach.marking.results import Result

_TEMPLATES = Environment(
    loader=PackageLoader("hfslab.teach.marking"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters["points"] = lambda points: f"{round(points, 2):g}"
_TEMPLATES.filters["percent"] = lambda share: f"{share:.0%}"
_TEMPLATES.filters["prose"] = prose
_LAYOUT_TAGS = {"table", "thead", "tbody", "tr", "th", "td", "div", "p", "br", "b", "pre", "code"}
_MOST_CHARACTERS = 5000  # of one output


@dataclass(frozen=True)
class Shown:
    """A piece of an answer: a cell's text, or an output of the marker's run."""

    kind: str  # "code", "markdown", "raw", "output", "error", "table" or "image"
    content: str


def feedback(assignment: Assignment, mark: Mark) -> str:
    """One student's page."""
    paper = assignment.register.paper_of(assignment.name, mark.student.id)
    variant = paper["variant"] if paper else {}
    settings = {}
    for line in mark.lines:
        used = line.part.exercise.settings_used() if line.part.exercise else set()
        settings[line.part.name] = {name: variant[name] for name in variant if name in used}
    page = _TEMPLATES.get_template("feedback.html")
    return page.render(assignment=assignment, mark=mark, settings=settings, report=_report)


def as_notebook(page: str) -> str:
    """A page as a notebook of one cell, which shows it without being run."""
    body = page[page.index("<main>") : page.index("</main>")].removeprefix("<main>")
    text = re.sub(
        r"\n\s*\n", "\n", "\n".join(Markup(line).striptags() for line in body.split("\n"))
    )
    html = f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
    output = new_output("display_data", {"text/html": html, "text/plain": text})
    cell = new_code_cell(
        "# Your feedback is below. Do not run this cell.", outputs=[output], id="feedback"
    )
    return nbformat.writes(new_notebook(cells=[cell]))


def reading(assignment: Assignment, marks: Sequence[Mark]) -> str:
    """Every student's written answers, question by question."""
    answers: dict[str, list[tuple[Mark, list[Shown]]]] = {}
    for question in assignment.questions:
        answers[question.name] = []
        for mark in marks:
            if mark.result and mark.lines and mark.state != "draft":
                places = answer_places(assignment, question, mark.result)
                if pieces := _pieces(mark.result, places):
                    answers[question.name].append((mark, pieces))
    tasks = {question.name: _task(assignment, question) for question in assignment.questions}
    page = _TEMPLATES.get_template("reading.html")
    return page.render(assignment=assignment, answers=answers, tasks=tasks, report=_report)


def alike(
    assignment: Assignment,
    works: Mapping[str, similarity.Work],
    pairs: Sequence[similarity.Pair],
    like_ours: Mapping[str, float],
) -> str:
    """The pairs side by side, and the submissions that are like our published code."""
    page = _TEMPLATES.get_template("alike.html")
    return page.render(
        assignment=assignment,
        student=assignment.register.student,
        works=works,
        pairs=pairs,
        like_ours=like_ours,
        threshold=similarity.ALIKE,
    )


def _report(part: Part) -> Report | None:
    return part.exercise if isinstance(part.exercise, Report) else None


def _task(assignment: Assignment, question: Part) -> str:
    """The text from the question's heading to the next heading, without the rubric's table."""
    text = "\n\n".join(c.source for c in assignment.master.cells if c.cell_type == "markdown")
    task = re.search(
        rf"^#+ +{re.escape(question.name)}\b[^\n]*\n(.*?)(?=^#+ |\Z)", text, re.M | re.S
    )
    without_tables = re.sub(r"^\|.*\n", "", task[1], flags=re.M) if task else ""
    return re.sub(r"\n{3,}", "\n\n", without_tables).strip()


def _pieces(result: Result, places: Sequence[int]) -> list[Shown]:
    pieces = []
    for place in places:
        cell: Cell = result.cells[place]
        pieces.append(Shown(cell.kind, cell.text))
        pieces += map(_output, result.marked.outputs.get(place, []))
    return pieces


def _output(output: NotebookNode) -> Shown:
    data = output.get("data", {})
    if output.output_type == "error":
        return Shown("error", f"{output.ename}: {output.evalue}"[:_MOST_CHARACTERS])
    if "image/png" in data:
        return Shown("image", str(data["image/png"]))
    if "text/html" in data:  # only its text and its tables are kept
        return Shown(
            "table", Markup(nh3.clean(str(data["text/html"]), _LAYOUT_TAGS, attributes={}))
        )
    text = str(output.get("text") or data.get("text/plain", ""))
    lines = [line for line in text.replace("\r", "\n").splitlines() if "%|" not in line]  # no bars
    return Shown("output", "\n".join(lines).strip("\n")[:_MOST_CHARACTERS])
