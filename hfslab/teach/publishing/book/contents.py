"""The book's first page, which follows the plan."""

import json
from collections.abc import Iterable

from hfslab.teach.course.routes import Page, Plan

_HOW_TO_READ = """\
Begin at {{doc}}`{start}`. You need install nothing. The sliders, menus and buttons work, a box
checks each answer that you work out by hand, and the hints, solutions and quizzes fold open. A
widget here shows results that were computed when the book was built, so it has fewer stops than in
the notebook: the line under it says which. To type into a widget or run the code, open the
notebooks.
"""


def docname(page: Page) -> str:
    """What Sphinx calls a page."""
    return f"notebooks/{page.name.removesuffix('.ipynb')}"


def contents(plan: Plan) -> str:
    """MyST Markdown that lists each page once: the first route by week, and then the rest."""
    left = plan.pages
    for page in plan.reference:
        del left[page.id]
    parts = [_HOW_TO_READ.format(start=docname(plan.start))]
    for week in plan.weeks:
        pages = [left.pop(page.id) for page in week.pages if page.id in left]
        parts.append(_toctree(week.title or plan.routes[0].name, pages))
    parts.append(_toctree("Further lessons", sorted(left.values(), key=docname)))
    parts.append(_toctree("Reference", plan.reference))
    return "\n".join(parts)


def _toctree(caption: str, pages: Iterable[Page]) -> str:
    if not (entries := "\n".join(map(docname, pages))):
        return ""
    quoted = json.dumps(caption, ensure_ascii=False)
    return f"```{{toctree}}\n:caption: {quoted}\n:maxdepth: 1\n\n{entries}\n```\n"
