"""The Filer's recipe as scikit-learn estimators, for `evaluate`, a grid search or a selector."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from hfslab._validation import check_choice, check_texts
from hfslab.classification import TreeClassifier
from hfslab.filing.words import Words, opening_of, terms_of
from hfslab.hierarchy.labels import each_row
from hfslab.hierarchy.paths import Hierarchy

#: So many texts, and so many characters of each, are enough to tell whether openings are titles.
_SAMPLE, _START = 2000, 2000
#: Half of the Amazon benchmark's training texts open with a name, and under a tenth of the other
#: benchmarks'. Counting the names three times gained 1.3 points on products held out from training.
_NAMED_SHARE = 0.25


def filing_model(hierarchy: Hierarchy | None = None, **settings: Any) -> Pipeline:
    """The Filer's recipe, unfitted: the steps ``words`` and ``tree``.

    `hierarchy` and the `settings` go to `TreeClassifier`.

    >>> texts = ["a sharp saw", "the blunt saw", "red wool", "wet wool"]
    >>> model = filing_model("/").fit(texts, ["tool/saw"] * 2 + ["fabric/wool"] * 2)
    >>> model.predict(["an old saw"]).tolist()
    ['tool/saw']
    """
    tree = TreeClassifier(hierarchy=hierarchy).set_params(**settings)
    return Pipeline([("words", WordVectorizer()), ("tree", tree)])


class WordVectorizer(TransformerMixin, BaseEstimator):
    """TF-IDF of words and pairs of words, less stop words and plural endings.

    Parameters
    ----------
    titles : bool or "auto"
        Whether each text opens with a title and a full stop. A title's terms count three times.
        "auto" says yes only if the labels given to `fit` clearly show that this helps.
    verbose : bool
        Whether `fit` shows a progress bar.

    Attributes
    ----------
    words_ : Words
        The ``terms``, their ``weights``, and whether texts are taken to be ``titled``.
    """

    def __init__(self, *, titles: bool | str = "auto", verbose: bool = False) -> None:
        self.titles = titles
        self.verbose = verbose

    def fit(self, X: Iterable[str], y: ArrayLike | None = None) -> Self:
        """Learn the vocabulary of the texts `X`."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[str], y: ArrayLike | None = None) -> sparse.csr_array:
        """Learn the vocabulary, and return the texts' vectors."""
        check_choice("titles", self.titles, (True, False, "auto"))
        texts = check_texts(X)
        titled = openings_are_titles(texts, y) if self.titles == "auto" else bool(self.titles)
        self.words_, vectors = Words.learn(texts, "Reading" if self.verbose else None, titled)
        return vectors

    def transform(self, X: Iterable[str]) -> sparse.csr_array:
        """A row of length 1 for each text, or of zeros if it has no known term."""
        check_is_fitted(self)
        return self.words_.vectors(check_texts(X))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The term of each column."""
        check_is_fitted(self)
        return self.words_.terms

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def openings_are_titles(texts: list[str], y: ArrayLike | None) -> bool:
    """Whether counting first sentences three times clearly brings texts of one class together.

    Each text of a sample looks for its nearest neighbour, with and without that weight. It is a
    sign test: the texts that gain a classmate must outnumber those that lose one by two standard
    deviations. That test cannot see a name that whole families of texts start with, since they find
    each other either way, so such names are looked for first.
    """
    if y is None:
        return False
    first_labels = [repr(labels[:1]) for labels in each_row(y, None)]
    check_consistent_length(texts, first_labels)
    classes, _ = pd.factorize(pd.Series(first_labels))
    if _openings_are_names(texts, classes):
        return True
    sample = _sample_of_classmates(classes)
    starts = [texts[row][:_START] for row in sample]
    if not any(terms_of(opening_of(text)) for text in starts):
        return False
    titled, weighted = Words.learn(starts)
    plain = Words(titled.terms.tolist(), titled.weights, titled=False).vectors(starts)
    with_weight = _nearest_is_classmate(weighted, classes[sample])
    without = _nearest_is_classmate(plain, classes[sample])
    gains, losses = np.sum(with_weight & ~without), np.sum(without & ~with_weight)
    return bool(gains - losses > 2 * np.sqrt(gains + losses))


def _openings_are_names(texts: list[str], classes: np.ndarray) -> bool:
    """Whether many texts open as others do, and only others of their class: with a product, say."""
    rows = pd.DataFrame({"text": texts, "label": classes}).drop_duplicates("text")
    rows["opening"] = rows.text.map(opening_of)
    groups = rows[rows.opening != ""].groupby("opening").label.agg(["size", "nunique"])
    names = groups[(groups["size"] > 1) & (groups["nunique"] == 1)]
    return bool(names["size"].sum() > _NAMED_SHARE * len(rows))


def _sample_of_classmates(classes: np.ndarray) -> np.ndarray:
    """Rows drawn in twos from one class, so that even among many classes each has a classmate."""
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    twos = by_class[: len(by_class) // 2 * 2].reshape(-1, 2)
    return rng.permutation(twos)[: _SAMPLE // 2].ravel()


def _nearest_is_classmate(vectors: sparse.csr_array, classes: np.ndarray) -> np.ndarray:
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, -1)
    return classes[cosines.argmax(axis=1)] == classes
