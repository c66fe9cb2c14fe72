"""The Filer's recipe as scikit-learn estimators, for `evaluate`, a grid search or a selector."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from hfslab._validation import check_choice, check_table, check_texts
from hfslab.classification import TreeClassifier
from hfslab.corpus.families import families_of
from hfslab.filing.names import name_texts
from hfslab.filing.vocabulary import learn_words
from hfslab.filing.words import opening_of
from hfslab.hierarchy.paths import Hierarchy
from hfslab.hierarchy.tables import labels_of
from hfslab.selection.pipelines import takes_label_lists
from hfslab.text.languages import chosen_language
from hfslab.text.tables import has_titles, texts_of

#: Half of the Amazon benchmark's training texts open with a name, and under a tenth of the other
#: benchmarks'. Counting the names three times gained a point on products held out from training.
_NAMED_SHARE = 0.25
#: An opening that more of the texts share, such as "Abstract", names nothing.
_MOST_WITH_A_NAME = 0.2


def filing_model(
    hierarchy: Hierarchy | None = None, *, language: str | None = None, **settings: Any
) -> "FilingModel":
    """The Filer's recipe, unfitted: a Pipeline of the steps ``words`` and ``tree``.

    `language` goes to `WordVectorizer`, and `hierarchy` and the `settings` to `TreeClassifier`.
    `evaluate` fits it just as `Filer.train` does: with titles, families and every label.

    >>> texts = ["a sharp saw", "the blunt saw", "red wool", "wet wool"]
    >>> model = filing_model("/").fit(texts, ["tool/saw"] * 2 + ["fabric/wool"] * 2)
    >>> model.predict(["an old saw"]).tolist()
    ['tool/saw']
    """
    tree = TreeClassifier(hierarchy=hierarchy).set_params(**settings)
    return FilingModel([("words", WordVectorizer(language=language)), ("tree", tree)])


class FilingModel(Pipeline):
    """A Pipeline that can also learn from a whole table, which says more than its texts do."""

    def fit_table(self, table: pd.DataFrame) -> Self:
        """Learn from the table's texts, titles, labels and families, and a taxonomy's names."""
        vectors, labels = self.fit_features(table)
        if isinstance(self[-1], TreeClassifier):
            self[-1].fit(vectors, labels, families_of(table), len(labels) - len(table))
        elif has_fit_parameter(self[-1], "groups"):
            self[-1].fit(vectors, labels, groups=families_of(table))
        else:
            self[-1].fit(vectors, labels)
        return self

    def fit_features(self, table: pd.DataFrame) -> tuple[sparse.csr_array, list[Any]]:
        """Fit every step but the last. Returns what that one is to learn from.

        After the table's rows come those of a taxonomy's names.
        """
        check_table(table)
        hierarchy = getattr(self[-1], "hierarchy", None)
        labels = labels_of(table, hierarchy)
        names = name_texts(hierarchy, labels) if isinstance(self[-1], TreeClassifier) else []
        features = texts_of(table)
        if names:
            features = pd.concat([features, pd.Series([text for text, _ in names], dtype=str)])
        labels += [[label] for _, label in names]
        firsts = [row[0] if row else None for row in labels]
        for _, step in self.steps[:-1]:
            if isinstance(step, WordVectorizer):
                features = step.fit_transform(
                    features, with_titles=has_titles(table), n_documents=len(table)
                )
            elif step not in (None, "passthrough"):
                features = step.fit_transform(
                    features, labels if takes_label_lists(step) else firsts
                )
        return features, labels if takes_label_lists(self[-1]) else firsts


class WordVectorizer(TransformerMixin, BaseEstimator):
    """TF-IDF of words and pairs of words, less stop words and endings.

    Parameters
    ----------
    titles : bool or "auto"
        Whether each text opens with a title and a full stop. A title's terms count three times.
        "auto" says yes for a table that has titles, and for texts of which over a quarter share
        their first sentence with a few others, as the reviews of one product do.
    language : str, optional
        A code such as "en", "de" or "zh". By default `fit` tells it from the texts. In another
        language than English, the terms are lemmas, and each run of five letters in them.
    verbose : bool
        Whether `fit` shows a progress bar.

    Attributes
    ----------
    words_ : Words
        The ``terms``, their ``weights``, their ``language``, and whether texts are ``titled``.
    """

    def __init__(
        self, *, titles: bool | str = "auto", language: str | None = None, verbose: bool = False
    ) -> None:
        self.titles = titles
        self.language = language
        self.verbose = verbose

    def __setstate__(self, stored: dict[str, object]) -> None:
        super().__setstate__({"language": None} | stored)  # version 2 has none

    def fit(self, X: Iterable[str], y: ArrayLike | None = None) -> Self:
        """Learn the vocabulary of the texts `X`."""
        self.fit_transform(X, y)
        return self

    def fit_transform(
        self,
        X: Iterable[str],
        y: ArrayLike | None = None,
        *,
        with_titles: bool = False,
        n_documents: int | None = None,
    ) -> sparse.csr_array:
        """Learn the vocabulary, and return the vectors. `with_titles` answers ``titles="auto"``.

        Only the first `n_documents` texts tell the language, and whether there are titles.
        """
        check_choice("titles", self.titles, (True, False, "auto"))
        # A column of texts stays in Arrow's memory: as a list, 100,000 abstracts take 170 MB more.
        is_a_column = isinstance(X, pd.Series) and X.dtype == "str" and len(X) and X.notna().all()
        texts = X.array if is_a_column else check_texts(X)  # type: ignore[attr-defined]
        titled = bool(self.titles)
        if self.titles == "auto":
            titled = with_titles or _open_with_names(texts[:n_documents])
        language = chosen_language(self.language, texts[:n_documents])
        label = "Reading" if self.verbose else None
        self.words_, vectors = learn_words(texts, titled, language, label)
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


def _open_with_names(texts: Sequence[str]) -> bool:
    distinct = set(texts)
    sizes = Counter(filter(None, map(opening_of, distinct))).values()
    named = sum(size for size in sizes if 1 < size <= _MOST_WITH_A_NAME * len(distinct))
    return named > _NAMED_SHARE * len(distinct)
