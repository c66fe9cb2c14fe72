"""A lesson's figure, drawn again for the back of a room."""

import io
import re

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogFormatterSciNotation, NullFormatter, StrMethodFormatter

from hfslab._files import installed_file
from hfslab.views.markup import Html

# A slide gives a figure 1,160 pixels, so 11 points come out at 23 pixels.
_INCHES = (7.6, 3.3)
_POINTS = 11
_FONTS = ["Source Sans Pro", "DejaVu Sans"]
_FONT_FILE = "_static/revealjs/dist/theme/fonts/source-sans-pro/source-sans-pro-regular.ttf"
# Past this many dots, a picture of them is smaller than their outlines.
_MOST_DOTS = 300


def redraw(ax: Axes, alt: str) -> Html:
    """The figure that `ax` is part of, as SVG. The slide's title takes the place of its own."""
    figure = ax.figure
    assert isinstance(figure, Figure)
    font_manager.fontManager.addfont(
        installed_file("sphinx-revealjs", f"sphinx_revealjs/{_FONT_FILE}")
    )
    figure.set_size_inches(*_INCHES)
    figure.suptitle("").set_visible(False)
    for axes in figure.axes:
        _simplify(axes)
    for text in figure.findobj(Text):
        text.set(fontsize=_POINTS, fontfamily=_FONTS)
    buffer = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "hfslab"}):
        figure.savefig(buffer, format="svg", dpi=220)
    svg = buffer.getvalue()
    svg = svg.partition("<svg ")[2]
    svg = re.sub(r"(?s)<(metadata|style).*?</\1>", "", svg)  # its style would apply to the page
    return Html('<svg class="figure" role="img" aria-label="{}" {}').format(alt, Html(svg))


def _simplify(axes: Axes) -> None:
    axes.tick_params(labelsize=_POINTS, labelfontfamily=_FONTS)
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_formatter(), LogFormatterSciNotation):  # exponents are tiny
            axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
            axis.set_minor_formatter(NullFormatter())
    for line in axes.lines:
        line.set_rasterized(len(line.get_path()) > _MOST_DOTS and line.get_marker() != "None")
    for dots in axes.collections:
        dots.set_rasterized(np.size(dots.get_offsets()) > 2 * _MOST_DOTS)
