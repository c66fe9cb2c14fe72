"""A saved notebook as a run of blocks: headings, paragraphs, formulas and outputs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from hfslab.course.build import PLACEHOLDER
from hfslab.course.formulas import mathml
from hfslab.exercises.catalogue import CHECK_CALL
from hfslab.publishing.book.edition import RECORDING
from hfslab.views.markup import Html

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=lambda tex, options: mathml(tex, options["display_mode"]))
# A deck travels without the notebooks, so a link is only its text.
for _rule in ("link_open", "link_close"):
    _MARKDOWN.add_render_rule(_rule, lambda *_: "")
_TERM = re.compile(r"(\*\*)?\[([^\]]+)\]\([^)]*glossary[^)]*\)(?(1)\*\*)")

_KINDS = {
    "paragraph_open": "paragraph",
    "math_block": "formula",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "table_open": "list",
    "blockquote_open": "list",
    "fence": "list",
}
# A sentence ends before a capital, a digit or markup, but not inside code, a formula or emphasis.
_SENTENCE = re.compile(
    r"(?:`[^`]*`|\$[^$]*\$|\*\*.*?[^.?!]\*\*|\*\*.*?(?=[.?!]\*\*)|.)+?"
    r"(?:[.?!][*”)]*(?= (?:[A-Z\d*_`$\[“(]|hp-|t\d))|$)"
)


@dataclass(frozen=True)
class Block:
    """Markdown from a text cell, or HTML from an output.

    The kinds are h1, h2, h3, paragraph, list, formula and aside; figure, output and widget;
    silent, for a cell that shows nothing; and answer, whose text is the name of an exercise.
    """

    kind: str
    text: str
    alt: str = ""

    @property
    def html(self) -> Html:
        return (
            Html(self.text) if self.kind in ("figure", "output", "widget") else markdown(self.text)
        )


def markdown(text: str) -> Html:
    return Html(_MARKDOWN.render(text))


def inline(text: str) -> Html:
    return Html(_MARKDOWN.renderInline(text))


def sentences(paragraph: str) -> list[str]:
    """Markdown cut into sentences.

    >>> sentences("Take `a. B` at 0.5. **Is it so? Or not?** Run it.")
    ['Take `a. B` at 0.5.', '**Is it so? Or not?**', 'Run it.']
    """
    return [sentence.strip() for sentence in _SENTENCE.findall(" ".join(paragraph.split()))]


def blocks(notebook: NotebookNode) -> Iterator[Block]:
    """All but the code, the outputs of checks and asides, and cells tagged ``no-slide``."""
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", ())
        if "no-slide" in tags or cell.cell_type == "code" and "aside" in tags:
            continue
        if "exercise" in cell.metadata:
            yield Block("answer", cell.metadata.exercise)
        elif cell.cell_type == "code" and CHECK_CALL.search(cell.source):
            continue
        elif cell.cell_type == "code":
            yield from [*filter(None, map(_output, cell.outputs))] or [Block("silent", "")]
        elif cell.source.startswith("<details"):
            yield Block("aside", cell.source.replace("<details", "<details open", 1))
        else:
            yield from _text(cell.source)


def _text(source: str) -> Iterator[Block]:
    source = _TERM.sub(r"__\2__", source)  # a word from the glossary stands out instead
    lines = source.splitlines()
    for token in _MARKDOWN.parse(source):
        if token.level or not token.map:
            continue
        text = "\n".join(lines[slice(*token.map)])
        if token.type == "heading_open":
            yield Block(token.tag, text.lstrip("# "))
        elif token.type in _KINDS:
            yield Block(_KINDS[token.type], text)


def _output(output: Any) -> Block | None:
    data = output.get("data", {"text/plain": output.get("text", "")})
    if "image/png" in data:
        image = Html('<img src="data:image/png;base64,{}" alt="{}">')
        return Block(
            "figure", image.format(data["image/png"], data["text/plain"]), data["text/plain"]
        )
    if data.get("text/markdown") == PLACEHOLDER:
        return Block("widget", "")
    if data.get("text/html", "").startswith(RECORDING):
        return Block("widget", data["text/html"])
    if "text/html" in data:
        return Block("output", data["text/html"])
    if "text/markdown" in data:
        return Block("output", markdown(data["text/markdown"]))
    text = data.get("text/plain", "").rstrip()
    return Block("output", Html("<pre>{}</pre>").format(text)) if text else None
