"""Input checks that the estimators share."""

import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative, validate_data

from hfslab.hierarchy.labels import Labels, one_level_note
from hfslab.hierarchy.paths import Hierarchy


class LearnsFromCounts:
    """Mixin for an estimator that learns from non-negative counts and their labels."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        tags.target_tags.required = True
        return tags


def check_counts(estimator: BaseEstimator, X: Any, *, reset: bool = True) -> sparse.csr_array:
    """`X` as a sparse matrix with one entry for each non-zero count. `X` is left as it was."""
    X = validate_data(estimator, X, accept_sparse="csr", reset=reset)
    check_non_negative(X, type(estimator).__name__)
    counts = sparse.csr_array(X)
    if not (counts.has_canonical_format and counts.data.all()):
        counts = counts.copy()
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts


def check_texts(X: Iterable[str]) -> list[str]:
    """`X` as a list of one or more strings."""
    if isinstance(X, str | pd.DataFrame):
        raise ValueError(f"X is a {type(X).__name__}: give a list or a column of texts")
    if not (texts := list(X)):
        raise ValueError("X is empty: give at least one text")
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"row {row} of X is {text!r}, not a text: fill gaps with ''")
    return texts


def check_table(data: pd.DataFrame) -> set[Any]:
    """The columns of `data`, which must hold texts and labels."""
    columns = set(getattr(data, "columns", ()))
    has_text = {"title", "abstract"} <= columns or "text" in columns
    if not (has_text and {"label", "labels"} & columns):
        raise ValueError(
            "the data must be a DataFrame with the columns title and abstract, or text, and labels "
            "or label, as load_patents, read_patents and read_documents return"
        )
    return columns


def check_labels(
    y: Any, n_documents: int, hierarchy: Hierarchy | None, *, may_be_empty: bool = False
) -> Labels:
    """Resolve `y`, which must have an item for each document."""
    if y is None:
        raise ValueError("this estimator requires y to be passed, but the target y is None")
    labels = Labels(y, hierarchy)
    if len(labels) != n_documents:
        raise ValueError(
            f"X has {n_documents} documents but y has {len(labels)}: their lengths must be equal"
        )
    if not (labels.paths or may_be_empty):
        raise ValueError("y holds no label: at least one document needs one")
    if note := one_level_note(labels.paths, hierarchy):
        warnings.warn(note, stacklevel=1)  # from one place, so that Python shows it once
    return labels


def check_positive_integer(name: str, value: Any) -> int:
    """Return `value`, which must be a whole number from 1 up."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise ValueError(f"{name} is {value!r}: it must be a whole number, 1 or more")
    return int(value)


def check_choice(name: str, value: Any, choices: Any) -> None:
    """Refuse a `value` that is not among `choices`, and list them."""
    if value not in list(choices):
        raise ValueError(f"{name} is {value!r}: choose from {', '.join(map(repr, choices))}")
