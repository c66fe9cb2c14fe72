"""Term counts for each fold, such that no test document shapes the vocabulary."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from hfslab._types import Matrix
from hfslab.text import TermVectorizer
from hfslab.text.vectorizer import align


def learns_only_terms(vectorizer: BaseEstimator) -> bool:
    """Whether fitting learns nothing but which terms exist.

    Such a vectoriser can count all the texts once, since a fold drops the terms that it never saw.
    """
    if isinstance(vectorizer, Pipeline):
        return all(learns_only_terms(step) for _, step in vectorizer.steps)
    return type(vectorizer) in (TermVectorizer, FunctionTransformer)


@config_context(transform_output="default")
def count_all(vectorizer: BaseEstimator, texts: pd.Series) -> tuple[sparse.csr_matrix, np.ndarray]:
    """The counts and their terms, from a copy of `vectorizer` fitted on all the texts."""
    vectorizer = clone(vectorizer)
    return sparse.csr_matrix(vectorizer.fit_transform(texts)), vectorizer.get_feature_names_out()


@config_context(transform_output="default")
def count_by_fold(
    vectorizer: BaseEstimator, texts: pd.Series, training: Sequence[tuple[np.ndarray, np.ndarray]]
) -> tuple[list[sparse.csr_matrix], np.ndarray]:
    """Counts of all the texts from a fit on each (rows, labels), and the terms that they share."""
    fits = [clone(vectorizer).fit(texts.iloc[rows], labels) for rows, labels in training]
    found = [fit.get_feature_names_out().tolist() for fit in fits]
    terms = found[0] if all(own == found[0] for own in found) else sorted(set().union(*found))
    counts = [
        in_columns(terms, fit.transform(texts), own) for fit, own in zip(fits, found, strict=True)
    ]
    return counts, np.array(terms, dtype=object)


def in_columns(terms: Iterable[str], counts: Matrix, found: Iterable[str]) -> sparse.csr_matrix:
    """Move counts of the terms `found` into the columns of `terms`."""
    columns = {term: column for column, term in enumerate(terms)}
    return align((sparse.csr_matrix(counts), list(found)), columns)
