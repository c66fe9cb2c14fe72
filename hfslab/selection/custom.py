"""A caller's own function as a criterion: how to call it, and whether it points the right way."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from hfslab._validation import check_choice
from hfslab.selection.counts import presence
from hfslab.selection.criteria import CRITERIA, Criterion

Score = Callable[[Any, np.ndarray], Any]

#: The most counts that a function gets at once as a dense block, and as one whole dense table.
_BLOCK, _WHOLE = 1 << 20, 1 << 26


def as_criterion(criterion: str | Criterion | Score, *, check: bool = True) -> Criterion:
    """Resolve a name or a bare function. Warn if that seems to give better terms higher scores."""
    if isinstance(criterion, Criterion):
        return criterion
    if not callable(criterion):
        check_choice("criterion", criterion, CRITERIA)
        return CRITERIA[criterion]
    if known := _built_in(criterion):
        return known
    if check and _prefers_useless_terms(criterion):
        name = getattr(criterion, "__name__", "the function").replace("<lambda>", "function")
        warnings.warn(
            "criterion gives a term that marks one class a higher score than a term that is "
            "spread evenly, but the lowest scores are kept: these will be the worst terms. If "
            f"higher is better, pass criterion=Criterion({name}, higher_is_better=True), from "
            "hfslab.selection.",
            stacklevel=3,
        )
    return Criterion(criterion)


def score_terms(criterion: Criterion, counts: sparse.csc_array, sizes: np.ndarray) -> np.ndarray:
    """Call the criterion in the way that it was written for, and return each term's score.

    A trial on a few terms shows the way. A function that scores each term by its own counts gets
    dense blocks of terms, or one term at a time. One that compares terms, or needs a sparse
    matrix, gets the whole table.
    """
    score = criterion.score
    if _built_in(score) or criterion.tally is not presence:  # its rows need not be terms
        return np.asarray(score(counts, sizes), dtype=float)
    rows, failures = sparse.csr_array(counts), {}
    # More or fewer terms than classes, so that a sum along the wrong axis shows in the shape.
    commonest = np.argsort(-np.diff(rows.indptr), kind="stable")
    trial = rows[commonest[np.linspace(0, len(commonest) - 1, 6 + (len(sizes) == 6), dtype=int)]]
    # A term that occurs nowhere makes 0/0 in most formulas. NaN ranks last, as it should.
    with np.errstate(all="ignore"):
        for way in (_dense, _one_by_one):
            try:
                whole = _checked(way, score, trial, sizes)
                parts = [_checked(way, score, part, sizes) for part in (trial[:2], trial[2:])]
            except Exception as error:  # the function may be written for another way
                failures[way] = error
                continue
            if np.allclose(whole, np.concatenate(parts), rtol=1e-9, atol=0, equal_nan=True):
                step = max(1, _BLOCK // len(sizes))
                blocks = (rows[start : start + step] for start in range(0, rows.shape[0], step))
                return np.concatenate([_checked(way, score, block, sizes) for block in blocks])
        for way, table in ((_as_it_is, counts), (_dense, rows)):
            try:
                return _checked(way, score, table, sizes)
            except Exception as error:
                failures[way] = error
    raise ValueError(
        "criterion must take (counts, class_sizes), with a row of counts for each term or just one "
        f"term's, and give one score for each term. With a table: {failures[_dense]!r}. With one "
        f"term: {failures.get(_one_by_one, 'its score changes from call to call')!r}"
    ) from failures[_dense]


def _built_in(score: Score) -> Criterion | None:
    return next((known for known in CRITERIA.values() if known.score is score), None)


def _dense(score: Score, counts: Any, sizes: np.ndarray) -> Any:
    if (cells := counts.shape[0] * counts.shape[1]) > _WHOLE:
        raise ValueError(
            f"it compares terms with each other, and {cells:,} counts are too many for one dense "
            "table: score each term by its own counts, or accept a sparse matrix"
        )
    return score(counts.toarray(), sizes.copy())


def _one_by_one(score: Score, counts: Any, sizes: np.ndarray) -> Any:
    return [score(row, sizes.copy()) for row in counts.toarray()]


def _as_it_is(score: Score, counts: Any, sizes: np.ndarray) -> Any:
    return score(counts.copy(), sizes.copy())


def _checked(way: Callable[..., Any], score: Score, counts: Any, sizes: np.ndarray) -> np.ndarray:
    scores = np.asarray(way(score, counts, sizes), dtype=float)
    if scores.shape != counts.shape[:1]:
        raise ValueError(f"criterion gave shape {scores.shape} for {counts.shape[0]} terms")
    return scores


def _prefers_useless_terms(score: Score) -> bool:
    """Try terms that are equally common: four mark a class each, and the last says nothing."""
    counts = sparse.csc_array(np.vstack([40 * np.eye(4, dtype=int), np.full(4, 10)]))
    try:
        telling, *_, useless = score_terms(Criterion(score), counts, np.full(4, 40))
    except ValueError:  # it may be made for these patents' classes alone
        return False
    return bool(telling > useless and not np.isclose(telling, useless, rtol=1e-9, atol=0))
