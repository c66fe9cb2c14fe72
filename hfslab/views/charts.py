"""Line and dot charts as SVG, for widgets: they redraw in a millisecond and follow the theme."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from hfslab.views.colours import COLOURS
from hfslab.views.markup import FAINT, Html, element

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 520, 52, 18, 12, 40


@dataclass(frozen=True)
class Series:
    """Points to draw: as dots of a radius, or as a line if that is 0."""

    x: np.ndarray
    y: np.ndarray
    name: str
    colour: str
    radius: float


def line(x: Any, y: Any, name: str = "", colour: str = COLOURS["blue"]) -> Series:
    """A line for `plot`. With a name, it is in the legend."""
    return dots(x, y, name, colour, radius=0)


def dots(x: Any, y: Any, name: str = "", colour: str = COLOURS["red"], radius: float = 5) -> Series:
    """One dot or many, for `plot`. Points with a missing coordinate are left out."""
    x, y = np.atleast_1d(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    known = np.isfinite(x) & np.isfinite(y)
    return Series(x[known], y[known], name, colour, radius)


def plot(
    *series: Series,
    x: str,
    y: str,
    xlim: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
    height: int = 250,
) -> Html:
    """Draw the series on axes named `x` and `y`. Fix the limits to keep them still in a widget."""
    xlim, ylim = xlim or _limits([s.x for s in series]), ylim or _limits([s.y for s in series])
    right, bottom = _WIDTH - _RIGHT, height - _BOTTOM

    def across(values: Any) -> Any:
        return np.interp(values, xlim, (_LEFT, right)).round(1)

    def down(values: Any) -> Any:
        return np.interp(values, ylim, (bottom, _TOP)).round(1)

    rule = Html('<path d="M{} {}L{} {}" stroke="{}"/>').format
    label = Html('<text transform="translate({} {}) rotate({})" text-anchor="{}">{}</text>').format
    parts = [label((_LEFT + right) / 2, height - 6, 0, "middle", x)]
    parts += [label(12, bottom / 2, -90, "middle", y)]
    for tick in _ticks(xlim):
        at = across(tick)
        parts += [
            rule(at, _TOP, at, bottom, FAINT),
            label(at, bottom + 16, 0, "middle", f"{tick:g}"),
        ]
    for tick in _ticks(ylim):
        at = down(tick)
        parts += [
            rule(_LEFT, at, right, at, FAINT),
            label(_LEFT - 6, at + 4, 0, "end", f"{tick:g}"),
        ]
    for s in series:
        points = zip(across(s.x), down(s.y), strict=True)
        if s.radius:
            dot = Html('<circle cx="{}" cy="{}" r="{}" fill="{}"/>').format
            parts += [dot(a, b, s.radius, s.colour) for a, b in points]
        else:
            path = Html('<polyline points="{}" stroke="{}" stroke-width="2" fill="none"/>').format
            parts.append(path(" ".join(f"{a},{b}" for a, b in points), s.colour))

    legend = [
        element("span", element("b", "● " if s.radius else "▬ ", style=f"color:{s.colour}"), s.name)
        for s in series
        if s.name
    ]
    svg = Html(
        '<svg viewBox="0 0 {0} {1}" role="img" aria-label="{2} against {3}" font-size="12" '
        'fill="currentColor" style="display:block;width:100%;max-width:{0}px">{4}</svg>'
    ).format(_WIDTH, height, y, x, Html("").join(parts))
    style = f"display:flex;flex-wrap:wrap;gap:0 14px;font-size:12px;margin-left:{_LEFT}px"
    return element("div", *legend, style=style) + svg


def _limits(columns: list[np.ndarray]) -> tuple[float, float]:
    values = np.concatenate(columns)
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    margin = (high - low) * 0.05 or 0.5
    return low - margin, high + margin


def _ticks(limits: tuple[float, float]) -> list[float]:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*limits)
    return [round(tick, 10) + 0.0 for tick in ticks if limits[0] - 1e-9 <= tick <= limits[1] + 1e-9]
