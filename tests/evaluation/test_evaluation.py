import numpy as np
import pandas as pd
import pytest
from hiclass import metrics as hiclass
from scipy import stats
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from hfslab import HierarchicalSelector, TficfTransformer, hierarchical_accuracy, run_experiment
from hfslab.evaluation import (
    Study,
    compare,
    format_table,
    hierarchical_precision_recall_f1,
    p_value,
    published_table,
    stars,
)
from hfslab.evaluation.classifiers import CLASSIFIERS
from hfslab.hierarchy import ipc_path


def test_equation_5():
    guesses = ["H01L 27/18", "H01L 27/14", "H01L 23/28", "H01M 8/02", "H04N 5/14", "G01L 27/18"]
    scores = [hierarchical_accuracy(["H01L027/18"], [guess]) for guess in guesses]
    assert scores == pytest.approx([1, 0.8, 0.6, 0.4, 0.2, 0])
    assert hierarchical_accuracy(["H01L027/18"] * 6, guesses, credit=[0, 0, 0, 0, 0.5, 1]) == 0.25
    assert hierarchical_accuracy(["H01L"], ["H01L 27/18"]) == 1
    assert np.isnan(hierarchical_accuracy([], []))
    with pytest.raises(ValueError, match="lengths"):
        hierarchical_accuracy(["H"], [])


def test_hierarchical_metrics_agree_with_hiclass(random_corpus):
    labels = [label for row in random_corpus[1] for label in row]
    truth, guess = labels[:30], labels[30:60]
    padded = [np.array([[*ipc_path(y), "", ""][:5] for y in side]) for side in (truth, guess)]
    theirs = hiclass.precision(*padded), hiclass.recall(*padded), hiclass.f1(*padded)
    assert hierarchical_precision_recall_f1(truth, guess) == pytest.approx(theirs)
    assert hierarchical_accuracy(truth, guess) == pytest.approx(hiclass.recall(*padded, "macro"))


def test_the_published_p_values_follow_from_the_inferred_counts():
    errors = []
    for name in ("exp1", "exp2"):
        table = published_table(name)
        baseline, *rows = (
            np.arange(r.inferred_covered) < r.inferred_correct for r in table.itertuples()
        )
        errors += list(abs([p_value(row, baseline) for row in rows] / table.accuracy_p[1:] - 1))
    assert sum(error < 5e-4 for error in errors) >= 18 and max(errors) < 0.03


def test_the_p_value_is_half_of_scipys_two_sided_welch():
    a, b = np.random.default_rng(0).random((2, 40))
    assert p_value(a, b[:25]) == pytest.approx(
        stats.ttest_ind(a, b[:25], equal_var=False).pvalue / 2
    )
    assert np.isnan(p_value([1, 1], [1, 1])) and np.isnan(p_value([], [0, 1]))
    assert [stars(p) for p in (0.05, 0.04, 0.009, 0.0009, np.nan)] == ["", "*", "**", "***", ""]


def test_held_out_equals_a_plain_pipeline(few):
    selector, study = (
        HierarchicalSelector(60, criterion="posterior-entropy"),
        Study(few, "held-out"),
    )
    vectors = study.evaluate(selector).vectors
    for train, test in study.splits:
        steps = make_pipeline(selector, TficfTransformer(), Normalizer())
        known = steps.fit_transform(study.counts[train], few.label[train])
        new = steps.transform(study.counts[test])
        learn, ask = known.getnnz(axis=1) > 0, new.getnnz(axis=1) > 0
        svm = LinearSVC(dual=False).fit(known[learn], few.label[train][learn])
        assert list(vectors.covered[test]) == list(ask)
        assert list(vectors.predicted[test[ask]]) == list(svm.predict(new[ask]))


def test_no_test_fold_reaches_selection_or_tficf(few, monkeypatch):
    seen = {HierarchicalSelector: [], TficfTransformer: []}
    for kind, calls in seen.items():

        def spy(self, X, y, fit=kind.fit, calls=calls):
            calls.append({row.indices.tobytes() for row in X})
            return fit(self, X, y)

        monkeypatch.setattr(kind, "fit", spy)
    study = Study(few, "held-out")
    study.evaluate(HierarchicalSelector(50))
    for calls in seen.values():
        for rows, (train, test) in zip(calls, study.splits, strict=True):
            assert len(rows) == len(train)
            assert rows.isdisjoint(row.indices.tobytes() for row in study.counts[test])


