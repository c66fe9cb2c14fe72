"""Project 3: an honest test. The mistakes are those of the practice settings."""

from collections import Counter
from itertools import permutations

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from hfslab.exercises import Function, Investigation

_ORDERS = {", ".join(map(str, order)): order for order in permutations(range(5))}
_LINES = {
    "in alphabetical order": lambda y: sorted(set(y)),
    "in reverse alphabetical order": lambda y: sorted(set(y), reverse=True),
    "in the order in which the labels first appear": lambda y: list(dict.fromkeys(y)),
}
_TITLES = {"their titles are the same": None} | {
    f"the first {n} words of their titles are the same (take all the words of a shorter title)": n
    for n in (2, 3, 4)
}
_HEADS = {"first": min, "last": max}
VARIANTS = {
    "lining_up": list(_LINES),
    "dealing": list(_ORDERS),
    "smoothing": [1, *np.arange(20, 91) / 100],
    "penalty": [0, *np.arange(10, 76) / 100],
    "alpha": [0.1, *np.arange(15, 91) / 100],
    "wrong_mark": [0, *np.arange(-75, -9) / 100],
    "threshold": [0.6, *np.arange(505, 900, 20) / 1000],
    "same_title": list(_TITLES),
    "head": list(_HEADS),
    "preference": list(_ORDERS),
    "z": [1.96, *np.arange(205, 291) / 100],
}
_LIBRARY = ["sklearn.model_selection", "hfslab.evaluation", "hfslab.corpus"]


# P3.1
def _labels(rng):
    # More than 16 rows, because NumPy's default sort may keep the ties of a shorter array in order.
    return (rng.choice(list("abc"), rng.integers(17, 23)),)


def _dealt(line, order=range(5)):
    return np.array([order[list(line).index(row) % 5] for row in range(len(line))])


def _deal_folds(y, *, lining_up, dealing):
    line = [row for label in _LINES[lining_up](y) for row in np.flatnonzero(y == label)]
    return _dealt(line, _ORDERS[dealing])


# P3.2 to P3.4
def _words_and_labels(rng):
    y = rng.permutation(list("aaabbbbcc")[: rng.choice([7, 9])])
    return rng.integers(0, 2, (len(y), 4)), y


def _shares(X, y, above=1, below=2):
    return np.array([(X[y == c].sum(axis=0) + above) / (np.sum(y == c) + below) for c in set(y)])


def _spread(shares):
    return shares.max(axis=0) / shares.min(axis=0)


def _word_scores(X, y, *, smoothing):
    return _spread(_shares(X, y, smoothing, 2 * smoothing))


def _study(rng, *, smoothing):
    """A study in which no word is perfect, none tie at the cut, and the leak changes the choice."""
    y, k = np.array(list("ab" * 6)), int(rng.integers(1, 3))
    while True:
        X, folds = rng.integers(0, 2, (12, 5)), rng.permutation(np.arange(12) % 3)
        seen = [folds != fold for fold in (0, 1, 2, None)]
        scores = np.array([_word_scores(X[rows], y[rows], smoothing=smoothing) for rows in seen])
        ranked, best = -np.sort(-scores), np.sort(np.argsort(-scores)[:, :k])
        imperfect = abs(X[y == "a"].sum(axis=0) - X[y == "b"].sum(axis=0)).max() < 5
        if imperfect and (ranked[:, k - 1] - ranked[:, k] > 1e-6).all() and (best != best[0]).any():
            return X, y, folds, k


def _everyone(test):
    return test | ~test


def _testing(choose_on, train_on=np.invert, test_on=np.array, sign=-1, smoothing=1, penalty=0):
    """A test that chooses, trains and scores on the rows that three functions make of a fold's mask."""

    def results(X, y, folds, k):
        figures = []
        for fold in sorted(set(folds)):
            choose, train, test = (rows(folds == fold) for rows in (choose_on, train_on, test_on))
            scores = _word_scores(X[choose], y[choose], smoothing=smoothing)
            kept = X[:, np.argsort(sign * scores, kind="stable")[:k]]
            right = BernoulliNB().fit(kept[train], y[train]).score(kept[test], y[test])
            figures.append(right - penalty * (1 - right))
        return figures

    return results


