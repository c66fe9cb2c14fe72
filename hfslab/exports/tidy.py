"""Making a ragged search fit to learn from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import chain
from typing import Any

import pandas as pd
import regex

from hfslab._validation import check_positive_integer
from hfslab.exports.cells import is_stand_in
from hfslab.exports.notes import count
from hfslab.hierarchy import IPC, Hierarchy, Taxonomy
from hfslab.hierarchy.paths import path_of, separator_of
from hfslab.hierarchy.tables import labels_of

#: An abstract with fewer letters than this may be a phrase that a service puts in every gap.
_SHORT = 60
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


class NothingLeft(ValueError):
    """Tidying has dropped every row."""


def tidy_patents(
    patents: pd.DataFrame,
    *,
    level: int | None = None,
    min_class_size: int = 1,
    drop_duplicates: bool = False,
    by_first_label: bool = False,
    hierarchy: Hierarchy | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Drop the rows without text or labels, and optionally more. `patents` is left as it was.

    Parameters
    ----------
    patents : DataFrame
        With ``title`` and ``abstract``, or ``text``, and with ``labels`` or ``label``.
    level : int, optional
        Cut every label at this level: in the IPC, from 1 (section) to 5 (subgroup).
    min_class_size : int
        Drop the labels that fewer patents have, after cutting. A patent whose ``label`` is dropped
        takes the first that it has left, and is itself dropped if it has none.
    drop_duplicates : bool
        Of patents with the same abstract, as in a family, keep the first that has codes, and give
        it the others' codes too. Letter case and punctuation do not count. Patents without an
        abstract, or with one such as "No abstract available", are compared by title.
    by_first_label : bool
        Count a class's size by ``label`` alone, as a classifier or a held-out test will. Otherwise
        a class that many patents list second may be the ``label`` of just one.
    hierarchy : callable or str, optional
        From a label to its path, top first, a separator such as ``"/"``, or widths such as
        ``"2,4,6"``. The default is the IPC. Other labels need it only to be cut at a `level`.

    Returns
    -------
    patents : DataFrame
    report : list of str
        What was left out, and why.
    """
    check_positive_integer("min_class_size", min_class_size)
    are_patents = "text" not in patents or {"title", "abstract"} <= set(patents)
    noun, codes = ("patent", "codes") if are_patents else ("document", "labels")
    total, report = len(patents), []

    def keep(wanted: pd.Series, reason: str) -> pd.DataFrame:
        if dropped := int((~wanted).sum()):
            report.append(f"Left out {dropped:,} {reason}.")
        return patents[wanted]

    if not {"label", "labels"} & set(patents):
        raise ValueError("patents must have the column labels or label, as read_patents returns")
    labels = labels_of(patents, hierarchy)
    texts = _patent_texts(patents, labels) if are_patents else _essences(patents, "text")
    patents = patents.assign(_text=texts, labels=labels)
    patents = keep(patents._text != "", "without text")
    patents = keep(patents.labels.map(len) > 0, f"without {codes}")
    if drop_duplicates:
        pooled: dict[str, list[Any]] = defaultdict(list)
        for text, row in zip(patents._text, patents.labels, strict=True):
            pooled[text] += row
        patents = keep(~patents._text.duplicated(), f"as duplicates of an earlier {noun}")
        patents = patents.assign(labels=[pooled[text] for text in patents._text])

    cut = _cut_labels(list(patents.labels), level, hierarchy, must_be_ipc=are_patents)
    labels = [list(dict.fromkeys(map(cut, row))) for row in patents.labels]
    sizes = Counter(chain.from_iterable(labels))
    kept = {label for label, size in sizes.items() if size >= min_class_size}
    if by_first_label:  # the patents of a class that goes can only swell the others
        firsts = Counter(next(filter(kept.__contains__, row), None) for row in labels)
        kept = {label for label in kept if firsts[label] >= min_class_size}
    labels = [[label for label in row if label in kept] for row in labels]
    patents = patents.assign(label=[row[0] if row else None for row in labels], labels=labels)
    if rare := len(sizes) - len(kept):
        report.append(
            f"Dropped {rare:,} of {count(sizes, 'class')}, with under "
            f"{count(min_class_size, noun)}{', by first label' * by_first_label}."
        )
    patents = keep(patents.label.notna(), "that had only rare classes")
    if patents.empty:
        raise NothingLeft(
            f"no {noun} is left of {total:,}. {' '.join(report)} Cut the labels at a higher level, "
            "or lower the minimum class size"
        )
    report.append(f"Kept {len(patents):,} of {count(total, noun)}, in {count(kept, 'class')}.")
    return patents.drop(columns="_text").reset_index(drop=True), report


