"""Figures and widgets. They show what the rest of the package computes."""

from hfslab.views.charts import dots, line, plot
from hfslab.views.colours import COLOURS, LEVEL_COLOURS, STRATEGY_COLOURS, colour_of
from hfslab.views.explorer import Explorer
from hfslab.views.figures import figure, panels, show
from hfslab.views.live import live
from hfslab.views.markup import bars, chips, side_by_side, table, tiles

__all__ = [
    "COLOURS",
    "LEVEL_COLOURS",
    "STRATEGY_COLOURS",
    "Explorer",
    "bars",
    "chips",
    "colour_of",
    "dots",
    "figure",
    "line",
    "live",
    "panels",
    "plot",
    "show",
    "side_by_side",
    "table",
    "tiles",
]
