"""Patents from a search that the user exported."""

import warnings
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from hfslab.exports.cells import read_codes, read_id, read_text
from hfslab.exports.columns import find_column, header_score, listing, mentioning
from hfslab.exports.sheets import Rows, Source, read_rows

_DAMAGED = "\ufffd"


def read_patents(
    path: Source,
    *,
    id_column: str | None = None,
    title_column: str | None = None,
    text_column: str | Sequence[str] | None = None,
    code_column: str | Sequence[str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read an export of Lens, Espacenet or Patentscope, or any table of patents, as it is.

    CSV, TSV, xlsx, xls and Parquet files of up to 250 MB are read. Every data row comes back. One
    warning sums up what was missing or unreadable, and ``attrs["notes"]`` lists the same. A file
    that cannot be read without guessing raises a ValueError that says what to do.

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

    Returns
    -------
    DataFrame
        As from `load_patents`. A row without codes has ``labels == []`` and a missing ``label``.
    """
    texts, codes = (
        [x] if isinstance(x, str) else list(x or []) for x in (text_column, code_column)
    )
    named = [name for name in (id_column, title_column, *codes, *texts) if name]
    rows = read_rows(path, lambda row: header_score(row, named), encoding, sheet)
    _, header = next(rows, (0, []))
    if not any(header):
        raise ValueError("the file is empty: export the results again")

    id_at, title_at = (
        find_column(header, "id", id_column),
        find_column(header, "title", title_column),
    )
    text_at = [find_column(header, "text", name) for name in texts] or [find_column(header, "text")]
    notes: list[str] = []
    body = _data_rows(rows, header, notes)
    code_at = [_code_column(header, body, name, notes) for name in codes or (None,)]
    main_at = [i for i, cell in enumerate(header) if cell.casefold() == "label"]
    if title_at is None and text_at == [None]:
        raise ValueError(f"no title or abstract column: name the text column ({listing(header)})")
    if id_at is None:
        notes.append("There is no id column, so rows are numbered from 1.")

    records, unread = [], []
    found: dict[str, list[str]] = defaultdict(list)
    for number, cells in enumerate(body, 1):
        name = str(number) if id_at is None else read_id(cells[id_at])
        title = "" if title_at is None else read_text(cells[title_at])
        abstract = " ".join(filter(None, (read_text(cells[i]) for i in text_at if i is not None)))
        labels, pieces = read_codes(";".join(cells[i] for i in code_at))
        if main_at:  # as in a saved copy of a corpus
            main = read_codes(cells[main_at[0]])[0][:1]
            labels.sort(key=lambda label: label not in main)
        if not (name or title or abstract or labels or pieces):  # such as a row of totals
            found["left out for having no id, text or codes"].append(next(filter(None, cells)))
            continue
        records.append((name, title, abstract, labels[0] if labels else None, labels))
        unread += pieces
        faults = {
            "without text": not (title or abstract),
            "with a title but no abstract": title and not abstract,
            "with an abstract but no title": abstract and not title,
            "without codes": not labels,
            "without an id": not name,
            f"with damaged characters, which an encoding other than {encoding} may mend": _DAMAGED
            in name + title + abstract,
        }
        for fault in filter(faults.get, faults):
            found[fault].append(name or f"data row {number}")

    if len(found.get("without codes", ())) == len(records):
        raise ValueError(
            f"no codes: the column {header[code_at[0]]!r} holds no IPC symbol{_examples(unread)}. "
            "Export again with the IPC field, or name another code column"
        )
    notes += [
        f"{_count(names, 'row')} {fault}{_examples(names)}." for fault, names in found.items()
    ]
    notes += [f"{_count(unread, 'code')} could not be read{_examples(unread)}."] * bool(unread)
    patents = pd.DataFrame(records, columns=["id", "title", "abstract", "label", "labels"])
    patents.attrs["notes"] = notes
    if notes:
        warnings.warn(f"Read {_count(records, 'patent')}. {' '.join(notes)}", stacklevel=2)
    return patents


def _data_rows(rows: Rows, header: list[str], notes: list[str]) -> list[list[str]]:
    """The rows that hold patents, each as wide as the header."""
    width = len(header)
    body = [(line, cells) for line, cells in rows if any(cells) and cells != header]
    # A last row with just a first cell is a note such as "Total: 6" or "Exported on ...".
    footer = []
    while body and not any(body[-1][1][1:]) and _is_remark(body[-1][1][0]):
        footer.append(body.pop()[1][0])
    if footer:
        notes.append(f"{_count(footer, 'remark')} below the table left out{_examples(footer)}.")
    if short := [f"line {line}" for line, cells in body if len(cells) < _last_used(header)]:
        notes.append(f"{_count(short, 'row')} with fewer cells than the header{_examples(short)}.")
    for line, cells in body:
        if len(cells) > width and (any(cells[width:]) or len({len(c) for _, c in body[:50]}) > 1):
            raise ValueError(
                f"the row at line {line} has {len(cells)} cells, but the header has {width}: put "
                "quotation marks around any cell that holds the separator"
            )
    return [cells + [""] * (width - len(cells)) for _, cells in body]


def _is_remark(cell: str) -> bool:
    has_word = any(word.isalpha() and len(word) > 2 for word in cell.split())
    return has_word or ":" in cell or not any(map(str.isalnum, cell))


def _last_used(cells: list[str]) -> int:
    return max(i for i, cell in enumerate(cells, 1) if cell)


def _code_column(
    header: list[str], body: list[list[str]], name: str | None, notes: list[str]
) -> int:
    """The first kind of code column that holds a symbol."""

    def holds_symbols(column: int) -> bool:
        return any(read_codes(cells[column])[0] for cells in body)

    empty = []
    for role in ("IPC", "CPC", "labels"):
        if (column := find_column(header, role, name)) is None:
            continue
        if holds_symbols(column):
            rivals = [i for i in mentioning(header, role) if name is None and i != column]
            if unused := [header[i] for i in filter(holds_symbols, rivals)]:
                notes.append(
                    f"The codes are from {header[column]!r}. Those in {unused} were not read: "
                    "name several code columns to join them."
                )
            if role == "CPC" and name is None:
                notes.append(
                    f"There are no IPC codes, so the CPC column {header[column]!r} is used."
                )
            return column
        empty.append(column)
    if not empty:
        raise ValueError(
            f"no IPC column, and no CPC column ({listing(header)}). Name the code column if there "
            "is one. Google Patents exports no codes: run the search in Lens, Espacenet or "
            "Patentscope"
        )
    if not body:
        raise ValueError("the table is empty: it has a header but no patents. Export it again")
    return empty[0]


def _count(items: Sequence[object], noun: str) -> str:
    return f"{len(items):,} {noun}{'s' * (len(items) != 1)}"


def _examples(items: list[str]) -> str:
    first = [repr(item[:40]) for item in list(dict.fromkeys(items))[:3]]
    return f" (such as {', '.join(first)})" if first else ""
