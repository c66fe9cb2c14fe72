"""A text's way down the tree, and the words that led there."""

import re
import textwrap
from typing import Any

import pandas as pd

from hfslab.filing.filer import Filer, as_percent
from hfslab.hierarchy.labels import Path
from hfslab.views.colours import COLOURS, LEVEL_COLOURS
from hfslab.views.markup import FAINT, Html, bars, callout, element, render, side_by_side

_RIVALS = 2
_SHOWN = 700


def filing_card(filer: Filer, text: str, confidence: float = 0.5) -> Html:
    """The likeliest path, lit as far as it has this confidence, with its rivals and its reasons."""
    answer = filer.suggest(text, 1, confidence=confidence).iloc[0]
    verdict = callout(f"{answer.note or answer.symbol}.", COLOURS["blue"])
    if filer.objection(text):
        return verdict
    vector = filer.vectors(text)
    [sure] = filer.classifier.back_off(vector, confidence)
    rows = _branch(filer, filer.classifier.suggest(vector, 100), (), sure)
    grid = "display:grid;grid-template-columns:auto 64px 3em minmax(0,1fr);gap:2px 8px"
    tree = element("div", *rows, style=f"{grid};align-items:center;font-size:13px")
    if not sure:
        return render([verdict, tree])
    strengths = filer.explain(text, sure)
    strengths = strengths[strengths > 0][:6]
    heading = element("b", f"What spoke for {answer.symbol}")
    why = side_by_side(bars(strengths, COLOURS["orange"], form="{:.2f}"), _marked(text, strengths))
    return render([verdict, tree, [heading], element("div", why, style="margin-top:4px")])


def _branch(filer: Filer, best: pd.DataFrame, parent: Path, sure: Path) -> list[Html]:
    """The cells for the best children of `parent`, and under one of them for its own."""
    level = len(parent) + 1
    children = [
        child
        for child in best[best.level == level].itertuples()
        if child.path[:-1] == parent and len(child.path) == level
    ]
    children.sort(key=lambda child: child.path != sure[:level])
    cells = []
    for place, child in enumerate(children[: 1 + _RIVALS]):
        if place == 0 or child.probability >= 0.02:
            cells += _row(filer, child, lit=child.path == sure[:level])
        if place == 0:
            cells += _branch(filer, best, child.path, sure)
    return cells


def _row(filer: Filer, node: Any, lit: bool) -> list[Html]:
    symbol, title = filer.describe(node.path)
    colour = LEVEL_COLOURS.get(node.level, COLOURS["blue"]) if lit else COLOURS["grey"]
    text = "white-space:nowrap;" + ("font-weight:600" if lit else "opacity:.7")
    edge = f"margin-left:{14 * (node.level - 1)}px;padding:0 6px;border-left:4px solid {colour}"
    bar = element("div", style=f"width:{node.probability:.0%};height:10px;background:{colour}")
    return [
        element("div", symbol, style=f"{text};{edge}" + f";background:{colour}30" * lit),
        element("div", bar, style=f"background:{FAINT}"),
        element("div", as_percent(node.probability), style=f"{text};text-align:right"),
        element(
            "div", textwrap.shorten(title, 120, placeholder="…"), style="opacity:.7" * (not lit)
        ),
    ]


def _marked(text: str, strengths: pd.Series) -> Html:
    """The start of the text, with the words of these terms shaded."""
    words = set(" ".join(strengths.index).split())
    shade = f"background:{COLOURS['orange']}55;border-radius:3px"
    pieces = re.split(r"([^\W_]+)", textwrap.shorten(text, _SHOWN, placeholder=" …"))
    marked = [element("span", p, style=shade) if p.casefold() in words else p for p in pieces]
    return element("div", *marked, style="font-size:13px")
