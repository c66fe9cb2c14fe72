"""Patents from a search that the user exported."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from hfslab.exports.cells import read_id, read_patent_text
from hfslab.exports.code_columns import ANY_CODES, CPC_CODES, IPC_CODES, read_code_columns
from hfslab.exports.codes import Codes, is_codes, read_column
from hfslab.exports.columns import as_list, choose, note_language, read_texts
from hfslab.exports.headers import Role, Wanted
from hfslab.exports.notes import DAMAGED, count, damage, deliver, examples, row_faults, tally
from hfslab.exports.services import headers
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, no_header, read_outline, read_table

_ID = Role("id_column", headers("id"))
_TITLE = Role("title_column", headers("title"), words=("title", "titel", "titre", "标题"))
_TEXT = Role("text_column", headers("text"), ("abstract", "摘要"), last_resort=("summary", "text"))
_ORDER = Role("order", headers("order"))
ROLES = {
    "id": _ID,
    "title": _TITLE,
    "text": _TEXT,
    "IPC": IPC_CODES,
    "CPC": CPC_CODES,
    "labels": ANY_CODES,
}


@dataclass
class _Patent:
    id: str
    title: str
    abstract: str
    labels: list[str]


def read_patents(
    path: Source,
    *,
    id_column: str | None = None,
    title_column: str | None = None,
    text_column: str | Sequence[str] | None = None,
    code_column: str | Sequence[str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    need_codes: bool = True,
) -> pd.DataFrame:
    """Read the export of a patent search, or any table of patents, as it is.

    CSV, TSV, xlsx, xls and Parquet files of up to 250 MB are read. One warning sums up what was
    missing, inferred or unreadable, and names any sheet, column or row with codes that was passed
    over. ``attrs["notes"]`` lists the same. A file that cannot be read without guessing raises a
    ValueError that says what to do.

    Parameters
    ----------
    path : str, path or binary file
    id_column, title_column : str, optional
        Headers, for when they cannot be told.
    code_column : str or list of str, optional
        By default an IPC column wins over a CPC one. Several columns are joined.
    text_column : str or list of str, optional
        What to read as the abstract, such as ``"Claims"``. Several columns are joined.
    encoding : str
        Of a text file. Bytes that do not fit it become U+FFFD, and are reported.
    sheet : str, optional
        Of a workbook with several tables of patents.
    need_codes : bool
        False accepts patents that have no codes yet.

    Returns
    -------
    DataFrame
        As from `load_patents`. A row without codes has ``labels == []`` and a missing ``label``.
        A table with a row for each code gives a row for each patent.
    """
    title_names, text_names, code_names = map(as_list, (title_column, text_column, code_column))
    named = [*as_list(id_column), *title_names, *text_names, *code_names]
    wanted = patent_table(named)
    table = read_table(path, wanted, encoding, sheet)
    first = table.header[0]
    is_text = first in named or _TITLE.knows(first) or _TEXT.knows(first)
    table.drop_remarks(first_is_text=is_text and not need_codes)

    id_at = choose(table, _ID, id_column)
    titles, title_at = read_texts(table, _TITLE, title_names, read_patent_text)
    abstracts, text_at = read_texts(table, _TEXT, text_names, read_patent_text)
    taken = [*title_at, *text_at] + ([] if id_at is None else [id_at])
    codes = read_code_columns(table, code_names, taken)
    if codes and not wanted.arguments(table.header) and not all(table.header):
        raise no_header(table.line, wanted)
    if need_codes:
        _require(codes, table)
    if not (title_at or text_at):
        raise table.refusal("no title or abstract column: name the text column with text_column=")
    codes = codes or read_column([""] * len(table.rows))
    note_language(table, taken, titles, abstracts)

    ids = [""] * len(titles) if id_at is None else list(map(read_id, table.column(id_at)))
    rows = list(map(_Patent, ids, titles, abstracts, _main_first(table, codes.symbols)))
    patents = _one_row_each(table, _without_totals(table, rows, codes))
    _note_split_patents(table, patents)
    if id_at is None:
        table.notes.append("There is no id column, so rows are numbered from 1.")
        for number, patent in enumerate(patents, 1):
            patent.id = str(number)

    unread = [piece for row in codes.unread for piece in row]
    notes = [
        *table.notes,
        *_faults(patents, encoding, need_codes),
        *tally(unread, "code", "could not be read"),
        *codes.notes,
        *table.outside,
    ]
    records = [(p.id, p.title, p.abstract, next(iter(p.labels), None), p.labels) for p in patents]
    columns = ["id", "title", "abstract", "label", "labels"]
    return deliver(pd.DataFrame(records, columns=columns), "patent", notes)


def outline(path: Source, encoding: str, sheet: str | None) -> tuple[list[str], list[str]]:
    """The names of the sheets and of the columns that `read_patents` could be asked for."""
    return read_outline(path, patent_table([]), encoding, sheet)


def patent_table(named: Sequence[str]) -> Wanted:
    """What to look for in a file, given the columns that the caller has named."""
    return Wanted("patent", list(ROLES.values()), named, is_codes)


def _require(codes: Codes | None, table: Table) -> None:
    if codes is None:
        is_google = {"result link", "inventor/author", "assignee"} & set(table.header)
        raise table.refusal(
            "no IPC column, and no CPC column: no header says so, and no column holds codes. "
            + (
                "Google Patents exports none: run the search in Lens, Espacenet or Patentscope"
                if is_google
                else "Export again with the IPC field"
            )
        )
    if not any(codes.symbols):
        unread = examples(piece for row in codes.unread for piece in row)
        raise table.refusal(
            f"no codes: the code column holds no IPC symbol{unread}. Export again with the IPC "
            "field, or name another with code_column=. For labels of another kind, use "
            "read_documents, or --hierarchy on the command line"
        )


def _main_first(table: Table, symbols: list[list[str]]) -> list[list[str]]:
    """Put first the code that a column called "label" names, as in a saved copy of a corpus."""
    names = [name.casefold() for name in table.header]
    if "label" not in names:
        return symbols
    mains = read_column(table.column(names.index("label"))).symbols
    pairs = zip(symbols, mains, strict=True)
    return [sorted(row, key=lambda symbol: symbol not in main[:1]) for row, main in pairs]


def _without_totals(table: Table, rows: list[_Patent], codes: Codes) -> list[tuple[_Patent, int]]:
    """The rows with an id, a text or codes, each with its place among its patent's codes."""
    order_at = choose(table, _ORDER)
    places = [""] * len(rows) if order_at is None else table.column(order_at)
    kept, totals = [], []
    for row, place, unread, (_, cells) in zip(rows, places, codes.unread, table.rows, strict=True):
        if row.id or row.title or row.abstract or row.labels or unread:
            kept.append((row, int(place) if place.isdecimal() else 0))
        else:
            totals.append(next(filter(None, cells)))
    table.notes += tally(totals, "row", "left out for having no id, text or codes")
    return kept


