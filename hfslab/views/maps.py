"""A square map of named nodes, with its zones outlined and its activity shaded."""

from math import isqrt
from typing import Any

import numpy as np

from hfslab.views.colours import COLOURS
from hfslab.views.markup import FAINT, Html, element

_BRIGHTEST = 0.85


def _cells(names: Any, zones: Any, activity: Any) -> list[tuple[int, int, str, float, bool, bool]]:
    """Each node's row, column, name and shade, and whether its zone ends to the right and below."""
    side = isqrt(len(names))
    grid = np.pad(np.reshape(zones, (side, side)), (0, 1), mode="edge")
    shades = _BRIGHTEST * np.asarray(activity, dtype=float).clip(0, 1)
    return [
        (r, c, str(name), shade, grid[r, c] != grid[r, c + 1], grid[r, c] != grid[r + 1, c])
        for (r, c), name, shade in zip(np.ndindex(side, side), names, shades, strict=True)
    ]


def _breakable(name: str) -> str:
    """A soft hyphen in the middle of a long name, so that a cell never strands its last letter."""
    middle = len(name) // 2
    return name if len(name) < 7 else f"{name[:middle]}\N{SOFT HYPHEN}{name[middle:]}"


def node_grid(names: Any, zones: Any, activity: Any) -> Html:
    """The map as HTML, for a widget. Each argument has an entry for each node."""
    cell = Html(
        '<div title="{0}" style="overflow:hidden;overflow-wrap:anywhere;'
        "line-height:11px;height:28px;padding:0 1px;display:grid;place-items:center;"
        'background:{1}{2:02x};border-right:1px solid {3};border-bottom:1px solid {4}">{5}</div>'
    )
    edge = {True: COLOURS["grey"], False: "transparent"}
    cells = [
        cell.format(
            name, COLOURS["orange"], int(255 * shade), edge[right], edge[below], _breakable(name)
        )
        for _, _, name, shade, right, below in _cells(names, zones, activity)
    ]
    columns = f"grid-template-columns:repeat({isqrt(len(cells))},minmax(0,1fr))"
    style = f"display:grid;{columns};font-size:10px;text-align:center;border:1px solid {FAINT}"
    return element("div", *cells, style=style)


def draw_map(ax: Any, names: Any, zones: Any, activity: Any) -> None:
    """The map on Matplotlib axes, for a saved figure."""
    for r, c, name, shade, right, below in _cells(names, zones, activity):
        ax.fill_between([c, c + 1], r, r + 1, color=COLOURS["orange"], alpha=shade, linewidth=0)
        label = name if len(name) <= 7 else f"{name[:6]}-\n{name[6:13]}"
        ax.text(c + 0.5, r + 0.5, label, ha="center", va="center", fontsize=5.6, parse_math=False)
        ax.vlines([c + 1] * int(right), r, r + 1, COLOURS["grey"], linewidth=0.6)
        ax.hlines([r + 1] * int(below), c, c + 1, COLOURS["grey"], linewidth=0.6)
    side = isqrt(len(names))
    ax.set(
        xlim=(0, side), ylim=(side, 0), xticks=[], yticks=[], xlabel="map column", ylabel="map row"
    )
