"""Every term's score at every level: all that choosing needs, for any weights."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from hfslab._validation import check_choice, check_positive_integer
from hfslab.selection.base import warn_if_short
from hfslab.selection.strategies import STRATEGIES, ChosenTerms, choose


@dataclass(frozen=True, eq=False)
class TermScores:
    """Read-only `costs`, levels by terms and the lower the better, and each term's documents."""

    costs: np.ndarray
    document_frequency: np.ndarray

    def __post_init__(self) -> None:
        self.costs.flags.writeable = self.document_frequency.flags.writeable = False

    def choose(
        self, k: int, strategy: str, weights: Mapping[int, float] | None, min_df: int
    ) -> ChosenTerms:
        """Choose terms. The parameters are `HierarchicalSelector`'s."""
        k, min_df = check_positive_integer("k", k), check_positive_integer("min_df", min_df)
        check_choice("strategy", strategy, STRATEGIES)
        candidates = np.flatnonzero(self.document_frequency >= min_df)
        choice = choose(dict(enumerate(self.costs, 1)), candidates, k, strategy, weights)
        warn_if_short(k, len(candidates), min_df)
        return choice
