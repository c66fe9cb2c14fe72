"""The pages that people read: a student's feedback, and what is alike.

The templates escape all that they are given, so a student's text stays text.
"""

import re
from collections.abc import Mapping, Sequence

import nbformat
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from nbformat.v4 import new_code_cell, new_notebook, new_output

from hfslab.exercises.feedback import prose
from hfslab.teach.marking import similarity
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.decisions import TICKS
from hfslab.teach.marking.marks import Mark

TEMPLATES = Environment(
    loader=PackageLoader("hfslab.teach.marking"), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters["points"] = lambda points: "" if points is None else f"{round(points, 2):g}"
TEMPLATES.filters["percent"] = lambda share: f"{share:.0%}"
TEMPLATES.filters["prose"] = prose
TEMPLATES.globals["TICKS"] = TICKS


def feedback(assignment: Assignment, mark: Mark) -> str:
    """One student's page."""
    paper = assignment.register.paper_of(assignment.name, mark.student.id)
    variant = paper["variant"] if paper else {}
    settings = {}
    for line in mark.lines:
        used = line.part.exercise.settings_used() if line.part.exercise else set()
        settings[line.part.name] = {name: variant[name] for name in variant if name in used}
    page = TEMPLATES.get_template("feedback.html")
    return page.render(assignment=assignment, mark=mark, settings=settings)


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


def alike(
    assignment: Assignment,
    works: Mapping[str, similarity.Work],
    pairs: Sequence[similarity.Pair],
    like_ours: Mapping[str, float],
) -> str:
    """The pairs side by side, and the submissions that are like our published code."""
    page = TEMPLATES.get_template("alike.html")
    return page.render(
        assignment=assignment,
        student=assignment.register.student,
        works=works,
        pairs=pairs,
        like_ours=like_ours,
        threshold=similarity.ALIKE,
    )
