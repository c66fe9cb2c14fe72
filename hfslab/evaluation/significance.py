"""The margin of a mean, and P-values as the paper's tables suggest that it computed them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ttest_ind_from_stats

from hfslab.corpus.families import family_numbers

#: Standard errors on each side of a 95% interval.
Z_95 = 1.96


def margin(values: ArrayLike, families: ArrayLike | None = None) -> float:
    """Half the width of a 95% interval for the mean of `values`.

    Relatives are right or wrong together, so their departures from the mean are added up before
    they are squared. With no `families` this is 1.96 standard errors. With only a few dozen it is
    somewhat too narrow.

    >>> round(margin([0, 0, 1, 1]), 2), round(margin([0, 0, 1, 1], ["a", "a", "b", "b"]), 2)
    (0.57, 0.98)
    """
    scores = np.asarray(values, dtype=float)
    numbers = np.arange(len(scores)) if families is None else family_numbers(families)
    if (n := numbers.max(initial=0) + 1) < 2:
        return np.nan
    departures = np.bincount(numbers, weights=scores - scores.mean())
    return float(Z_95 * np.sqrt(n / (n - 1) * np.sum(departures**2)) / len(scores))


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
    return float(ttest_ind_from_stats(*ours, *theirs, equal_var=False).pvalue / 2)


def stars(p: float) -> str:
    """One star below 0.05, two below 0.01 and three below 0.001.

    >>> stars(0.004)
    '**'
    """
    return "*" * sum(int(p < limit) for limit in (0.05, 0.01, 0.001))
