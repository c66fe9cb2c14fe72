"""The labels of a table, which has the column ``label``, or ``labels``, or both."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, partial

import pandas as pd

from hfslab.hierarchy.labels import deepest, each_row
from hfslab.hierarchy.paths import Hierarchy, Path, path_of
from hfslab.hierarchy.taxonomy import Taxonomy


def labels_of(table: pd.DataFrame, hierarchy: Hierarchy | None) -> list[list[Hashable]]:
    """Each row's labels, with its ``label`` first, and without any that is another's ancestor.

    A ``label`` that is not in ``labels`` has been renamed or cut since, and stands alone.

    >>> table = pd.DataFrame({"label": ["a", "a"], "labels": [["a", "a/x"], ["a/x", "b/y"]]})
    >>> labels_of(table, "/")
    [['a/x'], ['a']]
    """
    path_of_label = cache(partial(path_if_any, hierarchy))
    lists = _rows(table["labels" if "labels" in table else "label"], hierarchy)
    firsts = _rows(table["label"], hierarchy) if "label" in table else lists
    rows = []
    for first, listed in zip(firsts, lists, strict=True):
        classes = [path_of_label(label) or label for label in first[:1] + listed]
        is_listed = not first or classes[0] in classes[1:]
        rows.append(list(deepest(first + listed if is_listed else first, path_of_label)))
    return rows


def _rows(column: pd.Series, hierarchy: Hierarchy | None) -> list[list[Hashable]]:
    rows = each_row(column, hierarchy)
    return [[label for label in row if pd.isna(label) is not True and label != ""] for row in rows]


def path_if_any(hierarchy: Hierarchy | None, label: Hashable) -> Path | None:
    """A label's path, or None if it is outside the hierarchy, as a further label may be.

    A taxonomy lists every class, so a label outside it is a slip, and is refused.
    """
    if isinstance(hierarchy, Taxonomy):
        return hierarchy(label)
    with suppress(ValueError, TypeError):
        return path_of(label, hierarchy)
    return None
