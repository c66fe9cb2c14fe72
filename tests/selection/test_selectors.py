import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from hfslab import (
    GreedySelector,
    HierarchicalSelector,
    TermGroups,
    TermVectorizer,
    TficfTransformer,
    TreeClassifier,
)
from hfslab.hierarchy import flat
from hfslab.related import CLASS_SPREAD, CloudClassifier, ViewpointMap
from hfslab.selection import CRITERIA, chi_square, quotas, table_2
from hfslab.selection.strategies import choose

X = np.array([[1, 0, 2], [0, 1, 1], [1, 1, 0]])
Y = ["H01L 27/18", "G06F 16/10", "H01L 27/14"]


class Flat:
    """`flat` without an address in its repr, for parallel workers must agree on the tests' ids."""

    __call__ = staticmethod(flat)

    def __repr__(self):
        return "flat"


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks(
    [
        HierarchicalSelector(2, hierarchy=Flat()),
        HierarchicalSelector(2, strategy="proportional", criterion="chi2", hierarchy=Flat()),
        GreedySelector(2, hierarchy=Flat()),
        TermGroups(2, hierarchy=Flat()),
        TficfTransformer(hierarchy=Flat()),
        TreeClassifier(hierarchy=Flat()),
        CloudClassifier(normalize=False),
        ViewpointMap(2, epochs=2),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_table_2_gives_the_papers_quotas():
    assert list(quotas(table_2()["P-1"]["weights"], 1000).values()) == [333, 267, 200, 133, 67]
    assert list(quotas(table_2()["P-2"]["weights"], 2000).values()) == [134, 266, 400, 534, 666]
    assert table_2()["W-3"]["weights"] == {5: 0.0625, 4: 0.125, 3: 0.25, 2: 0.5, 1: 1}
    assert table_2(2)["W-5"]["weights"] == {2: 1, 1: 1}


def test_quotas_sum_to_k_and_stay_within_one_of_the_share():
    rng = np.random.default_rng(0)
    for _ in range(200):
        weights, k = rng.random(5), int(rng.integers(1, 3000))
        shares = quotas(dict(enumerate(weights, 1)), k)
        assert sum(shares.values()) == k
        assert all(abs(shares[a] - k * w / weights.sum()) < 1 for a, w in enumerate(weights, 1))


@pytest.mark.parametrize(
    ("strategy", "terms"),
    [("proportional", [0, 1, 3, 4]), ("weighted", [1, 0, 3, 2]), ("traditional", [0, 1, 2, 3])],
)
def test_the_three_strategies(strategy, terms):
    scores = {2: np.array([1.0, 1.2, 1.5, 1.9, 2.4]), 1: np.array([0.5, 0.2, 0.9, 0.4, 0.7])}
    assert list(choose(scores, np.arange(5), 4, strategy, None).terms) == terms


def test_rounding_error_is_a_tie_and_the_earlier_column_wins():
    choice = choose(
        {1: np.array([0.1 + 0.2, 0.3, 0.3, 0.3 - 1e-9])}, np.arange(4), 2, "weighted", None
    )
    assert list(choice.terms) == [3, 0] and (choice.tied, choice.by_tie) == (3, 1)


@pytest.mark.parametrize(
    "selector",
    [HierarchicalSelector(), HierarchicalSelector(strategy="proportional"), GreedySelector(30)],
)
def test_row_order_does_not_matter(selector, counts, patents):
    order = np.random.default_rng(0).permutation(len(patents))
    first = selector.fit(counts, patents.labels).selected_
    assert list(selector.fit(counts[order], patents.labels[order]).selected_) == list(first)


@pytest.mark.parametrize("kind", [HierarchicalSelector, GreedySelector])
@pytest.mark.parametrize(
    ("params", "y", "cause"),
    [
        ({"weights": {6: 1}}, Y, "level 6, but these labels have levels 1 to 5"),
        ({"weights": {5: -1}}, Y, "negative"),
        ({"weights": {5: np.nan}}, Y, "finite"),
        ({"weights": {5: 0}}, Y, "all zero"),
        ({"weights": [1, 1]}, Y, "dict"),
        ({"k": 0}, Y, "k is 0"),
        ({"min_df": 0.5}, Y, "min_df is 0.5"),
        ({}, Y[:2], "3 documents but y has 2"),
        ({}, [*Y[:2], "H01L2718"], "row 2"),
        ({}, [[], [], None], "no label"),
    ],
)
def test_bad_input_names_its_cause(kind, params, y, cause):
    with pytest.raises(ValueError, match=cause):
        kind(**{"k": 2, **params}).fit(X, y)


@pytest.mark.parametrize("params", [{"strategy": "best"}, {"criterion": "entropy"}])
def test_an_unknown_choice_lists_the_known_ones(params):
    with pytest.raises(ValueError, match="choose from"):
        HierarchicalSelector(2, **params).fit(X, Y)


@pytest.mark.parametrize("kind", [HierarchicalSelector, GreedySelector])
def test_a_large_k_keeps_every_term_and_warns(kind):
    with pytest.warns(UserWarning, match="k=9 is greater than the 3 terms"):
        assert kind(9).fit(X, Y).get_support().all()


@pytest.mark.parametrize("kind", [HierarchicalSelector, GreedySelector])
def test_absent_and_rare_terms_are_not_chosen(kind):
    wider = np.column_stack([[0, 0, 0], [5, 0, 0], X])
    assert not kind(4).fit(wider, Y).get_support()[0]
    assert list(kind(3, min_df=2).fit(wider, Y).get_support(indices=True)) == [2, 3, 4]


def test_stored_zeros_and_repeats_are_not_documents():
    messy = sparse.csr_matrix(([0, 1, 1, 1], [0, 1, 1, 0], [0, 3, 4]), shape=(2, 2))
    assert list(HierarchicalSelector(1).fit(messy, Y[:2]).document_frequency_) == [1, 1]
    assert messy.nnz == 4


def test_a_callable_is_lower_is_better_unless_it_is_one_of_ours(random_corpus):
    def chosen(criterion):
        return list(HierarchicalSelector(5, criterion=criterion).fit(*random_corpus).selected_)

    assert chosen(lambda n, sizes: -chi_square(n, sizes)) == chosen("chi2") == chosen(chi_square)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("criterion", [*CRITERIA, CLASS_SPREAD])
def test_partial_fit_equals_fit_when_classes_and_levels_come_late(random_corpus, criterion):
    X, y = random_corpus
    order = sorted(range(len(y)), key=lambda row: (max(map(len, y[row]), default=0), y[row]))
    params = {"k": 8, "criterion": criterion, "weights": {5: 1, 2: 0.5}, "min_df": 2}
    whole, batched = HierarchicalSelector(**params).fit(X, y), HierarchicalSelector(**params)
    for rows in np.array_split(order, 30):
        batched.partial_fit(X[rows], [y[row] for row in rows])
    assert list(batched.selected_) == list(whole.selected_)
    for level, scores in whole.scores_.items():
        assert batched.scores_[level] == pytest.approx(scores)


def test_partial_fit_refuses_another_vocabulary():
    with pytest.raises(ValueError, match="features"):
        HierarchicalSelector(2).partial_fit(X, Y).partial_fit(X[:, :2], Y)


def test_labels_that_scikit_learn_encoded_are_named_as_the_cause(counts, patents):
    model = make_pipeline(HierarchicalSelector(k=10), MultinomialNB())
    with pytest.raises(ValueError, match="scikit-learn has encoded your labels"):
        cross_val_predict(model, counts, patents.label, method="predict_proba")


def test_a_pipeline_can_be_searched_named_and_pickled(few):
    steps = (
        TermVectorizer(),
        HierarchicalSelector(criterion="chi2"),
        TficfTransformer(),
        LinearSVC(),
    )
    search = GridSearchCV(make_pipeline(*steps), {"hierarchicalselector__k": [2, 80]}, cv=2)
    model = pickle.loads(pickle.dumps(search.fit(few.title, few.label).best_estimator_))
    assert len(model[:-1].get_feature_names_out()) == 80
    assert list(model.predict(few.title)) == list(search.predict(few.title))


@pytest.mark.parametrize("form", [np.array, list, pd.DataFrame, lambda y: list(map(tuple, y))])
def test_a_table_of_levels_is_not_split_into_letters(form):
    y = form([["tool", "saw"], ["tool", "drill"], ["fabric", ""]])
    counted = HierarchicalSelector(2, hierarchy=tuple).fit(np.eye(3), y).class_counts_
    assert {level: table.classes for level, table in counted.items()} == {
        1: [("fabric",), ("tool",)],
        2: [("tool", "drill"), ("tool", "saw")],
    }


def test_describe_wants_a_name_for_every_column(random_corpus):
    with pytest.raises(ValueError, match="31 names, but there are 30 columns"):
        HierarchicalSelector(3).fit(*random_corpus).describe(range(31))


def test_partial_fit_gives_the_deepest_level_so_far_an_unreachable_weight():
    X, y = [[1, 0, 1], [1, 1, 0], [0, 0, 1], [0, 0, 1]], ["G06F", "G11B", "H01L", "H01L"]
    with pytest.warns(UserWarning, match="level 5"):
        early = HierarchicalSelector(2, weights={5: 1}, strategy="proportional").partial_fit(X, y)
    assert list(early.choice_.levels) == [3, 3]
