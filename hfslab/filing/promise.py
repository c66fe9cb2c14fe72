"""A threshold of confidence above which a stated share of answers is right.

Of the held-out answers that reach a threshold, some share is right. Luck may have helped, so that
share's lower bound must reach the promise. The method is Learn then Test (Angelopoulos et al.,
arXiv 2110.01052), with Clopper and Pearson's bound. It holds for new texts that are like the old.
"""

from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

#: The chance that a promise is made, and is false.
RISK = 0.05
#: Each threshold that is tried lets so many times more answers through than the last.
_STEP = 1.15
_EVEN_ODDS = 0.5
#: More data is looked for up to so many times what there is.
_MOST_TIMES = 100


class Promise(NamedTuple):
    """What held-out families bear out. If nothing can be promised, the threshold is infinite."""

    precision: float
    threshold: float
    share: float  # of the held-out documents, those that reached it
    n_families: int
    advice: str = ""  # why there is no threshold

    def __str__(self) -> str:
        wanted = f"{100 * self.precision:g}%"
        if self.advice:
            return f"Nothing can be filed with a precision of {wanted}: {self.advice}"
        return (
            f"Answers with a confidence of {self.threshold:.3f} or more are at least {wanted} "
            f"right, at a risk of {RISK:.0%}, by {self.n_families:,} held-out families. That was "
            f"{self.share:.0%} of those documents. It holds only for new texts like the old."
        )


def lower_bound(n_right: float, n: float, risk: float = RISK) -> float:
    """The lowest precision under which so many right answers still have a chance of `risk`.

    >>> round(lower_bound(29, 29), 3), round(lower_bound(95, 100), 3)
    (0.902, 0.898)
    """
    return float(betaincinv(n_right, n - n_right + 1, risk)) if n_right else 0.0


def check_precision(precision: object) -> None:
    """Refuse what cannot be promised."""
    if not (isinstance(precision, Real) and 0 < float(precision) < 1):
        raise ValueError(f"precision is {precision!r}: give a number between 0 and 1, such as 0.9")


def promise_from(
    confidence: np.ndarray, right: np.ndarray, families: np.ndarray, precision: float
) -> Promise:
    """The lowest threshold that keeps the promise, by these held-out answers."""
    check_precision(precision)
    # Relatives are right or wrong together, so one speaks for each family.
    shuffled = np.random.default_rng(0).permutation(len(families))
    rows = shuffled[np.unique(families[shuffled], return_index=True)[1]]
    rows = rows[np.argsort(-confidence[rows], kind="stable")]
    for threshold in reversed(_safe_thresholds(confidence[rows], right[rows], precision)):
        filed = confidence >= threshold
        if right[filed].mean() >= precision:  # which a large family that is wrong could spoil
            return Promise(precision, threshold, float(filed.mean()), len(rows))
    advice = _what_it_would_take(confidence[rows], right[rows], precision)
    return Promise(precision, np.inf, 0.0, len(rows), advice)


def _safe_thresholds(
    confidence: np.ndarray, right: np.ndarray, precision: float, times: float = 1
) -> list[float]:
    """Those whose bound reaches the precision, for answers that run from the surest down.

    Each threshold that is tried gets an equal part of the risk. One that passes has not used its
    part, and hands it on: the fallback procedure of Wiens (2003). `times` feigns more answers.
    """
    fewest = np.log(RISK) / np.log(precision) / times  # with less, not even all right would do
    sizes = []
    size = float(len(confidence))
    while size >= max(fewest, 1):
        sizes.append(int(size))
        size /= _STEP
    # Many sure answers could carry a toss-up on average, but nobody wants that one filed unseen.
    lowest = min(_EVEN_ODDS, precision)
    thresholds = np.unique(confidence[np.array(sizes, dtype=int) - 1].clip(min=lowest))[::-1]
    safe, risk = [], 0.0
    for threshold in thresholds:
        risk += RISK / len(thresholds)
        filed = right[confidence >= threshold]
        if lower_bound(times * filed.sum(), times * len(filed), risk) >= precision:
            safe.append(float(threshold))
        else:
            risk = 0.0
    return safe


def _what_it_would_take(confidence: np.ndarray, right: np.ndarray, precision: float) -> str:
    n = len(right)
    had = f"{n:,} families were held out"
    for times in np.geomspace(1.2, _MOST_TIMES, 25):
        if _safe_thresholds(confidence, right, precision, times):
            return (
                f"{had}, which is too few. At this accuracy it needs about {times:.2g} times as "
                f"many labelled documents, or {round(n * (times - 1)) + 1:,} more such families."
            )
    fewest = int(np.ceil(np.log(RISK) / np.log(precision)))
    return (
        f"{had}, and not even the surest answers were so often right. It needs at least {fewest} "
        "sure answers that all are: give it more examples of each class, or mend wrong labels."
    )