def _one_row_each(table: Table, rows: list[tuple[_Patent, int]]) -> list[_Patent]:
    """Join the rows of each patent, if the table has a row for each code."""
    groups: list[list[tuple[_Patent, int]]] = []
    by_id: dict[str, dict[tuple[str, str], list[tuple[_Patent, int]]]] = {}
    for row, place in rows:
        same_id = by_id.setdefault(row.id, {}) if row.id else {}
        text = row.title, row.abstract
        if row.labels and not any(text) and (same_id or not row.id and groups):
            # Merged cells leave the id and the text to the first row alone.
            group = next(iter(same_id.values()), groups[-1])
        elif not (group := same_id.setdefault(text, [])):
            groups.append(group)
        group.append((row, place))

    joined = [g for g in groups if any(row.labels != g[0][0].labels for row, _ in g)]
    if joined:
        names = filter(None, (group[0][0].id for group in joined))
        table.notes.append(
            f"The codes of one patent are on several rows{examples(names)}, so "
            f"{count(rows, 'row')} are joined into {count(groups, 'patent')}."
        )
        for group in groups:
            ordered = sorted(group, key=lambda item: item[1])
            group[0][0].labels = list(dict.fromkeys(s for row, _ in ordered for s in row.labels))
    patents = [group[0][0] for group in groups] if joined else [row for row, _ in rows]
    repeats = [name for name, n in Counter(p.id for p in patents).items() if name and n > 1]
    table.notes += tally(repeats, "id", "repeated on more than one row")
    return patents


def _note_split_patents(table: Table, patents: list[_Patent]) -> None:
    """Say so if there seems to be a row for each code, but no id that would join them."""
    if all(len(patent.labels) < 2 for patent in patents):
        split = [
            this.title or this.abstract
            for last, this in pairwise(patents)
            if (last.title, last.abstract) == (this.title, this.abstract) != ("", "")
            and last.labels != this.labels
        ]
        table.notes += tally(
            split,
            "row",
            "with the text of the row above and another code, which id_column= may join",
        )


def _faults(patents: list[_Patent], encoding: str, need_codes: bool) -> list[str]:
    return row_faults(
        (
            p.id or f"data row {number}",
            {
                "without text": not (p.title or p.abstract),
                "with a title but no abstract": p.title and not p.abstract,
                "with an abstract but no title": p.abstract and not p.title,
                "without codes": need_codes and not p.labels,
                "with codes where the text should be": not p.labels
                and (is_codes(p.title) or is_codes(p.abstract)),
                "without an id": not p.id,
                damage(encoding): DAMAGED in p.id + p.title + p.abstract,
            },
        )
        for number, p in enumerate(patents, 1)
    )
