"""Project 5: an original system. The mistakes are those of the practice settings."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, normalize
from sklearn.svm import LinearSVC

from hfslab.evaluation.metrics import matching_levels
from hfslab.exercises import Entry, Function, Investigation
from hfslab.hierarchy import ipc_path

VARIANTS = {
    "credit_power": [1, *np.arange(110, 181) / 100],
    "C": [0.5, *np.arange(55, 126) / 100],
    "fee": [0, *np.arange(10, 76) / 100],
    "borrowing": [0.5, *np.arange(5, 46) / 100, *np.arange(55, 96) / 100],
    "likeness_power": [1, *np.arange(30, 96) / 100],
    "bonus": [0, *np.arange(10, 76) / 100],
}
_LIBRARY = ["hfslab.evaluation", "hfslab.classification"]
# The first symbol parts from the others at levels 5, 4, 3, 2 and 1. One group's name starts with another's.
_SYMBOLS = ["H01L 27/18", "H01L 27/14", "H01L 2/00", "H01M 10/42", "H04N 5/14", "G06F 3/01"]


# P5.1 and P5.3
def _classes(rng):
    return (rng.permutation(_SYMBOLS)[: rng.integers(3, 5)].tolist(),)


def _matched(truth, answer):
    return matching_levels(ipc_path(truth), ipc_path(answer))


def _pairwise(value, classes):
    return np.array([[value(truth, answer) for answer in classes] for truth in classes], dtype=float)


def _credit_table(classes, *, credit_power):
    return (_pairwise(_matched, classes) / 5) ** credit_power


def _answers(rng):
    truth, predicted = rng.choice(_SYMBOLS, (2, 6)).tolist()
    truth[0], predicted[:2] = _SYMBOLS[0], (_SYMBOLS[rng.integers(1, 3)], truth[1])
    return truth, predicted


def _charging(loss=lambda matched: 1 - matched / 5, level=lambda matched: matched, among=len):
    def lost_by_level(truth, predicted):
        matched = np.array(list(map(_matched, truth, predicted)))
        wrong = matched[matched < 5]
        return np.bincount(level(wrong), loss(wrong), minlength=5) / among(matched)

    return lost_by_level


def _lost_by_level(truth, predicted, *, credit_power, fee):
    return _charging(lambda matched: 1 + fee - (matched / 5) ** credit_power)(truth, predicted)


# P5.2
def _corpus(rng):
    words = ["anode", "cell", "pixel", "lens", "wafer"]
    texts = [" ".join([*rng.choice(words, 5), f"rare{row}"]) for row in range(7)]
    return texts, rng.permutation(list("aaabbbb")), int(rng.integers(2, 5))


def _svm_scores(make_baseline, texts, y, k):
    return make_baseline(k).fit(texts, y).decision_function(texts)


def _baselines(C=0.5, scale=True, **changes):
    options = {"sublinear_tf": True, "min_df": 2} | changes
    return lambda k: make_pipeline(
        TfidfVectorizer(**options),
        SelectKBest(chi2, k=k),
        Normalizer() if scale else "passthrough",
        LinearSVC(C=C, dual=False),
    )


def _make_baseline(k, *, C):
    return _baselines(C)(k)


# P5.4 and P5.5
def _rows_and_labels(rng):
    labels = rng.permutation([_SYMBOLS[i] for i in (0, 0, 1, 2, 2, 5)])
    rows = rng.integers(0, 4, (6, 3)).astype(float)
    rows[range(6), rng.integers(0, 3, 6)] += 1
    return sparse.csr_array(rows), labels


def _group(label):
    return ipc_path(label)[3]


def _averaging(borrowing=0.5, kin=lambda a, b: _group(a) == _group(b), scale=normalize, order=sorted):
    def centroids(X, y):
        rows = []
        for label in order(dict.fromkeys(y)):
            own, group = X[np.equal(y, label)], X[np.array([kin(label, other) for other in y])]
            rows.append(own.toarray().mean(axis=0) + borrowing * group.toarray().mean(axis=0))
        return scale(np.array(rows))

    return centroids


def _centroids(X, y, *, borrowing):
    return _averaging(borrowing)(X, y)


def _training_and_new(rng):
    return *_rows_and_labels(rng), sparse.csr_array(rng.integers(1, 4, (2, 3)) / 4)


def _transformed(transformer_class, X, y, new_X):
    transformer = clone(transformer_class())
    returned = transformer.fit(X, y)
    return {"transform(new_X)": transformer.transform(new_X), "fit returns self": returned is transformer}


class _Likeness(TransformerMixin, BaseEstimator):
    def __init__(self, learn=partial(_centroids, borrowing=0.5), power=1):  # noqa: B008
        self.learn, self.power = learn, power

    def fit(self, X, y):
        self.centroids_ = self.learn(sparse.csr_array(X), np.asarray(y))
        return self

    def transform(self, X):
        return (X @ self.centroids_.T) ** self.power


def _likeness(*, borrowing, likeness_power):
    return _Likeness(partial(_centroids, borrowing=borrowing), likeness_power)


class _ReturnsCentroids(_Likeness):
    def fit(self, X, y):
        return super().fit(X, y).centroids_


class _Transposed(_Likeness):
    def transform(self, X):
        return super().transform(X).T


class _Rescaled(_Likeness):
    def transform(self, X):
        return super().transform(normalize(X))


# P5.6
def _features_and_new(rng):
    labels = rng.permutation([_SYMBOLS[i] for i in (0, 0, 1, 1, 5, 5)])
    return MultinomialNB(), rng.random((6, 2)).round(2) * 3, labels, rng.random((3, 2)).round(2) * 3


def _bets(classifier_class, classifier, X, y, new_X):
    model = clone(classifier_class(classifier))
    returned = model.fit(X, y)
    return {
        "classes_": list(model.classes_),
        "expected_credit(new_X)": model.expected_credit(new_X),
        "predict(new_X)": model.predict(new_X),
        "fit returns self": returned is model,
        "self.classifier is still unfitted": not hasattr(model.classifier, "classes_"),
    }


class _BestBet(ClassifierMixin, BaseEstimator):
    def __init__(self, classifier, power=1, bonus=0):
        self.classifier, self.power, self.bonus = classifier, power, bonus

    def fit(self, X, y):
        self.classifier_ = clone(self.classifier).fit(X, y)
        self.classes_ = self.classifier_.classes_
        return self

    def expected_credit(self, X):
        probabilities = self.classifier_.predict_proba(X)
        return (
            probabilities @ _credit_table(self.classes_, credit_power=self.power) + self.bonus * probabilities
        )

    def predict(self, X):
        return self.classes_[self.expected_credit(X).argmax(axis=1)]


def _best_bet(classifier, *, credit_power, bonus):
    return _BestBet(classifier, credit_power, bonus)


class _Likeliest(_BestBet):
    def predict(self, X):
        return self.classifier_.predict(X)


class _Positions(_BestBet):
    def predict(self, X):
        return self.expected_credit(X).argmax(axis=1)


class _NoClone(_BestBet):
    def fit(self, X, y):
        self.classifier.fit(X, y)
        return super().fit(X, y)


class _NoReturn(_BestBet):
    def fit(self, X, y):
        super().fit(X, y)


EXERCISES = {
    "P5.1": Function(
        reference=_credit_table,
        case=_classes,
        example=(["H01L 27/18", "H01L 27/14", "H04N 5/14"],),
        forbidden=_LIBRARY,
        points=1,
        mistakes={
            "Those are numbers of levels. Each is worth a fifth of a point.": partial(_pairwise, _matched),
            "Keep the order of `classes`. Do not sort them.": lambda classes: _credit_table(
                sorted(classes), credit_power=1
            ),
            "You left the diagonal empty. The right answer earns 1.": lambda classes: (
                _credit_table(classes, credit_power=1) - np.eye(len(classes))
            ),
        },
        hints=[
            "Parse each label once, into a list of paths. Then fill a square of zeros in two loops.",
            "For two paths, `np.mean(np.array(one) == np.array(other))` is the share of levels that are equal.",
        ],
    ),
    "P5.2": Function(
        reference=_make_baseline,
        case=_corpus,
        observe=_svm_scores,
        cases=5,
        tolerance=1e-4,
        points=1,
        mistakes={
            "The vectoriser needs `sublinear_tf=True`.": _baselines(sublinear_tf=False),
            "The vectoriser needs `min_df=2`.": _baselines(min_df=1),
            "The `Normalizer` must come after the selection, and before the SVM.": _baselines(scale=False),
            "The SVM still has its default `C`.": _baselines(C=1),
        },
        hints=[
            "Make the four objects, and pass them to `make_pipeline` in order. Do not call `fit`.",
            "The second is `SelectKBest(chi2, k=k)`, with no brackets after `chi2`.",
        ],
    ),
    "P5.3": Function(
        reference=_lost_by_level,
        case=_answers,
        example=(["H01L 27/18"] * 4, ["H01L 27/18", "H01L 27/14", "G06F 3/01", "H01L 27/18"]),
        forbidden=_LIBRARY,
        mistakes={
            "You count errors. Add up what each one loses: 1 minus its credit.": _charging(np.ones_like),
            "You add up the credits. The loss is 1 minus the credit.": _charging(lambda matched: matched / 5),
            "Divide by the number of all the answers, not only of the wrong ones.": _charging(
                among=lambda matched: np.sum(matched < 5)
            ),
            "Those are totals. Divide them by the number of answers.": _charging(among=lambda matched: 1),
            "You are one level too high. With 2 levels right, the error is at level 3, in position 2.": _charging(
                level=lambda matched: (matched - 1) % 5
            ),
        },
        hints=[
            "Skip the right answers. For a wrong one, count the levels that agree: that is its position in the result.",
            "`credit_table([true_label, answer])[0, 1]` is the credit of one answer.",
        ],
    ),
    "P5.4": Function(
        reference=_centroids,
        case=_rows_and_labels,
        example=(
            sparse.csr_array([[4.0, 0.0], [0.0, 4.0], [3.0, 4.0]]),
            np.array(["H01L 27/14", "H01L 27/18", "H04N 5/14"]),
        ),
        cases=10,
        points=3,
        mistakes={
            "The group's mean is missing.": _averaging(borrowing=0),
            "The group's mean counts only half.": _averaging(borrowing=1),
            "Each row still has to be divided by its length.": _averaging(scale=np.array),
            "You divided by the row's sum. `np.linalg.norm(row)` is its length.": _averaging(
                scale=partial(normalize, norm="l1")
            ),
            "The classes must be in sorted order. `np.unique` sorts them.": _averaging(order=list),
            "`H01L 27/18` starts with `H01L 2`, but is not in that group. Compare whole group names.": _averaging(
                kin=lambda label, other: other.startswith(_group(label))
            ),
        },
        hints=[
            'First make an array with each row\'s group: `label.split("/")[0]` for each label.',
            "Loop over `np.unique(y)`. You need two masks: the rows with this label, and the rows with its group.",
        ],
    ),
    "P5.5": Function(
        reference=_likeness,
        case=_training_and_new,
        observe=_transformed,
        cases=10,
        points=1,
        mistakes={
            "`fit` must end with `return self`.": _ReturnsCentroids,
            "Your features are classes by rows. Use `X @ self.centroids_.T`.": _Transposed,
            "Take the plain dot product. The step before this one has scaled the rows already.": _Rescaled,
        },
        hints=[
            "`fit` is two lines: store the centroids, and return `self`.",
            "The centroids are classes by terms, so turn them round with `.T` before you multiply `X` by them.",
        ],
    ),
    "P5.6": Function(
        reference=_best_bet,
        case=_features_and_new,
        observe=_bets,
        cases=10,
        forbidden=_LIBRARY,
        points=3,
        mistakes={
            "`predict` gives the likeliest label. Use the highest of `self.expected_credit(X)`.": _Likeliest,
            "`predict` gives positions. Look their labels up in `self.classes_`.": _Positions,
            "You fitted `self.classifier` itself. Fit `clone(self.classifier)`, so that folds share nothing.": _NoClone,
            "`fit` must end with `return self`.": _NoReturn,
        },
        hints=[
            "`clone(self.classifier).fit(X, y)` returns the fitted copy.",
            "The expected credit is `predict_proba(X) @ credit_table(list(self.classes_))`.",
            "`.argmax(axis=1)` gives a position for each row, and `self.classes_[positions]` their labels.",
        ],
    ),
    "P5.7": Entry(
        budget=100,
        hints=[
            "Start by returning `on_likeness(BestBet(logistic))`. Then write it out in full, and change one thing.",
            "To add features: `make_union(Likeness(), TruncatedSVD(20, random_state=0))`. Import "
            "`TruncatedSVD` from `sklearn.decomposition`.",
        ],
    ),
    "P5.8": Investigation(
        points=3,
        hints=[
            '`compare(outcomes, baseline="baseline")` gives each lead with its margin, as fractions.',
            "Run `lost_by_level` on your entry's `vectors`, and subtract the result from the baseline's.",
        ],
    ),
}
