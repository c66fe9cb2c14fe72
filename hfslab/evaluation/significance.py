"""The margin of a mean, and P-values as the paper's tables suggest that it computed them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from hfslab.corpus.families import family_numbers

#: Standard errors on each side of a 95% interval. With under 100 families, Student's t gives more.
_Z_95, _MANY = 1.96, 100
#: With fewer families than this, or as few in effect because of their sizes, there is no interval.
_FEWEST = 5
#: A family dominates if it has more than this share of all the families' squared sizes.
_DOMINANT = 1 / 15
#: Where under ten families have any but the usual score, we allow for three more that have not.
_RARE, _UNSEEN = 10, 3


def margin(values: ArrayLike, families: ArrayLike | None = None) -> float:
    """Half the width of a 95% interval for the mean of `values`, or NaN if none can be trusted.

    With many independent rows this is 1.96 standard errors. Relatives are right or wrong together,
    so a family's departures from the mean are added up before they are squared. That alone is too
    narrow where a few families are very large, or nearly all rows score alike, and we widen it
    there. These rules are ours, and a simulation in the tests holds them to 95%.

    >>> scores = [0, 0, 1, 1] * 100
    >>> round(margin(scores), 3), round(margin(scores, families=np.arange(400) // 2), 3)
    (0.049, 0.069)
    """
    scores = np.asarray(values, dtype=float)
    family = np.arange(len(scores)) if families is None else family_numbers(families)
    sizes = np.bincount(family).astype(float)
    if in_effect(sizes) < _FEWEST:
        return np.nan
    departures = scores - scores.mean()
    squares = np.bincount(family, weights=departures) ** 2

    # A large family may be near the mean by luck, or have pulled the mean towards itself.
    if (large := dominant(sizes)).any():
        squares[large] = np.maximum(squares, _expected_squares(departures, family, sizes))[large]

    total = squares.sum() * len(sizes) / (len(sizes) - 1)
    if len(np.unique(family[scores != stats.mode(scores).mode])) < _RARE:
        total += _UNSEEN * np.mean(sizes**2) * max(np.ptp(scores), 1) ** 2
    # The spread is only as well known as there are families that make it up.
    evidence = min(in_effect(sizes), max(in_effect(squares), _RARE))
    return float(standard_errors(evidence) * np.sqrt(total) / len(scores))


def dominant(sizes: np.ndarray) -> np.ndarray:
    """Whether each family is so large that its luck alone could move a figure."""
    return (sizes > 1) & (sizes**2 > _DOMINANT * np.sum(sizes**2))


def _expected_squares(departures: np.ndarray, family: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each family's squared sum, if its members are as alike as those of the average family."""
    sums, own_squares = (np.bincount(family, weights=departures**power) for power in (1, 2))
    pairs = sizes * (sizes - 1)
    variance = np.mean(own_squares / sizes)
    covariances = (sums**2 - own_squares)[pairs > 0] / pairs[pairs > 0]
    doubt = variance / np.sqrt(len(covariances))  # the fewer families show it, the more we add
    covariance = np.clip(covariances.mean() + doubt, 0, variance)
    return sizes * variance + pairs * covariance


def in_effect(sizes: np.ndarray) -> float:
    """How many equal parts would weigh as these do: Kish's effective number.

    >>> in_effect(np.array([5, 5, 5, 5])), round(in_effect(np.array([17, 1, 1, 1])), 1)
    (4.0, 1.4)
    """
    return float(sizes.sum() ** 2 / np.sum(sizes**2.0)) if sizes.any() else 0.0


def standard_errors(n_families: float) -> float:
    """How many standard errors make a 95% margin. It is NaN for too few families."""
    if n_families < _FEWEST:
        return np.nan
    return _Z_95 if n_families >= _MANY else float(stats.t.ppf(0.975, n_families - 1))


def p_value(scores: ArrayLike, baseline: ArrayLike) -> float:
    """Welch's t-test of two lists of scores, one-sided in the direction of their difference.

    The paper names no test. This one, on the 0/1 correctness of the covered vectors, gives its
    P-values for accuracy, and we use it on the partial scores for hierarchical accuracy too.
    Because the side is chosen after the fact, the result is half the two-sided P-value.

    It is NaN where the test says nothing: with under two scores on a side, or with all equal.

    >>> round(p_value([1] * 338 + [0] * 113, [1] * 328 + [0] * 75), 5)
    0.01122
    """
    a, b = np.asarray(scores, dtype=float), np.asarray(baseline, dtype=float)
    if min(len(a), len(b)) < 2:
        return np.nan
    if np.ptp(a) == np.ptp(b) == 0:
        return np.nan if a[0] == b[0] else 0.0
    ours, theirs = ((side.mean(), side.std(ddof=1), len(side)) for side in (a, b))
    return float(stats.ttest_ind_from_stats(*ours, *theirs, equal_var=False).pvalue / 2)


def stars(p: float) -> str:
    """One star below 0.05, two below 0.01 and three below 0.001.

    >>> stars(0.004)
    '**'
    """
    return "*" * sum(int(p < limit) for limit in (0.05, 0.01, 0.001))
