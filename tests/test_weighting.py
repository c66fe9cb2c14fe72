import numpy as np
import pytest

from hfslab import TficfTransformer


def test_equation_4_with_several_labels_and_an_unseen_term():
    X = [[2, 1, 1, 0], [0, 1, 3, 0], [0, 0, 1, 0]]
    y = [["H01L 27/18"], ["H01L027/18", "H01L 27/14"], ["G06F 16/10"]]
    weights = TficfTransformer().fit(X, y).transform([[2, 3, 4, 5]])
    assert weights.toarray()[0] == pytest.approx([2 * np.log(3), 3 * np.log(1.5), 0, 0])
    assert weights.nnz == 2


def test_a_label_above_another_is_no_leaf():
    fitted = TficfTransformer().fit([[1, 0], [0, 1], [1, 1]], ["H01L 27/18", "G06F 16/10", "H01L"])
    assert fitted.icf_ == pytest.approx(np.log([2, 2]))


def test_counts_can_be_divided_by_the_largest():
    weights = TficfTransformer(tf="max").fit_transform([[2, 4], [0, 1]], ["A", "B"])
    assert weights[0, 0] == pytest.approx(0.5 * np.log(2))
