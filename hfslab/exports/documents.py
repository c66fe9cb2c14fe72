"""Texts and labels of any kind, from a table of the user's own."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import pandas as pd

from hfslab.exports.cells import read_text, without_point
from hfslab.exports.codes import EMPTY
from hfslab.exports.columns import (
    as_list,
    choose,
    note_language,
    prose_columns,
    ranks,
    read_texts,
    sample,
)
from hfslab.exports.headers import Role, Wanted, key
from hfslab.exports.notes import DAMAGED, damage, deliver, examples, row_faults, tally
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, no_header, read_table

_ID = Role("id_column", ("id", "document id", "doc id", "identifier"))
_FAMILY = Role("family", ("family",))
_TITLE = Role("title_column", ("title", "headline"), words=("title",))
_TEXT = Role(
    "text_column",
    ("text", "texts", "abstract", "body", "content", "document", "description", "summary"),
    words=("text", "abstract", "description"),
)
_LABEL = Role(
    "label_column",
    ("labels", "label", "categories", "category", "classes", "class", "topics", "topic", "tags"),
    words=("label", "labels", "category", "categories"),
    last_resort=("tag", "target", "path", "subjects", "subject", "codes", "code", "classification"),
)
#: What else may stand between two labels, if the column bears it out.
_DOUBTFUL_SEPARATORS = {"|": "bars", ",": "commas", " ": "spaces"}


def read_documents(
    path: Source,
    *,
    text_column: str | Sequence[str] | None = None,
    label_column: str | Sequence[str] | None = None,
    level_columns: Sequence[str] | None = None,
    id_column: str | None = None,
    label_separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    need_labels: bool = True,
) -> pd.DataFrame:
    """Read any table of texts and their labels, such as ``cs/cs.LG``.

    The formats, the limits, the one warning and ``attrs["notes"]`` are as for `read_patents`.
    Labels come back as they were written. Give their hierarchy, such as ``hierarchy="/"``, to
    whatever reads them.

    Parameters
    ----------
    path : str, path or binary file
    text_column : str or list of str, optional
        By default the column called ``text``, or else the title and the abstract or the like.
        Several columns are joined.
    label_column : str or list of str, optional
        By default the column called ``labels``, ``label``, ``category`` or the like. Several
        columns give several labels.
    level_columns : list of str, optional
        In place of `label_column`: a column for each level, top first, to be joined by ``/``.
    id_column : str, optional
    label_separator : str, optional
        What stands between the labels in one cell. ``""`` means that a cell is one label. By
        default it is a semicolon or a line break, or the cell is a Python list. Commas, bars and
        spaces count if what they divide are labels elsewhere in the column.
    encoding : str
        Of a text file.
    sheet : str, optional
        Of a workbook with several tables.
    need_labels : bool
        False accepts texts that have no labels yet.

    Returns
    -------
    DataFrame
        ``text``, ``labels`` (a list) and ``label`` (its first, or missing), then ``id`` and
        ``family`` if the file has them.
    """
    text_names, label_names, level_names = map(as_list, (text_column, label_column, level_columns))
    if label_names and level_names:
        raise ValueError("give label_column or level_columns, not both")
    named = [*as_list(id_column), *text_names, *label_names, *level_names]
    wanted = Wanted("document", (_ID, _TITLE, _TEXT, _LABEL), named, lambda cell: len(cell) > 120)
    table = read_table(path, wanted, encoding, sheet)

    id_at, family_at = choose(table, _ID, id_column), choose(table, _FAMILY)
    label_at = list(map(table.find, label_names or level_names))
    known = [at for at in (id_at, family_at) if at is not None]
    text_at = _text_columns(table, text_names, [*known, *label_at, *ranks(table, _LABEL)])
    table.drop_remarks(first_is_text=0 in text_at or 0 in ranks(table, _TITLE))
    label_at = label_at or _label_columns(table, [*known, *text_at], need_labels)
    if _starts_with_data(table, label_at, wanted):
        raise no_header(table.line, wanted)

    texts = _texts(table, text_names, text_at)
    note_language(table, [*known, *text_at, *label_at], texts)
    labels = _paths(table, label_at) if level_names else _labels(table, label_at, label_separator)
    if need_labels and not any(labels):
        raise table.refusal(f"no labels: {table.names(label_at)} is empty. Name the label column")

    firsts = [row[0] if row else None for row in labels]
    documents = pd.DataFrame({"text": texts, "label": firsts, "labels": labels})
    for name, at in (("id", id_at), ("family", family_at)):
        if at is not None:
            documents[name] = [without_point(cell) or None for cell in table.column(at)]
    faults = row_faults(
        (
            f"line {line}",
            {
                "without text": not text,
                "without labels": need_labels and not row,
                damage(encoding): DAMAGED in text + "".join(row),
            },
        )
        for (line, _), text, row in zip(table.rows, texts, labels, strict=True)
    )
    notes = [*table.notes, *faults, *_doubts(labels), *table.outside]
    return deliver(documents, "document", notes)


def _text_columns(table: Table, names: list[str], taken: list[int]) -> list[int]:
    if found := list(map(table.find, names)) or [*ranks(table, _TEXT), *ranks(table, _TITLE)]:
        return found
    prose = prose_columns(table, taken, 3)
    if len(prose) != 1 or not taken:
        raise table.refusal(
            "no text column: name it with text_column=, or add a header row if there is none"
        )
    table.notes.append(f"No header says text, but {table.name(prose[0])} holds some: it is used.")
    return prose


def _texts(table: Table, names: list[str], columns: list[int]) -> list[str]:
    """A column called "text" is the whole text. An abstract or the like follows its title."""
    if names or not (ranks(table, _TEXT) or ranks(table, _TITLE)):
        parts = [list(map(read_text, table.column(at))) for at in columns]
    else:
        parts = [read_texts(table, role, (), read_text)[0] for role in (_TITLE, _TEXT)]
        if "text" in map(key, table.header) and any(parts[0]) and any(parts[1]):
            del parts[0]
            table.outside.append(
                f"{table.names(ranks(table, _TITLE))} is not part of the text: text_column= joins "
                "several columns."
            )
    return [". ".join(filter(None, row)) for row in zip(*parts, strict=True)]


def _label_columns(table: Table, taken: list[int], needed: bool) -> list[int]:
    """The column of labels, and any that they run on into."""
    fitting = [at for at in ranks(table, _LABEL) if at not in taken and sample(table, at)]
    rest = [at for at in range(len(table.header)) if at not in taken and sample(table, at)]
    if fitting:
        best = choose(table, _LABEL)
        columns = [best if best in fitting and best is not None else fitting[0]]
    elif needed and len(rest) == 1 and not ranks(table, _LABEL):
        columns = rest
        table.notes.append(f"No header says label, so {table.name(rest[0])} is used.")
    elif needed and not ranks(table, _LABEL):
        raise table.refusal(
            "no label column: name it with label_column=, or name a column for each level with "
            "level_columns="
        )
    else:
        return list(ranks(table, _LABEL))[:1]
    # A saved table has both: each document's own label, and the list that includes it.
    keys = list(map(key, table.header))
    if keys[columns[0]] == "labels" and "label" in keys:
        columns.insert(0, keys.index("label"))
    others = [
        at
        for at in rest
        if at not in columns
        and (at in fitting or not table.header[at] and at or "sub" in keys[at][:3])
    ]
    if others:
        table.outside.append(
            f"The labels are from {table.names(columns)}, not {table.names(others)}: "
            "label_column= chooses, and level_columns= joins a column for each level."
        )
    return columns


def _starts_with_data(table: Table, label_at: list[int], wanted: Wanted) -> bool:
    """Whether what was taken for the label column's header is one of its labels."""
    if wanted.arguments(table.header, exactly=True):
        return False
    return any(
        table.header[at] in (cells := table.column(at))
        or all("/" in cell for cell in [table.header[at], *cells] if cell)
        for at in label_at
    )


