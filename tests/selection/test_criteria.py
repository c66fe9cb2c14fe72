from math import log2

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_selection import chi2
from sklearn.metrics import mutual_info_score

from hfslab import HierarchicalSelector, hp_entropy
from hfslab.hierarchy import ipc_path
from hfslab.selection import ranking

TABLE_1 = [
    1.445289, 1.537520, 1.520811, 1.423097, 1.315297, 1.361413, 1.353059, 1.304201,
    1.430890, 1.587663, 1.686763, 1.742978, 1.308098, 1.386484, 1.436034, 1.464142,
]  # fmt: skip


def test_all_of_table_1_and_its_erratum():
    patterns = np.array([(1, 1, 0, 0), (1, 0, 0, 0), (0, 0, 1, 1), (0, 0, 0, 1)])
    scores = hp_entropy([n * row for row in patterns for n in (1, 2, 3, 4)], [8, 8, 16, 16])
    assert scores == pytest.approx(TABLE_1, abs=5e-7)
    assert list(ranking(scores)[:10] + 1) == [8, 13, 5, 7, 6, 14, 4, 9, 15, 1]


def plain_hp(n, sizes):
    return -sum((a + 1) / (b + 1) * log2((a + 1) / (b + 1)) for a, b in zip(n, sizes, strict=True))


def plain_posterior(n, sizes):
    mass = [a * np.mean(sizes) / b + 5 / len(sizes) for a, b in zip(n, sizes, strict=True)]
    return -sum(q / sum(mass) * log2(q / sum(mass)) for q in mass) / log2(len(sizes))


def plain_chi2(n, sizes):
    expected = [sum(n) * size / sum(sizes) for size in sizes]
    return sum((a - e) ** 2 / e for a, e in zip(n, expected, strict=True) if e)


def plain_gain(n, sizes):
    table = np.array([n, np.subtract(sizes, n)])
    return mutual_info_score(None, None, contingency=table) / np.log(2)


@pytest.mark.parametrize(
    ("criterion", "formula"),
    [
        ("hp-entropy", plain_hp),
        ("posterior-entropy", plain_posterior),
        ("chi2", plain_chi2),
        ("information-gain", plain_gain),
    ],
)
def test_sparse_scores_equal_a_plain_loop(random_corpus, criterion, formula, monkeypatch):
    monkeypatch.setattr("hfslab.selection.counts._BLOCK", 17)  # so that blocks end inside classes
    X, y = random_corpus
    scores, dense = HierarchicalSelector(5, criterion=criterion).fit(X, y).scores_, X.toarray()
    for level in range(1, 6):
        members = {}
        for document, labels in enumerate(y):
            for path in map(ipc_path, labels):
                if len(path) >= level:
                    members.setdefault(path[level - 1], set()).add(document)
        sizes = [len(documents) for documents in members.values()]
        for term in range(X.shape[1]):
            n = [sum(dense[d, term] > 0 for d in documents) for documents in members.values()]
            assert scores[level][term] == pytest.approx(formula(n, sizes), abs=1e-10)


def test_chi_square_is_scikit_learns_on_presence(counts, patents):
    ours = HierarchicalSelector(criterion="chi2").fit(counts, patents.label).scores_[5]
    assert ours == pytest.approx(chi2(counts > 0, patents.label)[0])


@pytest.mark.parametrize(
    ("counts", "sizes", "cause"),
    [([[1, 2]], [3], "shape"), ([[-1, 2]], [3, 3], "negative"), ([[0, 4]], [3, 3], "exceeds")],
)
def test_impossible_counts_are_refused(counts, sizes, cause):
    with pytest.raises(ValueError, match=cause):
        hp_entropy(counts, sizes)


def test_equation_2_and_its_sparse_form_agree():
    rng = np.random.default_rng(0)
    sizes = rng.integers(0, 30, 12)
    table = rng.integers(0, sizes + 1, (50, 12)) * (rng.random((50, 12)) < 0.3)
    assert hp_entropy(sparse.csr_array(table), sizes) == pytest.approx(hp_entropy(table, sizes))
