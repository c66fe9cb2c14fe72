"""Texts in, a sparse matrix of term counts out."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from hfslab._parallel import run_all
from hfslab._validation import check_choice, check_texts
from hfslab.text import cache, technical, terms
from hfslab.text.cache import Counted
from hfslab.text.languages import chosen_language, is_english, stop_words_of
from hfslab.text.terms import Steps
from hfslab.text.tokens import ENGLISH, STORED_ENGLISH

RECIPES = {"paper": terms.RECIPE, "technical": technical.RECIPE}
_BATCH, _SLOW = 500, 2000


class TermVectorizer(TransformerMixin, BaseEstimator):
    """Count the paper's terms: lemmas of nouns, adjectives and verbs that are not stop words.

    Columns are in alphabetical order. With the default tagger and lemmatiser, the counts of 500
    or more texts are cached on disk.

    Parameters
    ----------
    recipe : {"paper", "technical"}
        "paper" is our reading of the paper's steps, and the course's figures use it. For your own
        texts choose "technical". It keeps *fire*, *thin*, *mill*, 5G and H.264, finds the singular
        of *Antennas* and *LEDs*, and drops patent office codes such as ``&thgr;``.
    language : str, optional
        A code such as "en", "de" or "zh". By default `fit` tells it from the texts. Only English
        is tagged: in another language every word is kept, as its lemma, unless it is a stop word.
        A script without spaces gives its characters and their pairs.
    tagger : callable, optional
        From a sentence's tokens to (token, Penn tag) pairs, such as ``nltk.pos_tag``.
    lemmatizer : callable, optional
        From a lower-case word and its tag to a term, such as ``lambda word, tag: stem(word)``.
    tags : collection of str
        The parts of speech to keep.
    stop_words : collection of str, optional
        The words to drop, in any letter case. None means the language's list, which for English
        is or comes from scikit-learn's, and ``()`` drops none.
    vocabulary : list of str, or a fitted ``vocabulary_``, optional
        The columns, in order, in place of those that `fit` would find. Batches share one this way.
    n_jobs : int, optional
        How many joblib workers share the texts.

    Attributes
    ----------
    language_ : str
        The language whose rules it follows.

    Examples
    --------
    >>> vectorizer = TermVectorizer().fit(["The accessories are rotating quickly."])
    >>> vectorizer.get_feature_names_out().tolist()
    ['accessory', 'rotate']
    """

    def __init__(
        self,
        *,
        recipe: str = "paper",
        language: str | None = None,
        tagger: terms.Tagger | None = None,
        lemmatizer: terms.Lemmatizer | None = None,
        tags: Collection[str] = terms.KEPT_TAGS,
        stop_words: Collection[str] | None = None,
        vocabulary: Collection[str] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.language = language
        self.tagger = tagger
        self.lemmatizer = lemmatizer
        self.tags = tags
        self.stop_words = stop_words
        self.vocabulary = vocabulary
        self.n_jobs = n_jobs

    def build_analyzer(self) -> Callable[[str], list[str]]:
        """The function that turns one text into its list of terms."""
        return terms.make_analyzer(self._steps())

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the vocabulary of the texts `X`."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        """Learn the vocabulary, and return the counts, documents by terms."""
        texts = check_texts(X)
        self.language_ = chosen_language(self.language, texts)
        if self.vocabulary is not None:
            given = self.vocabulary
            if isinstance(given, Mapping):
                given = sorted(given, key=given.__getitem__)
            elif isinstance(given, set | frozenset):
                given = sorted(given)
            self.vocabulary_ = {term: column for column, term in enumerate(dict.fromkeys(given))}
            return self.transform(texts)
        counts, found = self._count(texts)
        if not found:
            raise ValueError("no terms: these texts are empty, or hold only words that are dropped")
        self.vocabulary_ = {term: column for column, term in enumerate(found)}
        return counts

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """Count the known terms in the texts `X`."""
        check_is_fitted(self)
        return align(self._count(check_texts(X)), self.vocabulary_)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The term of each column."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def __setstate__(self, stored: dict[str, object]) -> None:
        if "language" not in stored:  # from a release that took every text for English
            stored = {"recipe": "paper", "language": None} | stored
            if "vocabulary_" in stored:
                stored["language_"] = STORED_ENGLISH
        super().__setstate__(stored)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _steps(self) -> Steps:
        check_choice("recipe", self.recipe, RECIPES)
        for name in ("tags", "stop_words", "vocabulary"):
            if isinstance(value := getattr(self, name), str):
                raise ValueError(f"{name} is the string {value!r}: give a list, or leave it out")
        recipe, tags = RECIPES[self.recipe], frozenset(self.tags)
        language = getattr(self, "language_", self.language or ENGLISH)
        if not (is_english(language) or self.tagger or tags == set(terms.KEPT_TAGS)):
            raise ValueError(f"only English is tagged: for tags= in {language!r}, give a tagger=")
        if self.stop_words is not None:
            stop_words = frozenset(map(str.lower, self.stop_words))
        else:
            stop_words = recipe.stop_words if is_english(language) else stop_words_of(language)
        return Steps(recipe, language, self.tagger, self.lemmatizer, tags, stop_words)

    def _count(self, texts: list[str]) -> Counted:
        steps = self._steps()
        large = len(texts) >= _BATCH
        # A function of the caller's own has no fingerprint that would show when it changes.
        repeatable = self.tagger is None and self.lemmatizer is None
        key = _fingerprint(texts, self.recipe, steps) if large and repeatable else None
        if key and (counted := cache.load(key)):
            return counted

        tasks = [(texts[start : start + _BATCH], steps) for start in range(0, len(texts), _BATCH)]
        try:
            label = "Finding terms" if len(texts) >= _SLOW else None
            batches = list(run_all(_count_batch, tasks, self.n_jobs, label))
        finally:
            if not repeatable:
                _analyzer.cache_clear()
        found = sorted({term for _, batch_terms in batches for term in batch_terms})
        vocabulary = {term: column for column, term in enumerate(found)}
        counted = sparse.vstack([align(batch, vocabulary) for batch in batches], "csr"), found
        if key:
            cache.save(key, counted)
        return counted


@lru_cache(maxsize=2)
def _analyzer(steps: Steps) -> Callable[[str], list[str]]:
    """One analyser for all batches. It remembers recent texts, which come again in every fold."""
    return lru_cache(maxsize=10_000)(terms.make_analyzer(steps))


def _count_batch(texts: list[str], steps: Steps) -> Counted:
    documents = list(map(_analyzer(steps), texts))
    columns, found = pd.factorize(np.array([t for d in documents for t in d], dtype=object))
    rows = np.repeat(np.arange(len(texts)), [len(document) for document in documents])
    ones = np.ones(len(rows), dtype=np.int64)
    return sparse.csr_matrix((ones, (rows, columns)), shape=(len(texts), len(found))), list(found)


def align(counted: Counted, vocabulary: dict[str, int]) -> sparse.csr_matrix:
    """Move the counts into the vocabulary's columns, dropping the terms that it lacks."""
    counts, found = counted[0].tocoo(), counted[1]
    columns = np.array([vocabulary.get(term, -1) for term in found], dtype=np.int32)[counts.col]
    has_column = columns >= 0
    entries = counts.data[has_column], (counts.row[has_column], columns[has_column])
    return sparse.csr_matrix(entries, shape=(counts.shape[0], len(vocabulary)))


def _fingerprint(texts: list[str], recipe: str, steps: Steps) -> str:
    versions = [version(name) for name in ("textblob", "lemminflect", "simplemma")]
    settings = recipe, steps.language, sorted(steps.tags), sorted(steps.stop_words)
    digest = hashlib.sha256(repr((versions, settings, list(map(len, texts)))).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    for text in texts:
        digest.update(text.encode(errors="surrogatepass"))
    return digest.hexdigest()[:32]