def _essences(table: pd.DataFrame, name: str) -> list[str]:
    """The letters and digits of each text in a column, or none for a stand-in."""
    texts = table[name].fillna("").astype(str) if name in table else [""] * len(table)
    keep_all = name == "text"
    return [
        _NO_LETTER.sub("", text.casefold()) if keep_all or not is_stand_in(text) else ""
        for text in texts
    ]


def _patent_texts(patents: pd.DataFrame, labels: list[list[Any]]) -> list[str]:
    """What two patents must share to be duplicates."""
    if not {"title", "abstract"} & set(patents):
        raise ValueError("patents must have the columns title and abstract, or the column text")
    titles, abstracts = _essences(patents, "title"), _essences(patents, "abstract")
    # A short abstract over patents that have no subclass in common describes none of them.
    shared: dict[str, set[str]] = {}
    for abstract, row in zip(abstracts, labels, strict=True):
        if row and len(abstract) < _SHORT:
            subclasses = {str(label)[:4].upper() for label in row}
            shared[abstract] = shared.get(abstract, subclasses) & subclasses
    return [
        abstract if abstract and shared.get(abstract) != set() else title + abstract
        for title, abstract in zip(titles, abstracts, strict=True)
    ]


def _cut_labels(
    rows: list[list[Any]], level: int | None, hierarchy: Hierarchy | None, must_be_ipc: bool
) -> Callable[[Any], Hashable]:
    """From each of these labels to its class at `level`, spelled as a label."""
    first_row = {label: at for at, row in reversed(list(enumerate(rows))) for label in row}
    if hierarchy is not None:
        if level is not None:
            check_positive_integer("level", level)
        return {x: _cut(x, level, hierarchy, at) for x, at in first_row.items()}.__getitem__
    try:
        symbols = {label: IPC.parse(label, cpc=True) for label in first_row}
    except ValueError as error:
        if level is None and not must_be_ipc:
            return lambda label: label
        raise ValueError(
            f"{error}. For labels of another kind, pass hierarchy=, such as '/'"
        ) from error
    return {x: str(s if level is None else s.cut(level)) for x, s in symbols.items()}.__getitem__


def _cut(label: Any, level: int | None, hierarchy: Hierarchy, row: int) -> Hashable:
    path = path_of(label, hierarchy, row)
    wanted = path[:level]
    if separator := separator_of(hierarchy):
        return separator.join(map(str, wanted))
    if wanted == path:
        return label
    if isinstance(hierarchy, Taxonomy):
        return hierarchy.label(wanted, like=label)
    # A function cannot be run backwards, so we try the ways in which a class is usually named.
    starts = [label[:end] for end in range(1, len(label))] if isinstance(label, str) else []
    for name in (wanted[-1], *starts, wanted):
        with suppress(Exception):  # a caller's function may refuse a strange label in any way
            if path_of(name, hierarchy, row) == wanted:
                return name
    raise ValueError(
        f"the hierarchy has no label for the class {wanted!r}, so {label!r} cannot be cut at level "
        f"{level}: join each path with '/', and pass hierarchy='/'"
    )
