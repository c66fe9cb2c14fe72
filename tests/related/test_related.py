"""The worked examples of the four neighbouring methods, and their edges."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.decomposition import FastICA

from hfslab import HierarchicalSelector
from hfslab.hierarchy import flat, ipc_path
from hfslab.related import (
    CLASS_SPREAD,
    Cloud,
    CloudClassifier,
    CompressionVectorizer,
    ViewpointMap,
    class_spread,
    compression_ratio,
    map_quality,
    propagate,
)
from hfslab.related.compression import independence
from hfslab.related.viewpoints import _zones

COUNTS = [[2, 1, 1], [0, 1, 3], [0, 1, 3], [0, 1, 3], [1, 1, 2], [1, 1, 2]]
CLASSES = [0, 0, 1, 1, 2, 2]


def near(expected):
    return pytest.approx(expected, abs=1e-6)


def test_class_spread_example_ignores_empty_documents_and_absent_terms():
    X = sparse.csr_matrix(np.pad(COUNTS, ((0, 2), (0, 1))))
    assert class_spread(X, [*CLASSES, 0, 3]) == near([0.105912, 0, 0.056614, 0])
    assert class_spread(COUNTS, CLASSES, within=False)[0] == near(
        np.log(7 / 3) / 24 + np.log(7 / 3) / 24
    )


def test_the_second_reading_does_not_divide_by_the_mean_share():
    mean_shares = np.array([1 / 6, 1 / 4, 7 / 12])
    second = class_spread(COUNTS, CLASSES, relative=False)
    assert second == near(np.array([0.105912, 0, 0.056614]) * mean_shares)


@pytest.mark.parametrize(
    ("X", "y", "cause"), [([[1], [0]], [0, 1], "two classes"), ([[1], [-1]], [0, 1], "Negative")]
)
def test_class_spread_refusals(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        class_spread(X, y)


def test_class_spread_is_a_criterion_at_every_level(counts, patents):
    selector = HierarchicalSelector(10, weights={3: 1}, criterion=CLASS_SPREAD).fit(
        counts, patents.label
    )
    direct = class_spread(counts, [ipc_path(label)[2] for label in patents.label])
    assert list(selector.selected_) == list(np.argsort(-direct)[:10])
    lone = HierarchicalSelector(1, criterion=CLASS_SPREAD, hierarchy=flat).fit(COUNTS, [0] * 6)
    assert not lone.scores_[1].any()


def test_clouds_merge_closest_first_and_overlap():
    assert Cloud.jump_up([Cloud(4, 1), Cloud(0, 1), Cloud(1, 1)]) == near((2.1875, 2, 0))
    assert Cloud(1, 1).merge(Cloud(4, 1)).merge(Cloud(0, 1)).ex == near(1.4375)
    assert Cloud(0, 1).overlap(Cloud(0, 2)) == near(0.677325)
    assert Cloud(1, 0).overlap(Cloud(1, 0)) == 1
    assert Cloud.of(Cloud(3, 2, 0.1).drops(20_000)[0])[:2] == pytest.approx((3, 2), abs=0.05)


def test_cloud_classifier_example():
    X = sparse.csr_matrix(
        [(3, 1, 0), (2, 0, 1), (4, 0, 0), (0, 1, 3), (1, 2, 2), (0, 0, 4), (0, 0, 0)]
    )
    model = CloudClassifier(normalize=False).fit(X, [0, 0, 0, 1, 1, 1, 1])
    assert model.similarities([(3, 0, 1)])[0] == near([0.874791, 0.221204])
    assert list(model.predict([(3, 0, 1), (0, 1, 3)])) == [0, 1]


def test_cloud_classifier_edges():
    with pytest.warns(UserWarning, match="one document"):
        model = CloudClassifier().fit([(3, 1), (1, 3), (1, 4)], ["a", "b", "b"])
    assert list(model.predict([(0, 0)])) == ["b"]
    with pytest.raises(ValueError, match="two features"):
        CloudClassifier(normalize=False).fit([(1, 2), (1, 3)], [0, 1])


def test_independence_equals_the_column_norms_of_fastica():
    ratios = np.transpose(
        [(0.2, 0.4, 0.6, 0.8, 0.5), (0.3, 0.4, 0.7, 0.8, 0.5), (0.9, 0.5, 0.6, 0.4, 0.7)]
    )
    ica = FastICA(2, whiten="unit-variance", random_state=0).fit(ratios)
    assert independence(ratios, 2) == near([2.939529, 5.314637, 8.730446])
    assert independence(ratios, 2) == near(np.linalg.norm(ica.components_, axis=0))
    assert not independence(np.full((3, 2), 0.1), 2).any()


@pytest.mark.parametrize("selection", ["independent", "random"])
def test_compression_vectors_are_scaled_ratios_and_repeatable(few, selection):
    texts = [*few.title, "", "123"]
    model = CompressionVectorizer(5, selection=selection, n_clusters=15)
    vectors = model.fit_transform(texts)
    for row in (0, 7, -1):
        ratios = np.array([compression_ratio(texts[row], d) for d in model.dictionaries_])
        assert vectors[row] == near(ratios / np.linalg.norm(ratios))
    assert vectors.shape == (len(texts), 5) and max(model.sources_) < len(few)
    assert pickle.loads(pickle.dumps(clone(model).fit(texts))).transform(texts) == near(vectors)


def test_compression_stop_words_and_copies(few):
    model = CompressionVectorizer(5, selection="random", stop_threshold=0.45).fit(few.abstract)
    assert model.segment_ratios_["the"] < 0.45
    assert model.transform(["the jukebox"]) == near(model.transform(["jukebox"]))
    assert CompressionVectorizer(center=True).fit_transform(["abab"] * 3).tolist() == [[0]] * 3
    with pytest.raises(ValueError, match="no letters"):
        CompressionVectorizer().fit(["12", ""])


def test_map_quality_of_one_node_and_of_nothing():
    documents = [[1, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1], [0, 1, 1]]
    assert map_quality(documents, [0] * 5) == near((1, 0.6, 0.75))
    assert map_quality([*documents, [1, 1, 1]], [0] * 5 + [-1]) == near((1, 0.6, 0.75))
    assert map_quality([[0, 0]], [0]) == (0, 0, 0)


def test_negative_activation_is_subtracted():
    activity = propagate(
        [0, 0, 0, 1, 1, -1], [1, 0.5, 0.5, 1, 0.5, 1], [0, 0, 1, 1, 1, 2], [0], [1]
    )
    assert activity.tolist() == near([1, -0.5, 0])


def test_zones_are_four_connected():
    assert _zones(np.array([[7, 7, 2], [2, -1, 7]])).tolist() == [[2, 2, 0], [1, -1, 3]]


def test_a_map_separates_two_topics_and_sets_empty_documents_aside():
    X = sparse.csr_matrix([[3, 1, 0, 0]] * 5 + [[0, 0, 1, 3]] * 5 + [[0, 0, 0, 0]])
    som = ViewpointMap(3, epochs=5).fit(X)
    assert list(som.node_terms_[som.nodes_[:10]]) == [0] * 5 + [3] * 5
    assert som.nodes_[-1] == -1 and list(som.predict(X)) == list(som.nodes_)


def test_break_even_chooses_the_smallest_gap(counts):
    table = ViewpointMap(epochs=2, n_components=10).break_even(counts[:100], sides=[1, 3, 6])
    assert table.recall[1] == 1
    assert list(table.index[table.chosen]) == [(table.recall - table.precision).abs().idxmin()]


def test_a_class_without_a_cloud_is_named():
    X = [[5, 0, 0], [4, 1, 0], [0, 5, 0], [1, 4, 0], [0, 0, 1], [0, 0, 1]]
    with pytest.warns(UserWarning, match="such as 'c'"):
        CloudClassifier(k=2).fit(X, list("aabbcc"))
