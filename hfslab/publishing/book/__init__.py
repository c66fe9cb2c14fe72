"""The Sphinx extension that makes the book: its contents, formulas and live lessons."""

from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

import hfslab
from hfslab._files import DATA, NOTEBOOKS
from hfslab.course.build import all_sources
from hfslab.course.formulas import mathml
from hfslab.course.plan import read_plan
from hfslab.publishing.book.edition import enliven, fold_answers, title_asides

STATIC = Path(__file__).with_name("static")


class Contents(SphinxDirective):
    """The first lesson, the six weeks, and then whichever notebooks the weeks leave out."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        weeks = {week.title: [page.saved for page in week.pages] for week in read_plan().weeks}
        planned = [path for paths in weeks.values() for path in paths]
        first, *rest = sorted(
            path
            for path in all_sources().values()
            if path.exists() and path not in planned and path.parent.name != "reference"
        )
        text = ""
        for caption, paths in {"Start": [first], **weeks, "Further lessons": rest}.items():
            entries = "\n".join(map(_name, paths))
            text += f"```{{toctree}}\n:caption: {caption}\n:maxdepth: 1\n\n{entries}\n```\n"
        return self.parse_text_to_nodes(text)


def _name(saved: Path) -> str:
    """What Sphinx calls a notebook."""
    return saved.relative_to(NOTEBOOKS.parent).with_suffix("").as_posix()


def _read_notebook(app: Sphinx, name: str, text: list[str]) -> None:
    sources = {_name(saved): source for source, saved in all_sources().items()}
    if not (source := sources.get(name)):
        return
    notebook, config = nbformat.reads(text[0], 4), app.config
    if name.removeprefix("notebooks/").startswith(tuple(config.live_only.split()) or ""):
        try:
            enliven(notebook, source, config.live_states, config.live_seconds)
        except (CellExecutionError, ValueError) as error:  # the other pages are still worth having
            logging.getLogger(__name__).warning("no widgets: %s", error, location=name)
    fold_answers(notebook)
    title_asides(notebook)
    text[0] = nbformat.writes(notebook)
    # A second build computes a page again only if something that went into it has changed.
    inputs = [*Path(hfslab.__file__).parent.rglob("*.py"), *DATA.rglob("*.csv")]
    for path in [*inputs, *source.parent.glob(f"{source.stem}.*")]:
        app.env.note_dependency(str(path))


def _draw_formula(translator: Any, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    formula = mathml(node.astext(), block)
    translator.body.append(f'<div class="math">{formula}</div>' if block else formula)
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("live_states", 2500, "env")
    app.add_config_value("live_seconds", 40, "env")
    app.add_config_value("live_only", "", "env")
    app.add_css_file("live.css")
    app.add_js_file("live.js")
    app.connect("config-inited", lambda _, config: config.html_static_path.append(str(STATIC)))
    app.add_directive("course-contents", Contents)
    app.add_html_math_renderer("mathml", (_draw_formula, None), (_draw_formula, None))
    app.connect("source-read", _read_notebook)
    return {"parallel_read_safe": True}
