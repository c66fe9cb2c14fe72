import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import check_grad
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from hfslab import IPC, TreeClassifier, hierarchical_accuracy
from hfslab.classification import (
    calibration,
    cascade,
    forks,
    label_sets,
    neighbours,
    second_opinion,
)
from hfslab.classification.holding_out import hold_out
from hfslab.classification.targets import read_targets
from hfslab.classification.tree import Tree
from hfslab.evaluation import Study, make_folds
from hfslab.hierarchy import flat


@pytest.fixture(scope="module")
def halves(patents, counts):
    """Training vectors and labels, then test ones, with no family on both sides."""
    X, y = TfidfTransformer(sublinear_tf=True).fit_transform(counts), patents.label.to_numpy()
    train, test = make_folds(patents, folds=2)[0]
    return X[train], y[train], X[test], y[test]


@pytest.fixture(scope="module")
def model(halves):
    return TreeClassifier().fit(*halves[:2])


def keyword_corpus(n_classes, rng):
    """Four documents a class. Each has its class's own term, its neighbourhood's, and noise."""
    y = np.repeat(np.arange(n_classes), 4)
    terms = np.c_[y, n_classes + y // 10, 2 * n_classes + rng.integers(20, size=len(y))]
    rows = np.repeat(np.arange(len(y)), 3)
    return sparse.csr_array((np.ones(terms.size), (rows, terms.ravel()))), y


def test_it_beats_the_flat_svm_on_real_patents(halves, model):
    X, y, new, truth = halves
    svm = LinearSVC(C=0.5).fit(X, y)
    ours, theirs = (hierarchical_accuracy(truth, m.predict(new)) for m in (model, svm))
    assert ours > theirs + 0.015


def test_confidence_matches_accuracy_at_every_level(halves, model):
    best = model.suggest(halves[2], 1)
    paths = [IPC.parse(label).path for label in halves[3]]
    best["right"] = [paths[b.row][: b.level] == b.path for b in best.itertuples()]
    by_level = best.groupby("level")[["probability", "right"]].mean()
    np.testing.assert_allclose(by_level.probability, by_level.right, atol=0.06)
    assert 0.75 < best[best.probability.between(0.75, 0.85)].right.mean() < 0.85


@pytest.mark.slow
def test_dense_features_and_their_scale(halves):
    X, y, new, truth = halves
    svd = TruncatedSVD(60, random_state=0).fit(X)
    X, new = svd.transform(X), svd.transform(new)
    plain, scaled = (TreeClassifier().fit(X * s, y).predict_proba(new * s) for s in (1, 1024))
    np.testing.assert_allclose(plain, scaled, atol=1e-4)
    assert hierarchical_accuracy(truth, np.unique(y)[plain.argmax(axis=1)]) > 0.68


def test_levels_suggestions_and_backing_off_agree_with_predict_proba(random_corpus):
    X, y = random_corpus
    model = TreeClassifier().fit(X, y)
    assert list(model.classes_) == sorted({label for labels in y for label in labels})
    paths, leaves = [IPC.parse(c).path for c in model.classes_], model.predict_proba(X)
    np.testing.assert_allclose(leaves.sum(axis=1), 1)
    deepest = [()] * len(y)
    for level in range(1, 6):
        table = model.predict_level(X, level)
        for node in table:
            under = [path[:level] == node for path in paths]
            np.testing.assert_allclose(table[node], leaves[:, under].sum(axis=1))
        best = model.suggest(X, 2, level).probability.to_numpy().reshape(-1, 2)
        np.testing.assert_allclose(best, -np.sort(-table.to_numpy())[:, :2])
        for row in np.flatnonzero(table.max(axis=1) >= 0.4):
            deepest[row] = table.iloc[row].idxmax()
    assert model.back_off(X, 0.4) == deepest


@pytest.mark.parametrize("credit", [None, [0, 0, 0.1, 0.7, 0.8, 1]])
def test_predict_has_the_highest_expected_credit(random_corpus, credit):
    X, y = random_corpus
    model = TreeClassifier(credit=credit).fit(X, y)
    classes, p = model.classes_, model.predict_proba(X)
    earned = [[hierarchical_accuracy([t], [a], credit=credit) for a in classes] for t in classes]
    expected = p @ earned
    chosen = np.searchsorted(classes, model.predict(X))
    np.testing.assert_allclose(expected[np.arange(len(y)), chosen], expected.max(axis=1))
    assert list(model.set_params(decision="probability").predict(X)) == list(classes[p.argmax(1)])


def test_the_first_label_leads_and_the_others_are_learnt():
    X = np.repeat(np.eye(2), 20, axis=0)
    model = TreeClassifier(hierarchy="/").fit(X, [["b/y", "a/x"]] * 20 + [["c/z", "d/w"]] * 20)
    best = model.suggest(np.eye(2), 2, level=1)
    assert best.path.str[0].tolist() == ["b", "a", "c", "d"]


def test_drift_favours_the_newer_label():
    X, y = np.tile(np.eye(2), (200, 1)), ["old", "other"] * 120 + ["new", "other"] * 80
    model = TreeClassifier(hierarchy=flat)
    assert model.fit(X, y).predict(X[:1]) == ["old"]
    assert model.set_params(drift=True).fit(X, y).predict(X[:1]) == ["new"]


def test_copies_do_not_inflate_the_confidence_when_groups_name_them():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 80)), rng.integers(4, size=400)
    rows = np.r_[np.repeat(np.arange(150), 4), 150:300]
    fooled, told = (
        TreeClassifier(hierarchy=flat).fit(X[rows], y[rows], groups).predict_proba(X[300:])
        for groups in (None, rows)
    )
    assert told.max(axis=1).mean() < 0.4 < fooled.max(axis=1).mean()


