"""Patents from a search that the user exported."""

from collections.abc import Sequence

import pandas as pd

from hfslab.exports.cells import read_id, read_patent_text
from hfslab.exports.code_columns import ANY_CODES, CPC_CODES, IPC_CODES, read_code_columns
from hfslab.exports.codes import Codes, is_codes, read_column
from hfslab.exports.columns import FAMILY, as_list, choose, mostly, names_in, read_texts
from hfslab.exports.headers import Role, Wanted
from hfslab.exports.notes import DAMAGED, damage, deliver, examples, row_faults, tally
from hfslab.exports.rows import ID, Patent, choose_id, join_rows, number_columns
from hfslab.exports.services import headers
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, no_header, read_outline, read_table

_TITLE = Role("title_column", headers("title"), words=("title", "titel", "titre", "标题"))
_TEXT = Role("text_column", headers("text"), ("abstract", "摘要"), last_resort=("summary", "text"))
_ROLES = (ID, _TITLE, _TEXT, IPC_CODES, CPC_CODES, ANY_CODES)


def read_patents(
    path: Source,
    *,
    id_column: str | None = None,
    title_column: str | None = None,
    text_column: str | Sequence[str] | None = None,
    code_column: str | Sequence[str] | None = None,
    family_column: str | None = None,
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
    family_column : str, optional
        Relatives share a value in it. By default ``family``, ``family id`` or the like.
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

    titles, title_at = read_texts(table, _TITLE, title_names, read_patent_text)
    abstracts, text_at = read_texts(table, _TEXT, text_names, read_patent_text)
    family_at = choose(table, FAMILY, family_column)
    taken = [*title_at, *text_at] + ([] if family_at is None else [family_at])
    number_at = number_columns(table, taken)
    has_text = [any(texts) for texts in zip(titles, abstracts, strict=True)]
    id_at = choose_id(table, id_column, number_at, has_text)
    taken += [] if id_at is None else [id_at]
    codes = read_code_columns(table, code_names, taken)
    if need_codes and not (codes and any(codes.symbols)):
        raise _no_codes(table, codes, are_patents=bool(number_at))
    if not (title_at or text_at):
        unheaded = [at for at, name in enumerate(table.header) if not name]
        if any(mostly(table, at, is_codes) for at in unheaded):
            raise no_header(table.line, wanted)
        raise table.refusal("no title or abstract column: name the text column with text_column=")
    codes = codes or read_column([""] * len(table.rows))

    ids = [""] * len(titles) if id_at is None else list(map(read_id, table.column(id_at)))
    labels = _main_first(table, codes.symbols)
    families = [None] * len(ids) if family_at is None else names_in(table, family_at)
    rows = list(map(Patent, ids, titles, abstracts, labels, codes.unread, families))
    patents = join_rows(table, rows, number_at)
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
    found = pd.DataFrame(records, columns=["id", "title", "abstract", "label", "labels"])
    if family_at is not None:
        found["family"] = [patent.family for patent in patents]
    found.attrs = table.origin(text_column=as_list(text_column), title_column=title_column)
    return deliver(found, "patent", notes)


def outline(path: Source, encoding: str, sheet: str | None) -> tuple[list[str], list[str]]:
    """The names of the sheets and of the columns that `read_patents` could be asked for."""
    return read_outline(path, patent_table([]), encoding, sheet)


def patent_table(named: Sequence[str]) -> Wanted:
    """What to look for in a file, given the columns that the caller has named."""
    return Wanted("patent", _ROLES, named, is_codes, "id, title, abstract, ipc")


def _no_codes(table: Table, codes: Codes | None, are_patents: bool) -> ValueError:
    cause = "no IPC column, and no CPC column: no header says so, and no column holds codes"
    if codes:
        unread = examples(piece for row in codes.unread for piece in row)
        cause = f"no codes: the code column holds no IPC symbol{unread}"
    if "result link" in table.header:
        way_out = "Google Patents exports none: run the search in Lens, Espacenet or Patentscope"
    elif are_patents:
        way_out = "Export again with the IPC field, or name its column with code_column="
    else:
        way_out = (
            "For labels of another kind, use read_documents, or --taxonomy FILE or --hierarchy, "
            "such as --hierarchy / for cs/cs.LG or --hierarchy 2,4,6 for 090111"
        )
    return table.refusal(f"{cause}. {way_out}")


def _main_first(table: Table, symbols: list[list[str]]) -> list[list[str]]:
    """Put first the code that a column called "label" names, as in a saved copy of a corpus."""
    names = [name.casefold() for name in table.header]
    if "label" not in names:
        return symbols
    mains = read_column(table.column(names.index("label"))).symbols
    pairs = zip(symbols, mains, strict=True)
    return [sorted(row, key=lambda symbol: symbol not in main[:1]) for row, main in pairs]


def _faults(patents: list[Patent], encoding: str, need_codes: bool) -> list[str]:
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
