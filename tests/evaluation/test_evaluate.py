"""`evaluate`, the folds, and what a learner's own selector or vectoriser meets in a `Study`."""

import pickle
import sys
from typing import ClassVar

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, VarianceThreshold, chi2
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from hfslab import HierarchicalSelector, TficfTransformer, evaluate, run_experiment
from hfslab.evaluation import Study, compare, make_folds, study
from hfslab.text import texts_of


@pytest.fixture
def papers():
    """Four classes that share nearly all their words."""
    rng, words = np.random.default_rng(0), ["model", "data", "method", "result", "proof", "graph"]
    labels = ["cs/cs.LG", "cs/cs.DB", "math/math.CO", "math/math.PR"] * 15
    marks = dict(zip(labels, ["neuron", "query", "lattice", "martingale"], strict=False))
    texts = [
        " ".join([*rng.choice(words, 12), marks[label] * (row < 20)])
        for row, label in enumerate(labels)
    ]
    return pd.DataFrame({"text": texts, "label": labels, "family": range(60)})


class Says(ClassifierMixin, BaseEstimator):
    """Answers from a table, and notes what it was taught."""

    def __init__(self, answers):
        self.answers = answers

    def fit(self, X, y):
        self.taught_ = dict(zip(X, y, strict=True))
        return self

    def predict(self, X):
        return [self.answers.get(text) for text in X]


def test_it_agrees_with_scikit_learn_on_the_same_folds(few):
    model = make_pipeline(CountVectorizer(), SelectKBest(chi2, k=5), MultinomialNB())
    outcome = evaluate(model, few)
    theirs = cross_val_predict(model, texts_of(few), few.label, cv=make_folds(few))
    assert outcome.vectors.predicted.tolist() == theirs.tolist()
    assert outcome.scores()["exact"] == (theirs == few.label).mean()
    assert 0.1 < outcome.scores()["coverage"] < 0.9
    assert not hasattr(model[-1], "classes_") and not outcome.models


def test_a_model_gets_real_labels_and_never_a_test_patent_or_its_relative(few):
    outcome = evaluate(Says({}), few, keep_models=True)
    assert few.family.duplicated().any() and len(outcome.models) == 5
    for fold, model in enumerate(outcome.models):
        test = outcome.vectors.fold == fold
        assert model.taught_ == dict(zip(texts_of(few)[~test], few.label[~test], strict=True))
        assert set(few.family[test]).isdisjoint(few.family[~test])


def test_the_four_scores_by_hand():
    own = [["a/x", "b/y"], ["a/x"], ["b/y"], ["b/y", "a/z"]]
    data = pd.DataFrame({"text": list("pqrs"), "labels": own})
    outcome = evaluate(Says({"p": "b/y", "q": "a", "s": "b / y"}), data, "/", folds=2)
    assert outcome.vectors.credit.tolist() == [0, 0.5, 0, 1]
    expected = {"exact": 0.25, "hierarchical": 0.375, "any_label": 0.5, "coverage": 0.75}
    assert outcome.scores() == expected


def test_the_hierarchy_reaches_the_steps_of_a_search(papers):
    steps = CountVectorizer(), HierarchicalSelector(2, criterion="chi2"), MultinomialNB()
    search = GridSearchCV(make_pipeline(*steps), {"hierarchicalselector__k": [4]}, cv=2)
    outcome = evaluate(search, papers, hierarchy="/", folds=2, groups=None, keep_models=True)
    assert list(outcome.models[0].best_estimator_[1].scores_) == [1, 2]
    assert outcome.scores()["coverage"] < 1


def test_it_pairs_with_a_study_but_not_with_other_rows(few):
    ours = evaluate(make_pipeline(TfidfVectorizer(), LinearSVC()), few)
    papers = Study(few, "held-out", groups="family", zero_vectors="guess")
    papers = papers.evaluate(HierarchicalSelector(50))
    assert ours.vectors.fold.equals(papers.vectors.fold)
    assert compare({"ours": ours, "paper's": papers}, "paper's").lead["ours"] > 0.5
    with pytest.raises(ValueError, match="different rows"):
        compare({"ours": ours, "fewer": evaluate(Says({}), few[:-1])}, "ours")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": LinearSVC}, "give an estimator"),
        ({"model": TfidfVectorizer()}, "fit and predict"),
        ({"hierarchy": None}, "pass hierarchy="),
        ({"hierarchy": "ipc"}, "give a separator"),
        ({"folds": 1}, "2 or more"),
        ({"data": pd.DataFrame({"body": ["a"], "label": ["b"]})}, "columns"),
    ],
)
def test_a_bad_argument_is_named(papers, change, message):
    with pytest.raises(ValueError, match=message):
        evaluate(**{"model": Says({}), "data": papers, "hierarchy": "/"} | change)