def _leaky_test(X, y, folds, k, *, smoothing, penalty):
    return _testing(_everyone, smoothing=smoothing, penalty=penalty)(X, y, folds, k)


def _honest_test(X, y, folds, k, *, smoothing, penalty):
    return _testing(np.invert, smoothing=smoothing, penalty=penalty)(X, y, folds, k)


def _with_shrinking_table(X, y, folds, k):
    figures = []
    for fold in sorted(set(folds)):
        train = folds != fold
        X = X[:, np.argsort(-_word_scores(X[train], y[train], smoothing=1))[:k]]
        figures.append(BernoulliNB().fit(X[train], y[train]).score(X[~train], y[~train]))
    return figures


def _slips_in_the_loop(choose_on):
    return {
        "Your classifier is fitted on the test rows too. Fit it on the other folds only.": _testing(
            choose_on, train_on=_everyone
        ),
        "You scored the training rows. Predict the fold's own rows.": _testing(choose_on, test_on=np.invert),
        "You train on the fold and test on the rest. It is the other way round.": _testing(
            choose_on, train_on=np.array, test_on=np.invert
        ),
        "You kept the lowest scores. `np.argsort` starts from the lowest, so sort `-scores`.": _testing(
            choose_on, sign=1
        ),
        "That is the mean. Return a list, with one figure for each fold.": lambda *case: np.mean(
            _testing(choose_on)(*case)
        ),
    }


_STUDY = (
    np.array([[0, 1], [1, 0], [1, 1], [1, 0], [1, 1], [0, 0], [1, 0], [0, 0]]),
    np.array(list("abababab")),
    np.array([0, 0, 0, 0, 1, 1, 1, 1]),
    1,
)


# P3.5 and P3.6
def _texts(rng, n):
    common = ["anode", "anode", "cell", "pixel", "lens", "wafer", "the"]
    return np.array([" ".join([*rng.choice(common, 4), f"rare{row}"]) for row in range(n)])


def _corpus(rng):
    return _texts(rng, 9), rng.permutation(list("aaabbbbcc")), int(rng.integers(2, 5))


def _probabilities(make_model, texts, y, k):
    return make_model(k).fit(texts, y).predict_proba(texts)


def _models(alpha=0.1, fixed_k=None, **changes):
    options = {"binary": True, "stop_words": "english", "min_df": 2} | changes
    return lambda k: make_pipeline(
        CountVectorizer(**options), SelectKBest(chi2, k=fixed_k or k), MultinomialNB(alpha=alpha)
    )


def _make_model(k, *, alpha):
    return _models(alpha)(k)


def _model_and_corpus(rng):
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    return model, _texts(rng, 9), rng.permutation(list("aaaabbbbb")), rng.permutation(np.arange(9) % 3)


def _predicted(model, texts, y, folds, train_on=np.invert):
    predicted = y.copy()
    for fold in set(folds):
        test, train = folds == fold, train_on(folds == fold)
        predicted[test] = clone(model).fit(texts[train], y[train]).predict(texts[test])
    return predicted


def _held_out_marks(model, texts, y, folds, *, wrong_mark):
    return np.where(_predicted(model, texts, y, folds) == y, 1.0, wrong_mark)


# P3.7
def _likeness_and_titles(rng, *, threshold):
    likeness = np.triu(rng.integers(0, 4, (7, 7)) / 10, 1)
    likeness += likeness.T + np.eye(7)
    a, b, c, d, e, f, g = rng.permutation(7)
    for one, other, value in [(a, b, threshold + 0.01), (b, c, 0.95), (c, d, threshold)]:
        likeness[one, other] = likeness[other, one] = round(value, 3)
    titles = [f"Lens {row}" for row in range(7)]
    titles[e], titles[f] = "Fuel cell stack with fan", "FUEL CELL STACK WITH FAN"
    titles[g] = " ".join(titles[e].split()[: rng.integers(2, 5)]) + " seal"
    return likeness, titles


