"""Texts and labels of any kind, from a table of the user's own."""

import re
from collections.abc import Sequence

import pandas as pd

from hfslab.exports.cells import read_text, without_point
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
from hfslab.exports.labels import doubts, read_labels, read_levels
from hfslab.exports.notes import DAMAGED, damage, deliver, row_faults
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, no_header, read_table

_ID = Role("id_column", ("id", "document id", "doc id", "identifier"))
#: Columns that `evaluate` can use, and that are kept as they are.
_KEPT = (Role("family", ("family",)), Role("split", ("split",)))
_LEVEL = re.compile(r"level[ _]?\d$", re.IGNORECASE)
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
        Columns called ``level1``, ``level2`` and so on need no naming.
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
        ``text``, ``labels`` (a list) and ``label`` (its first, or missing), then ``id``,
        ``family`` and ``split`` if the file has them.
    """
    text_names, label_names, level_names = map(as_list, (text_column, label_column, level_columns))
    if label_names and level_names:
        raise ValueError("give label_column or level_columns, not both")
    named = [*as_list(id_column), *text_names, *label_names, *level_names]
    roles = _ID, _TITLE, _TEXT, _LABEL
    wanted = Wanted("document", roles, named, lambda cell: len(cell) > 120, "text, label")
    table = read_table(path, wanted, encoding, sheet)

    label_at = list(map(table.find, label_names))
    level_at = list(map(table.find, level_names)) if label_names or level_names else _levels(table)
    label_at += level_at
    found = {"id": choose(table, _ID, id_column)} | {r.argument: choose(table, r) for r in _KEPT}
    kept = {name: at for name, at in found.items() if at is not None}
    if kept.get("family") in label_at:  # as between order and genus
        del kept["family"]
    taken = list(kept.values())
    text_at = _text_columns(table, text_names, [*taken, *label_at, *ranks(table, _LABEL)])
    table.drop_remarks(first_is_text=0 in text_at or 0 in ranks(table, _TITLE))
    label_at = label_at or _label_columns(table, [*taken, *text_at], need_labels)
    if _starts_with_data(table, label_at, wanted):
        raise no_header(table.line, wanted)

    texts = _texts(table, text_names, text_at)
    note_language(table, [*taken, *text_at, *label_at], texts)
    labels = (
        read_levels(table, label_at) if level_at else read_labels(table, label_at, label_separator)
    )
    if need_labels and not any(labels):
        raise table.refusal(f"no labels: {table.names(label_at)} is empty. Name the label column")

    firsts = [row[0] if row else None for row in labels]
    documents = pd.DataFrame({"text": texts, "label": firsts, "labels": labels})
    for name, at in kept.items():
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
    notes = [*table.notes, *faults, *doubts(labels), *table.outside]
    return deliver(documents, "document", notes)


def _levels(table: Table) -> list[int]:
    """The columns called level1, level2 and so on, unless a header says that it has the labels."""
    levels = sorted((key(name), at) for at, name in enumerate(table.header) if _LEVEL.match(name))
    return [] if ranks(table, _LABEL) else [at for _, at in levels]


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
    """The columns of labels. Any other that could have been meant is noted."""
    fitting = list(ranks(table, _LABEL))
    rest = [at for at in range(len(table.header)) if at not in taken and sample(table, at)]
    if needed and not fitting:
        if len(rest) != 1:
            raise table.refusal(
                "no label column: name it with label_column=, or name a column for each level "
                "with level_columns="
            )
        table.notes.append(f"No header says label, so {table.name(rest[0])} is used.")
        return rest
    if not (free := [at for at in fitting if at in rest]):
        return fitting[:1]
    columns = [best if (best := choose(table, _LABEL)) in free and best is not None else free[0]]
    # A saved table has both: each document's own label, and the list that includes it.
    keys = list(map(key, table.header))
    if keys[columns[0]] == "labels" and "label" in keys:
        columns.insert(0, keys.index("label"))
    below = [at for at in rest if _LABEL.rank(keys[at].removeprefix("sub")) is not None]
    below += [at for at in rest if _LEVEL.match(keys[at])]
    unheaded = [at for at in rest if at and not table.header[at]]
    if others := sorted({*free, *below, *unheaded} - set(columns)):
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
