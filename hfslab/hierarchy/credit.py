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
        return _fractions(credit(matched, depth))
    if len(credit) <= (levels := depth.max(initial=0)):
        raise ValueError(
            f"credit has {len(credit)} scores, but these labels need {levels + 1}: "
            f"one each for 0 to {levels} matching levels"
        )
    # A label that stops early is wholly right when all of its levels are.
    return _fractions(credit)[np.where(matched == depth, -1, matched)]


def credit_table(credit: Credit, depths: Sequence[int]) -> np.ndarray:
    """The score at [levels of the true label, matching levels], for labels of these `depths`."""
    depth, matched = np.array([(d, m) for d in set(depths) for m in range(d + 1)]).T
    table = np.zeros((depth.max() + 1, depth.max() + 1))
    table[depth, matched] = credits(matched, depth, credit)
    return table


def _fractions(scores: Sequence[float] | np.ndarray) -> np.ndarray:
    scores = np.asarray(scores, dtype=float)
    if len(wrong := scores[~((scores >= 0) & (scores <= 1))]):
        raise ValueError(
            f"credit gives the score {wrong[0]:g}: each must be a fraction from 0 to 1, "
            "as in [0, 0.5, 1]"
        )
    return scores
