"""Texts and labels of any kind, from a table of the user's own."""

import re
from collections.abc import Sequence

import pandas as pd

from hfslab.exports.cells import read_text
from hfslab.exports.columns import (
    FAMILY,
    as_list,
    choose,
    names_in,
    prose_columns,
    ranks,
    read_texts,
    sample,
)
from hfslab.exports.headers import Role, Wanted, key
from hfslab.exports.labels import are_marks, cells_of, read_labels, read_levels, twins
from hfslab.exports.notes import DAMAGED, damage, deliver, row_faults
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, no_header, read_table
from hfslab.text.tables import with_title

_ID = Role("id_column", ("id", "document id", "doc id", "identifier"))
_LEVEL = re.compile(r"level[ _]?\d$", re.IGNORECASE)
_TITLE = Role("title_column", ("title", "headline", "titel", "标题"), words=("title",))
_TEXT = Role(
    "text_column",
    ("text", "texts", "abstract", "body", "content", "document", "description", "summary"),
    words=("text", "abstract", "description", "inhalt", "beschreibung", "内容", "正文", "文本"),
)
_LABEL = Role(
    "label_column",
    ("labels", "label", "categories", "category", "classes", "class", "topics", "topic", "tags"),
    words=("label", "labels", "category", "categories", "kategorie", "标签", "类别", "分类"),
    last_resort=("tag", "target", "path", "subjects", "subject", "codes", "code", "classification"),
)


def read_documents(
    path: Source,
    *,
    text_column: str | Sequence[str] | None = None,
    label_column: str | Sequence[str] | None = None,
    level_columns: Sequence[str] | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    family_column: str | None = None,
    label_separator: str | None = None,
    no_label: str | Sequence[str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    need_labels: bool = True,
) -> pd.DataFrame:
    """Read any table of texts and their labels, such as ``cs/cs.LG``.

    The formats, the limits, the one warning and ``attrs["notes"]`` are as for `read_patents`.
    It also reads JSON lines, fastText's ``__label__`` lines, and a folder with a subfolder for each
    class. Labels come back as written: give their hierarchy, such as "/", to whatever reads them.

    Parameters
    ----------
    path : str, path or binary file
    text_column : str or list of str, optional
        By default ``text``, ``abstract`` or the like, after the title. Several columns are joined.
    label_column : str or list of str, optional
        By default the column called ``labels``, ``label``, ``category`` or the like. Several
        columns give several labels: their cells or, for columns of 0 and 1, their headers.
    level_columns : list of str, optional
        In place of `label_column`: a column for each level, top first, to be joined by ``/``.
        Columns called ``level1``, ``level2`` and so on need no naming.
    id_column, title_column, family_column : str, optional
    label_separator : str, optional
        What stands between the labels in one cell. ``""`` means that a cell is one label. By
        default the column must show it: what a semicolon or a comma divides are labels elsewhere.
    no_label : str or list of str, optional
        The cells that mean no label. By default those are such as ``n/a``, ``null`` and ``-``.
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
        ``family``, ``split`` and ``title`` if the file has them. The text starts with the title.
    """
    text_names, label_names, level_names = map(as_list, (text_column, label_column, level_columns))
    if label_names and level_names:
        raise ValueError("give label_column or level_columns, not both")
    named = [*as_list(id_column), *as_list(title_column), *text_names, *label_names, *level_names]
    roles = _ID, _TITLE, _TEXT, _LABEL
    wanted = Wanted("document", roles, named, lambda cell: len(cell) > 120, "text, label")
    table = read_table(path, wanted, encoding, sheet)

    label_at = list(map(table.find, label_names))
    level_at = list(map(table.find, level_names)) if label_names or level_names else _levels(table)
    label_at += level_at
    found = {"id": choose(table, _ID, id_column), "family": choose(table, FAMILY, family_column)}
    found["split"] = table.first_of("split")
    # A family may be a level, between order and genus.
    kept = {
        name: at
        for name, at in found.items()
        if at is not None and at not in label_at and sample(table, at)
    }
    taken = list(kept.values())
    text_at = _text_columns(table, text_names, [*taken, *label_at, *ranks(table, _LABEL)])
    table.drop_remarks(first_is_text=0 in text_at or 0 in ranks(table, _TITLE))
    label_at = label_at or _label_columns(table, [*taken, *text_at], need_labels)
    is_named = bool(label_names) and all(len(table.header[at].split()) < 3 for at in text_at)
    if not is_named and _starts_with_data(table, label_at, wanted):
        raise no_header(table.line, wanted)

    titles, bodies = _titles_and_bodies(table, as_list(title_column), text_names, text_at)
    texts = list(map(with_title, titles, bodies))
    cells = {
        at: cells_of(table, at, None if no_label is None else as_list(no_label)) for at in label_at
    }
    labels = read_levels(table, cells) if level_at else read_labels(table, cells, label_separator)
    labels = labels or [[] for _ in texts]
    if need_labels and not any(labels):
        raise table.refusal(f"no labels: {table.names(label_at)} is empty. Name the label column")

    if 2 * sum(DAMAGED in text for text in texts) > len(texts):
        raise ValueError(
            f"most of the texts are not {encoding}: name their encoding with encoding="
        )

    firsts = [row[0] if row else None for row in labels]
    documents = pd.DataFrame({"text": texts, "label": firsts, "labels": labels})
    for name, at in kept.items():
        documents[name] = names_in(table, at)
    if any(titles) and any(bodies):
        documents["title"] = titles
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
    notes = [*table.notes, *faults, *twins(labels), *table.outside]
    documents.attrs = table.origin(text_column=text_names, title_column=title_column)
    return deliver(documents, "document", notes)


def _levels(table: Table) -> list[int]:
    """The columns called level1, level2 and so on, unless a header says that it has the labels."""
    levels = sorted((key(name), at) for at, name in enumerate(table.header) if _LEVEL.match(name))
    if table.header[0] == "level_0" and len(set(table.column(0))) == len(table.rows):
        del levels[0]  # pandas calls an old index so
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


def _titles_and_bodies(
    table: Table, title_names: list[str], text_names: list[str], text_at: list[int]
) -> tuple[list[str], list[str]]:
    """Where the text's columns were named, only the first of several can be the title."""
    if not text_names and (ranks(table, _TEXT) or ranks(table, _TITLE)):
        titles, _ = read_texts(table, _TITLE, title_names, read_text)
        return titles, read_texts(table, _TEXT, (), read_text)[0]
    table.used.update(text_at)
    parts = [list(map(read_text, table.column(at))) for at in text_at]
    titles = [""] * len(table.rows)
    if title_names:
        titles, _ = read_texts(table, _TITLE, title_names, read_text)
    elif len(parts) > 1 and text_at[0] in ranks(table, _TITLE):
        titles = parts.pop(0)
    return titles, [". ".join(filter(None, row)) for row in zip(*parts, strict=True)]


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
    keys = list(map(key, table.header))
    marks = [at for at in rest if are_marks(table.column(at))]
    if columns[0] in marks and len(marks) > 1 and keys[columns[0]] != "label":
        raise table.refusal(
            f"{table.names(marks)} say yes or no: name each class's with label_column="
        )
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
