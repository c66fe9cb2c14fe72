"""A learner's function as `criterion=`."""

import tracemalloc
import warnings

import numpy as np
import pytest
from scipy import sparse

from hfslab import HierarchicalSelector, hp_entropy, run_experiment
from hfslab.selection import Criterion, custom


def plain(with_term, class_sizes):
    p = (with_term + 1) / (class_sizes + 1)
    return -(p * np.log2(p)).sum()


def vectorised(counts, class_sizes):
    p = (counts + 1) / (class_sizes + 1)
    return -(p * np.log2(p)).sum(axis=1)


def looped(with_term, class_sizes):
    shares = [(n + 1) / (size + 1) for n, size in zip(with_term, class_sizes, strict=False)]
    return -sum(p * np.log2(p) for p in shares)


def in_place(counts, class_sizes):
    class_sizes += 1
    counts += 1
    return vectorised(counts - 1, class_sizes - 1)


def sparse_only(counts, class_sizes):
    return vectorised(counts.toarray(), class_sizes)


def gini(counts, class_sizes):
    return ((counts / counts.sum(axis=1, keepdims=True)) ** 2).sum(axis=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("function", [plain, vectorised, looped, in_place, sparse_only])
def test_every_way_of_writing_hp_entropy_works(random_corpus, function, monkeypatch):
    monkeypatch.setattr(custom, "_BLOCK", 50)
    mine = HierarchicalSelector(8, criterion=function).fit(*random_corpus)
    for level, table in mine.class_counts_.items():
        assert mine.scores_[level] == pytest.approx(hp_entropy(table.counts, table.sizes))
    assert list(mine.selected_) == list(HierarchicalSelector(8).fit(*random_corpus).selected_)


def test_a_function_that_compares_terms_sees_them_all(random_corpus, monkeypatch):
    def relative(counts, class_sizes):
        return -np.max(counts / (counts.sum(axis=0, keepdims=True) + 1), axis=1)

    monkeypatch.setattr(custom, "_BLOCK", 50)
    fitted = HierarchicalSelector(8, criterion=relative).fit(*random_corpus)
    assert fitted.scores_[2] == pytest.approx(relative(fitted.class_counts_[2].counts.toarray(), 0))
    monkeypatch.setattr(custom, "_WHOLE", 50)
    with pytest.raises(ValueError, match="too many for one dense table"):
        fitted.fit(*random_corpus)


def test_the_dense_table_is_never_whole(monkeypatch):
    monkeypatch.setattr(custom, "_BLOCK", 10_000)
    X = sparse.eye_array(1000, 5000, format="csr")
    tracemalloc.start()
    HierarchicalSelector(8, criterion=vectorised, hierarchy="/").fit(X, list(map(str, range(1000))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * 5000 * 8 / 10


def test_a_higher_is_better_function_is_caught_once(few):
    with pytest.warns(UserWarning, match=r"Criterion\(gini, higher_is_better=True\)") as caught:
        run_experiment(few, 20, criterion=gini)
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        right = HierarchicalSelector(1, criterion=Criterion(gini, higher_is_better=True))
        assert list(right.fit([[1, 1, 0], [1, 0, 0]], ["G", "H"]).selected_) == [1]


def test_a_fault_in_the_function_is_quoted(random_corpus):
    with pytest.raises(ValueError, match="KeyError.*'size'"):
        HierarchicalSelector(criterion=lambda counts, sizes: {}["size"]).fit(*random_corpus)
