"""Small pieces of HTML. Whatever is not already `Html` is escaped on the way in.

Styles are inline and take their text colour from the page, so they suit light and dark themes.
"""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import pandas as pd
from markupsafe import Markup

from hfslab.views.colours import COLOURS

FAINT = "rgba(128,128,128,.3)"


class Html(Markup):
    """Markup that a notebook displays."""

    def _repr_html_(self) -> str:
        # The classes keep MathJax from reading a pair of dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.45">{self}</div>'

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(Markup(self.replace(Markup("<"), Markup(" <"))).striptags())


def element(name: str, *children: Any, style: str = "") -> Html:
    """An HTML element around the children."""
    return Html('<{0} style="{1}">{2}</{0}>').format(name, style, Html("").join(children))


def render(content: Any) -> Html:
    """Markup as it is, a DataFrame as a table, a list piece by piece, and the rest as text."""
    if isinstance(content, Markup):
        return Html(content)
    if isinstance(content, pd.DataFrame):
        return table(content)
    if isinstance(content, list | tuple):
        return Html("").join(map(render, content))
    return element("div", "" if content is None else str(content), style="margin:6px 0")


def callout(content: Any, colour: str = COLOURS["orange"]) -> Html:
    """A message with a coloured edge."""
    style = f"border-left:4px solid {colour};background:{colour}1f;padding:2px 10px;margin:6px 0"
    return element("div", render(content), style=style)


def code(text: str) -> Html:
    """Preformatted text."""
    return element("pre", text, style="margin:6px 0;white-space:pre-wrap;line-height:1.35")


def percent(fraction: float) -> str:
    """A fraction as a percentage. NaN stays NaN."""
    return "NaN" if math.isnan(fraction) else f"{fraction:.1%}"


def side_by_side(*pieces: Any) -> Html:
    """Pieces in columns, which wrap on a narrow page."""
    columns = (element("div", render(p), style="flex:1 1 240px;min-width:0") for p in pieces)
    return element("div", *columns, style="display:flex;flex-wrap:wrap;gap:4px 20px")


def tiles(figures: Mapping[str, Any], captions: Mapping[str, str] | None = None) -> Html:
    """Large figures in a row. A float is a fraction, and is shown as a percentage."""

    def tile(name: str, value: Any) -> Html:
        text = percent(value) if isinstance(value, float) else _text(value)
        return element(
            "div",
            element("div", name.replace("_", " "), style="font-size:12px;white-space:nowrap"),
            element("div", text, style="font-size:22px;font-weight:600"),
            element("div", (captions or {}).get(name, ""), style="font-size:11px;white-space:pre"),
            style=f"flex:1 1 0;border:1px solid {FAINT};border-radius:6px;padding:4px 8px",
        )

    row = (tile(name, value) for name, value in figures.items())
    return element("div", *row, style="display:flex;flex-wrap:wrap;gap:6px;margin:6px 0")


def chips(
    words: Iterable[Any], colour: str | Iterable[str] = COLOURS["sky"], most: int = 60
) -> Html:
    """Words in small boxes, in one colour or a colour each. Past `most` they are only counted."""
    words = list(words)
    colours = [colour] * len(words) if isinstance(colour, str) else list(colour)
    style = "display:inline-block;margin:2px;padding:0 6px;border-radius:4px;font-size:13px"
    boxes = [
        element("span", word, style=f"{style};background:{c}30;border-bottom:3px solid {c}")
        for word, c in zip(words[:most], colours, strict=False)
    ]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return element("div", *boxes, more if words else "none")


def table(frame: pd.DataFrame, digits: int = 3) -> Html:
    """A compact table with whole cells. An index of row numbers is left out."""
    if frame.index.name or frame.index.dtype.kind != "i":
        frame = frame.rename_axis(frame.index.name or "").reset_index()
    sides = ["right" if kind.kind in "iuf" else "left" for kind in frame.dtypes]

    def row(name: str, values: Iterable[Any]) -> Html:
        style = f"padding:2px 8px;border-bottom:1px solid {FAINT};max-width:none;text-align:"
        cells = []
        for value, side in zip(values, sides, strict=True):
            text = _text(value, digits)
            whole = ";white-space:nowrap" * (len(text) <= 14)  # a symbol or an id stays on one line
            cells.append(element(name, text, style=style + side + whole))
        return element("tr", *cells)

    rows = [row("th", frame.columns), *(row("td", r) for r in frame.itertuples(index=False))]
    style = "border-collapse:collapse;font-size:13px;margin:6px 0;table-layout:auto"
    return element("div", element("table", *rows, style=style), style="overflow-x:auto")


def bars(
    values: Mapping[Any, float] | pd.Series,
    colour: str | Iterable[str] = COLOURS["blue"],
    top: float | None = None,
    form: str = "{:.3g}",
) -> Html:
    """Labelled horizontal bars. `top` fixes the scale, and `form` formats each value."""
    colours = [colour] * len(values) if isinstance(colour, str) else list(colour)
    top = top or max((value for _, value in values.items()), default=0) or 1
    cells = []
    for (name, value), c in zip(values.items(), colours, strict=False):
        width = 0 if math.isnan(value) else 100 * min(max(value / top, 0), 1)
        bar = element("div", style=f"width:{width:.1f}%;height:14px;background:{c}")
        cells += [
            element("div", str(name), style="text-align:right"),
            element("div", bar, style="background:rgba(128,128,128,.12)"),
            element("div", form.format(value)),
        ]
    grid = "display:grid;grid-template-columns:auto minmax(80px,1fr) 4.5em;align-items:center"
    return element("div", *cells, style=f"{grid};gap:2px 8px;font-size:13px;max-width:620px")


def _text(value: Any, digits: int = 3) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    if isinstance(value, Real):
        return "NaN" if math.isnan(value) else f"{value:.{digits}f}"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return value if isinstance(value, Markup) else str(value)