def _same(keys):
    return np.array([[one == other for other in keys] for one in keys])


def _named(linked, head=min):
    numbers = connected_components(linked)[1]
    return np.array([head(np.flatnonzero(numbers == number)) for number in numbers])


def _links(likeness, titles, threshold=0.6, words=None):
    return (likeness > threshold) | _same([title.lower().split()[:words] for title in titles])


def _find_families(likeness, titles, *, threshold, same_title, head):
    return _named(_links(likeness, titles, threshold, _TITLES[same_title]), _HEADS[head])


# P3.8
def _families_and_labels(rng):
    numbers = rng.permutation(np.repeat(np.arange(12), [3, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1]))
    return _named(_same(numbers)), rng.choice(list("abc"), len(numbers))


def _packing(
    cost=lambda same_label, rows: (same_label, rows),
    turn=lambda name, size: (-size, name),
    order=range(5),
    own_labels=True,
):
    def family_folds(families, y):
        sizes, held, fold_of = Counter(families), [[] for _ in range(5)], {}
        for name in sorted(sizes, key=lambda name: turn(name, sizes[name])):
            own = list(y[families == name])
            fold_of[name] = min(order, key=lambda fold: cost(held[fold].count(own[0]), len(held[fold])))
            held[fold_of[name]] += own if own_labels else own[:1] * len(own)
        return np.array([fold_of[name] for name in families])

    return family_folds


def _family_folds(families, y, *, preference):
    return _packing(order=_ORDERS[preference])(families, y)


# P3.9
def _two_sets_of_marks(rng):
    ours, theirs = rng.integers(0, 2, (2, rng.integers(6, 12))).astype(float)
    ours[:2], theirs[:2] = (1, 0), (0, 0)
    return ours, theirs


def _paired_interval(ours, theirs, *, z):
    return np.mean(ours - theirs), z * np.sqrt(np.var(ours - theirs, ddof=1) / len(ours))


def _with_margin(margin):
    return lambda ours, theirs: (np.mean(ours - theirs), 1.96 * margin(ours, theirs, len(ours)))


