import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from hfslab import IPC, TermGroups
from hfslab.text import texts_of

TERMS = ["anode", "cathode", "diode", "pixel", "the", "once"]
X = np.array(
    [
        [1, 2, 0, 0, 1, 1],
        [1, 1, 0, 0, 1, 0],
        [0, 0, 1, 0, 1, 0],
        [0, 0, 1, 0, 1, 0],
        [0, 0, 0, 1, 1, 0],
        [0, 0, 0, 1, 1, 0],
    ]
)
Y = ["H01M", "H01M", "H01L", "H01L", "G06T", "G06T"]


def bundles(groups):
    return {frozenset(np.array(TERMS)[members]) for members in groups.members_}


def test_terms_of_one_class_share_a_group_and_idle_ones_have_none():
    groups = TermGroups(3).fit(X, Y)
    assert groups.get_feature_names_out(TERMS).tolist() == ["cathode+anode", "pixel", "diode"]
    assert groups.groups_.tolist() == [0, 0, 2, 1, -1, -1]


def test_the_tree_merges_siblings_before_strangers():
    assert frozenset(["anode", "cathode", "diode"]) in bundles(TermGroups(2).fit(X, Y))


def test_a_term_weighs_what_the_dense_formula_gives(random_corpus):
    counts, y = random_corpus
    weights = {1: 1, 3: 0.5, 5: 0.25}
    groups = TermGroups(4, weights=weights).fit(counts, y)

    counts = counts.toarray()[[bool(labels) for labels in y]]
    paths = [[IPC.parse(label).path for label in labels] for labels in y if labels]
    squared = np.zeros(counts.shape[1])
    for level, weight in weights.items():
        reached = [{path[:level] for path in own if len(path) >= level} for own in paths]
        for name in set().union(*reached):
            inside = np.array([name in own for own in reached])
            share = counts[inside].sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
            squared += weight * (share - inside.mean()) ** 2 / np.sqrt(inside.mean())
    expected = np.sqrt(squared * counts.sum(axis=0)) * ((counts > 0).sum(axis=0) >= 2)
    np.testing.assert_allclose(groups.components_.sum(axis=0), expected)


def test_a_feature_is_the_weighted_sum_of_its_members(random_corpus):
    counts, y = random_corpus
    groups = TermGroups(4, norm=None).fit(counts, y)
    weights = groups.components_.sum(axis=0)
    sums = np.column_stack([counts[:, m] @ weights[m] for m in groups.members_])
    np.testing.assert_allclose(groups.transform(counts), sums)
    lengths = np.linalg.norm(groups.set_params(norm="l2").transform(counts), axis=1)
    np.testing.assert_allclose(lengths, sums.any(axis=1))


def test_long_indices_and_named_columns_give_the_same_groups():
    wide = sparse.csr_array(X)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    assert bundles(TermGroups(3).fit(wide, Y)) == bundles(TermGroups(3).fit(X, Y))
    named = TermGroups(3).set_output(transform="pandas")
    assert "cathode+anode" in named.fit_transform(pd.DataFrame(X, columns=TERMS), Y)


def test_too_large_a_k_gives_fewer_groups_and_says_so():
    with pytest.warns(UserWarning, match="k=50 is greater than the 3 distinct") as caught:
        assert TermGroups(50).fit_transform(X, Y).shape == (6, 3)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("params", "y", "message"),
    [
        ({}, ["H01M"] * 6, "two or more classes"),
        ({"min_df": 7}, Y, "min_df=7"),
        ({"k": 0}, Y, "k is 0"),
        ({"norm": "max"}, Y, "norm is 'max'"),
        ({"weights": {6: 1}}, Y, "level 6"),
    ],
)
def test_a_refusal_names_its_cause(params, y, message):
    with pytest.raises(ValueError, match=message):
        TermGroups(**params).fit(X, y)


def test_it_is_tuned_in_a_pipeline_on_real_patents(few):
    model = make_pipeline(TfidfVectorizer(), TermGroups(), LinearSVC())
    search = GridSearchCV(model, {"termgroups__k": [2, 20]}, cv=2).fit(texts_of(few), few.label)
    assert search.best_params_ == {"termgroups__k": 20}
    assert search.best_score_ > 0.6  # chance is 0.1
    assert len(set(search.best_estimator_[:-1].get_feature_names_out())) == 20
