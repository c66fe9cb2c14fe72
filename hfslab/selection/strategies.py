"""From each level's scores to one set of terms. Here a lower score is always better.

The paper's three strategies are in `choose`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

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
    deepest_first = sorted(weights, reverse=True)
    return {int(level): float(weights[level]) for level in deepest_first if weights[level]}


def deeper_is_heavier(weights: Mapping[int, float] | None, depth: int) -> dict[int, float]:
    """As `check_weights`, but None gives each level its number as its weight."""
    by_depth = {level: level for level in range(1, depth + 1)}
    return check_weights(by_depth if weights is None else weights, depth)


def within_reach(weights: Mapping[int, float], depth: int) -> dict[int, float]:
    """The weights that labels of this `depth` can use.

    A level that no label reaches is passed over. If that leaves no weight, the deepest level that
    they do reach gets it all, as the nearest thing to what was asked.

    >>> within_reach({5: 1, 3: 0.5}, 4), within_reach({5: 1}, 4)
    ({3: 0.5}, {4: 1.0})
    """
    too_deep = [level for level in weights if isinstance(level, Integral) and int(level) > depth]
    usable = {level: weight for level, weight in weights.items() if level not in too_deep}
    return {depth: 1.0} if too_deep and not any(usable.values()) else usable


def tie_groups(scores: np.ndarray) -> np.ndarray:
    """Number the scores from the lowest up, alike for those equal but for rounding error."""
    order = np.argsort(scores)
    ordered = scores[order]
    noise = 1e-13 * min(1.0, np.abs(scores[np.isfinite(scores)]).max(initial=0))
    groups = np.zeros(len(scores), dtype=np.intp)
    groups[order[1:]] = np.cumsum(~np.isclose(ordered[1:], ordered[:-1], rtol=1e-13, atol=noise))
    return groups


def ranking(scores: ArrayLike) -> np.ndarray:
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
    left_over = k - int(whole.sum())
    largest_remainder_first = ranking(-remainder.round(9))
    whole[largest_remainder_first[:left_over]] += 1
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
    if strategy == "traditional":  # the deepest level alone
        turns = [_Turn(depth, scores[depth], k)]
    elif strategy == "proportional":  # each level fills its quota, from the deepest up
        turns = [_Turn(level, scores[level], quota) for level, quota in quotas(shares, k).items()]
    else:  # one ranking, by the weighted sum of the levels' scores
        largest = max(shares.values())
        weighted = [weight / largest * scores[level] for level, weight in shares.items()]
        turns = [_Turn(0, np.sum(weighted, axis=0), k)]
    return _take_turns(turns, candidates)


class _Turn(NamedTuple):
    level: int
    scores: np.ndarray
    quota: int


def _take_turns(turns: list[_Turn], candidates: np.ndarray) -> ChosenTerms:
    """Each turn takes its quota of the best terms that are left."""
    terms: list[int] = []
    levels: list[int] = []
    tied = by_tie = 0
    for level, score, quota in turns:
        groups = tie_groups(score[candidates])
        order = _in_order(groups)
        taken, rest = order[:quota], order[quota:]
        if len(taken) and len(rest) and groups[taken[-1]] == groups[rest[0]]:
            at_the_cut = groups == groups[rest[0]]
            tied += int(at_the_cut.sum())
            by_tie += int(at_the_cut[taken].sum())
        terms += candidates[taken].tolist()
        levels += [level] * quota
        candidates = np.delete(candidates, taken)
    return ChosenTerms(np.array(terms, dtype=np.intp), np.array(levels, dtype=int), tied, by_tie)


__getattr__ = stored_names_of(__name__)  # pickles call ChosenTerms by an earlier name