EXERCISES = {
    "P3.1": Function(
        reference=_deal_folds,
        case=_labels,
        example=(np.array(list("babaab")),),
        forbidden=_LIBRARY,
        mistakes={
            "You dealt the rows as they stand. Line them up by label first.": lambda y: np.arange(len(y)) % 5,
            "You start again from fold 0 at each label. Carry on from where you were.": lambda y: np.array(
                [np.sum(y[:row] == y[row]) % 5 for row in range(len(y))]
            ),
            "`np.argsort` says which row is at each place in the line. Write `folds[row] = place % 5`.": (
                lambda y: np.argsort(y, kind="stable") % 5
            ),
            'Rows with the same label must keep their order. Give `np.argsort` `kind="stable"`.': lambda y: (
                _dealt(np.argsort(y))
            ),
            "Folds are numbered from 0 to 4.": lambda y: _dealt(np.argsort(y, kind="stable")) + 1,
        },
        hints=[
            '`np.argsort(y, kind="stable")` is the line: it lists the rows in the order in which you deal them.',
            "Start from `np.zeros(len(y), dtype=int)`. The row at `place` in the line gets fold `place % 5`.",
        ],
    ),
    "P3.2": Function(
        reference=_word_scores,
        case=_words_and_labels,
        example=(np.array([[1, 1], [1, 0], [0, 1], [0, 0]]), np.array(list("aabb"))),
        mistakes={
            "The smoothing is added twice below the line: 2s.": lambda X, y: _spread(_shares(X, y, below=1)),
            "The smoothing is missing, so a share can be zero.": lambda X, y: _spread(_shares(X, y, 0, 0)),
            "Divide the largest share by the smallest. You subtracted.": lambda X, y: np.ptp(
                _shares(X, y), axis=0
            ),
            "Divide by the rows of that class, not by all the rows.": lambda X, y: _spread(
                np.array([X[y == c].sum(axis=0) + 1 for c in set(y)])
            ),
            "You compare two classes only, and there may be three. Loop over `np.unique(y)`.": lambda X, y: (
                _spread(_shares(X[y != "c"], y[y != "c"]))
            ),
        },
        hints=[
            "Loop over `np.unique(y)`. `X[y == label].sum(axis=0)` counts every word in that class at once.",
            "Collect one row of shares for each class. `np.max(shares, axis=0)` is each word's largest.",
        ],
    ),
    "P3.3": Function(
        reference=_leaky_test,
        case=_study,
        example=_STUDY,
        cases=5,
        forbidden=_LIBRARY,
        mistakes={
            "That is the honest test, which comes next. Here, score the words on all the rows.": _testing(
                np.invert
            ),
            **_slips_in_the_loop(_everyone),
        },
        hints=[
            "`np.argsort(-scores)[:k]` is the k best columns, and `X[:, columns]` keeps them.",
            "Loop over `np.unique(folds)`. `test = folds == fold` is a mask, and `~test` is its opposite.",
            "`np.mean(predicted == y[test])` is the share that is right.",
        ],
    ),
    "P3.4": Function(
        reference=_honest_test,
        case=_study,
        example=_STUDY,
        cases=5,
        forbidden=_LIBRARY,
        mistakes={
            "This still leaks. `word_scores` must get only the training rows, of both `X` and `y`.": _testing(
                _everyone
            ),
            "You chose the words on the test rows, which is a worse leak still.": _testing(np.array),
            "You overwrite `X` in the loop, so later folds see only the first fold's words. Use a new name.": (
                _with_shrinking_table
            ),
            **_slips_in_the_loop(np.invert),
        },
        hints=[
            "Copy your last step, and move the choosing into the loop.",
            "It becomes `word_scores(X[~test], y[~test])`. Do not overwrite `X`: the next fold needs every column.",
        ],
    ),
    "P3.5": Function(
        reference=_make_model,
        case=_corpus,
        observe=_probabilities,
        cases=5,
        points=1,
        mistakes={
            "A word must count once in a text, however often it occurs: `binary=True`.": _models(binary=False),
            'The stop words are still there: `stop_words="english"`.': _models(stop_words=None),
            "Words of a single text are still there: `min_df=2`.": _models(min_df=1),
            "`MultinomialNB` still has its default smoothing. Set `alpha`.": _models(alpha=1),
            "Your model does not keep k words. Pass `k=k` to `SelectKBest`.": _models(fixed_k="all"),
        },
        hints=[
            "Make the three objects, and pass them to `make_pipeline` in order. Do not call `fit`.",
            "Pass `chi2` itself, with no brackets after it. `SelectKBest` calls it while fitting.",
        ],
    ),
    "P3.6": Function(
        reference=_held_out_marks,
        case=_model_and_corpus,
        example=(DummyClassifier(), np.array(list("uvwxyz")), np.array(list("aabaaa")), np.array([0, 1] * 3)),
        cases=5,
        forbidden=_LIBRARY,
        mistakes={
            "Your marks come fold by fold. Put each in its own row's place: `marks[test] = ...`.": (
                lambda *case: _held_out_marks(*case, wrong_mark=0)[np.argsort(case[3], kind="stable")]
            ),
            "Your model is fitted on the test rows too.": lambda *case: _predicted(*case, _everyone) == case[2],
            "Those are the predictions. Compare them with `y`, and return the marks.": _predicted,
            "That is the mean. Return the mark of every row.": lambda *case: np.mean(
                _predicted(*case) == case[2]
            ),
        },
        hints=[
            "Start from `marks = np.zeros(len(y))`, and loop over the folds as before.",
            "`clone(model).fit(texts[~test], y[~test])` is a fitted copy. A mask can be assigned to: `marks[test] = ...`.",
        ],
    ),
    "P3.7": Function(
        reference=_find_families,
        case=_likeness_and_titles,
        example=(
            np.array([[1, 0, 0.9, 0], [0, 1, 0.2, 0], [0.9, 0.2, 1, 0], [0, 0, 0, 1]]),
            ["Lock", "Laser", "Door bolt", "DOOR BOLT"],
        ),
        forbidden=_LIBRARY,
        points=3,
        mistakes={
            "Those are SciPy's numbers. Now rename each family by its first row.": lambda *case: (
                connected_components(_links(*case))[1]
            ),
            "You followed only direct links. A relative's relative is in the family too.": lambda *case: _links(
                *case
            ).argmax(axis=1),
            "Titles that differ only in letter case are the same. Use `.lower()`.": lambda likeness, titles: (
                _named((likeness > 0.6) | _same(titles))
            ),
            "A likeness of exactly 0.6 is not above 0.6.": lambda *case: _named(_links(*case, 0.599)),
            "Either kind of link is enough. Join the two tables with `|`, not `&`.": lambda likeness, titles: (
                np.arange(len(titles))
            ),
            "You named each family by its last row. Keep the first that you meet.": lambda *case: _named(
                _links(*case), max
            ),
        },
        hints=[
            "With the lower-case titles in an array, `lower[:, None] == lower` compares every pair at once.",
            "Join the two tables of links with `|`, and pass the result to `connected_components`.",
            "Go down the rows, and note in a dict the first row at which you meet each of SciPy's numbers.",
        ],
    ),
    "P3.8": Function(
        reference=_family_folds,
        case=_families_and_labels,
        example=(np.array([0, 1, 1, 3]), np.array(list("aaab"))),
        forbidden=_LIBRARY,
        points=3,
        mistakes={
            "You took the families by name. Take the largest first.": _packing(turn=lambda name, size: name),
            "You took the smallest families first. Sort by `-size`.": _packing(
                turn=lambda name, size: (size, name)
            ),
            "Of equally large families, the lower name goes first. Reversing a sort also reverses its ties.": (
                _packing(turn=lambda name, size: (-size, -name))
            ),
            "You even out the sizes, but not the labels. Rule 1 comes first.": _packing(
                cost=lambda same_label, rows: rows
            ),
            "Rule 2 is missing. When folds tie on the label, take the one with the fewest rows.": _packing(
                cost=lambda same_label, rows: same_label
            ),
            "Once a family is placed, each of its rows counts under its own label.": _packing(own_labels=False),
        },
        hints=[
            "`np.unique(families, return_counts=True)` gives the names, sorted, and their sizes. Sort stably by `-sizes`.",
            "Start with every fold at −1. Then `np.sum((folds == fold) & (y == label))` is the count for rule 1.",
            "Make a tuple `(with the label, in all, fold)` for each fold. `min` of the five applies the three rules.",
        ],
    ),
    "P3.9": Function(
        reference=_paired_interval,
        case=_two_sets_of_marks,
        example=(np.array([1.0, 1.0, 0.0, 1.0]), np.array([0.0, 1.0, 0.0, 1.0])),
        forbidden=_LIBRARY,
        points=1,
        mistakes={
            "NumPy's standard deviation divides by n unless you pass `ddof=1`.": _with_margin(
                lambda a, b, n: np.std(a - b) / np.sqrt(n)
            ),
            "Divide by the square root of n.": _with_margin(lambda a, b, n: np.std(a - b, ddof=1) / n),
            "That is the spread of single patents. The mean's is smaller: divide by the square root of n.": (
                _with_margin(lambda a, b, n: np.std(a - b, ddof=1))
            ),
            "That margin is not paired. Subtract first, and take the spread of the differences.": _with_margin(
                lambda a, b, n: np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / n)
            ),
            "The lead has the wrong sign. It is `ours - theirs`.": lambda a, b: _paired_interval(b, a, z=1.96),
            "The margin still has to be multiplied by z.": lambda a, b: _paired_interval(a, b, z=1),
        },
        hints=[
            "Make the array of differences first. All the rest is about that one array.",
            "`return lead, margin` returns both, as a tuple.",
        ],
    ),
    "P3.10": Investigation(
        hints=[
            "`honest` already holds the marks for 3,000 words. Get those for 1,000 on the same `folds`.",
            "`np.random.default_rng(0).permutation(labels)` shuffles the labels. There are 80 classes of equal size.",
        ]
    ),
}
