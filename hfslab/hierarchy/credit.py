"""How much a near miss earns."""

from collections.abc import Callable, Sequence

import numpy as np

#: A score for 0, 1, 2 ... matching levels, or a function of (matching levels, true label's levels).
Credit = Sequence[float] | Callable[[np.ndarray, np.ndarray], np.ndarray] | None


def credits(matched: np.ndarray, depth: np.ndarray, credit: Credit = None) -> np.ndarray:
    """The score of each prediction. The default is the paper's: the share of levels that match."""
    if credit is None:
        return matched / depth
    if callable(credit):
        return np.asarray(credit(matched, depth), dtype=float)
    if len(credit) <= (levels := depth.max(initial=0)):
        raise ValueError(
            f"credit has {len(credit)} scores, but these labels need {levels + 1}: "
            f"one each for 0 to {levels} matching levels"
        )
    # A label that stops early is wholly right when all of its levels are.
    return np.asarray(credit, dtype=float)[np.where(matched == depth, -1, matched)]