def _paths(table: Table, columns: list[int]) -> list[list[str]]:
    """Each row's one label, from a column for each level."""
    labels = []
    for (line, _), *cells in zip(table.rows, *map(table.column, columns), strict=True):
        # A slash in a class's name would pass for a level. The division slash looks the same.
        levels = [_clean(cell).replace("/", "∕") for cell in cells]
        while levels and not levels[-1]:
            levels.pop()
        if not all(levels):
            raise ValueError(
                f"the row at line {line} has a class below a blank in "
                f"{table.name(columns[levels.index('')])}: fill in every level above it"
            )
        labels.append(["/".join(levels)] if levels else [])
    return labels


def _labels(table: Table, columns: list[int], separator: str | None) -> list[list[str]]:
    rows: list[list[str]] = [[] for _ in table.rows]
    for at in columns:
        pieces = [_split(cell, separator) for cell in table.column(at)]
        if separator is None:
            pieces = _split_further(pieces, table.notes)
        for row, found in zip(rows, pieces, strict=True):
            row += found
    return [list(dict.fromkeys(row)) for row in rows]


def _clean(label: str) -> str:
    label = without_point(" ".join(label.split()))
    return "" if label.casefold() in EMPTY else label


def _split(cell: str, separator: str | None) -> list[str]:
    pieces = [cell]
    if separator:
        pieces = cell.split(separator)
    elif separator is None:
        pieces = re.split(r"[;\n\r]", cell)
        if re.fullmatch(r"""(?s)[\[({]\s*(?:["'].*["'],?\s*|[\d, ]*)[\])}]""", cell):
            # NumPy prints a list with no commas between its items.
            with suppress(ValueError, SyntaxError, TypeError):
                pieces = list(map(str, ast.literal_eval(re.sub(r"'\s+'", "', '", cell))))
    return list(filter(None, map(_clean, pieces)))


