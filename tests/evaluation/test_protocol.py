"""One protocol behind `Study` and `evaluate`, and no figure that is wrong in silence."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hiclass import metrics as hiclass
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.metrics import classification_report, f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, Normalizer
from sklearn.svm import LinearSVC

from hfslab import (
    HierarchicalSelector,
    TermVectorizer,
    TficfTransformer,
    evaluate,
    hierarchical_accuracy,
    run_experiment,
)
from hfslab.cli import main
from hfslab.evaluation import Study, compare, margin
from hfslab.hierarchy import flat

pytestmark = pytest.mark.filterwarnings("error:.*(zero vectors|different)")

LABELS = ["a", "a/x", "a/x/1", "a/y", "a b/x", "b/x", "b/x/2"]


class Reads(BaseEstimator):
    """Answers with what a text says after its "=": a label, or after "==" a list of them."""

    def __init__(self, hierarchy=None):
        self.hierarchy = hierarchy

    def fit(self, X, y):
        self.taught_ = dict(zip(X, y, strict=True))
        return self

    def predict(self, X):
        return [t.split("==")[1].split() if "==" in t else t.split("=")[1] or None for t in X]


def answered(truths, answers, **columns):
    texts = [f"row{row}={answer}" for row, answer in enumerate(answers)]
    return pd.DataFrame({"text": texts, "label": truths, **columns})


def corpus(seed, n=70):
    """Labels that stop early, repeat or are missing; empty and repeated texts; some families."""
    rng, words = np.random.default_rng(seed), [f"w{i}" for i in range(40)]
    labels = [rng.choice(LABELS, rng.choice([0, 1, 1, 1, 2, 3])).tolist() for _ in range(n)]
    texts = [" ".join(rng.choice(words, rng.integers(0, 5))) for _ in range(n)]
    families = rng.choice(["", "", "", "", *"pqrstuvw"], n)
    sides = rng.choice(["train", "train", "test"], n)
    return pd.DataFrame({"text": texts, "labels": labels, "family": families, "split": sides})


@pytest.fixture(autouse=True)
def without_notes():
    warnings.filterwarnings(
        "ignore", ".*(no label|have under|repeat another|have a relative|TFICF leaves)"
    )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("zero_vectors", ["guess", "abstain"])
def test_a_study_predicts_what_the_same_pipeline_does(seed, zero_vectors):
    data = corpus(seed)
    selector = [HierarchicalSelector(12), SelectKBest(chi2, k=6), None][seed % 3]
    classifier = [LinearSVC(dual=False), MultinomialNB()][seed // 3 % 2]
    weighting = ["tficf", "tfidf"][seed // 6]
    weigher = TfidfTransformer(sublinear_tf=True, norm=None) if seed // 6 else TficfTransformer()
    rules = {"folds": 3, "random_state": seed, "zero_vectors": zero_vectors, "hierarchy": "/"}
    rules |= {"split": "split" if seed % 5 == 0 else None, "credit": [0, 0.1, 0.7, 1]}

    steps = {"weighting": weighting, "classifier": classifier, "vectorizer": CountVectorizer()}
    fast = Study(data, "held-out", groups="family", **steps, **rules).evaluate(selector)
    model = make_pipeline(CountVectorizer(), selector, weigher, Normalizer(), classifier)
    plain = evaluate(model, data, **rules)
    pd.testing.assert_frame_equal(fast.vectors, plain.vectors)
    assert fast.protocol == plain.protocol and 0 < fast.scores()["coverage"] < 1
    assert compare({"fast": fast, "plain": plain}, "plain").lead["fast"] == 0


@pytest.mark.slow
def test_the_papers_selector_has_no_lead_over_itself(few):
    selector, svm = HierarchicalSelector(100, weights={5: 1}), LinearSVC(dual=False)
    tfidf = TfidfTransformer(sublinear_tf=True)
    ours = evaluate(make_pipeline(TermVectorizer(), selector, tfidf, svm), few)

    def lead(**rules):
        study = Study(few, "held-out", weighting="tfidf", **rules)
        return compare({"study": study.evaluate(selector), "ours": ours}, "ours").lead["study"]

    assert lead(zero_vectors="guess") == 0
    with pytest.raises(ValueError, match="score zero vectors differently"):
        lead()
    with pytest.raises(ValueError, match="different folds"):
        lead(zero_vectors="guess", groups=None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"credit": [0, 0, 1]}, "different credit"),
        ({"hierarchy": flat}, "different hierarchies"),
        ({"random_state": 1}, "different folds"),
    ],
)
def test_a_difference_in_the_rules_is_named(change, message):
    data = answered(["a/x", "a/y"] * 10, ["a/x"] * 20)
    usual = evaluate(Reads(), data, "/")
    compare({"usual": usual, "same": evaluate(Reads(), data, "/", credit=[0, 0.5, 1])}, "usual")
    unlike = {0: usual, 1: evaluate(Reads(), data, **{"hierarchy": "/"} | change)}
    for asked in ({"baseline": 0}, {"by": "exact"}):
        with pytest.raises(ValueError, match=f"{message}.*allow_unlike=True"):
            compare(unlike, **asked)
        assert len(compare(unlike, **asked, allow_unlike=True)) == 2


def test_only_the_same_documents_are_paired():
    data = answered(["a/x", "a/y"] * 20, ["a/x"] * 40)
    halves = {0: evaluate(Reads(), data[:20], "/"), 1: evaluate(Reads(), data[20:], "/")}
    with pytest.raises(ValueError, match="different rows"):
        compare(halves, baseline=0)
    assert len(compare(halves)) == 2
    data["id"] = range(40)
    reworded = data.assign(text=data.text.str.replace("a/x", "a/y"))
    pair = {0: evaluate(Reads(), data, "/"), 1: evaluate(Reads(), reworded, "/")}
    assert compare(pair, baseline=0).lead_ci[1] > 0


@pytest.mark.parametrize("by", ["hierarchical", "macro_f1"])
def test_copies_within_a_family_do_not_narrow_an_interval(by):
    rng = np.random.default_rng(0)
    truths, ours, theirs = rng.choice(["a/x", "a/y", "b/z"], (3, 60))

    def table(copies):
        rows = np.repeat(np.arange(60), copies)
        both = [answered(truths[rows], x[rows], family=rows).assign(id=1) for x in (ours, theirs)]
        return compare(dict(enumerate(evaluate(Reads(), x, "/") for x in both)), 1, by=by)

    with warnings.catch_warnings(action="ignore"):
        pd.testing.assert_frame_equal(table(4), table(1))


def test_the_margin_agrees_with_a_bootstrap_over_families():
    rng = np.random.default_rng(0)
    families = np.repeat(np.arange(300), rng.integers(1, 8, 300))
    values = rng.random(families.max() + 1)[families]
    sums, sizes = np.bincount(families, values), np.bincount(families)
    draws = rng.integers(len(sizes), size=(1000, len(sizes)))
    spread = np.std(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1))
    assert margin(values, families) == pytest.approx(1.96 * spread, rel=0.08)
    assert margin(values) == pytest.approx(1.96 * pd.Series(values).sem())
    assert margin(values) < 0.7 * margin(values, families)


def test_plain_folds_still_count_a_family_once(few):
    outcome = Study(few, "held-out", vectorizer=CountVectorizer()).score(
        few.label.where(few.family % 2 == 0, None)
    )
    assert compare({0: outcome}).exact_ci[0] == margin(few.family % 2 == 0, few.family)


def test_an_answer_below_the_truth_is_not_exact():
    data = answered(["A61K", "A61K 31/40"] * 5, ["A61K 31/40"] * 10)
    outcome = evaluate(Reads(), data)
    assert outcome.scores() == {"exact": 0.5, "hierarchical": 1, "any_label": 0.5, "coverage": 1}
    assert outcome.metrics()["accuracy"] == 0.5


def test_a_family_too_large_for_a_fold_gets_a_message():
    data = answered(["a/x", "a/y"] * 50, ["a/x"] * 100)
    with pytest.raises(ValueError, match=r"96 of 100 rows have 'n/a'.*leave those cells blank"):
        evaluate(Reads(), data.assign(family=["n/a"] * 96 + list("pqrs")), "/")
    with pytest.warns(UserWarning, match="40 of 100 rows have '0'"):
        evaluate(Reads(), data.assign(family=[0] * 40 + list(range(1, 61))), "/")


@pytest.mark.parametrize("credit", [[0, 50, 100], [0, np.nan, 1], lambda matched, _: matched])
def test_credit_must_be_fractions(credit):
    with pytest.raises(ValueError, match="fraction from 0 to 1"):
        evaluate(Reads(), answered(["a/x", "a/y"] * 5, ["a/x"] * 10), "/", credit=credit)
    with pytest.raises(ValueError, match="fraction from 0 to 1"):
        hierarchical_accuracy(["a/x"], ["a/x"], hierarchy="/", credit=credit)


def test_a_metric_warns_of_a_separator_that_no_label_holds():
    with pytest.warns(UserWarning, match="No label holds the separator"):
        hierarchical_accuracy(["a/x"], ["a/y"], hierarchy=">")


def test_pandas_output_changes_nothing(few):
    def results():
        study = Study(few, "held-out", folds=2)
        return run_experiment(few, 20), study.evaluate(SelectKBest(chi2, k=20)).vectors

    with config_context(transform_output="pandas"):
        table, vectors = results()
    assert all(map(pd.DataFrame.equals, (table, vectors), results()))


def test_a_fixed_split_trains_once_and_scores_the_test_rows():
    sides = ["train", "Test ", "dev", "train", "test"]
    data = answered(["a/x", "a/y", "a/x", "a/y", "a/x"], ["a/x"] * 5, split=sides)
    with pytest.warns(UserWarning, match="1 rows say neither"):
        outcome = evaluate(Reads(), data, "/", split="split", keep_models=True)
    assert outcome.vectors.patent.tolist() == [1, 4] and outcome.scores()["exact"] == 0.5
    assert [list(model.taught_) for model in outcome.models] == [["row0=a/x", "row3=a/x"]]
    with pytest.warns(UserWarning, match="2 test rows have a relative in training"):
        evaluate(Reads(), data.assign(family=1), "/", split="split")
    with pytest.raises(ValueError, match=r'must say "train".*\[\'0\'\]'):
        evaluate(Reads(), data.assign(split=0), "/", split="split")


@pytest.fixture
def guessed():
    rng = np.random.default_rng(0)
    truths = rng.choice(LABELS, 90)
    return truths, np.where(rng.random(90) < 0.5, truths, rng.choice([*LABELS, "c/z"], 90))


def test_the_report_is_scikit_learns(guessed):
    outcome = evaluate(Reads(), answered(*guessed), "/")
    tops = [[label.split("/")[0] for label in side] for side in guessed]
    for level, sides in ((None, guessed), (1, tops)):
        theirs = pd.DataFrame(classification_report(*sides, output_dict=True, zero_division=0)).T
        assert outcome.report(level).sort_index().to_numpy() == pytest.approx(theirs[:-3].values)
        assert list(outcome.report(level).sort_index().index) == list(theirs.index[:-3])
    assert outcome.f1(1)["macro"] == pytest.approx(f1_score(*tops, average="macro"))
    assert list(outcome.report(3).index) == ["a/x/1", "b/x/2"]
    with pytest.raises(ValueError, match="level is 4: choose from 1, 2, 3"):
        outcome.report(4)


def test_f1_over_all_nodes_is_hiclasss(guessed):
    def nodes(label):
        return ["/".join(label.split("/")[:end]) for end in range(1, label.count("/") + 2)]

    figures = evaluate(Reads(), answered(*guessed), "/").f1()
    padded = [np.array([[*nodes(label), "", ""][:3] for label in side]) for side in guessed]
    assert figures["micro"] == pytest.approx(hiclass.f1(*padded))
    matrix = MultiLabelBinarizer().fit_transform(map(nodes, np.concatenate(guessed)))
    assert figures["macro"] == pytest.approx(f1_score(matrix[:90], matrix[90:], average="macro"))


def test_macro_f1_can_rank_otherwise_than_accuracy():
    truths = ["a/x"] * 40 + ["b/y"] * 5
    answers = {"commonest": ["a/x"] * 45, "bold": ["a/x"] * 33 + ["b/y"] * 12}
    outcomes = {
        name: evaluate(Reads(), answered(truths, said, id=range(45)), "/", folds=2)
        for name, said in answers.items()
    }
    assert list(compare(outcomes, by="exact").index) == ["commonest", "bold"]
    table = compare(outcomes, "commonest", by="macro_f1")
    assert list(table.index) == ["bold", "commonest"]
    assert table.lead["bold"] == outcomes["bold"].f1()["macro"] - table.macro_f1["commonest"]
    assert table.lead_ci["commonest"] == 0 < table.lead_ci["bold"]


def test_a_list_of_answers_is_scored_against_all_the_labels():
    own = [["a/x", "b/y"], ["a/x"], ["b/y", "a/z"], ["b/y"]]
    data = pd.DataFrame({"text": ["0==b/y a/x", "1==a/x b/y", "2==a/x", "3=="], "labels": own})
    outcome = evaluate(Reads(), data, "/", folds=2, every_label=True, keep_models=True)
    assert outcome.vectors.credit.tolist() == pytest.approx([1, 2 / 3, 1 / 3, 0])
    assert outcome.vectors.truth.tolist() == own
    assert list(outcome.scores().values()) == pytest.approx([0.25, 0.5, 0.5, 0.75])
    assert outcome.report().loc["b/y"].tolist() == pytest.approx([1 / 2, 1 / 3, 0.4, 3])
    assert outcome.f1()["micro"] == pytest.approx(2 * 7 / (12 + 10))
    taught = outcome.models[0].taught_ | outcome.models[1].taught_
    assert taught == dict(zip(data.text, own, strict=True))


def test_the_last_step_may_answer_by_another_method():
    class Both(DummyClassifier):
        def predict_labels(self, X):
            return [["a/x", "a/y"]] * X.shape[0]

    data = pd.DataFrame({"text": [f"w{row}" for row in range(10)], "label": ["a/x", "a/y"] * 5})
    model = make_pipeline(CountVectorizer(), Both())
    assert evaluate(model, data, "/", method="predict_labels").scores()["any_label"] == 1
    with pytest.raises(ValueError, match="Both does not have"):
        evaluate(model, data, "/", method="guess")


def test_the_hierarchy_is_the_models_unless_the_labels_are_the_ipcs():
    codes = answered(["847130", "847141"] * 5, ["847130"] * 10)
    assert evaluate(Reads((2, 4, 6)), codes).scores()["hierarchical"] == pytest.approx(5 / 6)
    symbols = answered(["H01L 27/18", "H01L 27/14"] * 5, ["H01L 27/18"] * 10)
    assert evaluate(Reads(flat), symbols).scores()["hierarchical"] == pytest.approx(0.9)


def test_labels_that_only_look_like_ipc_symbols_keep_the_models_hierarchy():
    codes = answered(["A01", "A02"] * 5, ["A01"] * 10)
    assert evaluate(Reads((1, 2, 3)), codes).scores()["hierarchical"] == pytest.approx(5 / 6)
    paths = answered([("H", "H01", "H01L"), ("H", "H01", "H01M")] * 5, [""] * 10)
    assert list(evaluate(Reads(tuple), paths).report(3).index) == ["H01L", "H01M"]


def test_an_outcome_pickles():
    outcome = evaluate(Reads(), answered(["ax", "ay"] * 5, ["ax"] * 10), lambda label: list(label))
    assert pickle.loads(pickle.dumps(outcome)).f1() == outcome.f1()


def test_digit_codes_work_on_the_command_line(tmp_path, capsys):
    rows = [f"{word} number {n},{code}" for n in range(6) for word, code in CODES.items()]
    (file := tmp_path / "goods.csv").write_text("\n".join(["text,label", *rows]))
    command = ["experiment", str(file), "-k", "3", "--protocol", "held-out", "--plain-folds"]
    assert main([*command, "--hierarchy", "2,4,6"]) == 0
    said = capsys.readouterr()
    assert "18 documents" in said.out and "patent" not in said.out + said.err
    assert main(command) == 2 and "--hierarchy" in capsys.readouterr().err


CODES = {"horse": "010121", "laptop": "847130", "printer": "844332"}
