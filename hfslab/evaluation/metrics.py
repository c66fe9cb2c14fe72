"""Scores that give a near miss part of the credit."""

import warnings
from collections.abc import Hashable, Iterable

import numpy as np
from sklearn.utils import column_or_1d

from hfslab.hierarchy.credit import Credit, credits
from hfslab.hierarchy.labels import each_row, one_level_note
from hfslab.hierarchy.paths import Hierarchy, Path, path_of


def matching_levels(truth: Path, prediction: Path) -> int:
    """How many levels two paths share, from the top.

    >>> matching_levels(("H", "H01", "H01L"), ("H", "H04", "H04N"))
    1
    """
    matched = 0
    for true_class, predicted_class in zip(truth, prediction, strict=False):
        if true_class != predicted_class:
            break
        matched += 1
    return matched


def nodes_of(paths: Iterable[Path]) -> set[Path]:
    """Every class on these paths, each known by its own path."""
    return {path[:end] for path in paths for end in range(1, len(path) + 1)}


def hierarchical_accuracy(
    y_true: Iterable[Hashable],
    y_pred: Iterable[Hashable],
    *,
    hierarchy: Hierarchy | None = None,
    credit: Credit = None,
) -> float:
    """The mean share of the true label's levels that a prediction gets right.

    With five levels this is the paper's equation 5, averaged. It is NaN for no predictions.

    Parameters
    ----------
    y_true, y_pred : iterable
        One label for each document.
    hierarchy : callable, str or tuple, optional
        As in `HierarchicalSelector`. The default is the IPC.
    credit : sequence or callable, optional
        Other scores from 0 to 1: one each for 0, 1, 2 ... matching levels, or a function of the
        arrays (matching levels, levels of the true label).

    Examples
    --------
    >>> hierarchical_accuracy(["H01L 27/18", "H01L 27/18"], ["H01L 27/14", "H04N 5/14"])
    0.5
    """
    return mean(credit_of_each(y_true, y_pred, hierarchy, credit))


def credit_of_each(
    y_true: Iterable[Hashable],
    y_pred: Iterable[Hashable],
    hierarchy: Hierarchy | None = None,
    credit: Credit = None,
) -> np.ndarray:
    """What each prediction earns. `hierarchical_accuracy` is the mean."""
    matched, depth, _ = _levels(y_true, y_pred, hierarchy)
    return credits(matched, depth, credit)


def hierarchical_precision_recall_f1(
    y_true: Iterable[Hashable], y_pred: Iterable[Hashable], *, hierarchy: Hierarchy | None = None
) -> tuple[float, float, float]:
    """Micro-averaged precision, recall and F1 over the classes on each label's path.

    >>> hierarchical_precision_recall_f1(["H01L 27/18"], ["H01L"])
    (1.0, 0.6, 0.75)
    """
    matched, true, predicted = (int(levels.sum()) for levels in _levels(y_true, y_pred, hierarchy))
    if not true:
        return np.nan, np.nan, np.nan
    return matched / predicted, matched / true, 2 * matched / (true + predicted)


def mean(values: np.ndarray) -> float:
    """The mean, which is NaN for no values, without a warning."""
    return float(np.mean(values)) if len(values) else np.nan


def _levels(
    y_true: Iterable[Hashable], y_pred: Iterable[Hashable], hierarchy: Hierarchy | None
) -> np.ndarray:
    """Three rows: the levels that match, those of the truth, and those of the prediction."""
    truths, predictions = (_one_label_each(y, hierarchy) for y in (y_true, y_pred))
    if len(truths) != len(predictions):
        raise ValueError(
            f"y_true has {len(truths)} labels but y_pred has {len(predictions)}: "
            "their lengths must be equal"
        )
    if not callable(hierarchy) and any(isinstance(y, list) for y in truths + predictions):
        raise ValueError("a row holds a list: give one label for each document")
    true_paths = [path_of(label, hierarchy, row) for row, label in enumerate(truths)]
    said_paths = [path_of(label, hierarchy, row) for row, label in enumerate(predictions)]
    if note := one_level_note(true_paths + said_paths, hierarchy):
        warnings.warn(note, stacklevel=3)
    matched = list(map(matching_levels, true_paths, said_paths))
    return np.array([matched, list(map(len, true_paths)), list(map(len, said_paths))], dtype=int)


def _one_label_each(y: Iterable[Hashable], hierarchy: Hierarchy | None) -> list[Hashable]:
    if getattr(y, "ndim", 1) == 1:
        return list(y)
    # A table, whose rows may be paths. Iterating over a DataFrame would give its columns' names.
    rows = each_row(np.asarray(y), hierarchy)
    return list(column_or_1d(y)) if any(len(row) != 1 for row in rows) else [r[0] for r in rows]
