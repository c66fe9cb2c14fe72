"""Scores of a term at one level, from its class counts.

Each function takes `counts`, dense or sparse with a row for each term and a column for each class,
and `class_sizes`. Each formula is a sum over classes. Most terms are absent from most classes, so
on a large table we visit only the counts that are not zero.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hfslab._types import Matrix, MatrixLike
from hfslab.selection.counts import check_class_counts, nonzero_counts, presence


def hp_entropy(counts: MatrixLike, class_sizes: ArrayLike) -> np.ndarray:
    r"""The paper's equation 2. Lower is better.

    .. math:: -\sum_k p_k \log_2 p_k, \qquad p_k = \frac{n_{ik} + 1}{n_k + 1}

    >>> hp_entropy([[4, 0, 0, 0], [1, 0, 0, 0]], [8, 8, 16, 16]).round(6)
    array([1.304201, 1.315297])
    """
    table, sizes = check_class_counts(counts, class_sizes)
    if sparse.issparse(counts):
        return _sparse_hp_entropy(table, sizes)
    shares = (table.toarray() + 1) / (sizes + 1)
    return -(shares * np.log2(shares)).sum(axis=1)


def _sparse_hp_entropy(counts: sparse.csc_array, sizes: np.ndarray) -> np.ndarray:
    """Equation 2 again, without filling in the zeros.

    A class that lacks a term has the share 1 / (size + 1), whichever the term is. So we give every
    term the score of one that is in no class. Then, for each class that does have the term, we take
    out that class's part, and put in its true one.
    """
    if_absent = _bits(1 / (sizes + 1))
    scores = np.full(counts.shape[0], if_absent.sum())
    for cells in nonzero_counts(counts):
        shares = (cells.counts + 1) / (sizes[cells.classes] + 1)
        scores += cells.sum_by_term(_bits(shares) - if_absent[cells.classes])
    return scores


def posterior_entropy(
    counts: MatrixLike, class_sizes: ArrayLike, pseudo_documents: float = 5.0
) -> np.ndarray:
    r"""The entropy of P(class | term), from 0 to 1. Lower is better. Ours, not the paper's.

    Class sizes are equalised, and `s` pseudo-documents are spread over the `m` classes, so that a
    term needs several documents to look certain.

    .. math:: \frac{-\sum_k q_k \log_2 q_k}{\log_2 m}, \qquad
        q_k \propto n_{ik} \frac{\bar n}{n_k} + \frac{s}{m}

    >>> posterior_entropy([[8, 0], [1, 0], [4, 4]], [8, 8]).round(3)
    array([0.706, 0.98 , 1.   ])
    """
    table, sizes = check_class_counts(counts, class_sizes)
    if not pseudo_documents > 0:
        raise ValueError(f"pseudo_documents is {pseudo_documents}: it must be above 0")
    n_terms, n_classes = table.shape[0], np.count_nonzero(sizes)
    if n_classes < 2:
        return np.zeros(n_terms)
    to_mean_size = sizes.sum() / n_classes / np.maximum(sizes, 1)
    prior = pseudo_documents / n_classes

    # As for hp-entropy, we start from a term that is in no class.
    total = np.full(n_terms, float(pseudo_documents))
    bits = np.full(n_terms, n_classes * _bits(prior))
    for cells in nonzero_counts(table):
        equalised = cells.counts * to_mean_size[cells.classes]
        total += cells.sum_by_term(equalised)
        bits += cells.sum_by_term(_bits(equalised + prior) - _bits(prior))
    # q is each amount divided by their total, which can be taken outside the sum.
    entropy = np.log2(total) + bits / total
    return entropy / np.log2(n_classes)


def chi_square(counts: MatrixLike, class_sizes: ArrayLike) -> np.ndarray:
    r"""Scikit-learn's chi-square, on whether a document contains the term. Higher is better.

    .. math:: \sum_k \frac{(n_{ik} - e_k)^2}{e_k}, \qquad e_k = n_i \frac{n_k}{n}

    >>> chi_square([[8, 0], [4, 4]], [8, 8])
    array([8., 0.])
    """
    table, sizes = check_class_counts(counts, class_sizes)
    with_term = table.sum(axis=1)
    # Multiplied out, the sum is that of count ** 2 / expected, less the term's documents. A count
    # of zero adds nothing to that.
    squares = np.zeros(table.shape[0])
    for cells in nonzero_counts(table):
        squares += cells.sum_by_term(cells.counts**2 / sizes[cells.classes])
    over_expected = squares * sizes.sum() / np.where(with_term > 0, with_term, 1)
    return np.maximum(over_expected - with_term, 0)


def information_gain(counts: MatrixLike, class_sizes: ArrayLike) -> np.ndarray:
    r"""The bits that a term's presence or absence tells about the class. Higher is better.

    With :math:`h` the entropy of a coin of the given bias:

    .. math:: h\left(\frac{n_i}{n}\right) - \sum_k \frac{n_k}{n} h\left(\frac{n_{ik}}{n_k}\right)

    >>> information_gain([[8, 0], [4, 4]], [8, 8])
    array([1., 0.])
    """
    table, sizes = check_class_counts(counts, class_sizes)
    n_documents = max(sizes.sum(), 1)
    overall = _coin(table.sum(axis=1) / n_documents)
    within_classes = np.zeros(table.shape[0])
    for cells in nonzero_counts(table):  # a coin that never lands heads has no entropy
        size = sizes[cells.classes]
        within_classes += cells.sum_by_term(size / n_documents * _coin(cells.counts / size))
    return np.maximum(overall - within_classes, 0)


def _bits(share: np.ndarray | float) -> np.ndarray:
    """One share's part of an entropy."""
    return -share * np.log2(share)


def _coin(heads: np.ndarray) -> np.ndarray:
    """The entropy of a coin with this chance of heads."""
    tiny = np.finfo(float).tiny  # in place of 0, which has no logarithm
    return _bits(np.maximum(heads, tiny)) + _bits(np.maximum(1 - heads, tiny))


#: From class counts and class sizes to a score for each term.
Score = Callable[[Matrix, np.ndarray], ArrayLike]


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

    score: Score
    higher_is_better: bool = False
    tally: Callable[[sparse.csr_array], sparse.csr_array] = presence


CRITERIA = {
    "hp-entropy": Criterion(hp_entropy),
    "posterior-entropy": Criterion(posterior_entropy),
    "chi2": Criterion(chi_square, higher_is_better=True),
    "information-gain": Criterion(information_gain, higher_is_better=True),
}