def test_removing_the_reasons_lowers_the_probability_most(halves, model):
    new, drops = halves[2][:25].toarray(), []
    for x, path in zip(new, model.suggest(new, 1, level=3).path, strict=True):
        terms = model.explain(x, path).index
        assert sorted(terms) == list(np.flatnonzero(x))
        without = np.tile(x, (3, 1))
        without[1, terms[:4]] = without[2, terms[-4:]] = 0
        drops.append(model.predict_level(without, 3)[path].to_numpy())
    whole, less_reasons, less_objections = np.mean(drops, axis=0)
    assert less_reasons < whole - 0.15 < less_objections - 0.15


@pytest.mark.parametrize("hierarchy", [flat, lambda label: (label // 100, label // 10, label)])
def test_no_dense_table_is_wider_than_a_choice(monkeypatch, hierarchy):
    shapes, real = [], cascade.Softmax

    def watched(n_features, lineage, sizes):
        shapes.append((n_features, lineage.shape[1]))
        return real(n_features, lineage, sizes)

    monkeypatch.setattr(cascade, "Softmax", watched)
    monkeypatch.setattr(forks, "MAX_OPTIONS", 20)
    X, y = keyword_corpus(300, np.random.default_rng(0))
    model = TreeClassifier(hierarchy=hierarchy, n_neighbors=0).fit(X, y)
    features, options = np.array(shapes).T
    *below, at_the_top = sorted(features)
    assert options.max() <= 20 and max(below) < at_the_top / 2
    assert model.score(keyword_corpus(300, np.random.default_rng(1))[0], y) > 0.9


def test_the_index_keeps_each_features_heaviest_documents(monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_POSTINGS", 2)
    X = sparse.csr_array([[1.0, 0], [1, 1], [1, 3], [0, 1]])
    index = neighbours.Neighbours.of(X, sparse.eye_array(4)).index
    assert (index.toarray() > 0).tolist() == [[1, 1, 0, 0], [0, 0, 1, 1]]


def test_the_calibrations_gradient(monkeypatch, random_corpus):
    errors, real = [], calibration.minimize

    def checked(loss, start, **options):
        at = start + 0.3
        errors.append(check_grad(lambda c: loss(c)[0], lambda c: loss(c)[1], at))
        return real(loss, start, **options)

    monkeypatch.setattr(calibration, "minimize", checked)
    TreeClassifier().fit(*random_corpus)
    assert len(errors) == 5 and max(errors) < 1e-4


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda m, X: m.suggest(X, level=6), "level is 6: choose from 1, 2, 3, 4, 5"),
        (lambda m, X: m.suggest(X, 0), "n is 0"),
        (lambda m, X: m.back_off(X, 80), "confidence is 80: give a number from 0 to 1"),
        (lambda m, X: m.explain(X, ("G",)), "2 rows: give one document"),
        (lambda m, X: m.explain(X[0], ("G", "G99")), "not the path of a class"),
        (lambda m, X: m.explain(X[0], "G06F"), "not the path of a class"),
        (lambda m, X: m.explain(X[0], ("G",), ["one"]), "1 names for"),
        (lambda m, X: clone(m).set_params(decision="best").fit(X, ["G", "H"]), "decision is"),
        (lambda m, X: clone(m).set_params(n_neighbors=-1).fit(X, ["G", "H"]), "n_neighbors is"),
        (lambda m, X: clone(m).set_params(learning_rate=0).fit(X, ["G", "H"]), "learning_rate is"),
        (lambda m, X: clone(m).fit(X, ["cs/a", "cs/b"]), "pass hierarchy="),
    ],
)
def test_refusals(halves, model, act, message):
    with pytest.raises(ValueError, match=message):
        act(model, halves[2][:2])


@pytest.mark.slow
def test_a_study_takes_it_by_name_as_an_instance_or_in_a_pipeline(few):
    outcomes = [
        Study(few, "held-out", folds=2, weighting="tfidf", classifier=classifier).evaluate()
        for classifier in ("tree", TreeClassifier(), make_pipeline(TreeClassifier()))
    ]
    assert outcomes[0].metrics()["accuracy"] > 0.7
    for outcome in outcomes[1:]:
        pd.testing.assert_frame_equal(outcome.vectors, outcomes[0].vectors)


def two_topics(rng, n=300):
    """Each row has one of six topics' terms, and every other row a second topic's as well."""
    topics = [rng.choice(6, 1 + row % 2, replace=False) for row in range(n)]
    X = np.array([np.isin(np.arange(6), chosen) for chosen in topics], dtype=float)
    return sparse.csr_array(X), [[f"{topic // 2}/{topic}" for topic in row] for row in topics]


def test_predict_labels_finds_every_label_at_any_level():
    X, y = two_topics(np.random.default_rng(0))
    model = TreeClassifier(hierarchy="/").fit(X, y)
    assert list(map(set, model.predict_labels(X))) == list(map(set, y))
    tops = [{label[0] for label in labels} for labels in y]
    assert list(map(set, model.predict_labels(X, level=1))) == tops
    best = model.classes_[model.predict_proba(X).argmax(axis=1)]
    assert model.predict_labels(X, threshold=1) == [[label] for label in best]


def test_one_label_in_training_gives_one_label(halves, model):
    assert {len(labels) for labels in model.predict_labels(halves[2][:50])} == {1}
    assert len(model.predict_labels(halves[2][:1], level=3)[0][0]) == len("H01M")


def test_the_threshold_has_the_best_micro_f1():
    probabilities = np.array([[0.6, 0.3, 0.1], [0.7, 0.2, 0.1], [0.1, 0.35, 0.55]])
    shares = sparse.csr_array([[1, 1, 0], [1, 0, 0], [0, 1, 1]])
    [threshold] = label_sets.learn_thresholds([(probabilities, shares)], Tree(["a", "b", "c"]))
    assert 0.2 < threshold <= 0.3


def test_score_takes_lists_so_that_a_grid_search_works():
    X, y = two_topics(np.random.default_rng(0), 100)
    model = TreeClassifier(hierarchy="/").fit(X, y)
    assert model.score(X, y) == np.mean(model.predict(X) == [labels[0] for labels in y])
    assert model.score(X[[0, 0]], [y[0], None]) == 1
    search = GridSearchCV(model, {"n_neighbors": [0, 5]}, cv=KFold(2), error_score="raise")
    assert search.fit(X, y).best_score_ > 0.6


@pytest.mark.parametrize("blank", ["", None, np.nan])
def test_a_blank_group_is_no_family(random_corpus, blank):
    X, y = random_corpus
    plain, blanks = (TreeClassifier().fit(X, y, groups) for groups in (None, [blank] * len(y)))
    np.testing.assert_array_equal(plain.calibration_, blanks.calibration_)


@pytest.mark.parametrize("drift", [False, True])
def test_one_family_for_all_is_reported_and_does_not_stop_calibration(random_corpus, drift):
    X, y = random_corpus
    with pytest.warns(UserWarning, match="relatives of each other"):
        model = TreeClassifier(drift=drift).fit(X, y, ["same"] * len(y))
    assert not np.allclose(model.calibration_, calibration.DEFAULT)


def test_the_held_out_documents_come_evenly_from_the_classes():
    y = np.repeat(np.arange(20), 10)
    targets = read_targets(y, 200, flat)
    held_out = hold_out(targets, np.arange(200), False, np.random.default_rng(0))
    assert set(np.bincount(y[held_out.calibrating])) == {2}


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("svm_work", [0, 10**9])
def test_the_second_opinion_is_right_by_itself(monkeypatch, n_classes, svm_work):
    monkeypatch.setattr(second_opinion, "MAX_SVM_WORK", svm_work)
    X, y = keyword_corpus(n_classes, np.random.default_rng(0))
    opinion = TreeClassifier(hierarchy=flat).fit(X, y).second_opinion_
    assert opinion.probabilities(X).argmax(axis=1).tolist() == y.tolist()
    assert opinion.term_weights[0] > 0.8 and opinion.term_weights[n_classes] == pytest.approx(0.1)


def test_similar_counts_the_rows_that_had_no_label():
    X = sparse.csr_array([[1.0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]])
    model = TreeClassifier(hierarchy=flat).fit(X, [None, "a", "a", "b"])
    assert model.similar([0, 0, 1]).to_dict() == pytest.approx({3: 1, 2: 0.5**0.5}, abs=1e-3)
