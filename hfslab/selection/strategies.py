"""From each level's scores to one set of terms. Here a lower score is always better."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from hfslab._stored import stored_names_of

STRATEGIES = ("proportional", "weighted", "traditional")


@dataclass(frozen=True)
class ChosenTerms:
    """What a strategy chose.

    Attributes
    ----------
    terms : ndarray
        The chosen columns, in the order of choosing.
    levels : ndarray
        For each of them, the level that chose it, or 0 if a weighted sum did.
    tied : int
        How many terms share the score at a cut, for the cuts that fall inside a tie.
    by_tie : int
        How many chosen terms are among those: their column, not their score, got them in.
    """

    terms: np.ndarray
    levels: np.ndarray
    tied: int = 0
    by_tie: int = 0


__getattr__ = stored_names_of(__name__)


def check_weights(weights: Mapping[int, float] | None, depth: int) -> dict[int, float]:
    """The positive weights, from the deepest level up. None weighs all levels alike."""
    if weights is None:
        return dict.fromkeys(range(depth, 0, -1), 1.0)
    if not isinstance(weights, Mapping):
        raise ValueError(
            f"weights is {weights!r}: give a dict of level to weight, as in {{1: 0.5}}"
        )
    for level, weight in weights.items():
        if level not in range(1, depth + 1):
            raise ValueError(
                f"weights has level {level!r}, but these labels have levels 1 to {depth}"
            )
        if not isinstance(weight, Real) or not 0 <= float(weight) < np.inf:
            raise ValueError(
                f"weights gives level {level} the weight {weight!r}: "
                "it must be a finite number, and not negative"
            )
    if not any(weights.values()):
        raise ValueError("the weights are all zero: give at least one level a positive weight")
    return {int(a): float(weights[a]) for a in sorted(weights, reverse=True) if weights[a]}


def within_reach(weights: Mapping[int, float], depth: int) -> dict[int, float]:
    """The weights that labels of this `depth` can use.

    A level that no label reaches is passed over. If that leaves no weight, the deepest level that
    they do reach gets it all, as the nearest thing to what was asked.

    >>> within_reach({5: 1, 3: 0.5}, 4), within_reach({5: 1}, 4)
    ({3: 0.5}, {4: 1.0})
    """
    usable = {a: w for a, w in weights.items() if not (isinstance(a, Integral) and int(a) > depth)}
    return usable if len(usable) == len(weights) or any(usable.values()) else {depth: 1.0}


def tie_groups(scores: np.ndarray) -> np.ndarray:
    """Number the scores from the lowest up, alike for those equal but for rounding error."""
    order = np.argsort(scores)
    ordered = scores[order]
    noise = 1e-13 * min(1.0, np.abs(scores[np.isfinite(scores)]).max(initial=0))
    groups = np.zeros(len(scores), dtype=np.intp)
    groups[order[1:]] = np.cumsum(~np.isclose(ordered[1:], ordered[:-1], rtol=1e-13, atol=noise))
    return groups


def ranking(scores: Any) -> np.ndarray:
    """Positions from the lowest score to the highest. A tie goes to the earlier position.

    >>> ranking([0.1 + 0.2, 0.3, 0.1])
    array([2, 0, 1])
    """
    return _in_order(tie_groups(np.asarray(scores, dtype=float)))


def _in_order(groups: np.ndarray) -> np.ndarray:
    """A stable argsort, but faster: the position rides in each key's low digits."""
    n = len(groups)
    return np.sort(groups * n + np.arange(n)) % n


def quotas(weights: Mapping[int, float], k: int) -> dict[int, int]:
    """Share `k` terms among the levels by largest remainder. A tie goes to the deeper level.

    >>> quotas({5: 1, 4: 1, 3: 1}, 100)
    {5: 34, 4: 33, 3: 33}
    """
    check_weights(weights, max(weights, default=0))
    levels = sorted(weights, reverse=True)
    shares = np.array([weights[level] for level in levels], dtype=float)
    whole, remainder = np.divmod((k * (shares / shares.sum())).round(9), 1)
    whole[ranking(-remainder.round(9))[: k - int(whole.sum())]] += 1
    return dict(zip(levels, whole.astype(int).tolist(), strict=True))


def choose(
    scores: Mapping[int, np.ndarray],
    candidates: np.ndarray,
    k: int,
    strategy: str,
    weights: Mapping[int, float] | None,
) -> ChosenTerms:
    """Choose `k` of the columns `candidates`, or all of them if they are fewer."""
    depth, k = len(scores), min(k, len(candidates))
    shares = check_weights(weights, depth)
    if strategy == "weighted":
        largest = max(shares.values())
        summed = np.sum([w / largest * scores[level] for level, w in shares.items()], axis=0)
        rounds = [(0, summed, k)]
    else:
        shares = {depth: 1.0} if strategy == "traditional" else shares
        rounds = [(level, scores[level], quota) for level, quota in quotas(shares, k).items()]

    terms: list[int] = []
    levels: list[int] = []
    tied = by_tie = 0
    for level, score, quota in rounds:
        groups = tie_groups(score[candidates])
        order = _in_order(groups)
        if 0 < quota < len(order) and (cut := groups[order[quota]]) == groups[order[quota - 1]]:
            tied += int(np.sum(groups == cut))
            by_tie += int(np.sum(groups[order[:quota]] == cut))
        terms += candidates[order[:quota]].tolist()
        levels += [level] * quota
        candidates = np.delete(candidates, order[:quota])
    return ChosenTerms(np.array(terms, dtype=np.intp), np.array(levels, dtype=int), tied, by_tie)