def _split_further(rows: list[list[str]], notes: list[str]) -> list[list[str]]:
    """Split at a bar, a comma or a space, if the parts mostly look like the column's labels."""
    for separator, name in _DOUBTFUL_SEPARATORS.items():
        labels = dict.fromkeys(chain.from_iterable(rows))
        parts = {label: _split(label, separator) for label in labels if separator in label}
        lists = _lists_among(parts, labels.keys() - parts.keys())
        if 2 * len(lists) > len(parts):
            notes.append(
                f"Labels are split at {name}{examples(lists)}: label_separator='' keeps them whole."
            )
            rows = [[part for label in row for part in parts.get(label, [label])] for row in rows]
        elif lists or parts and separator != " ":
            notes.append(
                f"Labels are not split at {name}{examples(lists or parts)}: "
                f"label_separator={separator!r} splits them."
            )
    return rows


def _lists_among(parts: dict[str, list[str]], alone: set[str]) -> list[str]:
    """The cells whose every part is a label elsewhere, or is built like one."""
    tops = {label.partition("/")[0] for label in [*parts, *alone]}

    def is_label(part: str) -> bool:
        top, slash, _ = part.partition("/")
        return part in alone or bool(re.fullmatch(r"\S+[/.]\S+", part) or slash and top in tops)

    return [cell for cell, found in parts.items() if len(found) > 1 and all(map(is_label, found))]


def _doubts(rows: list[list[str]]) -> list[str]:
    """Notes on labels that were probably not meant as they have been read."""
    first: dict[str, str] = {}
    labels = dict.fromkeys(chain.from_iterable(rows))
    twins = [x for x in labels if first.setdefault(x.casefold().replace(" ", ""), x) != x]
    tops = {row[0].partition("/")[0] for row in rows if row}
    tails = [x for row in rows for x in row[1:] if "/" in row[0] and "/" not in x and x not in tops]
    return [
        *tally(twins, "label", "kept apart from another that differs only in case or spacing"),
        *tally(tails, "label", "with no path, which label_separator='' may join to the one before"),
    ]
