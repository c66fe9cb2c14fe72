"""Documents' labels, resolved into classes at each level of a hierarchy."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hfslab._stored import stored_names_of
from hfslab.hierarchy.paths import Hierarchy, Path, path_of, separator_of

_COLLECTIONS = (list, set, frozenset, np.ndarray)

__getattr__ = stored_names_of(__name__)  # pickles look for `flat` here


class Labels:
    """The classes that each document belongs to.

    An item of `y` is a label, a list or set of labels, or None. A label that is listed beside one
    below it gives way to that one. Documents with the same labels share a *label set*, so the work
    for each level is done once for each set.

    Attributes
    ----------
    paths : list
        The distinct label paths, sorted.
    names : list
        For each path, a label that has it.
    sets : sparse array
        The 0/1 matrix of label sets by `paths`.
    set_of_document : array
        For each document, its row of `sets`.
    """

    def __init__(self, y: Any, hierarchy: Hierarchy | None = None) -> None:
        self.set_of_document, found = _label_sets(y, hierarchy)
        first_rows = np.flatnonzero(
            np.diff(np.maximum.accumulate(self.set_of_document), prepend=-1)
        )
        path_by_label: dict[Any, Path | None] = {}
        for row, key in zip(first_rows.tolist(), found, strict=True):
            for label in key:
                if label not in path_by_label:
                    missing = pd.isna(label) is True or _is_blank(label, hierarchy)
                    path_by_label[label] = None if missing else path_of(label, hierarchy, row)

        inner = _ancestors(filter(None, path_by_label.values()))
        if not inner.isdisjoint(path_by_label.values()):
            found = [deepest(key, path_by_label.get) for key in found]
            used = set(chain.from_iterable(found))
            path_by_label = {label: path for label, path in path_by_label.items() if label in used}

        name_by_path = {path: label for label, path in path_by_label.items() if path}
        self.paths = sorted(name_by_path, key=repr)
        self.names = [name_by_path[path] for path in self.paths]
        position: dict[Path | None, int] = {path: i for i, path in enumerate(self.paths)}
        index = {label: position.get(path, -1) for label, path in path_by_label.items()}
        columns = np.fromiter(map(index.__getitem__, chain.from_iterable(found)), dtype=np.intp)
        rows = np.repeat(np.arange(len(found)), list(map(len, found)))
        self.sets = _ones(rows, columns, (len(found), len(self.paths)))
        self._listed = rows, columns
        if self._looks_like_levels(y, hierarchy):
            raise ValueError(
                "y has several columns, which look like the levels of one label, as in hiclass. "
                "If so, pass hierarchy=tuple, or join each row with '/' and pass hierarchy='/'. "
                "If they are several labels, give a list of them for each document"
            )

    def _looks_like_levels(self, y: Any, hierarchy: Hierarchy | None) -> bool:
        """Whether `y` is a table with a column a level, and each cell was taken for a label."""
        if getattr(y, "ndim", 1) != 2 or y.shape[1] < 2:
            return False
        if labels_are_paths(hierarchy) or not self.paths:
            return False
        if separator_of(hierarchy):
            return 2 * sum(len(path) == 1 for path in self.paths) > len(self.paths)
        # Of several labels, any may come first. A class of the top level has a column to itself.
        table = np.asarray(y)
        return self.depth == 1 and set(table[:, 0]).isdisjoint(table[:, -1])

    def __len__(self) -> int:
        return len(self.set_of_document)

    @property
    def depth(self) -> int:
        """The number of levels that the longest label reaches."""
        return max(map(len, self.paths), default=0)

    @property
    def labelled(self) -> np.ndarray:
        """Whether each document has a label."""
        return np.diff(self.sets.indptr)[self.set_of_document] > 0

    @property
    def first(self) -> np.ndarray:
        """For each label set, the position in `paths` of the label listed first, or -1."""
        rows, columns = (part[self._listed[1] >= 0] for part in self._listed)
        labelled, earliest = np.unique(rows, return_index=True)
        first = np.full(self.sets.shape[0], -1)
        first[labelled] = columns[earliest]
        return first

    def classes(self, level: int) -> tuple[list[Path], sparse.csr_array]:
        """The classes of a level, and the 0/1 matrix of classes by label sets."""
        return self._reach([path[:level] if len(path) >= level else None for path in self.paths])

    def leaves(self) -> tuple[list[Path], sparse.csr_array]:
        """As `classes`, for the labels that have no other label below them."""
        inner = _ancestors(self.paths)
        return self._reach([None if path in inner else path for path in self.paths])

    def documents(self) -> sparse.csr_array:
        """The 0/1 matrix of label sets by documents."""
        n = len(self)
        return _ones(self.set_of_document, np.arange(n), (self.sets.shape[0], n))

    def _reach(self, class_of_path: list[Path | None]) -> tuple[list[Path], sparse.csr_array]:
        classes = [path for path in dict.fromkeys(class_of_path) if path]
        position: dict[Path | None, int] = {path: i for i, path in enumerate(classes)}
        row_of_path = np.array([position.get(path, -1) for path in class_of_path], dtype=np.intp)
        n_sets = self.sets.shape[0]
        columns = np.repeat(np.arange(n_sets), np.diff(self.sets.indptr))
        return classes, _ones(row_of_path[self.sets.indices], columns, (len(classes), n_sets))


def deepest(
    labels: Sequence[Hashable], path_of_label: Callable[[Hashable], Path | None]
) -> tuple[Hashable, ...]:
    """One document's labels, with each that stands beside a label below it replaced by that one.

    >>> deepest(["tools", "garden", "tools/saw"], lambda label: path_of(label, "/"))
    ('tools/saw', 'garden')
    """
    paths = [path_of_label(label) or () for label in labels]
    if len(set(map(len, paths))) < 2:  # then none lies below another
        return tuple(dict.fromkeys(labels))
    kept = []
    for label, path in zip(labels, paths, strict=True):
        for other, its_path in zip(labels, paths, strict=True):
            if 0 < len(path) < len(its_path) and its_path[: len(path)] == path:
                label, path = other, its_path
        kept.append(label)
    return tuple(dict.fromkeys(kept))


def _ancestors(paths: Iterable[Path]) -> set[Path]:
    return {path[:end] for path in paths for end in range(1, len(path))}


def one_level_note(paths: Iterable[Path], hierarchy: Hierarchy | None) -> str | None:
    """What to say if the hierarchy is a separator that divides none of these labels."""
    if separator_of(hierarchy) and max(map(len, paths), default=0) == 1:
        return f"No label holds the separator {hierarchy!r}, so there is only one level."
    return None


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with 1 at each given place, however often it is given. -1 is no place."""
    real = (rows >= 0) & (columns >= 0)
    places = (rows[real].astype(np.int32), columns[real].astype(np.int32))
    matrix = sparse.csr_array((np.ones(real.sum(), dtype=np.int32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def _label_sets(y: Any, hierarchy: Hierarchy | None) -> tuple[np.ndarray, list[tuple[Any, ...]]]:
    """The distinct items of `y` as tuples, in order of appearance, after each row's position."""
    if isinstance(y, str) or sparse.issparse(y):
        raise ValueError(
            f"y is a {type(y).__name__}: give a label, or a list of labels, for each document"
        )
    if isinstance(y, pd.Series) and isinstance(y.dtype, pd.StringDtype):
        positions, labels = y.factorize(use_na_sentinel=False)
        return positions, [(label,) for label in labels.tolist()]
    if hasattr(y, "__array__") and not isinstance(y, pd.Series):
        y = np.asarray(y)
        if y.ndim == 2 and y.shape[1] > 1 and y.dtype.kind in "biuf" and np.isin(y, (0, 1)).all():
            raise ValueError(
                "y is a 0/1 indicator matrix: give a list of labels for each document, as "
                "MultiLabelBinarizer.inverse_transform does"
            )
    found: dict[tuple[Any, ...], int] = defaultdict(count().__next__)
    return np.fromiter(map(found.__getitem__, each_row(y, hierarchy)), dtype=np.intp), list(found)


def each_row(y: Any, hierarchy: Hierarchy | None) -> list[tuple[Any, ...]]:
    """The labels of each document, as a tuple.

    Where a label is its own path, a row of names is one label, as in hiclass's tables.

    >>> each_row([["tool", "saw"], ["fabric", ""]], tuple)
    [(('tool', 'saw'),), (('fabric',),)]
    """
    items = y.tolist() if hasattr(y, "tolist") else y
    if labels_are_paths(hierarchy):
        return list(map(_paths, items))
    # With a function of the caller's own, a tuple may well be one label.
    several = _COLLECTIONS + (tuple,) * (not callable(hierarchy))
    return [tuple(item) if isinstance(item, several) else (item,) for item in items]


def holds_lists(y: Any, hierarchy: Hierarchy | None) -> bool:
    """Whether `y` gives lists of labels, and not one label for each document."""
    if any(len(row) > 1 for row in each_row(y, hierarchy)):
        return True
    return not labels_are_paths(hierarchy) and any(isinstance(item, list | set) for item in y)


def labels_are_paths(hierarchy: Hierarchy | None) -> bool:
    """Whether the hierarchy takes a row of names as its own path, as ``tuple`` does."""
    try:
        return callable(hierarchy) and tuple(hierarchy(("top", "leaf"))) == ("top", "leaf")
    except Exception:  # a caller's function may refuse a strange label in any way
        return False


def _paths(item: Any) -> tuple[Any, ...]:
    if not isinstance(item, (*_COLLECTIONS, tuple)):
        return (item,)
    if isinstance(item, set | frozenset) or any(np.ndim(part) for part in item):
        return tuple(chain.from_iterable(map(_paths, item)))
    names = list(item)
    while names and (pd.isna(names[-1]) or names[-1] == ""):  # the padding of a short path
        names.pop()
    return (tuple(names),) if names else ()


def _is_blank(label: Any, hierarchy: Hierarchy | None) -> bool:
    return not (hierarchy is None or callable(hierarchy) or str(label).strip())
