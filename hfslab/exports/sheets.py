"""A file as rows of cells: text with separators, Excel or Parquet."""

import csv
import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

#: The limit on a file, and on what a compressed one unpacks to.
MAX_BYTES = 250_000_000
#: How far down the header may be.
MAX_PREAMBLE = 100

Source = str | os.PathLike[str] | BinaryIO
#: Each row with its number as an editor shows it.
Rows = Iterator[tuple[int, list[str]]]
#: How much a row looks like the header. 0 means not at all.
HeaderScore = Callable[[list[str]], int]

_FORMATS = "export the results as CSV or Excel"


def read_rows(source: Source, score: HeaderScore, encoding: str, sheet: str | None) -> Rows:
    """The table's rows, starting with its header."""
    data = _read_bytes(source)
    if data.startswith(b"%PDF"):
        raise ValueError(f"this is a PDF, not a table: {_FORMATS}")
    try:
        if data.startswith(b"PAR1"):
            return _parquet_rows(data)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _excel_rows(data, score, sheet)
    except (CalamineError, zipfile.BadZipFile, pa.ArrowException, OSError) as error:
        raise ValueError(
            f"this is not a readable Excel or Parquet file ({error}): unpack it if it is an "
            f"archive, or {_FORMATS} again"
        ) from error
    try:
        # Exports that were joined end to end have a BOM each.
        text = data.decode(encoding, errors="replace").replace("\ufeff", "")
    except LookupError as error:
        raise ValueError(f"there is no encoding {encoding!r}: try 'utf-8' or 'cp1252'") from error
    if not text.strip():
        raise ValueError(f"the file is empty: {_FORMATS} again")
    if text[:4096].count("\0") > 8:
        raise ValueError(
            f"this is not {encoding} text. If Excel saved it as Unicode Text, set the encoding to "
            f"'utf-16'. Otherwise {_FORMATS}"
        )
    return _text_rows(text, score)


def _check_size(size: int, verb: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"the file is too large: it {verb} the size limit of {MAX_BYTES / 1e6:g} MB. "
            "Export fewer patents or fewer columns, or split the file"
        )


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)
        _check_size(os.path.getsize(path), "exceeds")
        with open(path, "rb") as file:
            return _read_bytes(file)
    data = b"".join(islice(iter(lambda: source.read(1 << 20), b""), (MAX_BYTES >> 20) + 1))
    _check_size(len(data), "exceeds")
    return data


def _find_header(rows: Rows, score: HeaderScore) -> tuple[int, int, int]:
    """The score and width of the likeliest header, and the number of rows above it."""
    found = [(0, 0, 0)]
    with suppress(ValueError):  # a fault below the header is reported when its row is read
        for above, (_, cells) in enumerate(islice(rows, MAX_PREAMBLE + 1)):
            found.append((score(cells), sum(map(bool, cells)), above))
    return max(found, key=lambda header: header[0] or header[1] / (header[1] + 1))


def _text_rows(text: str, score: HeaderScore) -> Rows:
    # A patent's claims can pass the csv module's default limit on one cell.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    top = text[: 1 << 20]
    headers = {sep: _find_header(_split(top, sep, strict=False), score) for sep in ",;\t|"}
    separator = max(headers, key=lambda sep: headers[sep][:2])
    return _split(text, separator, skip=headers[separator][2])


def _split(text: str, separator: str, *, strict: bool = True, skip: int = 0) -> Rows:
    lines = io.StringIO(text, newline=None)
    above = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for _ in islice(above, skip):
        pass
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = above.line_num + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = above.line_num + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"the row at line {line} has a stray or unclosed quotation mark ({error}): mend it, "
            "or download the file again if it was cut short"
        ) from error


def _excel_rows(data: bytes, score: HeaderScore, sheet: str | None) -> Rows:
    if data.startswith(b"PK"):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        _check_size(sum(part.file_size for part in parts), "unpacks to more than")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if sheet is not None and sheet not in book.sheet_names:
        raise ValueError(f"there is no sheet {sheet!r}: the sheets are {book.sheet_names}")

    def rows(name: str) -> Rows:
        cells = book.get_sheet_by_name(name)
        # calamine cannot iterate over an empty sheet.
        return _as_text(cells.iter_rows() if cells.height else iter(()))

    headers = {
        name: _find_header(rows(name), score) for name in ([sheet] if sheet else book.sheet_names)
    }
    best = max(headers, key=lambda name: headers[name][:2])
    rivals = [name for name, header in headers.items() if header[0] == headers[best][0] > 0]
    if len(rivals) > 1:
        raise ValueError(f"the sheets {rivals} each hold a table of patents: name one as the sheet")
    return islice(rows(best), headers[best][2], None)


def _parquet_rows(data: bytes) -> Rows:
    file = pq.ParquetFile(io.BytesIO(data))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    _check_size(sum(group.total_byte_size for group in groups), "unpacks to more than")
    columns = [column.to_pylist() for column in file.read().columns]
    return _as_text(iter([file.schema_arrow.names, *zip(*columns, strict=True)]))


def _as_text(rows: Iterator[Any]) -> Rows:
    return ((number, list(map(_text, row))) for number, row in enumerate(rows, 1))


def _text(cell: Any) -> str:
    if isinstance(cell, list):
        return "\n".join(map(_text, cell))
    if isinstance(cell, float):  # spreadsheets keep a patent's number as a float
        return "" if cell != cell else f"{cell:.0f}" if cell.is_integer() else str(cell)
    return "" if cell is None else str(cell).strip()
