"""Scores of a term at one level, from its class counts.

Each function takes `counts`, dense or sparse with a row for each term and a column for each class,
and `class_sizes`. Each formula is a sum over classes in which most counts are zero, so it is
computed as the sum for a term that occurs nowhere, plus a correction for each non-zero count.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from hfslab.selection.counts import presence

_BLOCK = 1 << 20


@dataclass(frozen=True)
class Criterion:
    """A score for `HierarchicalSelector`, where a bare function cannot say enough.

    Parameters
    ----------
    score : callable
        ``score(counts, class_sizes)`` gives a score for each term. See `HierarchicalSelector`.
    higher_is_better : bool
    tally : callable
        Turns sparse term counts into the values that are summed over each class's documents to
        make `counts`. The default gives 1 for each term that a document contains. With any other,
        `score` gets the whole table, sparse.
    """

    score: Callable[[Any, np.ndarray], np.ndarray]
    higher_is_better: bool = False
    tally: Callable[[sparse.csr_array], sparse.csr_array] = presence


def hp_entropy(counts: Any, class_sizes: Any) -> np.ndarray:
    r"""The paper's equation 2. Lower is better.

    .. math:: -\sum_k p_k \log_2 p_k, \qquad p_k = \frac{n_{ik} + 1}{n_k + 1}

    >>> hp_entropy([[4, 0, 0, 0], [1, 0, 0, 0]], [8, 8, 16, 16]).round(6)
    array([1.304201, 1.315297])
    """
    counts, sizes = _check(counts, class_sizes)
    share = 1 / (sizes + 1)
    absent = _x_log_x(share)
    return -absent.sum() - _sum(counts, lambda n, k: _x_log_x((n + 1) * share[k]) - absent[k])


def posterior_entropy(counts: Any, class_sizes: Any, pseudo_documents: float = 5.0) -> np.ndarray:
    r"""The entropy of P(class | term), from 0 to 1. Lower is better. Ours, not the paper's.

    Class sizes are equalised, and `s` pseudo-documents are spread over the `m` classes, so that a
    term needs several documents to look certain.

    .. math:: \frac{-\sum_k q_k \log_2 q_k}{\log_2 m}, \qquad
        q_k \propto n_{ik} \frac{\bar n}{n_k} + \frac{s}{m}

    >>> posterior_entropy([[8, 0], [1, 0], [4, 4]], [8, 8]).round(3)
    array([0.706, 0.98 , 1.   ])
    """
    counts, sizes = _check(counts, class_sizes)
    if not pseudo_documents > 0:
        raise ValueError(f"pseudo_documents is {pseudo_documents}: it must be above 0")
    if (m := np.count_nonzero(sizes)) < 2:
        return np.zeros(counts.shape[0])
    scale, prior = sizes.sum() / m / np.maximum(sizes, 1), pseudo_documents / m
    absent = _x_log_x(prior)
    total = pseudo_documents + _sum(counts, lambda n, k: n * scale[k])
    mass = m * absent + _sum(counts, lambda n, k: _x_log_x(n * scale[k] + prior) - absent)
    return (np.log2(total) - mass / total) / np.log2(m)


def chi_square(counts: Any, class_sizes: Any) -> np.ndarray:
    r"""Scikit-learn's chi-square, on whether a document contains the term. Higher is better.

    .. math:: \sum_k \frac{(n_{ik} - e_k)^2}{e_k}, \qquad e_k = n_i \frac{n_k}{n}

    >>> chi_square([[8, 0], [4, 4]], [8, 8])
    array([8., 0.])
    """
    counts, sizes = _check(counts, class_sizes)
    total = _sum(counts, lambda n, k: n)
    squares = _sum(counts, lambda n, k: n * n / sizes[k])
    return np.maximum(squares * sizes.sum() / np.where(total > 0, total, 1) - total, 0)


def information_gain(counts: Any, class_sizes: Any) -> np.ndarray:
    r"""The bits that a term's presence or absence tells about the class. Higher is better.

    With :math:`h` the entropy of a coin of the given bias:

    .. math:: h\left(\frac{n_i}{n}\right) - \sum_k \frac{n_k}{n} h\left(\frac{n_{ik}}{n_k}\right)

    >>> information_gain([[8, 0], [4, 4]], [8, 8])
    array([1., 0.])
    """
    counts, sizes = _check(counts, class_sizes)
    everyone = max(sizes.sum(), 1)
    within = _sum(counts, lambda n, k: sizes[k] / everyone * _coin(n / sizes[k]))
    return np.maximum(_coin(_sum(counts, lambda n, k: n) / everyone) - within, 0)


CRITERIA = {
    "hp-entropy": Criterion(hp_entropy),
    "posterior-entropy": Criterion(posterior_entropy),
    "chi2": Criterion(chi_square, higher_is_better=True),
    "information-gain": Criterion(information_gain, higher_is_better=True),
}


def _x_log_x(x: Any) -> Any:
    return x * np.log2(x)


def _coin(p: np.ndarray) -> np.ndarray:
    tiny = np.finfo(float).tiny
    return -_x_log_x(np.maximum(p, tiny)) - _x_log_x(np.maximum(1 - p, tiny))


def _sum(counts: sparse.csc_array, value: Callable[[np.ndarray, np.ndarray], Any]) -> np.ndarray:
    """For each term, the sum of ``value(count, class)`` over its non-zero counts."""
    total = np.zeros(counts.shape[0])
    # A block at a time keeps the temporary arrays small, however many counts there are.
    for start in range(0, counts.nnz, _BLOCK):
        stop = min(start + _BLOCK, counts.nnz)
        per_class = np.diff(counts.indptr.clip(start, stop))
        classes = np.repeat(np.arange(counts.shape[1]), per_class)
        values = value(counts.data[start:stop].astype(float), classes)
        total += np.bincount(counts.indices[start:stop], values, minlength=len(total))
    return total


def _check(counts: Any, class_sizes: Any) -> tuple[sparse.csc_array, np.ndarray]:
    sizes = np.asarray(class_sizes, dtype=float)
    if not sparse.issparse(counts):
        counts = np.asarray(counts, dtype=float)
    if counts.ndim != 2 or sizes.shape != counts.shape[1:]:
        raise ValueError(
            f"counts has shape {counts.shape} and class_sizes {sizes.shape}: "
            "they must be (terms, classes) and (classes,)"
        )
    counts = sparse.csc_array(counts.tocsc() if sparse.issparse(counts) else counts)
    if not counts.data.all():
        counts = counts.copy()
        counts.eliminate_zeros()
    if not (counts.data.min(initial=0) >= 0 and sizes.min(initial=0) >= 0):
        raise ValueError("counts and class_sizes must not be negative or missing")
    used = np.flatnonzero(np.diff(counts.indptr))
    largest = np.maximum.reduceat(counts.data, counts.indptr[used])
    if (over := np.flatnonzero(largest > sizes[used])).size:
        k = used[over[0]]
        raise ValueError(
            f"a count of {largest[over[0]]:g} exceeds the size of its class, {sizes[k]:g} "
            f"(column {k}): count documents, not occurrences"
        )
    return counts, sizes
