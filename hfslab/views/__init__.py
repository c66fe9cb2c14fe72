"""Figures and widgets. They show what the rest of the package computes."""

from hfslab._parallel import progress_bar as progress
from hfslab.views.audit import write_audit
from hfslab.views.charts import dots, line, plot
from hfslab.views.colours import (
    COLOURS,
    LEVEL_COLOURS,
    SELECTOR_COLOURS,
    STRATEGY_COLOURS,
    colour_of,
)
from hfslab.views.explorer import Explorer
from hfslab.views.figures import figure, panels, show
from hfslab.views.filing import filing_card
from hfslab.views.icd import icd_browser
from hfslab.views.maps import draw_map, node_grid
from hfslab.views.markup import bars, chips, count, side_by_side, table, tiles
from hfslab.views.runtime.examples import Examples
from hfslab.views.runtime.live import Live, live
from hfslab.views.runtime.memory import remember
from hfslab.views.runtime.stopping import keeping_results, plainly
from hfslab.views.tidying import Tidying
from hfslab.views.upload import Upload

__all__ = [
    "COLOURS",
    "LEVEL_COLOURS",
    "SELECTOR_COLOURS",
    "STRATEGY_COLOURS",
    "Examples",
    "Explorer",
    "Live",
    "Tidying",
    "Upload",
    "bars",
    "chips",
    "colour_of",
    "count",
    "dots",
    "draw_map",
    "figure",
    "filing_card",
    "icd_browser",
    "keeping_results",
    "line",
    "live",
    "node_grid",
    "panels",
    "plainly",
    "plot",
    "progress",
    "remember",
    "show",
    "side_by_side",
    "table",
    "tiles",
    "write_audit",
]