def test_what_weakens_the_figures_is_reported(papers):
    papers.loc[0, "label"] = " "
    with pytest.warns(UserWarning, match=r"1 of 60 .* no label.*No label holds the separator '>'"):
        assert len(evaluate(Says({}), papers, ">").vectors) == 59
    assert 0 not in np.concatenate(make_folds(papers, hierarchy="/")[0])


@pytest.mark.parametrize("gap", [None, np.nan, ""])
def test_a_gap_in_the_groups_is_a_group_of_its_own(papers, gap):
    papers["family"] = ["twins"] * 2 + [gap] * 58
    splits = Study(papers, "held-out", groups="family", hierarchy="/").splits
    assert all(10 <= len(test) <= 14 and (0 in test) == (1 in test) for _, test in splits)


def test_tficf_says_when_few_classes_blank_the_documents(papers):
    with pytest.warns(UserWarning, match='occurs in every class.*weighting "tfidf"'):
        run_experiment(papers, k=9, protocol="paper", hierarchy="/")
    fair = Study(papers, hierarchy="/", weighting="tfidf")
    assert not fair.notes and fair.evaluate().scores()["coverage"] == 1
    with pytest.warns(UserWarning, match="TFICF leaves 67% .*TfidfTransformer"):
        make_pipeline(CountVectorizer(), TficfTransformer(hierarchy="/"), LinearSVC()).fit(
            papers.text, papers.label
        )


def test_a_studys_vectoriser_never_sees_the_test_patents(few):
    class Spy(CountVectorizer):
        taught: ClassVar = []

        def fit(self, X, y=None):
            self.taught.append(set(X))
            return super().fit(X)

    bench = Study(few, "held-out", vectorizer=Spy(min_df=2, max_features=500))
    choices, texts = bench.evaluate().choices, texts_of(few)
    assert Spy.taught == [set(texts[train]) for train, _ in bench.splits]
    for choice, (train, _) in zip(choices, bench.splits, strict=True):
        alone = CountVectorizer(min_df=2, max_features=500).fit(texts[train])
        assert list(bench.terms[choice.terms]) == list(alone.get_feature_names_out())
    assert bench.counts.shape == (len(few), len(bench.terms))


@pytest.mark.parametrize("protocol", ["paper", "held-out"])
def test_a_pipeline_is_a_selector_and_gets_real_labels(few, protocol):
    def score(X, y):
        assert set(y) >= set(few.label)
        return chi2(X, y)

    def chosen(selector):
        return sorted(bench.evaluate(selector).choices[0].terms)

    bench, ours = Study(few, protocol, folds=2), HierarchicalSelector(20, criterion="chi2")
    assert chosen(make_pipeline(VarianceThreshold(), SelectKBest(score, k=20))) == chosen(
        SelectKBest(chi2, k=20)
    )
    assert chosen(make_pipeline(TfidfTransformer(), ours)) == chosen(ours)
    with pytest.raises(ValueError, match=r"TruncatedSVD does not choose.*hfslab\.evaluate"):
        bench.evaluate(make_pipeline(TruncatedSVD()))


@pytest.mark.slow
def test_threads_that_share_a_study_get_the_serial_results(few):
    selectors = [HierarchicalSelector(k, criterion="chi2") for k in range(5, 65, 5)]
    serial = [outcome.scores() for outcome in Study(few).evaluate_all(selectors)]
    shared, interval = Study(few, n_jobs=6), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with joblib.parallel_config("threading"):
            for _ in range(2):
                assert [outcome.scores() for outcome in shared.evaluate_all(selectors)] == serial
    finally:
        sys.setswitchinterval(interval)


def test_workers_get_one_task_a_fold(few, monkeypatch):
    def through_pickle(function, tasks, *_):
        sent.extend(tasks)
        return [function(*pickle.loads(pickle.dumps(task))) for task in tasks]

    options = {"criterion": "chi2", "classifier": "naive-bayes", "vectorizer": CountVectorizer()}
    sent, serial = [], run_experiment(few, 50, "held-out", **options)
    monkeypatch.setattr(study, "run_all", through_pickle)
    assert run_experiment(few, 50, "held-out", **options, n_jobs=2).equals(serial)
    assert len(sent) == 5


def test_many_labels_are_announced_or_refused_unless_the_tree_takes_them(papers, monkeypatch):
    def notes(**options):
        return " ".join(Study(papers, hierarchy="/", weighting="tfidf", **options).notes)

    monkeypatch.setattr(study, "_SLOW", 100)
    assert "take minutes" in notes() and '"tree"' in notes()
    monkeypatch.setattr(study, "MAX_CLASSES", 3)
    assert notes(classifier="tree") == ""
    with pytest.raises(ValueError, match='takes 1 to 3. The classifier "tree"'):
        notes()