def test_the_paper_protocol_has_a_vector_for_each_pair(few):
    outcome = Study(few).evaluate(HierarchicalSelector(200))
    figures = outcome.metrics()
    assert len(outcome.vectors) == few.labels.str.len().sum() > len(few)
    assert figures["recall"] == pytest.approx(figures["accuracy"] * figures["coverage"])


@pytest.mark.parametrize("protocol", ["paper", "held-out"])
def test_the_table_does_not_depend_on_row_order(few, protocol):
    table = run_experiment(few, 200, protocol)
    assert list(table.index) == list(published_table("exp1").index)
    shuffled = run_experiment(few.sample(frac=1, random_state=0), 200, protocol)
    assert table.to_numpy() == pytest.approx(shuffled.to_numpy(), rel=1e-9, nan_ok=True)


def test_no_term_gives_nan_and_one_warning(few):
    with pytest.warns(UserWarning, match="the 0 terms") as caught:
        table = run_experiment(few, min_df=10_000)
    assert len(caught) == 1 and (table.coverage == 0).all() and (table.recall == 0).all()
    assert set(format_table(table)["Acc."]) == {"NaN"}


def test_a_single_covered_class_is_predicted(patents):
    vectors = Study(patents).evaluate(HierarchicalSelector(1)).vectors.query("covered")
    assert vectors.truth.nunique() == 1 and vectors.correct.all()


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_classifier_beats_chance(few, classifier):
    study = Study(few, "held-out", classifier=classifier, folds=2)
    assert study.evaluate(SelectKBest(chi2, k=200)).metrics()["recall"] > 0.5


def test_another_hierarchy_of_varying_depth(few):
    def two_or_three(label):
        return ipc_path(label)[: 2 if label < "H" else 3]

    table = run_experiment(
        few,
        100,
        "held-out",
        hierarchy=two_or_three,
        criterion="chi2",
        classifier="top-down",
        folds=2,
    )
    assert (table.accuracy > 0.6).all() and (table.hierarchical_accuracy >= table.accuracy).all()


def test_groups_stay_in_one_fold(few):
    study = Study(few.assign(family=few.index // 3), "held-out", groups="family")
    assert all(set(train // 3).isdisjoint(test // 3) for train, test in study.splits)


def test_outside_predictions_are_scored_with_zero_vectors_as_zero(few):
    study = Study(few, "held-out")
    half = [label if row % 2 else None for row, label in enumerate(few.label)]
    table = compare({"half": study.score(half), "all": study.score(few.label)}, baseline="all")
    assert table.loc["half", ["coverage", "exact", "hierarchical", "lead"]].tolist() == [
        0.5,
        0.5,
        0.5,
        -0.5,
    ]


def test_a_ragged_search_runs_and_says_what_was_left_out(ragged):
    with pytest.warns(UserWarning, match="1 of 32 patents have no label"):
        assert run_experiment(ragged, k=5, protocol="paper").coverage.gt(0).all()
    with pytest.raises(ValueError, match="too little data"):
        run_experiment(ragged, k=5)


def test_a_level_that_only_the_test_fold_reaches_is_passed_over():
    labels = ["E05B 47"] * 5 + ["H01S 5"] * 5 + ["E05B 47/02"]
    titles = ["lock"] * 5 + ["laser"] * 5 + ["lock"]
    patents = pd.DataFrame({"title": titles, "abstract": "", "label": labels})
    with pytest.warns(UserWarning):
        results = run_experiment(patents, k=2, groups=None)
    assert np.allclose(results.accuracy, 10 / 11)


def test_a_table_of_labels_is_scored_by_its_cells():
    truth, guess = pd.DataFrame({"y": ["H01L", "G06F"]}), pd.DataFrame({"y": ["G06F", "G06F"]})
    assert hierarchical_accuracy(truth, guess) == 0.5
    with pytest.raises(ValueError, match="1d array"):
        hierarchical_accuracy(truth.assign(z="A"), guess.assign(z="A"))
