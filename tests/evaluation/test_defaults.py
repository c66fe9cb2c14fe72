"""On a table of the user's own, no default flatters a model."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from hfslab import HierarchicalSelector, evaluate, run_experiment, tidy_patents
from hfslab.evaluation import Study, compare, format_table, make_folds
from hfslab.filing import Filer, filing_model

pytestmark = pytest.mark.filterwarnings("ignore:.*near-copies")
MODEL = make_pipeline(CountVectorizer(), MultinomialNB())
RULES = {"hierarchy": "/", "weighting": "tfidf", "vectorizer": CountVectorizer()}


@pytest.fixture(scope="module")
def copies():
    """A hundred texts with random labels, each three times in nearly the same words."""
    rng = np.random.default_rng(0)
    rows = []
    for _ in range(100):
        body, label = rng.integers(5000, size=30), f"class/{rng.integers(4)}"
        for _ in range(3):
            numbers = [*rng.integers(5000, size=3), *body]
            rows.append((" ".join(f"w{number}" for number in numbers), label))
    return pd.DataFrame(rows, columns=["text", "label"])


def test_near_copies_leak_only_into_folds_that_are_asked_for_as_plain(copies):
    with pytest.warns(UserWarning, match=r"300 of 300 texts .*families: 100, the largest of 3"):
        assert evaluate(MODEL, copies, "/").scores()["exact"] < 0.4
    assert Study(copies, **RULES).evaluate().scores()["exact"] < 0.4
    assert run_experiment(copies, k=2000, **RULES).accuracy.max() < 0.4
    for train, test in make_folds(copies, hierarchy="/"):
        assert set(train // 3).isdisjoint(test // 3)
    assert evaluate(MODEL, copies, "/", groups=None).scores()["exact"] > 0.9


def test_the_families_that_are_found_do_not_follow_the_order_of_the_rows(copies):
    shuffled = copies.sample(frac=1, random_state=0)
    assert evaluate(MODEL, shuffled, "/").scores() == evaluate(MODEL, copies, "/").scores()


def test_a_filer_is_not_made_confident_by_near_copies(copies):
    filer = Filer.train(copies[:240], "/")
    assert filer.suggest(copies[240:], 1, level=2, screen=False).confidence.mean() < 0.45


def test_classes_that_are_one_family_each_are_refused():
    rows = [(f"Brand{n % 12}. Review{n} words{n}", f"class/{n % 12}") for n in range(120)]
    with pytest.raises(ValueError, match="Most classes are one family each.*groups=None"):
        evaluate(MODEL, pd.DataFrame(rows, columns=["text", "label"]), "/")


def test_only_the_built_in_corpora_are_scored_on_their_training_rows_and_say_so(few):
    assert "scored on the training patents" in repr(Study(few).evaluate())
    assert "scored on the training patents" in str(format_table(run_experiment(few, k=50)))
    for own in (few.drop(columns="family"), few.assign(abstract="It is mine. " + few.abstract)):
        assert Study(own).protocol == "held-out"


def test_a_training_score_is_not_set_beside_a_held_out_one(copies):
    both = {
        protocol: Study(copies, protocol, **RULES).evaluate() for protocol in ("paper", "held-out")
    }
    for asked in ({}, {"by": "exact"}, {"baseline": "paper"}):
        with pytest.raises(ValueError, match="its own training rows.*allow_unlike=True"):
            compare(both, **asked)
    assert list(compare(both, by="exact", allow_unlike=True).index) == ["paper", "held-out"]


def test_a_label_beside_its_ancestors_is_the_deepest_one(copies):
    listed = copies.assign(label="class", labels=[["class", label] for label in copies.label])
    assert evaluate(MODEL, listed, "/").scores() == evaluate(MODEL, copies, "/").scores()
    assert set(evaluate(filing_model(), listed, "/", folds=2).report().index) == set(copies.label)
    assert set(Filer.train(listed, "/").classifier.classes_) == set(copies.label)
    assert set(tidy_patents(listed, hierarchy="/")[0].label) == set(copies.label)
    selector = HierarchicalSelector(1, hierarchy="/").fit(np.ones((300, 2)), listed.labels)
    assert selector.class_counts_[2].sizes.sum() == 300


def test_a_label_that_was_cut_is_not_restored_from_the_list(few):
    cut = few.assign(label=few.label.str[:4])
    assert set(evaluate(filing_model(), cut, folds=2).report().index) == set(cut.label)


def test_many_families_and_classes_are_dealt_evenly_in_little_memory():
    rows = np.arange(12_000)
    labels = [f"a/{0 if row < 100 else 1 if row < 200 else row // 4}" for row in rows]
    table = pd.DataFrame({"text": rows.astype(str), "label": labels, "family": rows // 2})
    tracemalloc.start()
    folds = make_folds(table, hierarchy="/")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # a table of families by classes takes 140 MB
    for train, test in folds:
        assert set(train // 2).isdisjoint(test // 2) and abs(len(test) - 2400) <= 4
        assert np.sum(test < 100) == 20 and set(table.label[test]) <= set(table.label[train])


def test_a_class_that_was_renamed_in_label_is_gone(copies):
    renamed = copies.assign(
        labels=copies.label.map(lambda label: [label]), label=copies.label + "x"
    )
    assert set(Filer.train(renamed, "/").classifier.classes_) == set(renamed.label)
    assert set(tidy_patents(renamed, hierarchy="/")[0].labels.explode()) == set(renamed.label)
