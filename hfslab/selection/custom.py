"""A caller's own function as a criterion: how to call it, and whether it points the right way."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hfslab._validation import check_choice
from hfslab.selection.counts import presence
from hfslab.selection.criteria import CRITERIA, Criterion, Score

#: A way to call a function on a sparse table of counts, and the class sizes.
Way = Callable[[Score, sparse.sparray, np.ndarray], ArrayLike]

#: The most counts that a function gets at once as a dense block, and as one whole dense table.
_BLOCK, _WHOLE = 1 << 20, 1 << 26


def as_criterion(criterion: str | Criterion | Score, *, check: bool = True) -> Criterion:
    """Resolve a name or a bare function. Warn if that seems to give better terms higher scores."""
    if isinstance(criterion, Criterion):
        return criterion
    if not callable(criterion):
        check_choice("criterion", criterion, CRITERIA)
        return CRITERIA[criterion]
    if built_in := _built_in(criterion):
        return built_in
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

    A function that scores each term by its own counts gets dense blocks of terms, or one term at a
    time. One that compares terms, or needs a sparse matrix, gets the whole table.
    """
    score = criterion.score
    if _built_in(score) or criterion.tally is not presence:  # its rows need not be terms
        return np.asarray(score(counts, sizes), dtype=float)
    rows = sparse.csr_array(counts)
    failures: dict[Way, Exception] = {}
    # A term that occurs nowhere makes 0/0 in most formulas. NaN ranks last, as it should.
    with np.errstate(all="ignore"):
        for way in (_dense, _one_by_one):
            try:
                scores_terms_alone = _scores_each_term_alone(way, score, rows, sizes)
            except Exception as error:  # the function may be written for another way
                failures[way] = error
                continue
            if scores_terms_alone:
                return _in_blocks(way, score, rows, sizes)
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


def _scores_each_term_alone(
    way: Way, score: Score, rows: sparse.csr_array, sizes: np.ndarray
) -> bool:
    """Whether a few terms, from common to rare, get the same scores together as apart."""
    # More or fewer terms than classes, so that a sum along the wrong axis shows in the shape.
    n_terms = 7 if len(sizes) == 6 else 6
    commonest_first = np.argsort(-np.diff(rows.indptr), kind="stable")
    places = np.linspace(0, len(commonest_first) - 1, n_terms, dtype=int)
    few = rows[commonest_first[places]]
    together = _checked(way, score, few, sizes)
    apart = [_checked(way, score, part, sizes) for part in (few[:2], few[2:])]
    return np.allclose(together, np.concatenate(apart), rtol=1e-9, atol=0, equal_nan=True)


def _in_blocks(way: Way, score: Score, rows: sparse.csr_array, sizes: np.ndarray) -> np.ndarray:
    step = max(1, _BLOCK // len(sizes))
    blocks = (rows[start : start + step] for start in range(0, rows.shape[0], step))
    return np.concatenate([_checked(way, score, block, sizes) for block in blocks])


def _built_in(score: Score) -> Criterion | None:
    return next((built_in for built_in in CRITERIA.values() if built_in.score is score), None)


def _dense(score: Score, counts: sparse.sparray, sizes: np.ndarray) -> ArrayLike:
    if (cells := counts.shape[0] * counts.shape[1]) > _WHOLE:
        raise ValueError(
            f"it compares terms with each other, and {cells:,} counts are too many for one dense "
            "table: score each term by its own counts, or accept a sparse matrix"
        )
    return score(counts.toarray(), sizes.copy())


def _one_by_one(score: Score, counts: sparse.sparray, sizes: np.ndarray) -> ArrayLike:
    return np.array([score(row, sizes.copy()) for row in counts.toarray()])


def _as_it_is(score: Score, counts: sparse.sparray, sizes: np.ndarray) -> ArrayLike:
    return score(counts.copy(), sizes.copy())


def _checked(way: Way, score: Score, counts: sparse.sparray, sizes: np.ndarray) -> np.ndarray:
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
