"""The labels of a table, which has the column ``label``, or ``labels``, or both."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, partial

import pandas as pd

from hfslab.hierarchy.labels import deepest, each_row
from hfslab.hierarchy.paths import Hierarchy, Path, path_of


def labels_of(table: pd.DataFrame, hierarchy: Hierarchy | None) -> list[list[Hashable]]:
    """Each row's labels, with its ``label`` first, and without any that is another's ancestor.

    A ``label`` that was cut to a higher level, while ``labels`` was not, stands alone.

    >>> table = pd.DataFrame({"label": ["a", "a"], "labels": [["a", "a/x"], ["a/x", "b/y"]]})
    >>> labels_of(table, "/")
    [['a/x'], ['a']]
    """
    path_of_label = cache(partial(path_if_any, hierarchy))
    firsts = each_row(table["label" if "label" in table else "labels"], hierarchy)
    lists = each_row(table["labels" if "labels" in table else "label"], hierarchy)
    rows = []
    for first, listed in zip(firsts, lists, strict=True):
        labels = [label for label in first + listed if pd.isna(label) is not True and label != ""]
        kept = list(deepest(labels, path_of_label))
        was_cut = labels and labels[0] not in kept and labels[0] not in listed
        rows.append(labels[:1] if was_cut else kept)
    return rows


def path_if_any(hierarchy: Hierarchy | None, label: Hashable) -> Path | None:
    """A label's path, or None if it is outside the hierarchy, as a further label may be."""
    with suppress(ValueError, TypeError):
        return path_of(label, hierarchy)
    return None
