"""What the selectors have in common."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from hfslab._validation import LearnsFromCounts


class TermSelector(LearnsFromCounts, SelectorMixin, BaseEstimator):
    """A selector whose `fit` leaves the chosen columns in ``selected_``."""

    selected_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "selected_")
        mask = np.zeros(self.n_features_in_, dtype=bool)
        mask[self.selected_] = True
        return mask


def warn_if_short(k: int, available: int, min_df: int) -> None:
    """Warn, as scikit-learn does, that there are fewer than `k` terms to choose from."""
    if k > available:
        which = "that occur" if min_df == 1 else f"in min_df={min_df} or more documents"
        warnings.warn(
            f"k={k} is greater than the {available} terms {which}. All of them will be kept.",
            stacklevel=3,
        )
