"""What any scikit-learn selector, or a Pipeline of them, learns from and keeps."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from hfslab._types import Matrix
from hfslab.selection.base import TermSelector


def takes_label_lists(estimator: BaseEstimator) -> bool:
    """Whether an estimator, or every selector of a Pipeline, takes several labels a document."""
    if isinstance(estimator, Pipeline):
        selectors = [step for _, step in estimator.steps if hasattr(step, "get_support")]
        return bool(selectors) and all(map(takes_label_lists, selectors))
    return "hierarchy" in estimator.get_params(deep=False)


def kept_columns(selector: BaseEstimator, row: Matrix) -> np.ndarray:
    """The columns of `row` that a fitted selector, or a Pipeline with selectors in it, keeps."""
    if isinstance(selector, TermSelector):
        return selector.selected_
    if hasattr(selector, "get_support"):
        return selector.get_support(indices=True)
    columns = np.arange(row.shape[1])
    if isinstance(selector, Pipeline):
        for _, step in selector.steps:
            if step not in (None, "passthrough"):
                columns, row = columns[np.sort(kept_columns(step, row))], step.transform(row)
    elif not hasattr(selector, "transform") or selector.transform(row).shape != row.shape:
        raise ValueError(
            f"{type(selector).__name__} does not choose among the terms, as a selector with "
            "get_support does. Put it in a Pipeline from texts to labels, and call hfslab.evaluate"
        )
    return columns
