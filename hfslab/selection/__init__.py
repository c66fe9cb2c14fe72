"""From class counts to scores, and from scores to chosen terms."""

from hfslab.selection.criteria import (
    CRITERIA,
    Criterion,
    chi_square,
    hp_entropy,
    information_gain,
    posterior_entropy,
)
from hfslab.selection.greedy import GreedySelector
from hfslab.selection.groups import TermGroups
from hfslab.selection.hierarchical import HierarchicalSelector
from hfslab.selection.settings import table_2
from hfslab.selection.strategies import quotas, ranking

__all__ = [
    "CRITERIA",
    "Criterion",
    "GreedySelector",
    "HierarchicalSelector",
    "TermGroups",
    "chi_square",
    "hp_entropy",
    "information_gain",
    "posterior_entropy",
    "quotas",
    "ranking",
    "table_2",
]
