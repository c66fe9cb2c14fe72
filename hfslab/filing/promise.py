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
#: Filing less than this share is not worth a part of the risk.
_LEAST_SHARE = 0.05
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


class _Filed(NamedTuple):
    """The held-out answers that reach a threshold, counted as `as_independent` does."""

    threshold: float
    n_families: int
    n_right: float
    n: float


def promise_from(
    confidence: np.ndarray, right: np.ndarray, families: np.ndarray, precision: float
) -> Promise:
    """The lowest threshold that keeps the promise, by these held-out answers."""
    check_precision(precision)
    tried = []
    for threshold in _thresholds(confidence, precision):
        if (filed := confidence >= threshold).any():
            evidence = as_independent(right[filed], families[filed])
            tried.append(_Filed(threshold, len(np.unique(families[filed])), *evidence))
    n_families = len(np.unique(families))
    if safe := _safe(tried, precision):
        return Promise(precision, safe[-1], float(np.mean(confidence >= safe[-1])), n_families)
    held_out = f"{n_families:,} families were held out"
    if tried and 2 * tried[-1].n < tried[-1].n_families:
        held_out += f", but a few large ones make them worth only {tried[-1].n:,.0f}"
    return Promise(precision, np.inf, 0.0, n_families, _advice(held_out, tried, precision))


def as_independent(right: np.ndarray, families: np.ndarray) -> tuple[float, float]:
    """The right answers, and all the answers, of an independent sample that tells as much.

    Relatives tend to be right or wrong together. As in Korn and Graubard's interval (1998), the
    spread between the families says what they are worth. Clopper and Pearson's bound in effect
    adds one wrong answer. We add a wrong family, as large as that of the average document.

    >>> np.round(as_independent(np.arange(100) < 90, np.arange(100)))
    array([ 90., 100.])
    >>> np.round(as_independent(np.arange(100) < 90, np.arange(100) // 10))
    array([ 9., 10.])
    """
    numbers = np.unique(families, return_inverse=True)[1]
    sizes = np.bincount(numbers)
    sizes = np.append(sizes, np.average(sizes, weights=sizes))
    n_right = np.append(np.bincount(numbers, weights=right), 0)
    share = n_right.sum() / sizes.sum()
    if share == 0:
        return 0.0, float(len(sizes) - 1)
    variance = np.sum((n_right - share * sizes) ** 2) / sizes.sum() ** 2
    worth = min(share * (1 - share) / variance, sizes.sum())
    return float(share * worth), float(worth - 1)


def _thresholds(confidence: np.ndarray, precision: float) -> list[float]:
    """Those to try, from the highest down."""
    sizes = []
    size = float(len(confidence))
    while size >= max(_LEAST_SHARE * len(confidence), 1):
        sizes.append(int(size))
        size /= _STEP
    reached = -np.sort(-confidence)[np.array(sizes, dtype=int) - 1]
    # Many sure answers could carry a toss-up on average, but nobody wants that one filed unseen.
    lowest = min(_EVEN_ODDS, precision)
    return np.unique(reached.clip(min=lowest))[::-1].tolist()


def _safe(tried: list[_Filed], precision: float, times: float = 1) -> list[float]:
    """The thresholds whose bound reaches the precision. `times` feigns more answers.

    Each gets an equal part of the risk. One that passes has not used its part, and hands it on:
    the fallback procedure of Wiens (2003).
    """
    tried = [filed for filed in tried if times * filed.n_families >= _fewest(precision)]
    safe, risk = [], 0.0
    for filed in tried:
        risk += RISK / len(tried)
        if lower_bound(times * filed.n_right, times * filed.n, risk) >= precision:
            safe.append(filed.threshold)
        else:
            risk = 0.0
    return safe


def _fewest(precision: float) -> int:
    """With fewer answers than this, it would not do even if all were right."""
    return int(np.ceil(np.log(RISK) / np.log(precision)))


def _advice(held_out: str, tried: list[_Filed], precision: float) -> str:
    for times in np.geomspace(1.2, _MOST_TIMES, 25):
        if _safe(tried, precision, times):
            return (
                f"{held_out}, which is too few. At this accuracy it needs about {times:.2g} times "
                "as many labelled documents, from new families."
            )
    return (
        f"{held_out}, and not even the surest {_LEAST_SHARE:.0%} of answers were so often right. "
        f"It needs at least {_fewest(precision)} sure answers that all are. Give it more examples "
        "of each class, and mend the labels that are wrong or stop above this level."
    )
